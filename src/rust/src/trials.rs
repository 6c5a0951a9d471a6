//! Marks the trials among events, and splits them into latencies and IRTs.

use boutwise_core::fixed_interval::repeats::first_repeated;
use boutwise_core::fixed_interval::trials::{self, role, Ending, Extent, TrialStep};
use boutwise_core::interrupt;
use boutwise_core::medpc::trials::{idle_times, spans, TrialSpan};
use extendr_api::prelude::*;

use crate::batch::{Batch, Empty};
use crate::fields::Fields;
use crate::records::Records;
use crate::table::Column::{Double, Integer, Logical};
use crate::table::{named_list, Table};

/// Gives the bit that stands for each role of an event, named as the arguments of `fi_trials()` are.
#[extendr]
fn rs_role_bits() -> List {
    list!(
        start = role::START,
        response = role::RESPONSE,
        response_end = role::RESPONSE_END,
        reinforcer = role::REINFORCER,
        end = role::END
    )
}

/// Finds the first row whose time is before an earlier one of its record. It gives both rows,
/// counted from 1, or nothing if the times never go backwards.
#[extendr]
fn rs_first_backwards(time: &[f64], records: Records) -> Vec<i32> {
    let in_record = |record: usize| {
        let mut latest = (f64::NEG_INFINITY, 0);
        records.rows(record).find_map(|row| {
            if time[row] >= latest.0 {
                latest = (time[row], row);
            }
            (time[row] < latest.0).then(|| vec![row as i32 + 1, latest.1 as i32 + 1])
        })
    };
    (0..records.count()).find_map(in_record).unwrap_or_default()
}

/// Counts the steps from one known time of a record to its next: those that go backwards, and all.
#[extendr]
fn rs_count_backwards(time: &[f64], records: Records) -> List {
    let (mut backwards, mut steps) = (0, 0);
    for record in 0..records.count() {
        let known = records.rows(record).map(|row| time[row]).filter(|time| !time.is_nan());
        known.reduce(|earlier, later| {
            backwards += i32::from(later < earlier);
            steps += 1;
            later
        });
    }
    list!(backwards = backwards, steps = steps)
}

/// Finds a run of records in which every value was entered twice or more, and gives the first of
/// them, counted from 1.
#[extendr]
fn rs_first_repeated(values: &[f64], records: Records) -> Option<i32> {
    let groups = (0..records.count()).map(|record| records.gather(record, values));
    first_repeated(groups).map(|record| record as i32 + 1)
}

/// Events and what they mean, from the list that R's `marked_events()` makes.
struct MarkedEvents<'a> {
    time: &'a [f64],
    /// Each row's kind of event, counted from 1.
    kind: &'a [i32],
    /// Each kind of event has these role bits.
    roles: &'a [i32],
}

impl MarkedEvents<'_> {
    fn new(marked: &Fields) -> Self {
        let [kind, roles] = ["kind", "roles"].map(|name| marked.integers(name));
        MarkedEvents { time: marked.doubles("time"), kind, roles }
    }

    fn time_and_roles(&self, row: usize) -> (f64, i32) {
        (self.time[row], self.roles[self.kind[row] as usize - 1])
    }
}

/// Gives each row's trial, each record's number of trials, and the rows that start the trials that
/// were left out because they had no end.
#[extendr]
fn rs_mark_trials(
    marked: Fields,
    records: Records,
    omit_unended: bool,
    batch: Batch,
) -> Nullable<List> {
    let events = MarkedEvents::new(&marked);
    let time = events.time;
    let columns = [
        Integer("trial"),
        Double("time"),
        Integer("start_row"),
        Double("duration"),
        Logical("ended"),
    ];
    let (marks, idle) = (Table::new(time.len(), columns), Table::new(time.len(), [Double("idle")]));
    let is_kept = |span: &&TrialSpan| !omit_unended || span.ending != Ending::Unmarked;
    let mark = |record: usize| {
        let spans = spans(records.rows(record).map(|row| events.time_and_roles(row)));
        let (row_of, mut unended) = (records.index(record), Vec::new());
        for (number, span) in (1..).zip(&spans).take_while(|_| !interrupt::requested()) {
            let start = row_of(span.events.start);
            if !is_kept(&span) {
                unended.push(start as i32 + 1);
                continue;
            }
            let (number, start_row) = (f64::from(number), start as f64 + 1.0);
            let ended = f64::from(span.ending != Ending::Unfinished);
            for row in span.events.clone().map(&row_of) {
                marks.set(row, [number, time[row] - time[start], start_row, span.duration, ended]);
                idle.set(row, [0.0]);
            }
        }
        let kinds = records.gather(record, events.kind);
        let write = |event: usize, seconds: f64| idle.set(row_of(event), [seconds]);
        idle_times(spans.iter().filter(is_kept), &kinds, write);
        (spans.len() as i32, unended)
    };
    let found = batch.map(records.count(), 0.02 * time.len() as f64, mark);
    let to_r = |found: Vec<(i32, Vec<i32>)>| {
        let (started, unended): (Vec<i32>, Vec<Vec<i32>>) = found.into_iter().unzip();
        let rows = named_list(marks.into_columns().chain(idle.into_columns()));
        list!(rows = rows, started = started, unended = unended.concat())
    };
    found.map(to_r).into()
}

#[extendr]
fn rs_fi_trials(
    marked: Fields,
    records: Records,
    lasting: bool,
    warm_up: f64,
    batch: Batch,
) -> Nullable<List> {
    let marked = MarkedEvents::new(&marked);
    let sessions = batch.map(records.count(), 0.03 * marked.time.len() as f64, |record| {
        let mut events = Vec::with_capacity(records.size(record));
        records.rows(record).for_each(|row| events.push(marked.time_and_roles(row)));
        let mut session = trials::split(events, lasting, warm_up as u32);
        let mut row_of = records.locator(record);
        session.trials.iter_mut().for_each(|trial| trial.start_event = row_of(trial.start_event));
        session
    });
    let to_r = |sessions: Vec<trials::SplitSession>| {
        let stray: usize = sessions.iter().map(|session| session.stray_reinforcers).sum();
        let unended: usize = sessions.iter().map(|session| session.unended).sum();
        let steps: Vec<&[TrialStep]> = sessions.iter().map(|session| &session.steps[..]).collect();
        let steps = stack_steps(&batch, &steps, |step| (step, step.ending as usize))?;
        let trials: Vec<&[Extent]> = sessions.iter().map(|session| &session.trials[..]).collect();
        let columns = [Integer("start_row"), Double("duration"), Integer("steps")];
        let trials = batch.stack(&trials, Empty::RowOfNa, columns, |trial| {
            [trial.start_event as f64 + 1.0, trial.duration, trial.steps as f64]
        })?;
        Some(list!(steps = steps, trials = trials, stray = stray, unended = unended))
    };
    sessions.and_then(to_r).into()
}

/// Makes a table of latencies and IRTs. `step` gives an item's step and its `kind`, counted from 0.
/// A record without steps keeps one row of `NA`, so that later fits still list it.
pub fn stack_steps<T: Sync>(
    batch: &Batch,
    records: &[impl AsRef<[T]> + Sync],
    step: impl Fn(&T) -> (&TrialStep, usize) + Sync,
) -> Option<List> {
    let columns = [
        Integer("trial"),
        Integer("response"),
        Double("latency"),
        Double("irt"),
        Double("onset"),
        Logical("censored"),
        Double("time"),
        Double("duration"),
        Logical("duration_censored"),
        Integer("kind"),
    ];
    batch.stack(records, Empty::RowOfNa, columns, |item| {
        let (step, kind) = step(item);
        let (latency, irt) =
            if step.number == 1 { (step.wait, f64::NAN) } else { (f64::NAN, step.wait) };
        [
            step.trial.into(),
            step.number.into(),
            latency,
            irt,
            step.onset,
            step.time.is_nan().into(),
            step.time,
            step.duration,
            step.duration_censored.into(),
            kind as f64 + 1.0,
        ]
    })
}

extendr_module! {
    mod trials;
    fn rs_role_bits;
    fn rs_first_backwards;
    fn rs_count_backwards;
    fn rs_first_repeated;
    fn rs_mark_trials;
    fn rs_fi_trials;
}
