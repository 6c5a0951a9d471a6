//! Simulates records of events, from stated bout structures or from a fit.

use boutwise_core::bouts::{resized, Replica};
use boutwise_core::distribution::{Family, Mixture};
use boutwise_core::simulate::{
    component_with_moments, Drift, Events, IntervalTotals, Length, Process,
};
use boutwise_core::{interrupt, parallel};
use extendr_api::prelude::*;

use crate::batch::{streams, Batch};
use crate::bout_models::{self, StoredModels};
use crate::fields::Fields;
use crate::intervals::EventTable;
use crate::table::Column::{self, Double, Integer, Logical};
use crate::table::{named_list, starts, Table};

const MICROSECONDS_PER_EVENT: f64 = 0.02;
const EVENT_COLUMNS: [Column; 4] =
    [Integer("source"), Integer("replicate"), Double("time"), Logical("pause")];

/// Gives a function from a row of `structures` to its process. Each structure takes the next `size`
/// rows of `components`.
fn process_maker<'a>(structures: &Fields, components: &Fields) -> impl Fn(usize) -> Process + 'a {
    let [weight, mean, cv] = ["weight", "mean", "cv"].map(|name| components.doubles(name));
    let [family, pause] = ["family", "pause"].map(|name| components.integers(name));
    let [size, shift, tick, within, initiation, odds] =
        ["size", "refractory", "resolution", "within_drift", "initiation_drift", "p_end_drift"]
            .map(|name| structures.doubles(name));
    let starts = starts(size.iter().map(|&size| size as usize));
    move |row: usize| {
        let parts = starts[row]..starts[row + 1];
        let component = |part: usize| {
            let family = Family::ALL[family[part] as usize - 1];
            component_with_moments(family, weight[part], mean[part] - shift[row], cv[part])
        };
        let components = parts.clone().map(component).collect();
        Process {
            mixture: Mixture { shift: shift[row], ..Mixture::new(components) },
            pauses: parts.map(|part| pause[part] == 1).collect(),
            drift: Drift {
                within_rate: within[row].ln(),
                initiation_rate: initiation[row].ln(),
                pause_odds: odds[row].ln(),
            },
            tick: (tick[row] > 0.0).then_some(tick[row]),
        }
    }
}

/// Stacks the events of every `replicate` of each `source` in turn. Both count from 1.
fn events_to_r(records: &[Events], replicates: usize, batch: &Batch) -> Option<List> {
    let starts = starts(records.iter().map(|record| record.times.len()));
    let table = Table::new(starts[records.len()], EVENT_COLUMNS);
    batch.map(records.len(), 0.01 * table.rows() as f64, |record| {
        let Events { times, pauses, .. } = &records[record];
        let [source, replicate] =
            [record / replicates, record % replicates].map(|x| x as f64 + 1.0);
        let pauses = [f64::NAN].into_iter().chain(pauses.iter().map(|&pause| pause.into()));
        let events = (starts[record]..).zip(times).zip(pauses);
        for ((row, &time), pause) in events.take_while(|_| !interrupt::requested()) {
            table.set(row, [source, replicate, time, pause]);
        }
    })?;
    Some(table.into_list())
}

#[extendr]
fn rs_simulate_bouts(
    structures: Fields,
    components: Fields,
    replicates: usize,
    events: f64,
    seed: &[i32],
    batch: Batch,
) -> Nullable<List> {
    let process = process_maker(&structures, &components);
    let [intervals, seconds] = ["n_intervals", "duration"].map(|name| structures.doubles(name));
    let streams = streams(seed, intervals.len() * replicates);
    let records = batch.map(
        streams.len(),
        events * MICROSECONDS_PER_EVENT + streams.len() as f64,
        |record| {
            let row = record / replicates;
            let length = if seconds[row] > 0.0 {
                Length::Seconds(seconds[row])
            } else {
                Length::Intervals(intervals[row] as usize)
            };
            process(row).simulate(length, &mut streams[record].clone())
        },
    );
    records.and_then(|records| events_to_r(&records, replicates, &batch)).into()
}

/// Simulates `replicates` records from each stored model, on its clock if it has one. They have the
/// original's stretches, or as many stretches as hold `intervals`. In the `events`, a stretch
/// without any has one row with no time. `totals` sums up each record's intervals.
#[extendr]
fn rs_simulate_bout_fit(
    table: EventTable,
    models: StoredModels,
    settings: Fields,
    seed: &[i32],
    batch: Batch,
) -> Nullable<List> {
    let (ticks, intervals) = (settings.doubles("ticks"), settings.count("intervals"));
    let replicates = settings.count("replicates").unwrap_or(1);
    let streams = streams(seed, table.records.count() * replicates);
    let simulate = |record: usize| {
        let Some(model) = models.get(record) else { return vec![Vec::new(); replicates] };
        let stretches = table.with_rows(record, |rows| rows.stretches());
        let stretches = intervals.map(|count| resized(&stretches, count)).unwrap_or(stretches);
        let tick = Some(ticks[record]).filter(|tick| !tick.is_nan());
        let stream = |replicate: usize| streams[record * replicates + replicate].clone();
        parallel::map(replicates, |replicate| {
            model.simulate(&stretches, tick, &mut stream(replicate))
        })
    };
    let work = settings.number("events").unwrap_or(0.0) * 3.0 * MICROSECONDS_PER_EVENT;
    let records = batch.map(table.records.count(), work + 20.0 * streams.len() as f64, simulate);
    records
        .and_then(|records| {
            replicas_to_r(&records.into_iter().flatten().collect::<Vec<_>>(), replicates, &batch)
        })
        .into()
}

/// The columns of trials are left out unless some record has trials, or knows their durations.
fn replicas_to_r(records: &[Vec<Replica>], replicates: usize, batch: &Batch) -> Option<List> {
    let rows = |stretches: &Vec<Replica>| {
        stretches.iter().map(|stretch| stretch.events.times.len().max(1)).sum()
    };
    let starts = starts(records.iter().map(rows));
    let (count, stretches) = (starts[records.len()], || records.iter().flatten());
    let is_timed = stretches().any(|stretch| !stretch.duration.is_nan());
    let has_trials = is_timed || records.iter().any(|stretches| stretches.len() > 1);
    let table = Table::new(count, EVENT_COLUMNS);
    let trials = has_trials.then(|| Table::new(count, [Integer("trial")]));
    let timing = is_timed.then(|| Table::new(count, ["trial_time", "trial_duration"].map(Double)));
    let totals = batch.map(records.len(), 0.02 * table.rows() as f64, |record| {
        let [source, replicate] =
            [record / replicates, record % replicates].map(|x| x as f64 + 1.0);
        let mut row = starts[record];
        for (trial, Replica { events, start, duration }) in (1..).zip(&records[record]) {
            let pauses =
                [f64::NAN].into_iter().chain(events.pauses.iter().map(|&pause| pause.into()));
            let times =
                events.times.iter().copied().chain(events.times.is_empty().then_some(f64::NAN));
            for (time, pause) in times.zip(pauses).take_while(|_| !interrupt::requested()) {
                table.set(row, [source, replicate, time, pause]);
                trials.iter().for_each(|table| table.set(row, [f64::from(trial)]));
                timing.iter().for_each(|table| table.set(row, [time - start, *duration]));
                row += 1;
            }
        }
        let IntervalTotals { counts, seconds } =
            IntervalTotals::of(records[record].iter().map(|stretch| &stretch.events));
        [source, counts[0], counts[1], seconds[0], seconds[1]]
    })?;
    let names = ["source", "within", "pauses", "within_time", "pause_time"];
    let columns = table
        .into_columns()
        .chain(trials.into_iter().flat_map(Table::into_columns))
        .chain(timing.into_iter().flat_map(Table::into_columns));
    Some(list!(
        events = named_list(columns),
        totals = named_list(bout_models::columns(names, &totals).into_iter())
    ))
}

#[extendr]
fn rs_family_names() -> Vec<&'static str> {
    Family::ALL.map(Family::name).to_vec()
}

extendr_module! {
    mod simulate_bouts;
    fn rs_simulate_bouts;
    fn rs_simulate_bout_fit;
    fn rs_family_names;
}
