//! Whether an animal's intervals show one process rather than bouts.

use super::record::{total_size, Record};
use crate::distribution::Family::{self, Exponential, Gamma, Lognormal, Weibull};
use crate::distribution::Mixture;
use crate::likelihood::{Cells, Sample};
use crate::models::constant::{Fit, Slices};

/// The kinds of single process: a family, after a dead time that is this share of the record's
/// shortest interval. A wheel that never stops has a dead time.
const KINDS: [(Family, f64); 7] = [
    (Gamma, 0.0),
    (Lognormal, 0.0),
    (Weibull, 0.0),
    (Lognormal, 0.6),
    (Lognormal, 0.85),
    (Lognormal, 0.95),
    (Exponential, 1.0),
];
/// Intervals vary more than a Poisson process's if they do so by this many standard errors.
const LEAST_EVIDENCE: f64 = 2.5;

/// The records' log-likelihood under the kind of single process that suits them best.
pub(super) fn single_log_lik(records: &[&Record]) -> f64 {
    let each: Vec<&[f64; 7]> = records
        .iter()
        .map(|record| record.as_single.get_or_init(|| as_single(record.bins())))
        .collect();
    let total = |kind: usize| each.iter().map(|log_liks| log_liks[kind]).sum::<f64>();
    (0..KINDS.len()).map(total).fold(f64::NEG_INFINITY, f64::max)
}

/// Fits each of the `KINDS`. Neighbouring kinds with the same dead time share their cells.
fn as_single(bins: &Sample) -> [f64; 7] {
    let prepare = |dead_time: f64| {
        let shift = dead_time * bins.range.0;
        (dead_time, Cells::new(bins, shift), Slices::new(bins, shift))
    };
    let mut prepared = prepare(0.0);
    KINDS.map(|(family, dead_time)| {
        if dead_time != prepared.0 {
            prepared = prepare(dead_time);
        }
        let (_, cells, slices) = &prepared;
        let start = slices.component(family, 0.0, 1.0, 1.0);
        Fit::climb_roughly(cells, &Mixture::new(vec![start])).value()
    })
}

/// Whether the squared coefficient of variation is clearly above an exponential's, which is 1.
pub(super) fn is_overdispersed(records: &[&Record]) -> bool {
    let excess = |record: &&Record| {
        let bins = record.bins();
        let mean = bins.cells().map(|(value, count)| value * count).sum::<f64>() / bins.size;
        // Rounding both ends of an interval adds a sixth of a squared tick to its variance.
        let rounding = f64::from(bins.ticked) / 6.0;
        let squares =
            bins.cells().map(|(value, count)| count * ((value - mean).powi(2) - rounding));
        squares.sum::<f64>() / (mean * mean) - bins.size
    };
    // For exponential intervals, each one adds 4 to the variance of this sum.
    records.iter().map(excess).sum::<f64>() > LEAST_EVIDENCE * (4.0 * total_size(records)).sqrt()
}
