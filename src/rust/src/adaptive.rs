//! Chooses the adaptive method's structure for each behaviour of a study.

use boutwise_core::bouts::adaptive::{choose_panel, select, Level, Selection, ENOUGH_INTERVALS};
use boutwise_core::parallel;
use extendr_api::prelude::*;

use crate::batch::Batch;
use crate::intervals::EventTable;
use crate::records::Records;

/// The settings that `method_adaptive()` leaves open, for each of the `behaviours` into which the
/// table's records are split; none if none of its records can be fitted.
#[extendr]
fn rs_choose_structures(table: EventTable, behaviours: Records, batch: Batch) -> Nullable<List> {
    let intervals = |record: usize| {
        table.with_rows(record, |rows| rows.intervals().0.thinned(ENOUGH_INTERVALS))
    };
    let choose = |behaviour: usize| {
        let records: Vec<usize> = behaviours.rows(behaviour).collect();
        let sizes = parallel::map(records.len(), |index| {
            table.with_rows(records[index], |rows| rows.count_and_mean())
        });
        let panel = choose_panel(&sizes);
        select(parallel::map(panel.len(), |seat| intervals(records[panel[seat]])))
    };
    let chosen = batch.run(table.work(5000.0, 0.01), || parallel::map(behaviours.count(), choose));
    let to_r = |selection: Option<Selection>| selection.map_or_else(List::default, describe);
    chosen.map(|chosen| List::from_values(chosen.into_iter().map(to_r))).into()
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
        level = default_level as f64 + 1.0,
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
    fn rs_choose_structures;
}
