//! From one record's rows to its events, the intervals between them, and the time observed.

mod checks;
mod rows;
mod unobserved;
mod walk;
mod walker;

pub use checks::{check, Survey};
pub use rows::{Event, Fault, Rows, Stretch, Tally, Visit, INTERRUPTS, NO_TRIAL};
pub use unobserved::{first_confirmed, gap_filled_by_sibling, Gap, Suspicion};
pub use walk::RateTotals;
