//! Methods that label each interval outright: change points and the fixed threshold.

use super::division::Division;
use super::model::BoutModel;
use super::moments::Moments;
use super::summary::Summary;
use crate::changepoint;
use crate::clock::Intervals;
use crate::mixture::{Component, Family, Mixture};
use crate::report::{Parameter, Report};
use crate::status::Status;

pub(super) fn by_change_points(intervals: &Intervals, criterion: f64) -> Report {
    let Some(pauses) = change_point_pauses(intervals, criterion) else {
        return Report::failed((
            Status::NoBouts,
            "The change points don't divide the record into fast and slow segments.",
        ));
    };
    summarise(intervals.lengths.iter().copied().zip(pauses), intervals.unit, f64::NAN)
}

/// A pause is an interval of a slow segment that is longer than the fast segments' mean.
pub(super) fn change_point_pauses(intervals: &Intervals, criterion: f64) -> Option<Vec<bool>> {
    let lengths = &intervals.lengths;
    let ends = changepoint::segment_ends(lengths, intervals.ticked, criterion);
    let classes = changepoint::classify(lengths, &ends)?;
    let mut pauses = Vec::with_capacity(lengths.len());
    for (end, &slow) in ends.into_iter().chain([lengths.len()]).zip(&classes.slow) {
        let segment = &lengths[pauses.len()..end];
        pauses.extend(segment.iter().map(|&length| slow && length > classes.fast_mean));
    }
    Some(pauses)
}

pub(super) fn by_threshold(intervals: &Intervals, criterion: f64, least_events: usize) -> Report {
    let pauses = threshold_pauses(intervals, criterion, least_events);
    // Events too few to be a bout don't end a pause, so the intervals around them are one pause.
    let mut labelled: Vec<(f64, bool)> = Vec::with_capacity(pauses.len());
    let mut restarts = intervals.restarts.iter().peekable();
    for (index, (&length, pause)) in intervals.lengths.iter().zip(pauses).enumerate() {
        let continues = restarts.next_if_eq(&&index).is_none();
        match labelled.last_mut() {
            Some((total, true)) if pause && continues && least_events > 1 => *total += length,
            _ => labelled.push((length, pause)),
        }
    }
    summarise(labelled.into_iter(), intervals.unit, criterion)
}

/// Intervals above the criterion, and those between events too few to be a bout.
pub(super) fn threshold_pauses(
    intervals: &Intervals,
    criterion: f64,
    least_events: usize,
) -> Vec<bool> {
    // An interval that equals the criterion must not pass it by rounding error.
    let longest = criterion / intervals.unit * (1.0 + 1e-6);
    let mut pauses: Vec<bool> = intervals.lengths.iter().map(|&length| length > longest).collect();
    if least_events > 2 {
        let edges: Vec<usize> = [&[0], &intervals.restarts[..], &[pauses.len()]].concat();
        for run in edges.windows(2) {
            let groups = pauses[run[0]..run[1]].split_mut(|&pause| pause);
            groups
                .filter(|group| group.len() + 1 < least_events)
                .for_each(|group| group.fill(true));
        }
    }
    pauses
}

/// Standard errors take the labels as given. For simulation, the stored model is a gamma per class
/// with that class's mean and variance.
fn summarise(labelled: impl Iterator<Item = (f64, bool)>, unit: f64, criterion: f64) -> Report {
    let classes = Moments::by_class(labelled);
    let [within, pause] = classes;
    let total = within.count + pause.count;
    let p_end = pause.count / total;
    let rate =
        |class: Moments| if class.mean() > 0.0 { 1.0 / (class.mean() * unit) } else { f64::NAN };
    let error = |class: Moments| rate(class) * class.variation() / class.count.sqrt();
    let estimates =
        Summary { within_rate: rate(within), initiation_rate: rate(pause), p_end, criterion };
    let errors = Summary {
        within_rate: error(within),
        initiation_rate: error(pause),
        p_end: (p_end * (1.0 - p_end) / total).sqrt(),
        criterion: f64::NAN,
    };
    let gamma = |class: Moments| Component {
        family: Family::Gamma,
        weight: class.count / total,
        location: (class.mean().max(1e-9) * unit).ln(),
        spread: class.variation().max(0.01),
    };
    let mixture = Mixture::new(classes.map(gamma).to_vec());
    let state = BoutModel { division: Division::after(1, &mixture), mixture, criterion }.to_state();
    if estimates.within_rate.is_nan() || estimates.initiation_rate.is_nan() {
        let message = match pause.count == 0.0 {
            true => "No interval is a pause.",
            false => "No interval that the clock can resolve is within a bout.",
        };
        return Report { state, ..Report::failed((Status::NoBouts, message)) };
    }
    let parameters = vec![
        Parameter::new("within_rate", estimates.within_rate, errors.within_rate),
        Parameter::new("initiation_rate", estimates.initiation_rate, errors.initiation_rate),
        Parameter::new("p_end", p_end, errors.p_end),
    ];
    Report { estimates: estimates.columns(errors), parameters, state, ..Report::default() }
}
