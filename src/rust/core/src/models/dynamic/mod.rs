//! Two shifted exponentials whose weights and means change with time (Daniels & Sanabria, 2016).
//!
//! From `tau` on, the odds of a long interval decay from `j0` to zero at the rate `gamma`, the short
//! mean from `c0` to `omega` at `alpha`, and the long mean from `k0` to `omega` at `beta`. A negative
//! rate reverses the change.

mod derivatives;
mod limits;
mod model;
mod sample;
mod search;
mod solution;
mod starts;
mod variant;

pub use derivatives::long_probabilities;
pub use limits::LikelyModels;
pub use model::{Dynamic, Moment, Terms, TERMS};
pub use sample::TimedSample;
pub use search::fit_variants;
pub use solution::{unfit_for, Solution};
pub use variant::{TermLink, TermRule, Variant};
