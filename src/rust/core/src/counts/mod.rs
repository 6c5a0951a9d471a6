//! Bouts in counts per time bin, as wheels and activity monitors record them.
//!
//! `bins` checks a record's times. A method then calls each bin active or resting, and a bout is a
//! run of active bins.

mod bins;
mod hidden_markov;
mod jet;
mod likelihood;
mod model;
mod search;
mod threshold;

use std::ops::Range;

pub use bins::{BinFault, BinRows, CountBin, CountBins, FaultKind};
pub use model::CountModel;
pub use threshold::Threshold;

use crate::interrupt;
use crate::report::Report;

/// The estimates that have standard errors, and the names of those.
const MEASURES: [(&str, &str); 4] = [
    ("within_rate", "within_rate_se"),
    ("initiation_rate", "initiation_rate_se"),
    ("bout_length", "bout_length_se"),
    ("bout_duration", "bout_duration_se"),
];

/// The names of a report's estimates.
pub fn columns() -> Vec<&'static str> {
    let first = ["n_events", "n_bouts", "observed", "overall_rate"].into_iter();
    let others = ["active_share", "rest_rate", "n_bins", "bin_width"];
    first
        .chain(MEASURES.map(|names| names.0))
        .chain(others)
        .chain(MEASURES.map(|names| names.1))
        .collect()
}

fn with_errors(values: &[f64], errors: &[f64]) -> Vec<(&'static str, f64)> {
    let measures = MEASURES.into_iter().zip(values.iter().zip(errors));
    measures.flat_map(|(names, (&value, &error))| [(names.0, value), (names.1, error)]).collect()
}

#[derive(Clone, Copy, Debug)]
pub enum CountMethod {
    HiddenMarkov,
    Threshold(Threshold),
}

impl CountMethod {
    pub fn fit(&self, bins: &CountBins) -> Report {
        let (mut report, bouts);
        if let CountMethod::Threshold(rule) = self {
            let found = runs(bins, &rule.active(bins));
            (report, bouts) = (threshold::describe(bins, &found), Some(found));
        } else {
            report = hidden_markov::fit(bins);
            bouts = self.bouts(&report.state, bins);
            hidden_markov::judge_bouts(&mut report, bins, bouts.as_deref().unwrap_or_default());
        }
        report.estimates.extend([
            ("n_events", bins.events()),
            ("n_bouts", bouts.map_or(f64::NAN, |bouts| bouts.len() as f64)),
            ("observed", bins.time()),
            ("overall_rate", bins.events() / bins.time()),
            ("n_bins", bins.observed.len() as f64),
            ("bin_width", bins.width),
        ]);
        report
    }

    /// The probability that each bin is active; `None` if the fit that left this `state` can't say.
    pub fn p_active(&self, state: &[f64], bins: &CountBins) -> Option<Vec<f64>> {
        match self {
            CountMethod::Threshold(rule) => {
                Some(rule.active(bins).into_iter().map(f64::from).collect())
            }
            CountMethod::HiddenMarkov if bins.events() == 0.0 => {
                Some(vec![0.0; bins.observed.len()])
            }
            CountMethod::HiddenMarkov => Some(CountModel::at(state)?.p_active(bins)),
        }
    }

    pub fn bouts(&self, state: &[f64], bins: &CountBins) -> Option<Vec<CountBout>> {
        Some(likely_runs(bins, &self.p_active(state, bins)?))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct CountBout {
    /// Positions among the observed bins.
    pub bins: Range<usize>,
    pub start: f64,
    pub end: f64,
    pub events: f64,
    /// Since the previous bout's end; NaN unless all of that time was observed.
    pub pause_before: f64,
    /// Whether the bin before it was observed.
    pub start_seen: bool,
    /// Whether the bin after it was observed.
    pub end_seen: bool,
}

impl CountBout {
    pub fn duration(&self) -> f64 {
        self.end - self.start
    }
}

/// The runs of bins that are more likely active than not.
pub fn likely_runs(bins: &CountBins, p_active: &[f64]) -> Vec<CountBout> {
    runs(bins, &p_active.iter().map(|&p| p > 0.5).collect::<Vec<_>>())
}

/// A missing bin ends a run.
fn runs(bins: &CountBins, active: &[bool]) -> Vec<CountBout> {
    let (mut bouts, mut last_end) = (Vec::<CountBout>::new(), f64::NAN);
    for (index, bin) in bins.observed.iter().enumerate().take_while(|_| !interrupt::requested()) {
        let follows = index > 0 && bin.skipped == 0;
        let open = bouts.last_mut().filter(|bout| follows && bout.bins.end == index);
        if !follows {
            last_end = f64::NAN;
        }
        match (open, active[index]) {
            (Some(bout), true) => {
                (bout.bins.end, bout.end) = (index + 1, bin.end);
                bout.events += bin.count;
            }
            (Some(bout), false) => (bout.end_seen, last_end) = (true, bout.end),
            (None, true) => bouts.push(CountBout {
                bins: index..index + 1,
                start: bin.start,
                end: bin.end,
                events: bin.count,
                pause_before: bin.start - last_end,
                start_seen: follows,
                end_seen: false,
            }),
            (None, false) => {}
        }
    }
    bouts
}
