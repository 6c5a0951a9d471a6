//! Fits a record's three parameters, given the shapes.

use super::definition::Reference;
use super::record::Record;
use crate::distribution::{Direction, Mixture};
use crate::likelihood::{Cells, Sample};
use crate::models::scaled::{penalty, Change, Classes, ScaledLikelihood};
use crate::optimise::{maximise, Optimum};
use crate::parallel;

/// The standard deviations of a weak penalty on how far a record lies from the reference. It keeps
/// the classes from swapping and a record without pauses finite. A threefold change of tempo or a
/// ninefold change of the pauses costs one unit of log-likelihood.
pub(super) const LEEWAY: Change = [0.75, 1.5, 2.0];
/// Starts whose scales within bouts are closer than this lead to the same maximum.
const SAME_START: f64 = 0.15;
pub(super) const TOLERANCE: f64 = 1e-3;

/// A record's bins, and the reference in the record's unit with its own shift and bounce.
pub(super) struct Setting<'a> {
    pub cells: Cells<'a>,
    pub classes: Classes,
    /// The boundary, in the record's unit.
    split: f64,
}

impl<'a> Setting<'a> {
    pub fn new(record: &'a Record, reference: &Reference) -> Self {
        let (search, own) = record.view(reference.is_refractory);
        Setting::of_bins(&search.coarse, record.unit, own, reference)
    }

    pub fn of_bins(
        bins: &'a Sample,
        unit: f64,
        own: Option<&Mixture>,
        reference: &Reference,
    ) -> Self {
        let mut classes = reference.classes.scaled(1.0 / unit);
        let (shift, bounce, bounce_limit) =
            own.map_or((0.0, 0.0, 0.0), |own| (own.shift, own.bounce, own.bounce_limit));
        classes.mixture = Mixture { shift, bounce, bounce_limit, ..classes.mixture };
        Setting { cells: Cells::new(bins, shift), classes, split: reference.boundary - unit.ln() }
    }

    pub fn objective<'s>(&'s self, directions: &'s [Direction]) -> ScaledLikelihood<'s> {
        ScaledLikelihood { cells: &self.cells, classes: &self.classes, directions, leeway: LEEWAY }
    }

    /// The likeliest change from the reference.
    pub fn place(&self) -> Optimum {
        let directions = self.classes.directions();
        let objective = self.objective(&directions);
        let optima = self.starts().into_iter().map(|start| maximise(&objective, &start, TOLERANCE));
        let better =
            |a: Optimum, b: Optimum| if b.value > a.value + 10.0 * TOLERANCE { b } else { a };
        optima.reduce(better).expect("there is a start")
    }

    /// The likeliest of the starts, for a caller that will climb from it anyway.
    pub fn best_start(&self) -> Change {
        let starts = self.starts();
        if let [only] = starts[..] {
            return only;
        }
        let tried = starts
            .into_iter()
            .map(|start| (start, self.cells.value(&self.classes.changed(start).mixture)));
        tried.max_by(|a, b| a.1.total_cmp(&b.1)).expect("there is a start").0
    }

    /// A narrow mode can lock on to the wrong bump, so a search starts with the boundary as it is
    /// and as if the whole record had changed speed.
    fn starts(&self) -> Vec<Change> {
        let log_means = self.classes.average(|component| component.log_mean());
        let shares = self.classes.shares();
        let bins = self.cells.sample;
        let beyond_shift = |&value: &f64| (value - self.cells.shift).max(value / 100.0);
        let logs = bins.log_lengths(bins.values.iter().chain(&bins.limits).map(beyond_shift));
        let [(count, total), _] = self.sums_around(f64::INFINITY, &logs);
        let speed = total / count - (shares[0] * log_means[0] + shares[1] * log_means[1]);
        let start = |offset: f64| {
            let sums = self.sums_around(self.split + offset, &logs);
            // One interval at the expected place stands in for a class that has none.
            let scale = |class: usize| {
                (sums[class].1 - sums[class].0 * log_means[class] + offset) / (sums[class].0 + 1.0)
            };
            let log_odds = ((sums[1].0 + shares[1]) / (sums[0].0 + shares[0])).ln();
            [scale(0), scale(1), log_odds - self.classes.log_odds()]
        };
        let mut starts = vec![start(0.0)];
        for other in [start(speed), [0.0, starts[0][1], starts[0][2]]] {
            if starts.iter().all(|start| (start[0] - other[0]).abs() > SAME_START) {
                starts.push(other);
            }
        }
        starts
    }

    /// The count and the sum of the bins' `logs`, below a log length and above it.
    fn sums_around(&self, split: f64, logs: &[f64]) -> [(f64, f64); 2] {
        let (bins, split) = (self.cells.sample, split.exp());
        // A censored length tells its class only once it has passed the split.
        let censored =
            bins.censored().map(|(limit, count)| (limit, count * f64::from(limit > split)));
        let mut sums = [(0.0, 0.0); 2];
        for ((value, count), log) in bins.cells().chain(censored).zip(logs) {
            let sums = &mut sums[usize::from(value > split)];
            *sums = (sums.0 + count, sums.1 + count * log);
        }
        sums
    }
}

pub(super) fn change_of(optimum: &Optimum) -> Change {
    [optimum.point[0], optimum.point[1], optimum.point[2]]
}

/// The fits of several records, on their bins.
pub(super) struct Placed {
    pub changes: Vec<Change>,
    /// It includes any bounce, and leaves out the penalty.
    pub log_lik: f64,
}

impl Placed {
    pub fn new(records: &[&Record], reference: &Reference) -> Self {
        let optima =
            parallel::map(records.len(), |index| Setting::new(records[index], reference).place());
        let value = optima.iter().map(|optimum| optimum.value).sum();
        Placed::at(records, reference, optima.iter().map(change_of).collect(), value)
    }

    /// `value` is the penalised log-likelihood of the lengths that aren't bounce.
    pub fn at(
        records: &[&Record],
        reference: &Reference,
        changes: Vec<Change>,
        value: f64,
    ) -> Self {
        let penalties = changes.iter().map(|change| penalty(change, &LEEWAY));
        let bounce = |record: &&Record| record.view(reference.is_refractory).0.bounce_log_lik();
        let log_lik = value + penalties.chain(records.iter().map(bounce)).sum::<f64>();
        Placed { changes, log_lik }
    }
}
