//! How far a fitted mixture is from describing the lengths of an animal's records.
//!
//! The lengths are compared as in a life table, which allows for censoring. The shortest are left
//! out, as switch bounce and the clock's first ticks say nothing about pauses.

use super::definition::Reference;
use super::placement::{Placed, Setting};
use super::record::Record;

/// The table has two bins per doubling of the length.
const MOST_BINS: usize = 40;

/// The deviance of the counts in the table, and the number of bins that hold more than two.
/// The records are pooled, each at its own fit.
pub(super) fn misfit(records: &[&Record], placed: &Placed, reference: &Reference) -> (f64, f64) {
    let mut bins = [(0.0, 0.0); MOST_BINS];
    for (record, &change) in records.iter().zip(&placed.changes) {
        let classes = Setting::new(record, reference).classes.changed(change);
        let (sample, mixture) = (record.bins(), &classes.mixture);
        let main = mixture.components[classes.within - 1];
        let low = mixture.shift + (main.log_mean() - main.log_sd()).exp();
        let first = (2.0 * low.max(2.0 * f64::from(sample.ticked)).log2()).floor() as i32;
        // These edges, at 1, 1.5, 2, 3, 4 and so on, are also edges of the record's own bins.
        let at_edge = |step: i32| {
            let edge = f64::from(2 + (step & 1)) * 2f64.powi((step >> 1) - 1);
            let beyond = |(value, count): (f64, f64)| if value >= edge { count } else { 0.0 };
            Remaining {
                complete: sample.cells().map(beyond).sum(),
                censored: sample.censored().map(beyond).sum(),
                share: mixture.survivor(if sample.ticked { edge.ceil() - 0.5 } else { edge }),
            }
        };
        let mut from = at_edge(first);
        for ((seen, expected), step) in bins.iter_mut().zip(first + 1..) {
            if from.complete + from.censored == 0.0 {
                break;
            }
            let to = at_edge(step);
            let at_risk = from.complete + (from.censored + to.censored) / 2.0;
            *seen += from.complete - to.complete;
            *expected += at_risk * (1.0 - to.share / from.share.max(f64::MIN_POSITIVE));
            from = to;
        }
    }
    let filled = bins.into_iter().filter(|(seen, expected)| seen + expected > 2.0);
    let deviance = |(seen, expected): (f64, f64)| {
        2.0 * (seen * (seen.max(1.0) / expected.max(0.01)).ln() - seen + expected)
    };
    (filled.clone().map(deviance).sum(), filled.count() as f64)
}

/// The lengths that reach an edge, and the share of them that the mixture expects to.
struct Remaining {
    complete: f64,
    censored: f64,
    share: f64,
}
