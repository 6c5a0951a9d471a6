//! Fits of latencies, IRTs and peak trials.

use boutwise_core::fixed_interval::{irts, latencies, peak_curve, single_trial, strays};
use boutwise_core::models::dynamic::{self, Variant};
use boutwise_core::models::latency;
use boutwise_core::observations::Observation;
use extendr_api::prelude::*;

use crate::batch::Batch;
use crate::fi_distributions::IrtModels;
use crate::fields::Fields;
use crate::records::Records;
use crate::reports;
use crate::table::{doubles, Column};

fn columns(
    counts: &[&'static str],
    estimates: &[(&'static str, &'static str)],
    rest: &[&'static str],
) -> Vec<&'static str> {
    let (values, errors): (Vec<&str>, Vec<&str>) = estimates.iter().copied().unzip();
    [counts, &values, &errors, rest].concat()
}

/// The columns of latencies, or of IRTs with their onsets.
struct Waits<'a> {
    length: &'a [f64],
    onset: Option<&'a [f64]>,
    censored: &'a [Rbool],
}

impl TryFrom<&Robj> for Waits<'_> {
    type Error = Error;

    fn try_from(waits: &Robj) -> std::result::Result<Self, Error> {
        let waits = Fields::try_from(waits)?;
        let onset = waits.get("onset").map(|_| waits.doubles("onset"));
        let length = waits.doubles(if onset.is_some() { "irt" } else { "latency" });
        Ok(Waits { length, onset, censored: waits.logicals("censored") })
    }
}

impl Waits<'_> {
    fn of(&self, records: &Records, record: usize) -> Vec<Observation> {
        let wait = |row: usize| Observation {
            onset: self.onset.map_or(0.0, |onset| onset[row]),
            length: self.length[row],
            censored: self.censored[row].is_true(),
        };
        records.rows(record).map(wait).collect()
    }
}

/// The `row` of each stray, counted from 1.
#[extendr]
fn rs_find_strays(
    waits: Waits,
    records: Records,
    resolution: Option<f64>,
    batch: Batch,
) -> Nullable<List> {
    let job = |record: usize| {
        let own = waits.of(&records, record);
        let found = match waits.onset {
            Some(_) => strays::among_irts(&own),
            None => strays::among_latencies(&own, resolution),
        };
        let mut row_of = records.locator(record);
        found.into_iter().map(|position| [row_of(position) as f64 + 1.0]).collect::<Vec<_>>()
    };
    batch
        .map_to_rows(
            records.count(),
            0.1 * waits.length.len() as f64,
            [Column::Integer("row")],
            job,
        )
        .into()
}

#[extendr]
fn rs_fit_latencies(
    waits: Waits,
    records: Records,
    models: Vec<String>,
    resolution: Option<f64>,
    batch: Batch,
) -> Nullable<List> {
    let models = latency_models(&models);
    let work = 300.0 * records.count() as f64 + 0.3 * waits.length.len() as f64;
    let fits = batch.map(records.count(), work, |record| {
        latencies::fit(waits.of(&records, record), &models, resolution)
    });
    let columns = columns(&["n_trials", "n_censored"], &latencies::ESTIMATES, &["resolution"]);
    fits.and_then(|fits| reports::to_r(&reports::flattened(fits), &columns, &batch)).into()
}

fn latency_models(names: &[String]) -> Vec<latencies::LatencyFamily> {
    let model = |name: &String| match name.as_str() {
        "exponential" => latencies::LatencyFamily::Exponential,
        "gamma" => latencies::LatencyFamily::Gamma,
        _ => latencies::LatencyFamily::Mixture,
    };
    names.iter().map(model).collect()
}

/// `variants` has the `rules` of every variant, and the positions of those `wanted`.
fn irt_variants(variants: &Fields) -> (Vec<Variant>, Vec<usize>) {
    let wanted = variants.integers("wanted").iter().map(|&position| position as usize - 1);
    (Variant::from_numbers(variants.doubles("rules")), wanted.collect())
}

#[extendr]
fn rs_fit_irts(
    waits: Waits,
    records: Records,
    fi: &[f64],
    variants: Fields,
    resolution: Option<f64>,
    batch: Batch,
) -> Nullable<List> {
    let (deltas, (variants, wanted)) = (variants.doubles("delta"), irt_variants(&variants));
    let settings = irts::IrtSettings { variants: &variants, wanted: &wanted, deltas, resolution };
    let fits = batch.map(records.count(), 20.0 * waits.length.len() as f64, |record| {
        irts::fit(waits.of(&records, record), fi[record], &settings)
    });
    let columns = columns(&["n_irts", "n_censored"], &irts::ESTIMATES, &["delta", "resolution"]);
    fits.and_then(|fits| reports::to_r(&reports::flattened(fits), &columns, &batch)).into()
}

/// The limits of each of `wanted$name` for each row of a fit's estimates, from
/// `find(row, resolution, positions, z)`. A row without a `wanted$resolution` has no estimates.
fn limits_by_row(
    estimates: &[(&str, &str)],
    wanted: &Fields,
    batch: &Batch,
    find: impl Fn(usize, f64, &[usize], f64) -> Vec<[f64; 2]> + Sync,
) -> Nullable<List> {
    let position = |name: &String| estimates.iter().position(|estimate| estimate.0 == name);
    let positions: Vec<usize> = wanted.texts("name").iter().filter_map(position).collect();
    let (resolution, z) = (wanted.doubles("resolution"), wanted.doubles("z")[0]);
    let job = |row: usize| match resolution[row] {
        resolution if resolution.is_nan() => vec![[f64::NAN; 2]; positions.len()],
        resolution => find(row, resolution, &positions, z),
    };
    let work = 2000.0 * (resolution.len() * positions.len()) as f64;
    batch.map_to_rows(resolution.len(), work, ["low", "high"].map(Column::Double), job).into()
}

#[extendr]
fn rs_latency_limits(
    waits: Waits,
    records: Records,
    models: Vec<String>,
    wanted: Fields,
    batch: Batch,
) -> Nullable<List> {
    let models = latency_models(&models);
    limits_by_row(&latencies::ESTIMATES, &wanted, &batch, |row, resolution, positions, z| {
        let (own, model) = (waits.of(&records, row / models.len()), models[row % models.len()]);
        latencies::limits(own, model, resolution, positions, z)
    })
}

#[extendr]
fn rs_irt_limits(
    waits: Waits,
    records: Records,
    fi: &[f64],
    variants: Fields,
    terms: Fields,
    wanted: Fields,
    batch: Batch,
) -> Nullable<List> {
    let ((variants, fitted), models) = (irt_variants(&variants), IrtModels::new(&terms));
    limits_by_row(&irts::ESTIMATES, &wanted, &batch, |row, tick, positions, z| {
        let (record, variant) = (row / fitted.len(), &variants[fitted[row % fitted.len()]]);
        let Some(model) = models.get(row) else {
            return vec![[f64::NAN; 2]; positions.len()];
        };
        irts::limits(
            waits.of(&records, record),
            (fi[record], tick),
            (&model, variant),
            positions,
            z,
        )
    })
}

/// The names of the models' terms, in the order in which the core takes them.
#[extendr]
fn rs_fi_terms() -> List {
    list!(latency = latency::TERMS.to_vec(), irt = dynamic::TERMS.to_vec())
}

#[extendr]
fn rs_fit_single_trials(
    time: &[f64],
    records: Records,
    duration: &[f64],
    is_cut: Logicals,
    has_stop: bool,
    batch: Batch,
) -> Nullable<List> {
    let fit = if has_stop { single_trial::start_and_stop } else { single_trial::breakpoint };
    let work = records.count() as f64 + 0.02 * time.len() as f64;
    let is_cut: &[Rbool] = &is_cut;
    let fits = batch.map(records.count(), work, |record| {
        let fit = if is_cut[record].is_true() { single_trial::unfinished } else { fit };
        fit(&records.gather(record, time), duration[record])
    });
    let columns: &[&str] =
        if has_stop { &single_trial::PEAK_COLUMNS } else { &single_trial::BREAKPOINT_COLUMNS };
    fits.and_then(|fits| reports::to_r(&fits, columns, &batch)).into()
}

/// `trials` splits the rows, and `records` splits the trials.
#[extendr]
fn rs_fit_peak_curve(
    time: &[f64],
    trials: Records,
    records: Records,
    duration: &[f64],
    bin_width: f64,
    batch: Batch,
) -> Nullable<List> {
    let work = 5.0 * duration.iter().sum::<f64>() / bin_width + 0.05 * time.len() as f64;
    let fits = batch.map(records.count(), work, |record| {
        let with_rows = records.rows(record).filter(|&trial| trials.size(trial) > 0);
        let times = with_rows.map(|trial| trials.rows(trial).map(|row| time[row]));
        peak_curve::fit(times, duration[record], bin_width)
    });
    let columns = columns(&["n_trials", "n_responses"], &peak_curve::ESTIMATES, &["r_squared"]);
    fits.and_then(|fits| reports::to_r(&fits, &columns, &batch)).into()
}

/// `curves` is the table of estimates, and `record` its row for each `time`.
#[extendr]
fn rs_peak_rates(curves: Fields, record: &[i32], time: &[f64]) -> Doubles {
    let columns = peak_curve::ESTIMATES.map(|names| curves.doubles(names.0));
    let rate = |(&record, &time): (&i32, &f64)| {
        peak_curve::rate(&columns.map(|column| column[record as usize - 1]), time)
    };
    doubles(record.iter().zip(time).map(rate))
}

extendr_module! {
    mod fi_fits;
    fn rs_fit_latencies;
    fn rs_fit_irts;
    fn rs_find_strays;
    fn rs_latency_limits;
    fn rs_irt_limits;
    fn rs_fi_terms;
    fn rs_fit_single_trials;
    fn rs_fit_peak_curve;
    fn rs_peak_rates;
}
