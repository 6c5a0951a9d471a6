//! Records of events, drawn from stated structures or from a fit.

use boutwise_core::bouts::{BoutModel, Session};
use boutwise_core::interrupt;
use boutwise_core::mixture::{Family, Mixture};
use boutwise_core::simulate::{component_with_moments, Drift, Events, Length, Process};
use extendr_api::prelude::*;

use crate::batch::{streams, Batch};
use crate::fields::Fields;
use crate::reports;
use crate::table::Column::{Double, Integer, Logical};
use crate::table::{starts, Table};

const MICROSECONDS_PER_EVENT: f64 = 0.02;

/// Makes the process of a row of `structures`, which has its `size` rows of `components`.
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

/// The events of every `replicate` of each `source` in turn, both counted from 1.
fn events_to_r(records: &[Events], replicates: usize, batch: &Batch) -> Option<List> {
    let starts = starts(records.iter().map(|record| record.times.len()));
    let columns = [Integer("source"), Integer("replicate"), Double("time"), Logical("pause")];
    let table = Table::new(starts[records.len()], columns);
    batch.map(records.len(), 0.01 * table.rows() as f64, |record| {
        let Events { times, pauses } = &records[record];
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

/// `replicates` records from each stored model, with that many `intervals` on that tick (or NA).
#[extendr]
fn rs_simulate_bout_fit(
    states: Fields,
    intervals: &[i32],
    ticks: &[f64],
    replicates: usize,
    seed: &[i32],
    batch: Batch,
) -> Nullable<List> {
    let states = reports::states(&states);
    let streams = streams(seed, states.len() * replicates);
    let work = intervals
        .iter()
        .map(|&count| 20.0 + 3.0 * MICROSECONDS_PER_EVENT * f64::from(count))
        .sum::<f64>();
    let records = batch.map(streams.len(), work * replicates as f64, |job| {
        let record = job / replicates;
        let tick = Some(ticks[record]).filter(|tick| !tick.is_nan());
        let simulate = |model: BoutModel| {
            let (count, rng) = (intervals[record] as usize, &mut streams[job].clone());
            match Session::from_state(states[record]) {
                Some(session) => session.simulate(&model, count, rng).rounded(tick),
                None => model.simulate(count, tick, rng),
            }
        };
        BoutModel::from_state(states[record]).map(simulate).unwrap_or_default()
    });
    records.and_then(|records| events_to_r(&records, replicates, &batch)).into()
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
