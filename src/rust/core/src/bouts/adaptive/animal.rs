//! Defines a bout for one animal, from all its records and the study's guide.

use super::boundary::{Level, Profile};
use super::definition::{Definition, Pattern, Reference};
use super::families::{fit_jointly, short_mode, with_short_mode};
use super::histogram::Histogram;
use super::placement::{change_of, Placed, Setting};
use super::record::{spread, total_size, Record};
use super::runs;
use super::shapes::{self, SHAPE_PARAMETERS};
use super::single_process::{is_overdispersed, single_log_lik};
use crate::sorting::sorted_by;

/// An animal with fewer intervals than this takes the guide's shapes as they are.
pub(super) const GUIDE_INTERVALS: f64 = 150.0;
/// An animal's histogram is topped up to this many intervals from the guide's shapes.
const FULL_INTERVALS: f64 = 500.0;
/// How far the log of a family's spread ordinarily lies from the guide's.
const SPREAD_LEEWAY: f64 = 0.15;
/// Whatever needs a fit to each record is judged on at most this many of them.
pub(super) const MOST_FITTED: usize = 16;
/// A dip this slight counts as a trough once the classes have been found.
const LEAST_DIP: f64 = 1.1;
/// Without a trough, pauses less than this many times as long may be the mere tail of a mode.
const CLEAR_PAUSE_RATIO: f64 = 5.0;

/// `records` must not be empty. `level` is the one that the `guide` describes.
pub fn define(records: &[&Record], guide: &Definition, level: Level) -> Definition {
    let is_thin = total_size(records) < GUIDE_INTERVALS;
    // An animal with few intervals takes the guide's pattern, so it needs no shapes of its own if
    // the guide found no bouts.
    if is_thin && guide.pattern == Pattern::Steady {
        return guide.clone();
    }
    let records = sorted_by(records.iter().copied(), |record| record.rank);
    let (histogram, fitted) = (Histogram::pooled(&records), spread(&records, MOST_FITTED));
    let (reference, placed, variance, parameters) = if guide.has_families {
        let bounce = short_mode(&histogram, guide.reference.boundary);
        let joint =
            fit_jointly(&fitted, &with_short_mode(&guide.reference, bounce), SPREAD_LEEWAY, true);
        let variance = std::array::from_fn(|index| joint.variance[index] + guide.variance[index]);
        let parameters = joint.reference.classes.mixture.point().len() - 3;
        (joint.reference.at_crossing(), joint.placed, variance, parameters as f64)
    } else {
        let (reference, variance) = guided_shapes(&histogram, guide, level);
        let placed = Placed::new(&fitted, &reference);
        (reference, placed, variance, if is_thin { 0.0 } else { SHAPE_PARAMETERS })
    };
    let pattern = match is_thin {
        true => guide.pattern,
        false => pattern(&fitted, &placed, &histogram, &reference, guide.pattern == Pattern::Bouts),
    };
    let ordered = fitted.iter().zip(&placed.changes).map(|(record, change)| {
        (&record.ordered[..], (reference.boundary + change[0]).exp() / record.unit)
    });
    Definition {
        inflation: runs::inflation(ordered),
        pause_variation: if guide.has_families {
            0.0
        } else {
            shapes::pause_variation(&histogram, reference.boundary)
        },
        reference,
        has_families: guide.has_families,
        pattern,
        variance,
        parameters_per_record: parameters / records.len() as f64,
    }
}

/// The shapes of an animal's histogram, steadied by the guide's, and their variance.
pub(super) fn guided_shapes(
    histogram: &Histogram,
    guide: &Definition,
    level: Level,
) -> (Reference, [f64; 4]) {
    let sample = histogram.sample();
    let change = change_of(&Setting::of_bins(&sample, 1.0, None, &guide.reference).place());
    let (classes, level) = (guide.reference.classes.changed(change), level.moved(change[0]));
    if sample.size < GUIDE_INTERVALS {
        return (
            Reference { classes, boundary: level.boundary, is_refractory: false },
            guide.variance,
        );
    }
    let mut steadied = histogram.clone();
    steadied.add_expected(&classes.mixture, (FULL_INTERVALS - sample.size).max(0.0));
    let reference = shapes::from_histogram(&steadied, Some(level));
    let variance = shapes::variance(&steadied, Some(level), reference.boundary);
    (reference, variance)
}

/// Where the study has bouts, an animal need only gain what AIC asks of its records' third
/// parameter. Otherwise it must also gain what BIC asks of a second component.
pub(super) fn pattern(
    records: &[&Record],
    placed: &Placed,
    histogram: &Histogram,
    reference: &Reference,
    expects_bouts: bool,
) -> Pattern {
    let has_trough = Profile::new(histogram).depth_near(reference.boundary) > LEAST_DIP;
    let [within, pause] =
        reference.classes.means().map(|mean| reference.classes.mixture.shift + mean);
    let gain = placed.log_lik - single_log_lik(records) - records.len() as f64;
    let is_clear = gain > total_size(records).ln();
    if !is_clear && !is_overdispersed(records) {
        Pattern::Steady
    } else if (is_clear || (expects_bouts && gain > 0.0))
        && (has_trough || pause > CLEAR_PAUSE_RATIO * within)
    {
        Pattern::Bouts
    } else {
        Pattern::OneHump
    }
}
