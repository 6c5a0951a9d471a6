//! A record prepared for the adaptive method, which fits it many times.

use std::sync::OnceLock;

use super::super::method::refusal;
use crate::distribution::{Family, Mixture};
use crate::likelihood::Sample;
use crate::models::constant::{self, Refractory, Search, Slices};
use crate::observations::Observations;
use crate::status::Doubt;

/// A record with a definition has three free parameters.
const LEAST_INTERVALS: usize = 3;
/// Runs of similar intervals are judged on at most this many.
const MOST_ORDERED: usize = 100_000;
/// Lengths between these quantiles lie within bouts, unless nearly every interval is a pause.
const TEMPO_QUANTILES: (f64, f64) = (0.1, 0.4);

pub struct Record {
    /// Seconds per unit of its lengths.
    pub(super) unit: f64,
    /// Its first intervals, in order.
    pub(super) ordered: Vec<f32>,
    pub(super) plain: Search,
    /// A key that orders records by what they hold, so that no result depends on their names.
    pub(super) rank: f64,
    /// The mean log, in seconds, of its lengths between the `TEMPO_QUANTILES`.
    pub(super) tempo: f64,
    /// Its log-likelihood as each kind of single process.
    pub(super) as_single: OnceLock<[f64; 7]>,
    /// Its lengths after its refractory period, with the exponentials that found that period.
    delayed: OnceLock<(Search, Mixture)>,
}

impl Record {
    pub fn new(observations: Observations) -> Result<Self, Doubt> {
        if let Some(doubt) = refusal(&observations, LEAST_INTERVALS) {
            return Err(doubt);
        }
        let unit = observations.unit;
        let ordered = observations.lengths.iter().take(MOST_ORDERED).map(|&x| x as f32).collect();
        let plain = prepare(Sample::new(observations), Refractory::Fixed(0.0));
        let slices = Slices::new(&plain.coarse, 0.0);
        let log_mean = |(from, to): (f64, f64)| slices.log_moments(from, to).0 + unit.ln();
        Ok(Record {
            unit,
            ordered,
            rank: plain.exact.size + 0.5 + log_mean((0.0, 1.0)) / 2000.0,
            tempo: log_mean(TEMPO_QUANTILES),
            plain,
            as_single: OnceLock::new(),
            delayed: OnceLock::new(),
        })
    }

    pub(super) fn size(&self) -> f64 {
        self.plain.exact.size
    }

    pub(super) fn bins(&self) -> &Sample {
        &self.plain.coarse
    }

    /// The lengths to fit, and a mixture that holds the record's own shift and bounce, if any.
    pub(super) fn view(&self, refractory: bool) -> (&Search, Option<&Mixture>) {
        if !refractory {
            return (&self.plain, None);
        }
        let (search, mixture) = self.delayed.get_or_init(|| {
            let search = prepare(self.plain.exact.clone(), Refractory::Estimated);
            let mixture = constant::fit(&search, &[Family::Exponential; 2]).mixture;
            (search, mixture)
        });
        (search, Some(mixture))
    }
}

fn prepare(sample: Sample, refractory: Refractory) -> Search {
    Search::new(sample, refractory).expect("only a fixed period can be too long")
}

/// At most `most` of the items, evenly spread.
pub(super) fn spread<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    (0..count).map(|index| items[(2 * index + 1) * items.len() / (2 * count)]).collect()
}

pub(super) fn total_size(records: &[&Record]) -> f64 {
    records.iter().map(|record| record.size()).sum()
}
