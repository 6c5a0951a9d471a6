//! Takes out of each interval what its neighbours predict: drift, runs, and the slow start of a bout.
//!
//! Slow spells within bouts look like short pauses in a histogram. Once they are taken out, the two
//! overlap less, and the number of pauses can be estimated better.

use crate::clock::Intervals;
use crate::lanes::{map_all, Lanes};
use crate::optimise::{dot, Covariance};

/// The local tempo is the mean over this many intervals on either side.
const REACH: usize = 40;
const PREDICTORS: usize = 6;
/// Shorter intervals are mostly rounding error, and dividing them would leave a comb.
const LEAST_TYPICAL_TICKS: f64 = 5.0;

pub(super) struct Adjusted {
    pub intervals: Intervals,
    /// The share of the variance of log intervals within bouts that the neighbours explain.
    pub explained: f64,
}

/// Regresses the log lengths below `boundary` on their context, and divides every length by its
/// prediction. `None` if the record is too short, or its clock too coarse.
pub(super) fn adjust(intervals: &Intervals, boundary: f64) -> Option<Adjusted> {
    let lengths = &intervals.lengths;
    let least = if intervals.ticked { 1.0 / 3.0 } else { 1e-6 };
    let logs = map_all(
        lengths.clone(),
        #[inline(always)]
        |lengths| lengths.max(Lanes::splat(least)).ln(),
    );
    let (count, total) = logs
        .iter()
        .filter(|&&log| log < boundary)
        .fold((0.0, 0.0), |sum, log| (sum.0 + 1.0, sum.1 + log));
    let centre = total / count;
    if count < 4.0 * REACH as f64 || (intervals.ticked && centre < LEAST_TYPICAL_TICKS.ln()) {
        return None;
    }
    let context = Context { logs: &logs, boundary, centre };

    let (mut products, mut moments, mut squares) =
        ([0.0; PREDICTORS * PREDICTORS], [0.0; PREDICTORS], 0.0);
    for (predictors, &log) in context.predictors().zip(&logs).filter(|pair| *pair.1 < boundary) {
        for row in 0..PREDICTORS {
            moments[row] += predictors[row] * (log - centre);
            for column in 0..PREDICTORS {
                products[row * PREDICTORS + column] += predictors[row] * predictors[column];
            }
        }
        squares += (log - centre).powi(2);
    }
    let slopes = Covariance::new(&products, &[false; PREDICTORS])?.times(&moments);
    let adjusted = context
        .predictors()
        .zip(&logs)
        .map(|(predictors, log)| (log - dot(&slopes, &predictors)).exp());
    Some(Adjusted {
        intervals: Intervals {
            lengths: adjusted.collect(),
            unit: intervals.unit,
            ticked: false,
            restarts: Vec::new(),
            onsets: Vec::new(),
        },
        explained: dot(&slopes, &moments) / squares,
    })
}

struct Context<'a> {
    logs: &'a [f64],
    boundary: f64,
    centre: f64,
}

impl Context<'_> {
    /// Whether an interval is within a bout, and if so its deviation from the centre.
    fn within(&self, index: usize) -> (f64, f64) {
        match self.logs.get(index) {
            Some(&log) if log < self.boundary => (1.0, log - self.centre),
            _ => (0.0, 0.0),
        }
    }

    /// For each interval: a constant, the local tempo, and the two intervals before it.
    fn predictors(&self) -> impl Iterator<Item = [f64; PREDICTORS]> + '_ {
        let mut window = (0..REACH)
            .map(|index| self.within(index))
            .fold((0.0, 0.0), |sum, term| (sum.0 + term.0, sum.1 + term.1));
        (0..self.logs.len()).map(move |index| {
            let (entering, leaving) =
                (self.within(index + REACH), self.within(index.wrapping_sub(REACH + 1)));
            window = (window.0 + entering.0 - leaving.0, window.1 + entering.1 - leaving.1);
            let [own, last, earlier] = [0, 1, 2].map(|lag| self.within(index.wrapping_sub(lag)));
            let tempo = (window.1 - own.1) / (window.0 - own.0).max(1.0);
            [1.0, tempo, last.1, 1.0 - last.0, earlier.1, 1.0 - earlier.0]
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::streams;
    use rand::Rng;

    #[test]
    fn drift_is_taken_out_and_independent_intervals_are_left() {
        // Log lengths have a uniform part of variance 1/12, and a trend of variance drift²/12.
        for drift in [0.0, 1.0, 2.0_f64] {
            let mut rng = streams(5).next().unwrap();
            let length =
                |index: u32| (rng.gen::<f64>() + drift * f64::from(index) / 20_000.0).exp();
            let intervals = Intervals::new((0..20_000).map(length).collect(), Some(0.0), 0.0);
            let explained = adjust(&intervals, 10.0).unwrap().explained;
            assert!((explained - drift.powi(2) / (1.0 + drift.powi(2))).abs() < 0.02);
        }
    }
}
