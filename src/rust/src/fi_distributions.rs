//! The latency and IRT mixtures at given parameters.
//!
//! `terms` has a column per parameter and a row per model. `points` has the `size` of the result,
//! the values at which to evaluate and, if rows don't simply take the models in turn, each row's
//! `model`, counted from 1. All columns are recycled.

use boutwise_core::lanes::{Lanes, WIDTH};
use boutwise_core::models::dynamic::{long_probabilities, Dynamic, Moment, TERMS};
use boutwise_core::models::latency::{LatencyModel, TERMS as LATENCY_TERMS};
use boutwise_core::observations::Observation;
use extendr_api::prelude::*;

use crate::batch::Batch;
use crate::fields::{recycled, Fields};
use crate::table::{Column, Table};

pub struct LatencyModels<'a>([&'a [f64]; LATENCY_TERMS.len()]);

impl LatencyModels<'_> {
    pub fn new(terms: &Fields) -> Self {
        LatencyModels(LATENCY_TERMS.map(|name| terms.doubles(name)))
    }

    /// `None` for a record without a fit.
    pub fn get(&self, model: usize) -> Option<LatencyModel> {
        LatencyModel::new(self.0.map(|term| recycled(term, model)))
    }
}

pub struct IrtModels<'a> {
    terms: [&'a [f64]; TERMS.len()],
    delta: &'a [f64],
}

impl IrtModels<'_> {
    pub fn new(terms: &Fields) -> Self {
        IrtModels { terms: TERMS.map(|name| terms.doubles(name)), delta: terms.doubles("delta") }
    }

    /// `None` for a record without a fit.
    pub fn get(&self, model: usize) -> Option<Dynamic> {
        let terms = self.terms.map(|term| recycled(term, model));
        let known = !terms.iter().any(|term| term.is_nan());
        known.then(|| Dynamic::from_terms(terms, recycled(self.delta, model)))
    }
}

struct Points<'a> {
    size: usize,
    model: Option<&'a [i32]>,
    x: &'a [f64],
    onset: &'a [f64],
    censored: &'a [Rbool],
}

impl Points<'_> {
    fn new(points: &Fields, terms: &Fields) -> Self {
        let is_one_model = terms.iter().all(|(_, term)| term.len() == 1);
        Points {
            size: points.count("size").unwrap_or(0),
            model: points.slice("model").or(is_one_model.then_some(&[1])),
            x: points.slice("x").unwrap_or(&[0.0]),
            onset: points.slice("onset").unwrap_or(&[0.0]),
            censored: points.slice("censored").unwrap_or_default(),
        }
    }

    /// A row's model, and its wait unless that is missing.
    #[inline]
    fn get(&self, row: usize) -> Option<(usize, Observation)> {
        let model = self.model.map_or(row, |model| recycled(model, row) as usize - 1);
        let (length, onset) = (recycled(self.x, row), recycled(self.onset, row));
        let censored = !self.censored.is_empty() && recycled(self.censored, row).is_true();
        (!length.is_nan() && !onset.is_nan())
            .then_some((model, Observation { onset, length, censored }))
    }

    /// `values` of each row's model and wait, or NaN where it or the wait is missing.
    ///
    /// Up to a lane's worth of adjacent rows are taken together if they share their model, and are
    /// all censored or all complete. `values` gets that model's number and their waits, and gives
    /// each column's lanes.
    fn fill<const N: usize>(
        &self,
        batch: &Batch,
        names: [&'static str; N],
        values: impl Fn(usize, &[Observation]) -> Option<[Lanes; N]> + Sync,
    ) -> Nullable<List> {
        let table = Table::new(self.size, names.map(Column::Double));
        let fill_block = |block: usize| {
            let mut rows = block * WIDTH..self.size.min((block + 1) * WIDTH);
            while let Some(first) = rows.next() {
                let Some((model, wait)) = self.get(first) else { continue };
                let is_alike = |next: &(usize, Observation)| {
                    next.0 == model && next.1.censored == wait.censored
                };
                let (mut waits, mut count) = ([wait; WIDTH], 1);
                for next in rows.clone().map_while(|row| self.get(row).filter(is_alike)) {
                    waits[count] = next.1;
                    count += 1;
                }
                rows.start = first + count;
                let Some(columns) = values(model, &waits[..count]) else { continue };
                for at in 0..count {
                    table.set(first + at, std::array::from_fn(|column| columns[column].0[at]));
                }
            }
        };
        let done = batch.for_rows(self.size.div_ceil(WIDTH), 0.1 * self.size as f64, fill_block);
        done.map(|_| table.into_list()).into()
    }
}

/// Calls `values` on one wait at a time, and gathers its results into lanes.
fn each<const N: usize>(
    waits: &[Observation],
    values: impl Fn(&Observation) -> [f64; N],
) -> [Lanes; N] {
    let mut columns = [Lanes::ZERO; N];
    for (lane, wait) in waits.iter().enumerate() {
        columns.iter_mut().zip(values(wait)).for_each(|(lanes, value)| lanes.0[lane] = value);
    }
    columns
}

fn lengths(waits: &[Observation]) -> Lanes {
    Lanes::of(waits, |wait| wait.length)
}

/// `what` is "density", "log_density" or "cdf".
#[extendr]
fn rs_latency_distribution(
    terms: Fields,
    points: Fields,
    what: &str,
    batch: Batch,
) -> Nullable<List> {
    let of: fn(&LatencyModel, &[Observation]) -> [Lanes; 1] = match what {
        "cdf" => |model, waits| {
            let cdf = model.cdf();
            each(waits, |wait| [cdf(wait.length)])
        },
        "log_density" => |model, waits| [model.log_densities(lengths(waits))],
        _ => |model, waits| [model.log_densities(lengths(waits)).map(f64::exp)],
    };
    let models = LatencyModels::new(&terms);
    let values = |model, waits: &[Observation]| Some(of(&models.get(model)?, waits));
    Points::new(&points, &terms).fill(&batch, ["value"], values)
}

/// `tick` has a value per model.
#[extendr]
fn rs_timed_probability(
    terms: Fields,
    points: Fields,
    tick: &[f64],
    batch: Batch,
) -> Nullable<List> {
    let models = LatencyModels::new(&terms);
    Points::new(&points, &terms).fill(&batch, ["value"], |model, waits| {
        Some([models.get(model)?.timed_probabilities(
            lengths(waits),
            waits[0].censored,
            tick[model],
        )])
    })
}

#[extendr]
fn rs_draw_latencies(terms: Fields, points: Fields, seed: &[i32], batch: Batch) -> Nullable<List> {
    let (models, points) = (LatencyModels::new(&terms), Points::new(&points, &terms));
    let draws =
        batch.draw(Table::new(points.size, [Column::Double("value")]), seed, |row, stream| {
            let model = points.get(row).and_then(|point| models.get(point.0));
            model.map_or(f64::NAN, |model| model.draw(stream).0)
        });
    draws.into()
}

#[extendr]
fn rs_irt_moments(terms: Fields, points: Fields, batch: Batch) -> Nullable<List> {
    let models = IrtModels::new(&terms);
    let names = ["mean_irt", "p_within", "bout_length", "c", "k"];
    Points::new(&points, &terms).fill(&batch, names, |model, waits| {
        let model = models.get(model)?;
        Some(each(waits, |wait| {
            let moment = model.at(wait.onset);
            [moment.mean(), 1.0 - moment.p_long, 1.0 / moment.p_long, moment.short, moment.long]
        }))
    })
}

/// `what` is "density", "log_density", "cdf" or "mean".
#[extendr]
fn rs_irt_distribution(terms: Fields, points: Fields, what: &str, batch: Batch) -> Nullable<List> {
    let of: fn(&Moment, f64) -> f64 = match what {
        "cdf" => Moment::cdf,
        "log_density" => Moment::log_density,
        "mean" => |moment, _| moment.mean(),
        _ => |moment, x| moment.log_density(x).exp(),
    };
    let models = IrtModels::new(&terms);
    Points::new(&points, &terms).fill(&batch, ["value"], |model, waits| {
        let model = models.get(model)?;
        Some(each(waits, |wait| [of(&model.at(wait.onset), wait.length)]))
    })
}

/// `tick` has a value per model.
#[extendr]
fn rs_pause_probability(
    terms: Fields,
    points: Fields,
    tick: &[f64],
    batch: Batch,
) -> Nullable<List> {
    let models = IrtModels::new(&terms);
    Points::new(&points, &terms).fill(&batch, ["value"], |model, waits| {
        Some([long_probabilities(&models.get(model)?, waits, tick[model])])
    })
}

#[extendr]
fn rs_draw_irts(terms: Fields, points: Fields, seed: &[i32], batch: Batch) -> Nullable<List> {
    let (models, points) = (IrtModels::new(&terms), Points::new(&points, &terms));
    let draws =
        batch.draw(Table::new(points.size, [Column::Double("value")]), seed, |row, stream| {
            let known = points.get(row).and_then(|(model, wait)| Some((models.get(model)?, wait)));
            known.map_or(f64::NAN, |(model, wait)| model.draw(wait.onset, stream).0)
        });
    draws.into()
}

extendr_module! {
    mod fi_distributions;
    fn rs_latency_distribution;
    fn rs_timed_probability;
    fn rs_draw_latencies;
    fn rs_irt_moments;
    fn rs_irt_distribution;
    fn rs_pause_probability;
    fn rs_draw_irts;
}
