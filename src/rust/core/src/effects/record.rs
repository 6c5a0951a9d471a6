//! A record's likelihood as a function of the three parameters that a study reports.

use crate::distribution::{Component, Family, Mixture};
use crate::events::Rows;
use crate::likelihood::{Cells, Sample, COARSE_BITS};
use crate::models::scaled::{Change, Classes, ScaledLikelihood};
use crate::observations::{Cut, Observations};
use crate::optimise::{Derivatives, Objective};

/// The logs of the rate within bouts, of the initiation rate and of the bout length.
pub type BoutLogs = [f64; 3];
pub type Matrix = [[f64; 3]; 3];

/// A first wait is less regular than a pause. This share of those that end has a wide lognormal
/// distribution, so that no single wait can outweigh a record's pauses.
const STRAY_WAITS: f64 = 0.05;
const STRAY_LOG_SD: f64 = 2.0;
/// A mean can't be below its floor, though a normal prior reaches there. Once it is within this
/// share of the floor, its [`MeanLink`] carries on in a straight line.
const KNEE: f64 = 0.1;

/// A log-likelihood and its derivatives.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Local {
    pub value: f64,
    pub gradient: BoutLogs,
    pub information: Matrix,
    /// The first wait's slope and information by the log of its own scale.
    pub wait: [f64; 2],
}

pub struct EffectRecord {
    /// Both in the record's unit.
    intervals: Option<Sample>,
    classes: Classes,
    links: [MeanLink; 3],
    /// Both in seconds. The shape has a mean of 1.
    waits: Option<Sample>,
    wait_shape: Classes,
}

impl EffectRecord {
    /// `classes` are in seconds.
    pub fn new(rows: Rows, classes: &Classes) -> Self {
        let observations = rows.observe().0;
        let own = classes.scaled(1.0 / observations.unit);
        let waits = first_waits(rows);
        EffectRecord {
            intervals: binned(observations, own.mixture.shift),
            classes: own,
            links: MeanLink::all(classes),
            wait_shape: wait_shape(classes, waits.as_ref().is_some_and(|waits| waits.size > 0.0)),
            waits,
        }
    }

    /// The parameters of the classes that it was given.
    pub(super) fn origin(&self) -> BoutLogs {
        self.links.map(MeanLink::origin)
    }

    /// About how many intervals each parameter rests on.
    pub(super) fn counts(&self) -> BoutLogs {
        let size = self.intervals.as_ref().map_or(0.0, |sample| sample.size);
        let [within, pauses] = self.classes.shares().map(|share| share * size);
        [within, pauses, within.min(pauses)]
    }

    /// The first wait, if it ended.
    pub(super) fn first_wait(&self) -> Option<f64> {
        self.waits.as_ref()?.values.first().copied()
    }

    /// The likelihood at a point. A first wait lasts exp(`wait_scale`) pauses on average, and is left
    /// out if that is `None`.
    pub(super) fn likelihood(&self) -> impl Fn(BoutLogs, Option<f64>) -> Local + '_ {
        let intervals =
            self.intervals.as_ref().map(|sample| Cells::new(sample, self.classes.mixture.shift));
        let waits = self.waits.as_ref().map(|sample| Cells::new(sample, 0.0));
        move |point, wait_scale| {
            let mut local = Local::default();
            if let Some(cells) = &intervals {
                let linked = [0, 1, 2].map(|at| self.links[at].change(point[at]));
                let (value, by_change) = evaluate(cells, &self.classes, linked.map(|link| link[0]));
                local.value = value;
                for (row, [_, slope, bend]) in linked.into_iter().enumerate() {
                    local.gradient[row] = by_change.gradient[row] * slope;
                    local.information[row] = [0, 1, 2]
                        .map(|at| by_change.information[3 * row + at] * slope * linked[at][1]);
                    local.information[row][row] -= by_change.gradient[row] * bend;
                }
            }
            if let Some((cells, scale)) = waits.as_ref().zip(wait_scale) {
                let (value, by_change) =
                    evaluate(cells, &self.wait_shape, [scale - point[1], 0.0, 0.0]);
                local.value += value;
                local.wait = [by_change.gradient[0], by_change.information[0]];
                local.gradient[1] -= local.wait[0];
                local.information[1][1] += local.wait[1];
            }
            local
        }
    }
}

fn evaluate(cells: &Cells, classes: &Classes, change: Change) -> (f64, Derivatives) {
    let mut derivatives = Derivatives::new(3);
    let directions = &classes.directions();
    let likelihood = ScaledLikelihood { cells, classes, directions, leeway: [f64::INFINITY; 3] };
    (likelihood.evaluate(&change, &mut derivatives), derivatives)
}

/// The intervals that aren't bounce, or `None` if nothing was observed.
fn binned(mut observations: Observations, shift: f64) -> Option<Sample> {
    // A tick holds lengths up to one tick longer than its own.
    let least = if observations.ticked { (shift + 1e-6).floor() } else { shift * (1.0 - 1e-9) };
    observations.lengths.retain(|&length| length >= least);
    observations.cuts.retain(|cut| cut.length > shift);
    if observations.lengths.iter().any(|&length| length > shift) {
        return Some(Sample::new(observations).binned(COARSE_BITS, shift));
    }
    if !observations.ticked {
        observations.lengths.clear();
    }
    Some(Sample::new(observations)).filter(|sample| sample.total() > 0.0)
}

/// The time observed before the record's first event: a censored wait for each trial that passed
/// without one, and then a complete wait. Observation that began with an event has none.
fn first_waits(rows: Rows) -> Option<Sample> {
    let mut waits = Observations { unit: 1.0, ..Observations::default() };
    for stretch in rows.stretches() {
        if !stretch.first_event.is_nan() {
            let wait = stretch.first_event - stretch.start;
            waits
                .lengths
                .extend((stretch.is_timed && wait > 1e-6 * stretch.duration).then_some(wait));
            break;
        }
        let cut = Cut { position: 0, onset: stretch.start, length: stretch.duration };
        waits.cuts.extend((stretch.duration > 0.0).then_some(cut));
    }
    Some(Sample::new(waits).sorted()).filter(|sample| sample.total() > 0.0)
}

/// The shape of the pauses, with a mean of 1. A wait that never ended is all that its record holds,
/// so it is never a stray: a treatment that empties sessions would otherwise go unseen.
fn wait_shape(classes: &Classes, has_ended: bool) -> Classes {
    let (share, mean) = (classes.shares()[1], classes.means()[1]);
    let strays = if has_ended { STRAY_WAITS } else { 0.0 };
    let reweighted = |c: &Component| Component { weight: (1.0 - strays) * c.weight / share, ..*c };
    let log_mean = classes.average(Component::log_mean)[1];
    let stray = || Component::from_log_moments(Family::Lognormal, strays, log_mean, STRAY_LOG_SD);
    let components: Vec<Component> =
        classes.parts()[1].iter().map(reweighted).chain(has_ended.then(stray)).collect();
    Classes { within: components.len(), mixture: Mixture::new(components).scaled(1.0 / mean) }
}

/// Ties a parameter to its element of a [`Change`]. With `sign` −1 for a rate and 1 for the bout
/// length, exp(`sign` × parameter) is a mean: `floor` + `scale` × exp(−`sign` × change).
#[derive(Clone, Copy)]
struct MeanLink {
    sign: f64,
    floor: f64,
    scale: f64,
}

impl MeanLink {
    /// Bounces count as intervals within bouts.
    fn all(classes: &Classes) -> [MeanLink; 3] {
        let Mixture { shift, bounce, bounce_limit, .. } = classes.mixture;
        let [within, pause] = classes.means();
        let unbounced = (1.0 - bounce) * classes.shares()[0];
        let kept = unbounced / (unbounced + bounce);
        let least_length = 1.0 / (1.0 - bounce);
        [
            MeanLink {
                sign: -1.0,
                floor: kept * shift + (1.0 - kept) * bounce_limit / 2.0,
                scale: kept * within,
            },
            MeanLink { sign: -1.0, floor: shift, scale: pause },
            MeanLink {
                sign: 1.0,
                floor: least_length,
                scale: least_length / classes.log_odds().exp(),
            },
        ]
    }

    /// The parameter whose change is 0.
    fn origin(self) -> f64 {
        let excess = self.scale.max(KNEE * self.floor);
        let mean = self.floor + excess;
        self.sign * (mean.ln() + (self.scale / excess).ln() * excess / mean)
    }

    /// The change, and its first two derivatives by the parameter.
    fn change(self, parameter: f64) -> [f64; 3] {
        let (wanted, knee) = ((self.sign * parameter).exp(), (1.0 + KNEE) * self.floor);
        let mean = wanted.max(knee);
        let steepness = mean / (mean - self.floor);
        let log_excess = ((mean - self.floor) / self.scale).ln() + steepness * (wanted / mean).ln();
        let bend = if wanted > knee { steepness * (steepness - 1.0) } else { 0.0 };
        [-self.sign * log_excess, -steepness, self.sign * bend]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::optimise::gradients;

    #[test]
    fn derivatives_match_numerical_ones_on_both_sides_of_the_knees() {
        let component =
            |weight, log_mean| Component::from_log_moments(Family::Gamma, weight, log_mean, 0.6);
        let mixture = Mixture::new(vec![component(0.8, -1.0), component(0.2, 2.0)]);
        let classes = Classes { mixture: Mixture { shift: 0.1, ..mixture }, within: 1 };
        let values = [3.0, 3.31, 3.9, 12.4, 12.65, 14.0];
        let rows = Rows {
            values: &values,
            elapsed: Some(&values),
            durations: Some(&[20.0; 6]),
            resolution: Some(0.0),
            ..Rows::default()
        };
        let record = EffectRecord::new(rows, &classes);
        assert_eq!(record.first_wait(), Some(3.0));
        assert!(record.links.iter().all(|link| link.change(link.origin())[0].abs() < 1e-12));
        assert!((record.origin()[2] - 5.0_f64.ln()).abs() < 1e-12);
        let likelihood = record.likelihood();
        for point in [[0.5, -2.0, 1.0], [2.25, -1.0, 0.05]] {
            let local = likelihood(point, Some(0.3));
            let numerical = gradients(&point, |at| {
                let local = likelihood([at[0], at[1], at[2]], Some(0.3));
                [&local.gradient[..], &[local.value]].concat()
            });
            let is_close = |a: f64, b: f64| (a - b).abs() < 1e-3 * (1.0 + a.abs());
            for (row, seconds) in numerical[..3].iter().enumerate() {
                assert!(is_close(local.gradient[row], numerical[3][row]));
                assert!((0..3).all(|at| is_close(local.information[row][at], -seconds[at])));
            }
        }
    }
}
