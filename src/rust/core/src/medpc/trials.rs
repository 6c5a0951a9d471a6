//! Assigns events to trials by the markers among them. Recorded order decides, not time, so an
//! event that shares a tick with a marker stays on the side where it was logged.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::fixed_interval::trials::{role, Ending};
use crate::interrupt;

/// The stretch of a record that one trial takes up.
#[derive(Clone, Debug, PartialEq)]
pub struct TrialSpan {
    /// The positions of its events. The first is the marker that started it.
    pub events: Range<usize>,
    /// The seconds for which it was observed.
    pub duration: f64,
    pub ending: Ending,
}

/// Finds the trials among one record's events, which are times with their roles.
///
/// A trial includes both its markers. A marker that ends one trial and starts the next belongs to
/// the next.
pub fn spans(events: impl Iterator<Item = (f64, i32)>) -> Vec<TrialSpan> {
    let mut spans = Vec::new();
    let mut open: Option<(usize, f64)> = None;
    let mut close = |open: Option<(usize, f64)>, after: usize, end: f64, ending: Ending| {
        let span =
            |(first, start)| TrialSpan { events: first..after, duration: end - start, ending };
        spans.extend(open.map(span));
    };
    let (mut position, mut latest) = (0, f64::NAN);
    events.for_each(|(time, roles)| {
        latest = latest.max(time);
        let [starts, ends] = [role::START, role::END].map(|role| roles & role != 0);
        if starts {
            let ending = if ends { Ending::Marked } else { Ending::Unmarked };
            close(open.replace((position, time)), position, latest, ending);
        } else if ends {
            close(open.take(), position + 1, latest, Ending::Marked);
        }
        position += 1;
    });
    close(open, position, latest, Ending::Unfinished);
    spans
}

/// Finds, for each kind of event in a trial, the time of the neighbouring trials of its type in
/// which that kind never happened. Those are the trials up to the next that has this kind, and for
/// its first occurrence also those before. A table cut down to one kind of event loses those
/// trials' rows, and this keeps their time.
///
/// `kinds` has the kind of each event, and a trial's type is that of its first. `found` gets the
/// position and the seconds of each event that has any such time.
pub fn idle_times<'a>(
    trials: impl Iterator<Item = &'a TrialSpan>,
    kinds: &[i32],
    mut found: impl FnMut(usize, f64),
) {
    let mut settle = |last: &Occurrence, kind: i32, clock: f64| {
        let seconds = last.idle_before + (clock - last.ended);
        // Subtracting the clocks leaves rounding error where no trial lies between.
        if seconds > 1e-6 && !interrupt::requested() {
            let own = last.events.clone().filter(|&event| kinds[event] == kind);
            own.for_each(|event| found(event, seconds));
        }
    };
    // Each type of trial has a clock that runs only during its own trials.
    let mut types = BTreeMap::<i32, (f64, BTreeMap<i32, Occurrence>)>::new();
    for trial in trials.take_while(|_| !interrupt::requested()) {
        let (clock, latest) = types.entry(kinds[trial.events.start]).or_default();
        let started = std::mem::replace(clock, *clock + trial.duration);
        for (event, &kind) in trial.events.clone().zip(&kinds[trial.events.clone()]) {
            let events = event..trial.events.end;
            let now = Occurrence { events, ended: *clock, idle_before: 0.0 };
            match latest.get_mut(&kind) {
                Some(last) if last.events.end == trial.events.end => {}
                Some(last) => settle(&std::mem::replace(last, now), kind, started),
                None => drop(latest.insert(kind, Occurrence { idle_before: started, ..now })),
            }
        }
    }
    for (clock, latest) in types.values() {
        latest.iter().for_each(|(&kind, last)| settle(last, kind, *clock));
    }
}

/// The latest trial in which a kind of event happened.
struct Occurrence {
    /// The trial's events, from the first of this kind.
    events: Range<usize>,
    /// The clock of the trial's type at its end.
    ended: f64,
    idle_before: f64,
}
