//! Tests whether a rate of responding really rises or falls.
//!
//! A search finds a peak or a step in any record, so these tests ask whether chance could have made
//! it. Responses come in bursts, which make counts vary far more than a Poisson's, so the tests take
//! the size of chance from the record itself. Each has a level of 5%.

use std::ops::Range;

use statrs::distribution::{ContinuousCDF, StudentsT};

const LEVEL: f64 = 0.05;
/// One trial is counted in this many bins. A burst that fits in a bin can't pass for a run.
const TRIAL_BINS: usize = 40;
/// A random walk overshoots a boundary by this many standard deviations of a step (Siegmund, 1979).
const OVERSHOOT: f64 = 0.583;
/// The 95% points of a Brownian bridge's deepest dip, and of its greatest climb.
const DEEPEST_DIP: f64 = 1.224;
const GREATEST_CLIMB: f64 = 1.620;

/// The bins in which a trial has responses, each with their number.
pub type Tally = Vec<(usize, f64)>;

/// Adds up each trial's counts by bin, of which there are this many.
pub fn tallied(
    trials: impl Iterator<Item = impl Iterator<Item = (usize, f64)>>,
    bins: usize,
) -> Vec<Tally> {
    let (mut totals, mut seen) = (vec![0.0; bins], Vec::new());
    let tally = trials.map(|trial| {
        trial.for_each(|(bin, count)| {
            seen.extend((totals[bin] == 0.0).then_some(bin));
            totals[bin] += count;
        });
        seen.drain(..).map(|bin| (bin, std::mem::take(&mut totals[bin]))).collect()
    });
    tally.collect()
}

/// A number of responses and the time in which they were made.
#[derive(Clone, Copy)]
pub struct CountInTime {
    pub responses: f64,
    pub time: f64,
}

impl CountInTime {
    /// The Poisson likelihood-ratio statistic for a higher rate than in `other`; 0 if it isn't.
    pub fn excess_over(self, other: CountInTime) -> f64 {
        if self.responses * other.time <= other.responses * self.time {
            return 0.0;
        }
        let rate = (self.responses + other.responses) / (self.time + other.time);
        let term = |CountInTime { responses, time }| responses * (responses / (rate * time)).ln();
        2.0 * (term(self) + if other.responses > 0.0 { term(other) } else { 0.0 })
    }
}

/// Whether the rate in one trial is higher from some time on.
pub fn has_step(times: &[f64], duration: f64) -> bool {
    let dip = -cumulative_departures(times, duration).into_iter().fold(0.0, f64::min);
    dip + OVERSHOOT / (TRIAL_BINS as f64).sqrt() > DEEPEST_DIP
}

/// Whether the rate in one trial is higher for some stretch of it.
pub fn has_run(times: &[f64], duration: f64) -> bool {
    let (mut lowest, mut climb) = (0.0_f64, 0.0_f64);
    for departure in cumulative_departures(times, duration) {
        lowest = lowest.min(departure);
        climb = climb.max(departure - lowest);
    }
    climb + 2.0 * OVERSHOOT / (TRIAL_BINS as f64).sqrt() > GREATEST_CLIMB
}

/// The running sum of the bins' departures from their mean, scaled so that it is nearly a Brownian
/// bridge under a steady rate. Square roots keep one large burst from setting the scale.
fn cumulative_departures(times: &[f64], duration: f64) -> [f64; TRIAL_BINS] {
    let mut counts = [0.0_f64; TRIAL_BINS];
    let bins = super::response_function::TrialBins::new(duration, duration / TRIAL_BINS as f64);
    times.iter().for_each(|&time| counts[bins.of(time).min(TRIAL_BINS - 1)] += 1.0);
    let (roots, size) = (counts.map(f64::sqrt), TRIAL_BINS as f64);
    let mean = roots.iter().sum::<f64>() / size;
    // The floor keeps rounding error from passing for a departure when all bins are equal.
    let squares = (times.len() as f64 - size * mean * mean).max(1e-6);
    let (scale, mut sum) = ((squares * size / (size - 1.0)).sqrt().recip(), 0.0);
    roots.map(|root| {
        sum += scale * (root - mean);
        sum
    })
}

/// Whether the rate over several trials is higher in the bins of `peak` than in as many bins on
/// each side of it.
///
/// `sizes` holds the length of each bin. Both comparisons are quasi-Poisson, with the dispersion
/// that the trials show around their common shape. The level is shared among all the places where a
/// peak of this width could have been.
pub fn has_peak(trials: &[Tally], sizes: &[f64], peak: Range<usize>) -> bool {
    if peak.is_empty() || peak.start == 0 || peak.end >= sizes.len() {
        return false;
    }
    let shift = peak.start.next_multiple_of(peak.len()) - peak.start;
    let window_of = |bin: usize| (bin + shift) / peak.len();
    let windows = window_of(sizes.len() - 1) + 1;
    let mut stretches = vec![CountInTime { responses: 0.0, time: 0.0 }; windows];
    sizes.iter().enumerate().for_each(|(bin, size)| stretches[window_of(bin)].time += size);
    let in_windows = trials.iter().map(|bins| bins.iter().map(|bin| (window_of(bin.0), bin.1)));
    let trials = tallied(in_windows, windows);
    trials.iter().flatten().for_each(|&(window, count)| stretches[window].responses += count);

    let dispersion = |within| dispersion(&trials, &stretches, within);
    let (overall, freedom) = dispersion(0..windows);
    let Ok(student) = StudentsT::new(0.0, 1.0, freedom) else { return false };
    let middle = window_of(peak.start);
    [middle - 1, middle + 1].into_iter().all(|side| {
        // A burst in a single trial shows only in the dispersion of its own windows.
        let (local, _) = dispersion(side.min(middle)..side.max(middle) + 1);
        let excess = stretches[middle].excess_over(stretches[side]) / overall.max(local).max(1.0);
        student.sf(excess.sqrt()) < LEVEL * peak.len() as f64 / sizes.len() as f64
    })
}

/// Pearson's statistic per degree of freedom for the table of trials by the windows `within`, and
/// those degrees of freedom. Empty trials and windows have none.
fn dispersion(trials: &[Tally], stretches: &[CountInTime], within: Range<usize>) -> (f64, f64) {
    let totals = || stretches[within.clone()].iter().map(|stretch| stretch.responses);
    let (mut sum, mut rows) = (0.0, 0.0);
    for trial in trials {
        let own = || trial.iter().filter(|(window, _)| within.contains(window));
        let size: f64 = own().map(|&(_, count)| count).sum();
        let square = |&(window, count): &(usize, f64)| count * count / stretches[window].responses;
        if size > 0.0 {
            sum += own().map(square).sum::<f64>() / size;
            rows += 1.0;
        }
    }
    let freedom = (rows - 1.0) * (totals().filter(|&total| total > 0.0).count() as f64 - 1.0);
    (if freedom > 0.0 { totals().sum::<f64>() * (sum - 1.0) / freedom } else { 0.0 }, freedom)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dispersion_is_pearsons_statistic_for_a_two_by_two_table() {
        let (a, b, c, d) = (7, 2, 3, 5);
        let trials =
            [[a, b], [c, d]].map(|row: [usize; 2]| (0..).zip(row.map(|n| n as f64)).collect());
        let stretches = [a + c, b + d].map(|n| CountInTime { responses: n as f64, time: 1.0 });
        let expected = (17 * (a * d - b * c).pow(2)) as f64 / (9 * 8 * 10 * 7) as f64;
        let (found, freedom) = dispersion(&trials, &stretches, 0..2);
        assert!((found / expected - 1.0).abs() < 1e-12 && freedom == 1.0);
    }
}
