//! Whether a record shows one process rather than bouts.

use std::cell::OnceCell;

use super::super::division::Division;
use super::candidates::FIRST_PAIRS;
use super::prepare;
use crate::mixture::Family::{Exponential, Gamma, InverseGaussian, Lognormal, Weibull};
use crate::mixture::{self, Cells, Component, Family, Fit, Mixture, Sample, Search};
use crate::optimise::maximise_scalar;

const UNSHIFTED: [Family; 5] = [Exponential, Gamma, Lognormal, Weibull, InverseGaussian];
/// What a parameter that the data don't need gains on average, in log-likelihood.
const CHANCE_GAIN: f64 = 0.7;
/// A dead time below this share of the shortest component changes nothing.
const LEAST_DEAD_TIME: f64 = 0.1;
/// In a short record a wide lognormal mimics two exponentials. Where the study shows these, it must
/// beat them by this much.
const MIMIC_HANDICAP: f64 = 2.0;

/// Whether no mixture of two components improves on a single process.
pub(super) fn is_single(plain: &Search) -> bool {
    let singles = SingleProcesses::new(plain.exact.clone());
    FIRST_PAIRS.iter().all(|pair| singles.fit_as_well(plain, &mixture::fit(plain, pair), false))
}

/// A log-likelihood, and the number of parameters that reach it.
type Score = (f64, usize);

/// The single processes that might describe a whole sample. Each is fitted when first needed.
pub(super) struct SingleProcesses {
    plain: Search,
    unshifted: [OnceCell<Score>; UNSHIFTED.len()],
    shifted_exponential: OnceCell<Score>,
    shifted_lognormal: OnceCell<Score>,
}

impl SingleProcesses {
    pub fn new(whole: Sample) -> Self {
        SingleProcesses {
            plain: prepare(whole, false),
            unshifted: Default::default(),
            shifted_exponential: OnceCell::new(),
            shifted_lognormal: OnceCell::new(),
        }
    }

    /// Whether one of them fits as well as `fit`, by BIC for one more component. The record isn't
    /// asked to justify any further ones that the study needs, only to gain more from them than it
    /// would by chance. Where bouts are expected, families that the structure lacks are judged by
    /// AIC.
    pub fn fit_as_well(&self, search: &Search, fit: &Fit, bouts_expected: bool) -> bool {
        let is_as_good = |&(log_lik, parameters): &Score, is_foreign: bool| {
            let added = search.free_parameters(fit) as f64 - parameters as f64;
            let penalty = match bouts_expected && is_foreign {
                true if fit.mixture.is_exponential() => -MIMIC_HANDICAP,
                true => added.max(1.0),
                false => {
                    added.clamp(1.0, 3.0) * search.size().ln() / 2.0
                        + (added - 3.0).max(0.0) * CHANCE_GAIN
                }
            };
            search.log_lik(fit) - log_lik <= penalty
        };
        let (plain, own) = (&self.plain, fit.mixture.families());
        let unshifted = |(family, score): (Family, &OnceCell<Score>)| {
            is_as_good(score.get_or_init(|| alone(plain, family)), !own.contains(&family))
        };
        let exponential = || alone(&prepare(plain.exact.clone(), true), Exponential);
        let lognormal = || (shifted_lognormal(plain), 3);
        let has_dead_time =
            plain.exact.range.0 > LEAST_DEAD_TIME * fit.mixture.sorted().components[0].mean();
        UNSHIFTED.into_iter().zip(&self.unshifted).any(unshifted)
            || is_as_good(self.shifted_exponential.get_or_init(exponential), false)
            || (has_dead_time && is_as_good(self.shifted_lognormal.get_or_init(lognormal), true))
    }
}

fn alone(search: &Search, family: Family) -> Score {
    let fit = mixture::fit(search, &[family]);
    (search.log_lik(&fit), search.free_parameters(&fit))
}

/// The log-likelihood of a lognormal after a dead time, as of a wheel that never stops.
fn shifted_lognormal(plain: &Search) -> f64 {
    let shortest = plain.exact.range.0;
    let log_lik = |sample: &Sample, share: f64| {
        let start = &mixture::starts(&plain.coarse, share * shortest, &[Lognormal])[0];
        Fit::climb(&Cells::new(sample, share * shortest), start).value()
    };
    let bins = plain.exact.binned(mixture::COARSE_BITS, 0.9 * shortest);
    log_lik(&plain.exact, maximise_scalar(|share| log_lik(&bins, share), 0.0, 0.999, 0.005))
}

/// Whether one component gives most of the intervals on both sides of the boundary. The others then
/// describe something else, such as switch bounce.
pub(super) fn spans_both_classes(mixture: &Mixture, division: &Division) -> bool {
    let longer =
        |component: &Component| component.weight * component.survivor(division.boundary.exp());
    let all_longer: f64 = mixture.components.iter().map(longer).sum();
    mixture.components.iter().any(|component| {
        longer(component) > 0.8 * all_longer
            && component.weight - longer(component) > 0.7 * (1.0 - all_longer)
    })
}
