//! Chooses the adaptive method's structure for a study.

use boutwise_core::bouts::adaptive::{choose_panel, select, Level, Selection, ENOUGH_INTERVALS};
use boutwise_core::parallel;
use extendr_api::prelude::*;

use crate::batch::Batch;
use crate::intervals::EventTable;

/// The settings that `method_adaptive()` leaves open; none if no record can be fitted.
#[extendr]
fn rs_choose_structure(table: EventTable, batch: Batch) -> Nullable<List> {
    let intervals = |record: usize| {
        table.with_rows(record, |rows| rows.intervals().0.thinned(ENOUGH_INTERVALS))
    };
    let choose = || {
        let sizes = parallel::map(table.records.count(), |record| {
            table.with_rows(record, |rows| rows.count_and_mean())
        });
        let panel = choose_panel(&sizes);
        select(parallel::map(panel.len(), |seat| intervals(panel[seat])))
    };
    let chosen = batch.run(table.work(5000.0, 0.01), choose);
    chosen.map(|selection| selection.map_or_else(List::default, describe)).into()
}

fn describe(selection: Selection) -> List {
    let Selection {
        starts,
        refractory,
        adjusted_starts,
        explained,
        bouts_expected,
        records,
        levels,
        default_level,
        tempo,
        ranking,
    } = selection;
    let by_level = |field: fn(&Level) -> f64| levels.iter().map(field).collect::<Vec<f64>>();
    let families =
        ranking.iter().map(|entry| entry.0.iter().map(|family| family.name()).collect::<Vec<_>>());
    list!(
        starts = List::from_values(starts.iter().map(|start| start.to_numbers())),
        refractory = refractory,
        adjusted_starts = List::from_values(adjusted_starts.iter().map(|start| start.to_numbers())),
        explained = explained,
        bouts_expected = bouts_expected,
        centre = by_level(|level| level.centre),
        log_odds = by_level(|level| level.log_odds),
        lower = by_level(|level| level.range.0),
        upper = by_level(|level| level.range.1),
        default_level = default_level as f64 + 1.0,
        tempo = tempo,
        records = records as i32,
        ranking = list!(
            families = List::from_values(families),
            refractory = ranking.iter().map(|entry| entry.1).collect::<Vec<bool>>(),
            shortfall = ranking.iter().map(|entry| entry.2).collect::<Vec<f64>>()
        )
    )
}

extendr_module! {
    mod adaptive;
    fn rs_choose_structure;
}
