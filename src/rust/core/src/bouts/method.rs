//! The steps that all bout methods share, around the one that is each method's own.

use std::cell::OnceCell;

use super::dynamic::DynamicMethod;
use super::labelled::{self, change_point_pauses, threshold_pauses, without_small_bouts};
use super::labels::Labels;
use super::least_squares::LeastSquares;
use super::likelihood::MaximumLikelihood;
use super::model::{BoutFit, BoutModel};
use crate::events::{RateTotals, Rows};
use crate::interrupt;
use crate::observations::Observations;
use crate::report::Report;
use crate::status::{Doubt, Status};

/// A mixture has at least three parameters, and fewer intervals than this can't show them.
const LEAST_INTERVALS: usize = 10;

/// Durations are in seconds.
#[derive(Clone, Debug)]
pub enum Engine {
    ChangePoint {
        criterion: f64,
    },
    Threshold {
        criterion: f64,
    },
    LeastSquares(LeastSquares),
    MaximumLikelihood(MaximumLikelihood),
    Dynamic(DynamicMethod),
    /// It fits an animal's records together, through [`super::adaptive::fit_animal`].
    Adaptive,
}

#[derive(Clone, Debug)]
pub struct Method {
    pub engine: Engine,
    /// Smaller groups of events aren't bouts.
    pub least_events: usize,
}

/// Why a record with fewer than `least` intervals, or with equal ones, can't be fitted.
pub(super) fn refusal(observations: &Observations, least: usize) -> Option<Doubt> {
    match observations.lengths.len() {
        0 => Some((Status::TooFewEvents, "The record has no intervals.")),
        count if count < least && least == LEAST_INTERVALS => {
            Some((Status::TooFewEvents, "The method needs at least 10 intervals."))
        }
        count if count < least => Some((Status::TooFewEvents, "The record has too few intervals.")),
        2.. if observations.all_equal() => {
            Some((Status::NoVariation, "All intervals have the same length."))
        }
        _ => None,
    }
}

impl Method {
    /// Fits a record on its own, which the adaptive method never does.
    pub fn fit(&self, rows: Rows) -> BoutFit {
        let (observations, totals) = rows.observe();
        let tick = observations.tick();
        let least = if let Engine::Threshold { .. } = self.engine { 1 } else { LEAST_INTERVALS };
        let fit = match (refusal(&observations, least), &self.engine) {
            (Some(doubt), _) => Report::failed(doubt).into(),
            (_, &Engine::ChangePoint { criterion }) => {
                labelled::by_change_points(&observations, criterion)
            }
            (_, &Engine::Threshold { criterion }) => {
                let pauses = threshold_pauses(&observations, criterion);
                labelled::summarise(&observations, pauses, self.least_events, criterion)
            }
            (_, Engine::LeastSquares(method)) => method.fit(observations),
            (_, Engine::MaximumLikelihood(method)) => method.fit(observations),
            (_, Engine::Dynamic(method)) => method.fit(observations),
            (_, Engine::Adaptive) => unreachable!("the adaptive method fits whole animals"),
        };
        self.complete(fit, rows, totals, tick)
    }

    /// Applies the least bout size and the events' durations, and adds the record's own columns.
    pub fn complete(
        &self,
        mut fit: BoutFit,
        rows: Rows,
        totals: RateTotals,
        tick: Option<f64>,
    ) -> BoutFit {
        let has_estimates = |fit: &BoutFit| !fit.report.estimate("p_end").is_nan();
        let is_threshold = matches!(self.engine, Engine::Threshold { .. });
        if self.least_events > 1 && !is_threshold && has_estimates(&fit) {
            self.leave_out_small_bouts(&mut fit, rows);
        }
        let mut pause_extra = 0.0;
        if rows.ends.is_some() && has_estimates(&fit) {
            pause_extra = self.count_durations(&mut fit, rows);
        }
        let report = &mut fit.report;
        let p_end = report.estimate("p_end");
        let implied_mean = (1.0 - p_end) / report.estimate("within_rate")
            + p_end * (pause_extra + 1.0 / report.estimate("initiation_rate"));
        report.estimates.extend([
            ("n_events", totals.events as f64),
            ("n_intervals", totals.intervals as f64),
            ("overall_rate", totals.overall_rate()),
            ("recovery_ratio", 1.0 / (implied_mean * totals.overall_rate())),
            ("resolution", tick.unwrap_or(f64::NAN)),
        ]);
        fit
    }

    /// A model knows nothing of bout sizes, so the estimates become those of its labels.
    fn leave_out_small_bouts(&self, fit: &mut BoutFit, rows: Rows) {
        let observations = rows.observe().0;
        let Some(labels) = self.labels(fit.model.as_ref(), observations.clone()) else { return };
        let criterion = fit.report.estimate("criterion");
        let pauses = labels.pauses().into_owned();
        let counted =
            labelled::summarise(&observations, pauses, self.least_events, criterion).report;
        let kept = ("criterion_se", fit.report.estimate("criterion_se"));
        if counted.status != Status::Ok {
            fit.report.flag((counted.status, counted.message));
        }
        // Of two estimates with one name, the first counts.
        fit.report.estimates = [kept].into_iter().chain(counted.estimates).collect();
    }

    /// Adds the events' own time to the mean interval within bouts, and gives the mean duration of
    /// the events that precede a pause.
    fn count_durations(&self, fit: &mut BoutFit, rows: Rows) -> f64 {
        let Some(labels) = self.labels(fit.model.as_ref(), rows.observe().0) else { return 0.0 };
        let mut probabilities = labels.probabilities().into_iter();
        let (mut sums, mut last_start) = ([[0.0; 3]; 2], f64::NAN);
        rows.walk(|event| {
            let step = event.start - std::mem::replace(&mut last_start, event.start);
            let Some(gap) = event.interval else { return };
            let pause = probabilities.next().unwrap_or(0.0);
            for (sums, weight) in sums.iter_mut().zip([1.0 - pause, pause]) {
                let duration = step - gap;
                let terms = [1.0, duration, step * step - gap * gap];
                sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += weight * term);
            }
        });
        let [count, time, added_squares] = sums[0];
        let rate = fit.report.estimate("within_rate");
        let (gap, gap_error) = (1.0 / rate, fit.report.estimate("within_rate_se") / rate.powi(2));
        let step = gap + time / count;
        // Steps from onset to onset vary less than gaps do if a long event is followed by a short gap.
        let added_variance = (added_squares / count - (step * step - gap * gap)).max(0.0) / count;
        let error = (gap_error.powi(2) + added_variance).sqrt() / step.powi(2);
        for (name, value) in &mut fit.report.estimates {
            match *name {
                "within_rate" => *value = 1.0 / step,
                "within_rate_se" => *value = error,
                _ => {}
            }
        }
        for term in fit.report.parameters.iter_mut().filter(|term| term.term == "within_rate") {
            (term.estimate, term.std_error) = (1.0 / step, error);
        }
        sums[1][1] / sums[1][0].max(f64::MIN_POSITIVE)
    }

    /// Each complete interval's label under a record's stored model. Only a threshold can label a
    /// record that has none.
    pub fn labels<'a>(
        &self,
        model: Option<&'a BoutModel>,
        observations: Observations,
    ) -> Option<Labels<'a>> {
        Some(match (&self.engine, model) {
            (&Engine::Threshold { criterion }, _) => {
                let pauses = threshold_pauses(&observations, criterion);
                Labels::Certain(without_small_bouts(&observations, pauses, self.least_events))
            }
            (_, None) => return None,
            (&Engine::ChangePoint { criterion }, _) => {
                Labels::Certain(change_point_pauses(&observations, criterion)?)
            }
            (_, Some(BoutModel { dynamics: Some(dynamics), .. })) => {
                Labels::Likely(dynamics.pause_probabilities(&observations))
            }
            (_, Some(model)) => Labels::ByLength(model, observations.into_seconds()),
        })
    }

    /// Each length in seconds, with P(pause), the density and the survivor function out of context.
    pub fn predict(&self, model: Option<&BoutModel>, seconds: &[f64]) -> Vec<[f64; 4]> {
        let Some(model) = model else {
            return seconds.iter().map(|&length| [length, f64::NAN, f64::NAN, f64::NAN]).collect();
        };
        // Short pieces need no copies of the whole record, and Ctrl-C is heard between them.
        const PIECE: usize = 4096;
        let (curve, mut rows) = (OnceCell::new(), Vec::with_capacity(seconds.len()));
        for seconds in seconds.chunks(PIECE).take_while(|_| !interrupt::requested()) {
            let probabilities = match self.engine {
                Engine::Threshold { criterion } => {
                    seconds.iter().map(|&length| f64::from(length > criterion)).collect()
                }
                _ => curve.get_or_init(|| model.pause_curve()).probabilities(seconds.to_vec()),
            };
            let found = seconds.iter().zip(probabilities).zip(model.mixture.densities(seconds));
            rows.extend(found.map(|((&length, probability), density)| {
                [length, probability, density, model.mixture.survivor(length)]
            }));
        }
        rows
    }
}
