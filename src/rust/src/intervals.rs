//! The event table that R's `event_table()` describes, one record at a time.

use boutwise_core::events::{
    check, first_confirmed, gap_filled_by_sibling, Fault, Gap, Rows, Survey,
};
use extendr_api::prelude::*;

use crate::batch::Batch;
use crate::fields::Fields;
use crate::records::Records;
use crate::table::Column::Double;

/// The columns are whole; `with_rows` cuts out a record's.
#[derive(Clone, Copy)]
pub struct EventTable<'a> {
    pub records: Records<'a>,
    columns: Rows<'a>,
}

impl TryFrom<&Robj> for EventTable<'_> {
    type Error = Error;

    fn try_from(table: &Robj) -> std::result::Result<Self, Error> {
        let table = Fields::try_from(table)?;
        let columns = Rows {
            values: table.doubles("values"),
            are_intervals: table.flag("are_intervals"),
            censored: table.slice("censored"),
            ends: table.slice("ends"),
            elapsed: table.slice("elapsed"),
            durations: table.slice("durations"),
            idle: table.slice("idle"),
            dead_time: table.number("dead_time").unwrap_or(0.0),
            min_interval: table.number("min_interval").unwrap_or(0.0),
            trials: table.slice("trials"),
            chosen: table.slice("chosen"),
            resolution: table.number("resolution"),
        };
        let records = table.get("records").ok_or(Error::Other("no records".into()))?;
        Ok(EventTable { records: records.try_into()?, columns })
    }
}

impl EventTable<'_> {
    pub fn row_count(&self) -> usize {
        self.columns.values.len()
    }

    /// A guess at a batch's work in microseconds, from the work per record and per row.
    pub fn work(&self, per_record: f64, per_row: f64) -> f64 {
        per_record * self.records.count() as f64 + per_row * self.row_count() as f64
    }

    pub fn with_rows<T>(&self, record: usize, job: impl FnOnce(Rows) -> T) -> T {
        let Rows { values, censored, ends, trials, elapsed, durations, idle, chosen, .. } =
            self.columns;
        let values = self.records.gather(record, values);
        let [ends, elapsed, durations, idle] = [ends, elapsed, durations, idle]
            .map(|column| column.map(|column| self.records.gather(record, column)));
        let [censored, trials, chosen] = [censored, trials, chosen]
            .map(|codes| codes.map(|codes| self.records.gather(record, codes)));
        job(Rows {
            values: &values,
            censored: censored.as_deref(),
            ends: ends.as_deref(),
            trials: trials.as_deref(),
            elapsed: elapsed.as_deref(),
            durations: durations.as_deref(),
            idle: idle.as_deref(),
            chosen: chosen.as_deref(),
            ..self.columns
        })
    }

    /// The row of the table, counted from 1, for a position among a record's rows.
    fn row_in_table(&self, record: usize, position: usize) -> i32 {
        self.records.locator(record)(position) as i32 + 1
    }
}

/// The first fault with its rows in the table, or else the survey of all records together.
#[extendr]
fn rs_check_events(table: EventTable, batch: Batch) -> Robj {
    let job = |record| table.with_rows(record, check);
    let Some(outcomes) = batch.map(table.records.count(), table.work(0.1, 0.002), job) else {
        return ().into();
    };
    let mut surveys = Vec::with_capacity(outcomes.len());
    for (record, outcome) in outcomes.into_iter().enumerate() {
        let (fault, rows) = match outcome {
            Ok(survey) => {
                surveys.push(survey);
                continue;
            }
            Err(Fault::Backwards { row, previous }) => ("backwards", vec![row, previous]),
            Err(Fault::TrialTimeDisagrees { row, previous }) => ("trial_time", vec![row, previous]),
            Err(Fault::NegativeInterval { row }) => ("negative_interval", vec![row]),
            Err(Fault::EndsBeforeStart { row }) => ("ends_before_start", vec![row]),
            Err(Fault::Repeated { row }) => ("repeated", vec![row]),
        };
        let rows: Vec<i32> = rows.into_iter().map(|row| table.row_in_table(record, row)).collect();
        return list!(fault = fault, rows = rows).into();
    }
    let suspicion = |(record, survey): (usize, &Survey)| Some((record, survey.suspicion?));
    let suspicions: Vec<_> = surveys.iter().enumerate().filter_map(suspicion).collect();
    let total = |count: fn(&Survey) -> usize| surveys.iter().map(count).sum::<usize>() as i32;
    list!(
        missing = total(|survey| survey.tally.missing),
        outside_trials = total(|survey| survey.tally.outside_trials),
        overlapping = total(|survey| survey.tally.overlapping),
        in_dead_time = total(|survey| survey.tally.in_dead_time),
        debounced = total(|survey| survey.tally.debounced),
        intervals = total(|survey| survey.intervals),
        ties = total(|survey| survey.ties),
        rises = total(|survey| survey.rises),
        falls = total(|survey| survey.falls),
        least_step = surveys.iter().map(|survey| survey.least_step).fold(f64::INFINITY, f64::min),
        session_gap = gap_to_r(table, first_confirmed(&suspicions, surveys.len()))
    )
    .into()
}

/// Gives the row at which a record's gap ends and the gap's seconds, or else an empty list.
fn gap_to_r(table: EventTable, found: Option<(usize, Gap)>) -> List {
    let describe = |(record, gap): (usize, Gap)| {
        list!(row = table.row_in_table(record, gap.row), seconds = gap.length())
    };
    found.map(describe).unwrap_or_default()
}

/// `siblings` splits the records into those that differ in only one `by` column.
#[extendr]
fn rs_gap_filled_by_sibling(table: EventTable, siblings: Records, batch: Batch) -> Nullable<List> {
    let find = |family: usize| {
        let records: Vec<usize> = siblings.rows(family).collect();
        let times = |&record: &usize| {
            let mut times = Vec::new();
            table.with_rows(record, |rows| rows.walk(|event| times.push(event.start)));
            times
        };
        let times: Vec<Vec<f64>> = records.iter().map(times).collect();
        records.iter().enumerate().find_map(|(own, &record)| {
            let mut others = [&times[..own], &times[own + 1..]].concat().concat();
            others.sort_by(f64::total_cmp);
            Some((record, table.with_rows(record, |rows| gap_filled_by_sibling(rows, &others))?))
        })
    };
    let families: Vec<usize> =
        (0..siblings.count()).filter(|&family| siblings.size(family) > 1).collect();
    let found = batch.map(families.len(), table.work(1.0, 0.05), |index| find(families[index]));
    let suspicions = found.map(|found| Vec::from_iter(found.into_iter().flatten()));
    suspicions.map(|found| gap_to_r(table, first_confirmed(&found, families.len()))).into()
}

/// The seconds of each wait that the end of observation cut short.
#[extendr]
fn rs_cut_waits(table: EventTable, batch: Batch) -> Nullable<List> {
    let waits = |record| {
        let stretches = table.with_rows(record, |rows| rows.stretches());
        stretches.iter().filter_map(|stretch| stretch.cut).map(|wait| [wait]).collect()
    };
    batch.map_to_rows(table.records.count(), table.work(0.1, 0.002), [Double("wait")], waits).into()
}

extendr_module! {
    mod intervals;
    fn rs_cut_waits;
    fn rs_check_events;
    fn rs_gap_filled_by_sibling;
}
