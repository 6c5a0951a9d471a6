//! The one walk through a record's rows. It applies every rule about trials, interruptions,
//! missing times and switch bounce, so that all tables of a fit agree.

use rustc_hash::{FxHashMap, FxHashSet};

use super::rows::{Event, Fault, Rows, Stretch, Tally, Visit, INTERRUPTS, NO_TRIAL};

/// More missing times in a row than this are a gap in the recording, which is no pause.
const MOST_BRIDGED: usize = 10;
/// Rounding may move a trial's apparent start by this share of its duration.
const TRIAL_START_SLACK: f64 = 0.05;

pub(super) fn empty_stretch(row: usize, start: f64, duration: f64) -> Stretch {
    let (first_event, last_end) = (f64::NAN, f64::NAN);
    let (is_timed, cut) = (!duration.is_nan(), None);
    Stretch {
        row,
        start,
        duration,
        is_timed,
        first_event,
        last_end,
        intervals: 0,
        gap_time: 0.0,
        cut,
    }
}

#[derive(Clone, Copy)]
struct Interruption {
    trial: i32,
    start: f64,
    end: f64,
}

/// The trial that the walk is in.
struct OpenTrial {
    first_row: usize,
    /// They are NaN if unknown.
    opens: f64,
    closes: f64,
    /// The position of the first interruption that hasn't been passed.
    next_interruption: usize,
    /// Events before this time fall in an interruption.
    resumes: f64,
    stretch: Stretch,
}

pub(super) struct Walker<'a, F> {
    rows: Rows<'a>,
    visit: F,
    tally: Tally,
    /// They are sorted by trial and then by time, wherever their rows are.
    interruptions: Vec<Interruption>,
    open: Option<OpenTrial>,
    /// The last event. It is visited late because a bounce may still lengthen it.
    pending: Option<Event>,
    /// The row of the last event that was in order, in the open trial and in each closed one.
    last_row: Option<usize>,
    last_rows: FxHashMap<i32, usize>,
    /// The clock of a table of intervals.
    elapsed: f64,
}

impl<'a, F: FnMut(Visit)> Walker<'a, F> {
    pub fn new(rows: Rows<'a>, visit: F) -> Self {
        let interruption = |row: usize| {
            let start = rows.values[row];
            Interruption {
                trial: rows.trial(row),
                start,
                end: rows.end(row).max(start + rows.dead_time),
            }
        };
        let roles = rows.chosen.unwrap_or_default().iter().enumerate();
        let mut interruptions: Vec<Interruption> = roles
            .filter(|&(row, &role)| role == INTERRUPTS && !rows.values[row].is_nan())
            .map(|(row, _)| interruption(row))
            .collect();
        interruptions.sort_by(|a, b| a.trial.cmp(&b.trial).then(a.start.total_cmp(&b.start)));
        let (tally, last_rows) = (Tally::default(), FxHashMap::default());
        Walker {
            rows,
            visit,
            tally,
            interruptions,
            open: None,
            pending: None,
            last_row: None,
            last_rows,
            elapsed: 0.0,
        }
    }

    #[inline]
    pub fn run(mut self) -> Result<Tally, Fault> {
        let rows = self.rows;
        let (mut trial, mut missing_in_a_row) = (NO_TRIAL, 0);
        // The first row of each run of a trial. A trial without events is known from these alone.
        let mut first_rows = Vec::new();
        for (row, &value) in rows.values.iter().enumerate() {
            if rows.trial(row) != trial {
                self.close_trial();
                trial = rows.trial(row);
                first_rows.extend((trial != NO_TRIAL && rows.durations.is_some()).then_some(row));
            }
            if rows.chosen.is_some_and(|chosen| chosen[row] != 1) {
                continue;
            }
            if value.is_nan() || rows.end(row).is_nan() {
                let stands_for_trial = self.open.is_none() && !rows.window(row).1.is_nan();
                self.tally.missing += usize::from(!stands_for_trial);
                missing_in_a_row += 1;
                if rows.are_intervals || missing_in_a_row > MOST_BRIDGED {
                    self.close_stretch(f64::NAN, f64::NAN);
                }
                continue;
            }
            missing_in_a_row = 0;
            if trial == NO_TRIAL {
                self.tally.outside_trials += 1;
            } else if rows.are_intervals {
                self.add_interval(row)?;
            } else {
                self.add_time(row)?;
            }
        }
        self.close_trial();
        self.add_empty_trials(first_rows);
        Ok(self.tally)
    }

    fn add_empty_trials(&mut self, mut first_rows: Vec<usize>) {
        let (rows, mut seen) = (self.rows, FxHashSet::default());
        let (with_events, without): (Vec<usize>, Vec<usize>) = {
            first_rows.retain(|&row| seen.insert(rows.trial(row)));
            first_rows.iter().partition(|&&row| self.last_rows.contains_key(&rows.trial(row)))
        };
        for &row in &without {
            match rows.window(row) {
                (_, duration) if duration.is_nan() => {}
                (opens, duration) if opens.is_nan() => {
                    (self.visit)(Visit::Stretch(empty_stretch(row, opens, duration)))
                }
                _ => {
                    self.open_trial(row);
                    self.close_trial();
                }
            }
        }
        // A table that has its empty trials needs no reminder of them.
        if let Some(idle) = rows.idle.filter(|_| without.is_empty()) {
            for row in with_events.iter().map(|&row| self.last_rows[&rows.trial(row)]) {
                if idle[row] > 0.0 {
                    (self.visit)(Visit::Stretch(empty_stretch(row, f64::NAN, idle[row])));
                }
            }
        }
    }

    #[inline]
    fn add_interval(&mut self, row: usize) -> Result<(), Fault> {
        let length = self.rows.values[row];
        if length < 0.0 {
            return Err(Fault::NegativeInterval { row });
        }
        if self.open.is_none() {
            self.open_trial(row);
        }
        let (start, end) = (self.elapsed, self.elapsed + length);
        if self.pending.is_none() {
            self.add_event(Event { row, is_implied: true, start, end: start, interval: None });
        }
        self.elapsed = end;
        if self.rows.censored.is_some_and(|censored| censored[row] == 1) {
            self.close_stretch(end, f64::NAN);
        } else {
            // Adding, where subtracting the clock would do, keeps the length exact.
            let bounced = self.pending.map_or(0.0, |pending| start - pending.end);
            let interval = Some(length + bounced);
            self.add_event(Event { row, is_implied: false, start: end, end, interval });
        }
        Ok(())
    }

    #[inline]
    fn add_time(&mut self, row: usize) -> Result<(), Fault> {
        let rows = self.rows;
        let (start, end) = (rows.values[row], rows.end(row));
        // Times may restart with each trial, but not within one, however it is split up.
        let earlier = self.last_row.or_else(|| self.last_rows.get(&rows.trial(row)).copied());
        if let Some(previous) = earlier.filter(|&previous| start < rows.values[previous]) {
            return Err(Fault::Backwards { row, previous });
        }
        if end < start {
            return Err(Fault::EndsBeforeStart { row });
        }
        if let (Some(trial), Some(previous), Some(elapsed)) =
            (&self.open, self.last_row, rows.elapsed)
        {
            let (opens, duration) = rows.window(row);
            if (opens - trial.opens).abs() > TRIAL_START_SLACK * duration {
                if elapsed[row] >= elapsed[previous] {
                    return Err(Fault::TrialTimeDisagrees { row, previous });
                }
                // The next session has begun, with the same trial number.
                self.close_trial();
            }
        }
        if self.open.is_none() {
            self.open_trial(row);
        }
        self.last_row = Some(row);
        if !self.interruptions.is_empty() && self.pass_interruptions(start) > start {
            self.tally.in_dead_time += 1;
            return Ok(());
        }
        let gap = self.pending.map(|previous| start - previous.end);
        self.tally.overlapping += usize::from(gap.is_some_and(|gap| gap < 0.0));
        let end = self.pending.map_or(end, |previous| previous.end.max(end));
        self.add_event(Event {
            row,
            is_implied: false,
            start,
            end,
            interval: gap.map(|gap| gap.max(0.0)),
        });
        Ok(())
    }

    #[inline]
    fn add_event(&mut self, event: Event) {
        let is_bounce = |gap: f64| self.rows.is_bounce(gap);
        if let Some(pending) =
            self.pending.as_mut().filter(|_| event.interval.is_some_and(is_bounce))
        {
            pending.end = if self.rows.ends.is_some() { event.end } else { pending.end };
            self.tally.debounced += 1;
            return;
        }
        let stretch = &mut self.open.as_mut().expect("an event opens its trial").stretch;
        match event.interval {
            Some(gap) => {
                (stretch.intervals, stretch.gap_time) =
                    (stretch.intervals + 1, stretch.gap_time + gap)
            }
            None => (stretch.row, stretch.first_event) = (event.row, event.start),
        }
        if let Some(previous) = self.pending.replace(event) {
            (self.visit)(Visit::Event(previous));
        }
    }

    fn open_trial(&mut self, row: usize) {
        let (opens, duration) = self.rows.window(row);
        let trial = self.rows.trial(row);
        let is_earlier = |other: &Interruption| {
            other.trial < trial || (other.trial == trial && other.end < opens)
        };
        self.open = Some(OpenTrial {
            first_row: row,
            opens,
            closes: opens + duration,
            next_interruption: self.interruptions.partition_point(is_earlier),
            resumes: f64::NEG_INFINITY,
            stretch: empty_stretch(row, opens, opens + duration),
        });
    }

    /// Ends a stretch at each interruption that began before `time`, and gives the time at which
    /// the last of them ended. An event that ties with an interruption caused it, so it comes first.
    fn pass_interruptions(&mut self, time: f64) -> f64 {
        while let Some(trial) = &mut self.open {
            let number = self.rows.trial(trial.first_row);
            let next = self.interruptions.get(trial.next_interruption).copied();
            let Some(next) = next.filter(|next| next.trial == number && next.start < time) else {
                return trial.resumes;
            };
            trial.next_interruption += 1;
            trial.resumes = trial.resumes.max(next.end);
            let resumes = trial.resumes;
            self.close_stretch(next.start, resumes);
        }
        time
    }

    /// `end` is when observation stopped, and `resumes` when it went on. Either is NaN if unknown.
    fn close_stretch(&mut self, end: f64, resumes: f64) {
        let Some(trial) = &mut self.open else { return };
        let next = Stretch { row: self.last_row.unwrap_or(trial.first_row), ..trial.stretch };
        let next =
            Stretch { is_timed: next.is_timed, ..empty_stretch(next.row, resumes, f64::NAN) };
        let mut stretch = std::mem::replace(&mut trial.stretch, next);
        if let Some(last) = self.pending.take() {
            (self.visit)(Visit::Event(last));
            stretch.last_end = last.end;
            stretch.cut = (end > last.end).then_some(end - last.end);
        }
        if !stretch.is_timed || stretch.start.is_nan() {
            stretch.start = stretch.first_event;
        }
        stretch.duration = if end.is_nan() { stretch.last_end } else { end } - stretch.start;
        if stretch.duration > 0.0 || !stretch.first_event.is_nan() {
            (self.visit)(Visit::Stretch(stretch));
        }
    }

    fn close_trial(&mut self) {
        let Some(OpenTrial { closes, first_row, .. }) = self.open else { return };
        self.pass_interruptions(if closes.is_nan() { f64::INFINITY } else { closes });
        self.close_stretch(closes, f64::NAN);
        self.open = None;
        self.last_rows.extend(self.last_row.take().map(|row| (self.rows.trial(first_row), row)));
    }
}
