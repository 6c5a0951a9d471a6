//! The one likelihood: the probability of an observed length, given that observation's parameters.
//!
//! A [`Block`] holds eight observations of one kind. [`Mass`] is a component's probability of them,
//! and is the only place that knows how a clock rounds a length or what censoring means. A
//! [`Sample`] is the fast path for constant parameters: it counts equal lengths, and [`Cells`] lays
//! those counts out in blocks and sums them.

mod block;
mod cells;
mod mass;
mod sample;
mod total;

pub use block::{Block, Kind};
pub use cells::Cells;
pub use mass::{survivor_of_reading, Mass, Posterior};
pub use sample::{Sample, Step, COARSE_BITS, FINE_BITS, MANY_VALUES};
