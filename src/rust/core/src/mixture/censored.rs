//! Right-censoring: lengths known only to exceed a limit.

use super::likelihood::LogLikelihood;
use super::model::{Mixture, Role};
use super::{Cells, Fit, COARSE_BITS};
use crate::optimise::{maximise, Derivatives, Objective};
use crate::sorting::sort_lengths;

/// The step of the differences that stand in for the survivor functions' derivatives, which have
/// no closed form in a gamma's shape.
const STEP: f64 = 1e-3;

/// What a fit takes into account besides the complete lengths.
pub struct Censoring {
    /// Distinct limits with their counts, in the sample's unit.
    limits: Vec<(f64, f64)>,
    /// A limit on the components' spread, tighter than their families' own.
    widest_spread: f64,
}

impl Censoring {
    pub fn new(mut limits: Vec<f64>, widest_spread: f64) -> Self {
        sort_lengths(&mut limits);
        let ties = limits.chunk_by(|a, b| b - a <= 1e-9 * b);
        Censoring { limits: ties.map(|tied| (tied[0], tied.len() as f64)).collect(), widest_spread }
    }

    /// The limits in the bins that a search for starts uses.
    pub fn binned(&self) -> Self {
        let bin = |limit: f64| limit.to_bits() >> (52 - COARSE_BITS);
        let merged = |limits: &[(f64, f64)]| {
            let count: f64 = limits.iter().map(|limit| limit.1).sum();
            (limits.iter().map(|limit| limit.0 * limit.1).sum::<f64>() / count, count)
        };
        let limits = self.limits.chunk_by(|a, b| bin(a.0) == bin(b.0)).map(merged).collect();
        Censoring { limits, ..*self }
    }

    /// Climbs from `start` to the nearest maximum.
    pub fn climb(&self, cells: &Cells, start: &Mixture, tolerance: f64) -> Fit {
        let complete = LogLikelihood::new(cells, start);
        let objective = Censored { complete, shape: start, censoring: self };
        let optimum = maximise(&objective, &start.point(), tolerance);
        Fit { mixture: start.at(&optimum.point), optimum }
    }

    fn log_lik(&self, mixture: &Mixture) -> f64 {
        let survivor = |limit: f64| mixture.survivor(limit).max(f64::MIN_POSITIVE);
        self.limits.iter().map(|&(limit, count)| count * survivor(limit).ln()).sum()
    }
}

struct Censored<'a> {
    complete: LogLikelihood<'a>,
    shape: &'a Mixture,
    censoring: &'a Censoring,
}

impl Objective for Censored<'_> {
    fn evaluate(&self, point: &[f64], derivatives: &mut Derivatives) -> f64 {
        let value = self.complete.evaluate(point, derivatives);
        if self.censoring.limits.is_empty() {
            return value;
        }
        let moved = |indices: &[usize], step: f64| {
            let mut point = point.to_vec();
            indices.iter().for_each(|&index| point[index] += step);
            self.censoring.log_lik(&self.shape.at(&point))
        };
        let centre = moved(&[], 0.0);
        let mut bends: Vec<f64> = Vec::new();
        for row in 0..point.len() {
            let (above, below) = (moved(&[row], STEP), moved(&[row], -STEP));
            derivatives.gradient[row] += (above - below) / (2.0 * STEP);
            bends.push(above + below - 2.0 * centre);
            let information = &mut derivatives.information[row * point.len()..];
            information[row] -= bends[row] / (STEP * STEP);
            for column in 0..row {
                let both =
                    moved(&[row, column], STEP) + moved(&[row, column], -STEP) - 2.0 * centre;
                information[column] -= (both - bends[row] - bends[column]) / (2.0 * STEP * STEP);
            }
        }
        value + centre
    }

    fn bounds(&self, point: &[f64], index: usize) -> (f64, f64) {
        let (lower, upper) = self.complete.bounds(point, index);
        match (self.shape.roles().nth(index), self.censoring.limits.last()) {
            (Some((_, Role::LogSpread)), _) => {
                (lower, upper.min(self.censoring.widest_spread.ln()))
            }
            // A mean can lie far beyond every complete length.
            (Some((_, Role::Location)), Some(last)) => (lower, upper.max((1e3 * last.0).ln())),
            _ => (lower, upper),
        }
    }
}
