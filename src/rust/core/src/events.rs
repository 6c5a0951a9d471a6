//! From one record's rows to its events and the intervals between them.

use std::collections::HashMap;

use crate::clock::Intervals;

/// The trial of a row that has none: R's `NA_integer_`.
pub const NO_TRIAL: i32 = i32::MIN;
/// More missing times in a row than this are a gap in the recording, which is no pause.
const MOST_BRIDGED: usize = 10;

/// One record's columns. Missing numbers are NaN.
#[derive(Clone, Copy, Default)]
pub struct Rows<'a> {
    /// Seconds: event times, or the intervals that end at each row.
    pub values: &'a [f64],
    pub are_intervals: bool,
    pub ends: Option<&'a [f64]>,
    pub trials: Option<&'a [i32]>,
    /// Zero for rows of other event types.
    pub chosen: Option<&'a [i32]>,
    /// The tick in seconds, 0 for none, or `None` to find it.
    pub resolution: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    pub row: usize,
    /// It has no row of its own, but precedes the run of intervals that begins at `row`.
    pub is_implied: bool,
    pub start: f64,
    /// The latest end so far, which for overlapping visits may be an earlier event's.
    pub end: f64,
    /// From the previous event; `None` for the first of a record or trial.
    pub interval: Option<f64>,
}

/// Rows that a documented rule dealt with.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub missing: usize,
    pub outside_trials: usize,
    pub overlapping: usize,
}

/// Rows that can't be right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Backwards { row: usize, previous: usize },
    NegativeInterval { row: usize },
    EndsBeforeStart { row: usize },
}

impl Rows<'_> {
    /// Whether every row is an event and every pair of neighbours an interval.
    fn are_plain_times(&self) -> bool {
        let bare = !self.are_intervals
            && self.ends.is_none()
            && self.trials.is_none()
            && self.chosen.is_none();
        bare && self.values.len() > 1 && self.values_rise()
    }

    /// False if one is missing.
    fn values_rise(&self) -> bool {
        // A fold has no early exit, so it vectorises.
        let pairs = self.values.iter().zip(self.values.iter().skip(1));
        pairs.fold(true, |sorted, (a, b)| sorted & (a <= b))
    }

    pub fn check(&self) -> Result<Tally, Fault> {
        if self.are_plain_times() {
            return Ok(Tally::default());
        }
        self.try_walk(|_| {})
    }

    /// The intervals and the number of events. The rows must have passed [`Rows::check`].
    pub fn intervals(&self) -> (Intervals, usize) {
        let (mut seconds, mut events, mut latest) = (Vec::new(), 0, 0.0_f64);
        let (mut restarts, mut onsets) = (Vec::new(), Vec::new());
        if self.are_plain_times() {
            seconds = self.values.windows(2).map(|pair| pair[1] - pair[0]).collect();
            events = self.values.len();
            latest = self.values[0].abs().max(self.values[events - 1].abs());
        } else {
            seconds.reserve(self.values.len());
            self.walk(|event| {
                events += 1;
                latest = latest.max(event.end.abs());
                onsets.extend(event.interval.map(|interval| event.start - interval));
                match event.interval {
                    // Adding zero turns −0 into 0, whose bits sort and bin as they should.
                    Some(interval) => seconds.push(interval + 0.0),
                    None if seconds.len() > restarts.last().copied().unwrap_or(0) => {
                        restarts.push(seconds.len())
                    }
                    None => {}
                }
            });
        }
        (Intervals { restarts, onsets, ..Intervals::new(seconds, self.resolution, latest) }, events)
    }

    /// The number of intervals, and their mean in seconds.
    pub fn count_and_mean(&self) -> (usize, f64) {
        let (mut count, mut total) = (0, 0.0);
        if self.are_plain_times() {
            count = self.values.len() - 1;
            total = self.values[count] - self.values[0];
        } else {
            self.walk(|event| {
                count += usize::from(event.interval.is_some());
                total += event.interval.unwrap_or(0.0);
            });
        }
        (count, total / count as f64)
    }

    /// Visits each event in order. The rows must have passed [`Rows::check`].
    #[inline]
    pub fn walk(&self, mut visit: impl FnMut(Event)) {
        if !self.are_plain_times() {
            let _ = self.try_walk(visit);
            return;
        }
        for (row, &time) in self.values.iter().enumerate() {
            let interval = row.checked_sub(1).map(|above| time - self.values[above]);
            visit(Event { row, is_implied: false, start: time, end: time, interval });
        }
    }

    #[inline]
    fn try_walk(&self, mut visit: impl FnMut(Event)) -> Result<Tally, Fault> {
        let mut tally = Tally::default();
        let mut trial = 0;
        // The last event of the current run and, if any time may fall, of each earlier trial.
        let may_fall = !self.are_intervals && !self.values_rise();
        let mut previous: Option<Event> = None;
        let mut last_of_trial: HashMap<i32, Event> = HashMap::new();
        let (mut elapsed, mut missing_in_a_row) = (0.0, 0);
        for (row, &value) in self.values.iter().enumerate() {
            let row_trial = self.trials.map_or(0, |trials| trials[row]);
            if row_trial != trial {
                last_of_trial
                    .extend(previous.take().filter(|_| may_fall).map(|last| (trial, last)));
                trial = row_trial;
            }
            if self.chosen.is_some_and(|chosen| chosen[row] == 0) {
                continue;
            }
            let end = self.ends.map_or(value, |ends| ends[row]);
            if value.is_nan() || end.is_nan() {
                tally.missing += 1;
                missing_in_a_row += 1;
                if self.are_intervals || missing_in_a_row > MOST_BRIDGED {
                    last_of_trial
                        .extend(previous.take().filter(|_| may_fall).map(|last| (trial, last)));
                }
                continue;
            }
            missing_in_a_row = 0;
            if trial == NO_TRIAL {
                tally.outside_trials += 1;
                continue;
            }
            let event = if self.are_intervals {
                if value < 0.0 {
                    return Err(Fault::NegativeInterval { row });
                }
                let before =
                    Event { row, is_implied: true, start: elapsed, end: elapsed, interval: None };
                if previous.is_none() {
                    visit(before);
                }
                elapsed += value;
                Event {
                    row,
                    is_implied: false,
                    start: elapsed,
                    end: elapsed,
                    interval: Some(value),
                }
            } else {
                // Times may restart with each trial, but not within one, however it is split up.
                let earlier = previous.or_else(|| last_of_trial.get(&trial).copied());
                if let Some(earlier) = earlier.filter(|earlier| value < earlier.start) {
                    return Err(Fault::Backwards { row, previous: earlier.row });
                }
                if end < value {
                    return Err(Fault::EndsBeforeStart { row });
                }
                let gap = previous.map(|previous| value - previous.end);
                tally.overlapping += usize::from(gap.is_some_and(|gap| gap < 0.0));
                let end = previous.map_or(end, |previous| previous.end.max(end));
                Event {
                    row,
                    is_implied: false,
                    start: value,
                    end,
                    interval: gap.map(|gap| gap.max(0.0)),
                }
            };
            visit(event);
            previous = Some(event);
        }
        Ok(tally)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn intervals(rows: Rows) -> Vec<Option<f64>> {
        let mut intervals = Vec::new();
        rows.walk(|event| intervals.push(event.interval));
        intervals
    }

    #[test]
    fn no_interval_spans_a_change_of_trial() {
        let values = [1.0, 3.0, 4.0, 0.0, f64::NAN, 5.0];
        let rows =
            Rows { values: &values, trials: Some(&[1, 1, NO_TRIAL, 2, 2, 2]), ..Rows::default() };
        assert_eq!(intervals(rows), [None, Some(2.0), None, Some(5.0)]);
        assert_eq!(rows.check(), Ok(Tally { missing: 1, outside_trials: 1, overlapping: 0 }));
    }

    #[test]
    fn a_trial_that_comes_round_again_earlier_is_a_fault() {
        let rows = Rows { values: &[5.0, 9.0, 1.0], trials: Some(&[1, 2, 1]), ..Rows::default() };
        assert_eq!(rows.check(), Err(Fault::Backwards { row: 2, previous: 0 }));
    }

    #[test]
    fn a_gap_runs_from_the_latest_end() {
        let rows =
            Rows { values: &[0.0, 2.0, 12.0], ends: Some(&[10.0, 4.0, 13.0]), ..Rows::default() };
        assert_eq!(intervals(rows), [None, Some(0.0), Some(2.0)]);
    }
}
