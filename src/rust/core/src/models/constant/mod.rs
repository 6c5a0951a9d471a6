//! A mixture whose parameters are the same for every observation, fitted without starting values.

mod objective;
mod refractory;
mod search;
mod starts;

pub use objective::{LogLikelihood, LEAST_SPREAD};
pub use refractory::Refractory;
pub use search::{fit, Fit, Search};
pub use starts::{starts, Slices};
