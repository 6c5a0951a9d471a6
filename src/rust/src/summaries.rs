//! Summaries of a fit's bouts by period.

use boutwise_core::bouts::Labels;
use boutwise_core::interrupt;
use boutwise_core::summary::{
    span_of_events, BoutTotals, Extras, PeriodGrid, PeriodSummary, RecordSpan, SUMMARY_COLUMNS,
};
use extendr_api::prelude::*;

use crate::batch::Batch;
use crate::bout_methods::read_method;
use crate::bout_models::StoredModels;
use crate::counts::{self, CountTable};
use crate::fields::Fields;
use crate::intervals::EventTable;
use crate::records::Records;
use crate::reports;
use crate::table::doubles;
use crate::table::Column::Double;

/// The list that R's `period_grid()` makes.
pub fn read_grid<'a>(grid: &Fields) -> PeriodGrid<'a> {
    PeriodGrid {
        marks: grid.slice("marks").unwrap_or_default(),
        width: grid.number("width"),
        from_start: grid.flag("from_start"),
    }
}

/// What `table` gives, or only `too_many` if the table would have more `rows` than R's limit.
pub fn within_limit(
    rows: f64,
    grid: &Fields,
    table: impl FnOnce() -> Option<List>,
) -> Option<List> {
    if grid.number("most_rows").is_some_and(|most| rows > most) {
        return Some(list!(too_many = rows.floor()));
    }
    table()
}

/// Stacks each record's summary. `fill` adds a record to it, and says whether its bouts are known.
fn summarise(
    records: Records,
    (grid, extras): (&Fields, &Fields),
    (batch, work): (&Batch, f64),
    span: impl Fn(usize) -> RecordSpan + Sync,
    fill: impl Fn(usize, Extras, &mut PeriodSummary) -> bool + Sync,
) -> Option<List> {
    let (groups, amounts) = (extras.slice::<i32>("groups"), extras.slice::<f64>("amounts"));
    let (spans, periods) = (batch.map(records.count(), work, span)?, read_grid(grid));
    let job = |record: usize| {
        let groups = groups.map(|groups| records.gather(record, groups));
        let amounts = amounts.map(|amounts| records.gather(record, amounts));
        let extras = Extras { groups: groups.as_deref(), amounts: amounts.as_deref() };
        let mut summary = PeriodSummary::new(periods.periods(spans[record]), groups.is_some());
        let has_bouts = fill(record, extras, &mut summary);
        summary.rows(has_bouts)
    };
    let rows: f64 = spans.iter().map(|&span| periods.rough_count(span)).sum();
    within_limit(rows, grid, || {
        batch.map_to_rows(records.count(), work + 0.1 * rows, SUMMARY_COLUMNS.map(Double), job)
    })
}

/// `extras` may also have the `origin` at which a trial without times starts.
#[extendr]
fn rs_summarise_bouts(
    table: EventTable,
    method: Fields,
    models: StoredModels,
    grid: Fields,
    extras: Fields,
    batch: Batch,
) -> Nullable<List> {
    let (method, origin) = (read_method(&method), extras.number("origin").unwrap_or(f64::NAN));
    let span = |record| table.with_rows(record, |rows| span_of_events(rows, origin));
    let fill = |record: usize, extras: Extras, summary: &mut PeriodSummary| {
        table.with_rows(record, |rows| {
            let model = models.get(record);
            let labels = method.labels(model.as_ref(), rows.observe().0);
            let pauses = labels.as_ref().map(Labels::pauses);
            summary.add_stretches(rows, extras.groups, origin);
            summary.add_record(rows, pauses.as_deref(), method.least_events, extras);
            labels.is_some()
        })
    };
    summarise(table.records, (&grid, &extras), (&batch, table.work(1.0, 0.02)), span, fill).into()
}

#[extendr]
fn rs_summarise_counts(
    table: CountTable,
    method: Fields,
    states: Fields,
    grid: Fields,
    extras: Fields,
    batch: Batch,
) -> Nullable<List> {
    let (method, states) = (counts::read_method(&method), reports::states(&states));
    let span = |record| {
        let mut span = RecordSpan::EMPTY;
        table.bins(record).observed.iter().for_each(|bin| span.cover_event(bin.start));
        span
    };
    let fill = |record: usize, extras: Extras, summary: &mut PeriodSummary| {
        let bins = table.bins(record);
        for bin in bins.observed.iter().take_while(|_| !interrupt::requested()) {
            let (group, amount) = (extras.group(bin.row), extras.amount([bin.row].into_iter()));
            summary.add_events(bin.start, group, bin.count, amount);
            summary.add_bin(bin.start, bin.end, group);
        }
        let Some(bouts) = method.bouts(states[record], &bins) else { return false };
        for bout in bouts {
            let (own, duration) = (&bins.observed[bout.bins.clone()], bout.duration());
            let totals = BoutTotals {
                events: bout.events,
                amount: extras.amount(own.iter().map(|bin| bin.row)),
                duration,
                rate_events: bout.events,
                rate_time: duration,
                pause_before: bout.pause_before,
            };
            summary.add_bout(bout.start, extras.group(own[0].row), totals);
        }
        true
    };
    summarise(table.records, (&grid, &extras), (&batch, table.work(0.06)), span, fill).into()
}

/// Gives the `mean` and the number `n` of each record's known values.
#[extendr]
fn rs_record_means(values: &[f64], records: Records) -> List {
    let total = |record: usize| {
        let known = records.rows(record).map(|row| values[row]).filter(|value| !value.is_nan());
        known.fold((0.0, 0), |(sum, count), value| (sum + value, count + 1))
    };
    let (sums, counts): (Vec<f64>, Vec<i32>) = (0..records.count()).map(total).unzip();
    let means = sums.iter().zip(&counts).map(|(sum, &count)| sum / f64::from(count));
    list!(mean = doubles(means), n = counts)
}

extendr_module! {
    mod summaries;
    fn rs_summarise_bouts;
    fn rs_summarise_counts;
    fn rs_record_means;
}
