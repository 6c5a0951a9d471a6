//! The one mixture engine: weighted components of any families, after an optional shift.
//!
//! A [`Sample`] holds a record's lengths, [`Cells`] lays them out for the vector kernel,
//! [`LogLikelihood`] is what the optimiser climbs, and [`fit`] finds the starts.

mod cells;
mod censored;
mod density;
pub mod dynamic;
mod family;
mod likelihood;
mod model;
mod refractory;
mod sample;
mod search;
mod starts;

pub use cells::Cells;
pub use censored::Censoring;
pub use density::{ln_add, Density};
pub use family::{Component, Family};
pub use likelihood::LogLikelihood;
pub use model::{Mixture, MAX_COMPONENTS};
pub use refractory::Refractory;
pub use sample::{Sample, COARSE_BITS, FINE_BITS};
pub use search::{fit, Fit, Search};
pub use starts::{starts, Slices};
