//! The event table that R's `event_table()` describes, one record at a time.

use boutwise_core::events::{Fault, Rows, Tally};
use extendr_api::prelude::*;

use crate::batch::Batch;
use crate::fields::Fields;
use crate::records::Records;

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
            ends: table.slice("ends"),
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
        let Rows { values, ends, trials, chosen, .. } = self.columns;
        let values = self.records.gather(record, values);
        let ends = ends.map(|ends| self.records.gather(record, ends));
        let [trials, chosen] =
            [trials, chosen].map(|codes| codes.map(|codes| self.records.gather(record, codes)));
        job(Rows {
            values: &values,
            ends: ends.as_deref(),
            trials: trials.as_deref(),
            chosen: chosen.as_deref(),
            ..self.columns
        })
    }
}

/// The first fault with its rows in the table, or else the counts of rows that rules dealt with.
#[extendr]
fn rs_check_events(table: EventTable, batch: Batch) -> Robj {
    let check = |record| table.with_rows(record, |rows| rows.check());
    let Some(outcomes) = batch.map(table.records.count(), table.work(0.1, 0.001), check) else {
        return ().into();
    };
    let mut total = Tally::default();
    for (record, outcome) in outcomes.into_iter().enumerate() {
        let (fault, rows) = match outcome {
            Ok(tally) => {
                total.missing += tally.missing;
                total.outside_trials += tally.outside_trials;
                total.overlapping += tally.overlapping;
                continue;
            }
            Err(Fault::Backwards { row, previous }) => ("backwards", vec![row, previous]),
            Err(Fault::NegativeInterval { row }) => ("negative_interval", vec![row]),
            Err(Fault::EndsBeforeStart { row }) => ("ends_before_start", vec![row]),
        };
        let in_table = |&row: &usize| table.records.locator(record)(row) as i32 + 1;
        return list!(fault = fault, rows = rows.iter().map(in_table).collect::<Vec<_>>()).into();
    }
    let Tally { missing, outside_trials, overlapping } = total;
    list!(
        missing = missing as i32,
        outside_trials = outside_trials as i32,
        overlapping = overlapping as i32
    )
    .into()
}

extendr_module! {
    mod intervals;
    fn rs_check_events;
}
