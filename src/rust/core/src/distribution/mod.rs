//! Distributions of lengths: the families, their densities, and mixtures of them.

mod density;
mod family;
mod mixture;

pub use density::{Density, Slopes};
pub use family::{Component, Family, MAX_COMPONENTS};
pub use mixture::{Direction, Mixture, Role};
