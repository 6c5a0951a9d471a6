//! Bout methods: each takes one record's intervals to a [`Report`].

pub mod adaptive;
mod division;
mod dynamic;
mod labelled;
mod labels;
mod least_squares;
mod likelihood;
mod model;
mod moments;
mod pause_curve;
mod sequence;
mod summary;

pub use division::Division;
pub use dynamic::{DynamicMethod, Session};
pub use labels::Labels;
pub use least_squares::{Curve, LeastSquares};
pub use likelihood::MaximumLikelihood;
pub use model::BoutModel;
pub use pause_curve::PauseCurve;
pub use sequence::{epochs, walk_bouts, Bout, Epoch};
pub use summary::{Rule, COLUMNS, GEOMETRIC_COLUMNS};

use crate::clock::Intervals;
use crate::interrupt;
use crate::report::Report;
use crate::status::Status;

/// A mixture has at least three parameters; fewer intervals than this can't show them.
const LEAST_INTERVALS: usize = 10;

/// Durations are in seconds.
#[derive(Clone, Debug)]
pub enum Method {
    ChangePoint {
        criterion: f64,
    },
    Threshold {
        criterion: f64,
        least_events: usize,
    },
    LeastSquares(LeastSquares),
    MaximumLikelihood(MaximumLikelihood),
    Dynamic(DynamicMethod),
    /// `None` if the study had no record to choose a structure on.
    Adaptive(Option<adaptive::Structure>),
}

impl Method {
    pub fn fit(&self, intervals: Intervals, events: usize) -> Report {
        let count = intervals.lengths.len();
        let overall_rate = count as f64 / (intervals.lengths.iter().sum::<f64>() * intervals.unit);
        let overall_rate = if overall_rate.is_finite() { overall_rate } else { f64::NAN };
        let tick = intervals.tick().unwrap_or(f64::NAN);

        let mut report = self.refusal(&intervals).unwrap_or_else(|| match self {
            Method::ChangePoint { criterion } => labelled::by_change_points(&intervals, *criterion),
            Method::Threshold { criterion, least_events } => {
                labelled::by_threshold(&intervals, *criterion, *least_events)
            }
            Method::LeastSquares(method) => method.fit(intervals),
            Method::MaximumLikelihood(method) => method.fit(intervals),
            Method::Dynamic(method) => method.fit(intervals),
            Method::Adaptive(Some(structure)) => structure.fit(intervals),
            Method::Adaptive(None) => Report::failed((
                Status::TooFewEvents,
                "The study has too few intervals to choose a model.",
            )),
        });
        summary::add_record_columns(&mut report, events, count, overall_rate, tick);
        report
    }

    fn refusal(&self, intervals: &Intervals) -> Option<Report> {
        let count = intervals.lengths.len();
        if count == 0 {
            Some(Report::failed((Status::TooFewEvents, "The record has no intervals.")))
        } else if count < LEAST_INTERVALS && !matches!(self, Method::Threshold { .. }) {
            Some(Report::failed((Status::TooFewEvents, "The method needs at least 10 intervals.")))
        } else if count > 1 && intervals.all_equal() {
            Some(Report::failed((Status::NoVariation, "All intervals have the same length.")))
        } else {
            None
        }
    }

    /// Each interval's label under the fit whose report had this `state`. Only a threshold can
    /// label a record that had no estimates.
    pub fn labels(&self, state: &[f64], intervals: Intervals) -> Option<Labels> {
        Some(match *self {
            Method::Threshold { criterion, least_events } => {
                Labels::Certain(labelled::threshold_pauses(&intervals, criterion, least_events))
            }
            _ if state.is_empty() => return None,
            Method::ChangePoint { criterion } => {
                Labels::Certain(labelled::change_point_pauses(&intervals, criterion)?)
            }
            Method::Dynamic(_) => {
                Labels::Likely(Session::from_state(state)?.pause_probabilities(&intervals))
            }
            _ => Labels::ByLength(BoutModel::from_state(state)?, intervals.into_seconds()),
        })
    }

    /// Each length in seconds, with P(pause), the density and the survivor function out of context.
    pub fn predict(&self, state: &[f64], seconds: &[f64]) -> Vec<[f64; 4]> {
        let Some(model) = BoutModel::from_state(state) else {
            return seconds.iter().map(|&length| [length, f64::NAN, f64::NAN, f64::NAN]).collect();
        };
        let probabilities = match *self {
            Method::Threshold { criterion, .. } => {
                seconds.iter().map(|&length| f64::from(length > criterion)).collect()
            }
            _ => model.pause_curve().probabilities(seconds.to_vec()),
        };
        let rows = seconds.iter().zip(probabilities).zip(model.mixture.densities(seconds));
        let row = |((&length, probability), density)| {
            [length, probability, density, model.mixture.survivor(length)]
        };
        rows.take_while(|_| !interrupt::requested()).map(row).collect()
    }

    /// Smaller groups of events aren't bouts.
    pub fn least_events(&self) -> usize {
        match *self {
            Method::Threshold { least_events, .. } => least_events,
            _ => 1,
        }
    }
}
