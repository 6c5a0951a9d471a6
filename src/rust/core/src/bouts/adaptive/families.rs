//! Shapes that are one standard family each. Only these can tell how many pauses hide among the
//! intervals within bouts.
//!
//! The families' spreads are fitted to all of an animal's records at once, while each record keeps
//! its own three parameters.

use std::cell::RefCell;

use super::boundary::Profile;
use super::definition::{log_criterion, Reference};
use super::histogram::Histogram;
use super::placement::{change_of, Placed, Setting, LEEWAY};
use super::record::{total_size, Record};
use crate::distribution::{Component, Direction, Family, Mixture, Role};
use crate::models::constant::LEAST_SPREAD;
use crate::models::scaled::{penalise, penalty, Change, Classes};
use crate::optimise::{dot, maximise, Derivatives, Objective};

/// The families that either class may have.
pub(super) const FAMILIES: [Family; 5] =
    [Family::Lognormal, Family::Exponential, Family::Gamma, Family::Weibull, Family::Frechet];
const TOLERANCE: f64 = 0.02;
/// A record's climb may stop further off, as its last step is allowed for in the derivatives.
const RECORD_TOLERANCE: f64 = 0.1;
const LONGEST_STEP: f64 = 0.5;

/// One component for each class, like the class of `like` on a log scale.
pub(super) fn pair_like(like: &Reference, families: [Family; 2], is_refractory: bool) -> Reference {
    let (classes, shares) = (&like.classes, like.classes.shares());
    let means = classes.average(Component::log_mean);
    let squares =
        classes.average(|component| component.log_mean().powi(2) + component.log_sd().powi(2));
    let component = |class: usize| {
        let log_sd = (squares[class] - means[class].powi(2)).sqrt();
        Component::from_log_moments(families[class], shares[class], means[class], log_sd)
    };
    let classes = Classes { mixture: Mixture::new(vec![component(0), component(1)]), within: 1 };
    Reference { classes, is_refractory, ..*like }
}

/// The share and the shape of switch bounce, if it makes a mode of its own below `boundary`.
pub(super) fn short_mode(histogram: &Histogram, boundary: f64) -> Option<Component> {
    let (within, troughs) = (histogram.below(boundary).size(), Profile::new(histogram).troughs());
    let trough =
        troughs.into_iter().rev().find(|&trough| histogram.below(trough).size() < within / 2.0)?;
    let (count, mean, variance) = histogram.below(trough).log_moments();
    let weight = count / histogram.size();
    Some(Component::from_log_moments(Family::Lognormal, weight, mean, variance.sqrt().max(0.2)))
}

/// Adds a `short_mode` to the class within bouts.
pub(super) fn with_short_mode(pair: &Reference, short_mode: Option<Component>) -> Reference {
    let Some(short) = short_mode.filter(|_| !pair.is_refractory) else { return pair.clone() };
    let rest = |component: &Component| Component {
        weight: component.weight * (1.0 - short.weight),
        ..*component
    };
    let components =
        [short].into_iter().chain(pair.classes.mixture.components.iter().map(rest)).collect();
    Reference { classes: Classes { mixture: Mixture::new(components), within: 2 }, ..*pair }
}

pub(super) struct Joint {
    /// Its scales and shares are those of the average record.
    pub reference: Reference,
    pub placed: Placed,
    /// The number of parameters besides each record's three.
    pub parameters: f64,
    /// What their uncertainty adds to the variance of [`log_summary`].
    pub variance: [f64; 4],
}

/// The logs of the mean interval within bouts, the mean pause, the share of pauses and the criterion.
pub(super) fn log_summary(classes: &Classes) -> [f64; 4] {
    let [within, pause] = classes.means().map(|mean| classes.mixture.shift + mean);
    [within.ln(), pause.ln(), classes.shares()[1].ln(), log_criterion(classes)]
}

/// Fits the shapes of `start` to these records. Each class's spread may stray from its start's by
/// about `spread_leeway`, on a log scale.
pub(super) fn fit_jointly(
    records: &[&Record],
    start: &Reference,
    spread_leeway: f64,
    with_variance: bool,
) -> Joint {
    let profile = ShapeProfile::new(records, start, spread_leeway);
    let optimum = maximise(&profile, &vec![0.0; profile.leeways.len()], TOLERANCE);
    let (offsets, best) = (&optimum.point, profile.best.borrow());
    let average = |value: &dyn Fn(usize) -> f64| {
        let weighted =
            records.iter().enumerate().map(|(index, record)| record.size() * value(index));
        weighted.sum::<f64>() / total_size(records)
    };
    let shift = average(&|index| profile.settings[index].cells.shift * records[index].unit);
    // The records' own parameters make up for part of any change in the shapes.
    let typical_at = |offsets: &[f64]| -> Change {
        std::array::from_fn(|at| average(&|index| best.change_at(index, offsets)[at]))
    };
    let classes_at = |offsets: &[f64]| {
        let point = [&typical_at(offsets), offsets].concat();
        let mut classes = start.classes.moved(&profile.directions, &point);
        classes.mixture.shift = shift;
        classes
    };
    let covariance = with_variance.then(|| optimum.covariance()).flatten();
    let errors = covariance.map_or(vec![0.0; 4], |covariance| {
        covariance.standard_errors(offsets, |moved| log_summary(&classes_at(moved)).to_vec())
    });
    let changes = (0..records.len()).map(|index| best.change_at(index, offsets)).collect();
    let value = optimum.value + penalty(offsets, &profile.leeways);
    let (mut placed, typical) = (Placed::at(records, start, changes, value), typical_at(offsets));
    for change in &mut placed.changes {
        *change = std::array::from_fn(|at| change[at] - typical[at]);
    }
    let own = |record: &&Record| record.view(start.is_refractory).0.own_parameters() as f64;
    let boundary = start.boundary + typical[0];
    Joint {
        reference: Reference { classes: classes_at(offsets), boundary, ..*start },
        placed,
        parameters: offsets.len() as f64 + records.iter().map(own).sum::<f64>(),
        variance: std::array::from_fn(|index| errors[index].powi(2).max(0.0)),
    }
}

/// Each record's best three parameters under one set of shapes.
struct BestChanges {
    offsets: Vec<f64>,
    value: f64,
    changes: Vec<Change>,
    /// For each record, and then each parameter of the shapes: how the three move with it.
    follows: Vec<Change>,
}

impl BestChanges {
    /// Predicts a record's best parameters under other shapes.
    fn change_at(&self, record: usize, offsets: &[f64]) -> Change {
        let follows = self.follows.iter().skip(record * offsets.len());
        let steps = offsets.iter().zip(&self.offsets).map(|(new, old)| new - old).zip(follows);
        std::array::from_fn(|at| {
            let moved: f64 = steps.clone().map(|(step, follows)| step * follows[at]).sum();
            self.changes[record][at] + moved.clamp(-LONGEST_STEP, LONGEST_STEP)
        })
    }
}

/// The records' total log-likelihood as a function of the shapes, with each record at its best.
/// The point holds offsets to the shapes' parameters.
struct ShapeProfile<'a> {
    settings: Vec<Setting<'a>>,
    /// Those of a record's three parameters, and then those of the shapes.
    directions: Vec<Direction>,
    leeways: Vec<f64>,
    bounds: Vec<(f64, f64)>,
    /// The best so far, from which each record's next climb starts.
    best: RefCell<BestChanges>,
}

impl<'a> ShapeProfile<'a> {
    fn new(records: &[&'a Record], start: &'a Reference, spread_leeway: f64) -> Self {
        let classes = &start.classes;
        let (mut directions, mut leeways, mut bounds) =
            (classes.directions().to_vec(), Vec::new(), Vec::new());
        for (index, role) in classes.mixture.roles() {
            let is_short_mode = index + 1 < classes.within;
            let is_spread = role == Role::LogSpread;
            if is_short_mode || is_spread || (role == Role::LogOdds && index < classes.within) {
                let Component { family, spread, .. } = classes.mixture.components[index];
                let spreads =
                    ((LEAST_SPREAD / spread).ln(), (family.widest_spread() / spread).ln());
                directions.push(Direction::from_iter([(index, role)]));
                leeways.push(if is_spread && !is_short_mode { spread_leeway } else { LEEWAY[1] });
                bounds.push(if is_spread { spreads } else { (-10.0, 10.0) });
            }
        }
        let settings: Vec<Setting> =
            records.iter().map(|record| Setting::new(record, start)).collect();
        let changes = settings.iter().map(Setting::best_start).collect();
        let (offsets, value, follows) = (Vec::new(), f64::NEG_INFINITY, Vec::new());
        let best = RefCell::new(BestChanges { offsets, value, changes, follows });
        ShapeProfile { settings, directions, leeways, bounds, best }
    }
}

impl Objective for ShapeProfile<'_> {
    fn evaluate(&self, offsets: &[f64], derivatives: &mut Derivatives) -> f64 {
        derivatives.clear();
        let (count, mut best) = (offsets.len(), self.best.borrow_mut());
        let mut found = BestChanges {
            offsets: offsets.to_vec(),
            value: -penalise(offsets, &self.leeways, derivatives),
            changes: Vec::new(),
            follows: Vec::new(),
        };
        for (index, setting) in self.settings.iter().enumerate() {
            let start = [&best.change_at(index, offsets), offsets].concat();
            let optimum = maximise(&setting.objective(&self.directions), &start, RECORD_TOLERANCE);
            // The record follows any change of the shapes, which takes away part of their curvature.
            let Derivatives { gradient, information } = &optimum.derivatives;
            let (inverse, rows) = (optimum.covariance(), information.chunks(3 + count).skip(3));
            for (row, cross) in rows.clone().enumerate() {
                let pull = inverse.as_ref().map(|inverse| inverse.times(cross));
                let follows = std::array::from_fn(|at| pull.as_ref().map_or(0.0, |pull| -pull[at]));
                derivatives.gradient[row] += gradient[3 + row] + dot(&follows, gradient);
                for (column, other) in rows.clone().enumerate() {
                    derivatives.information[row * count + column] +=
                        cross[3 + column] + dot(&follows, other);
                }
                found.follows.push(follows);
            }
            found.changes.push(change_of(&optimum));
            found.value += optimum.value;
        }
        let value = found.value;
        if value > best.value {
            *best = found;
        }
        value
    }

    fn bounds(&self, _: &[f64], index: usize) -> (f64, f64) {
        self.bounds[index]
    }

    fn longest_step(&self) -> f64 {
        LONGEST_STEP
    }
}
