//! From events to trials: marking them, and splitting them into latencies and IRTs.

use boutwise_core::fixed_interval::trials::{self, role, Step};
use boutwise_core::medpc::trials::Tracker;
use extendr_api::prelude::*;

use crate::batch::{Batch, Empty};
use crate::records::Records;
use crate::table::Column::{Double, Integer, Logical};
use crate::table::Table;

/// The first row, counted from 1, whose time is before that of an earlier row of its record.
#[extendr]
fn rs_first_backwards(time: &[f64], records: Records) -> Option<i32> {
    let in_record = |record: usize| {
        let mut latest = f64::NEG_INFINITY;
        records.rows(record).find(|&row| {
            latest = latest.max(time[row]);
            time[row] < latest
        })
    };
    (0..records.count()).find_map(in_record).map(|row| row as i32 + 1)
}

/// Each row's trial, each record's number of trials, and the rows that start unended ones.
#[extendr]
fn rs_mark_trials(time: &[f64], roles: &[i32], records: Records, batch: Batch) -> Nullable<List> {
    let marks = Table::new(time.len(), [Integer("trial"), Double("time"), Integer("start_row")]);
    let mark = |record: usize| {
        let mut tracker = Tracker::default();
        records.rows(record).for_each(|row| {
            let [starts, ends] = [role::START, role::END].map(|role| roles[row] & role != 0);
            let values = tracker.trial_of(row, starts, ends).map_or([f64::NAN; 3], |trial| {
                [trial.number.into(), time[row] - time[trial.start], trial.start as f64 + 1.0]
            });
            marks.set(row, values);
        });
        tracker
    };
    let trackers = batch.map(records.count(), 0.01 * time.len() as f64, mark);
    let to_r = |trackers: Vec<Tracker>| {
        let unended = trackers.iter().flat_map(|tracker| &tracker.unended);
        list!(
            rows = marks.into_list(),
            started = Integers::from_values(trackers.iter().map(|tracker| tracker.started)),
            unended = unended.map(|&start| start as i32 + 1).collect::<Vec<i32>>()
        )
    };
    trackers.map(to_r).into()
}

#[extendr]
fn rs_fi_trials(
    time: &[f64],
    roles: &[i32],
    records: Records,
    lasting: bool,
    warm_up: f64,
    batch: Batch,
) -> Nullable<List> {
    let sessions = batch.map(records.count(), 0.03 * time.len() as f64, |record| {
        let events = records.rows(record).map(|row| (time[row], roles[row]));
        trials::split(events.collect(), lasting, warm_up as u32)
    });
    let to_r = |sessions: Vec<trials::Session>| {
        let stray: usize = sessions.iter().map(|session| session.stray_reinforcers).sum();
        let steps: Vec<&[Step]> = sessions.iter().map(|session| &session.steps[..]).collect();
        let steps = stack_steps(&batch, &steps, |step| (step, step.ending as usize))?;
        Some(list!(steps = steps, stray = stray))
    };
    sessions.and_then(to_r).into()
}

/// `step` also gives each step's `kind`, from 0. A record without steps keeps one row of `NA`, so
/// that later fits still list it.
pub fn stack_steps<T: Sync>(
    batch: &Batch,
    records: &[impl AsRef<[T]> + Sync],
    step: fn(&T) -> (&Step, usize),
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
    fn rs_first_backwards;
    fn rs_mark_trials;
    fn rs_fi_trials;
}
