//! What the plots of a bout fit draw.

use boutwise_core::bouts::{BoutModel, Labels};
use boutwise_core::events::Rows;
use extendr_api::prelude::*;

use crate::batch::Batch;
use crate::bout_methods::read_method;
use crate::fields::Fields;
use crate::intervals::EventTable;
use crate::table::{doubles, named_list, Column, Table};

/// The events of one record, counted from 1, and the labels of the intervals that end at them.
#[extendr]
fn rs_labelled_events(
    table: EventTable,
    record: usize,
    method: Fields,
    state: &[f64],
    batch: Batch,
) -> Nullable<List> {
    let method = read_method(&method);
    let label = |rows: Rows| {
        let work = 0.05 * rows.values.len() as f64;
        let (intervals, events) = batch.run(work, || rows.intervals())?;
        let columns = ["start", "end", "interval", "pause", "p_pause"].map(Column::Double);
        let labelled = Table::new(events, columns);
        batch.run(work, || {
            let labels = method.labels(state, intervals.clone());
            let pauses = labels.as_ref().map_or(Vec::new(), |labels| labels.pauses().into_owned());
            let probabilities = labels.map_or(Vec::new(), Labels::probabilities);
            let (mut row, mut closed) = (0, 0);
            rows.walk(|event| {
                let index = event.interval.map(|_| closed);
                let [interval, pause, p_pause] = [
                    index.map(|index| intervals.lengths[index] * intervals.unit),
                    index.and_then(|index| pauses.get(index)).map(|&pause| pause.into()),
                    index.and_then(|index| probabilities.get(index)).copied(),
                ]
                .map(|value| value.unwrap_or(f64::NAN));
                labelled.set(row, [event.start, event.end, interval, pause, p_pause]);
                (row, closed) = (row + 1, closed + usize::from(index.is_some()));
            });
        })?;
        let tick = ("tick", intervals.tick().unwrap_or(0.0).into());
        Some(named_list(labelled.into_columns().chain([tick])))
    };
    table.with_rows(record - 1, label).into()
}

/// For each component, the share of all intervals that it puts above each length; which
/// components are mostly pauses; and P(pause) at each length. On a clock the lengths must lie
/// halfway between ticks.
#[extendr]
fn rs_component_survivors(state: &[f64], lengths: &[f64], tick: f64) -> List {
    // A difference of two rounded times passes a half tick with the mean chance over that tick.
    const PARTS: u32 = 8;
    let Some(model) = BoutModel::from_state(state) else {
        return list!();
    };
    let mixture = &model.mixture;
    let reachable: Vec<f64> = lengths.iter().map(|length| length.max(0.0)).collect();
    let averaged = |survivor: &dyn Fn(f64) -> f64| -> Robj {
        let offset = |part: u32| tick * ((f64::from(part) + 0.5) / f64::from(PARTS) - 0.5);
        let mean = |length: &f64| {
            (0..PARTS).map(|part| survivor(length + offset(part))).sum::<f64>() / f64::from(PARTS)
        };
        doubles(lengths.iter().map(mean)).into()
    };
    let components = mixture.components.iter().map(|component| {
        let share = (1.0 - mixture.bounce) * component.weight;
        averaged(&|length| share * component.survivor(length - mixture.shift))
    });
    list!(
        all = averaged(&|length| mixture.survivor(length)),
        components = List::from_values(components),
        pause = model.pause_components(),
        p_pause = model.pause_curve().probabilities(reachable)
    )
}

extendr_module! {
    mod bout_plots;
    fn rs_labelled_events;
    fn rs_component_survivors;
}
