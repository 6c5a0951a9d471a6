//! What a bout fit stores for a record: a mixture divided into intervals within bouts and pauses.

use super::division::Division;
use super::pause_curve::PauseCurve;
use crate::distribution::{Component, Mixture};
use crate::interrupt;
use crate::likelihood::{survivor_of_reading, Sample, Step};
use crate::models::dynamic::{long_probabilities, Dynamic};
use crate::models::scaled::Classes;
use crate::observations::{Observation, Observations};
use crate::report::Report;

/// The two-point Gauss rule on a tick.
const GAUSS_OFFSETS: [f64; 2] = [-0.288_675_135, 0.288_675_135];

/// What fitting one method to one record yields.
#[derive(Clone, Debug)]
pub struct BoutFit {
    pub report: Report,
    pub model: Option<BoutModel>,
}

impl From<Report> for BoutFit {
    fn from(report: Report) -> Self {
        BoutFit { report, model: None }
    }
}

/// Lengths are in seconds.
#[derive(Clone, Debug)]
pub struct BoutModel {
    /// Its components run from short to long. With `dynamics` it is the whole session's average.
    pub mixture: Mixture,
    pub division: Division,
    /// It is NaN if no length makes a pause the likelier state.
    pub criterion: f64,
    pub dynamics: Option<Dynamics>,
}

/// How a record changes over the session.
#[derive(Clone, Copy, Debug)]
pub struct Dynamics {
    pub model: Dynamic,
    /// The model isn't extrapolated: past this time it stays as it was here.
    pub last_onset: f64,
}

impl BoutModel {
    /// The first `within` components are within bouts.
    pub fn new(mixture: Mixture, within: usize, criterion: f64) -> Self {
        BoutModel {
            division: Division::after(within, &mixture),
            mixture,
            criterion,
            dynamics: None,
        }
    }

    /// Puts the criterion where the two classes' densities meet.
    pub fn at_crossing(mixture: Mixture, within: usize) -> Self {
        let model = BoutModel::new(mixture, within, f64::NAN);
        let crossing = model.pause_curve().crossing;
        BoutModel { criterion: model.mixture.shift + crossing.unwrap_or(f64::NAN).exp(), ..model }
    }

    pub fn pause_curve(&self) -> PauseCurve {
        PauseCurve::new(&self.mixture, &self.division)
    }

    /// Whether most of each component's intervals are pauses.
    pub fn pause_components(&self) -> Vec<bool> {
        let is_pause = |(component, &side): (&Component, &f64)| {
            side.max(0.0) + (1.0 - side.abs()) * component.survivor(self.division.boundary.exp())
                > 0.5
        };
        self.mixture.components.iter().zip(&self.division.sides).map(is_pause).collect()
    }

    /// The mixture with each component wholly in one class.
    pub fn classes(&self) -> Classes {
        let within = self.pause_components().iter().take_while(|&&is_pause| !is_pause).count();
        Classes { mixture: self.mixture.clone(), within }
    }

    /// The largest gap between the record's distribution function and the model's.
    pub fn distance(&self, observations: Observations) -> f64 {
        let unit = observations.unit;
        let sample = Sample::new(observations).sorted();
        let tick = f64::from(sample.ticked);
        let survivor = |edge: f64| {
            survivor_of_reading(|x| self.mixture.survivor(x * unit), edge, tick, &GAUSS_OFFSETS)
        };
        let gap = |Step { value, before, share, .. }| {
            let above = survivor(value + tick / 2.0);
            let below = if sample.ticked { survivor(value - tick / 2.0) } else { above };
            (above - (before - share)).abs().max((below - before).abs())
        };
        sample.steps().take_while(|_| !interrupt::requested()).map(gap).fold(0.0, f64::max)
    }
}

impl Dynamics {
    /// Each complete interval is judged by the mixture that held when it began.
    pub(super) fn pause_probabilities(&self, observations: &Observations) -> Vec<f64> {
        let tick = observations.tick().unwrap_or(0.0);
        let of_wait = |wait: Observation| match wait.length + tick < self.model.delta * (1.0 - 1e-9)
        {
            true => 0.0,
            false => long_probabilities(&self.model, &[wait], tick).0[0],
        };
        let complete = observations.counted_from_first().filter(|wait| !wait.censored);
        complete.take_while(|_| !interrupt::requested()).map(of_wait).collect()
    }
}
