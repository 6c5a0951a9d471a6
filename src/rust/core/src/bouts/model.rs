//! A mixture divided into intervals within bouts and pauses.

use rand::Rng;

use super::division::Division;
use super::pause_curve::PauseCurve;
use crate::clock::Intervals;
use crate::interrupt;
use crate::mixture::{Component, Mixture, Sample};
use crate::simulate::{Drift, Events, Length, Process};

/// What a bout fit stores for a record, in seconds.
#[derive(Clone, Debug)]
pub struct BoutModel {
    /// Its components run from short to long.
    pub mixture: Mixture,
    pub division: Division,
    /// NaN if there is none.
    pub criterion: f64,
}

impl BoutModel {
    /// The criterion, the number of components, the division and then the mixture.
    pub fn to_state(&self) -> Vec<f64> {
        let Division { sides, boundary, tilt } = &self.division;
        [
            &[self.criterion, sides.len() as f64, *boundary, *tilt],
            &sides[..],
            &self.mixture.to_numbers(),
        ]
        .concat()
    }

    pub fn from_state(state: &[f64]) -> Option<Self> {
        let (&[criterion, count, boundary, tilt], rest) = state.split_first_chunk()?;
        let (sides, numbers) = rest.split_at_checked(count as usize)?;
        // A method may store more of its own after a NaN.
        let numbers = numbers.split(|number| number.is_nan()).next()?;
        let division = Division { sides: sides.to_vec(), boundary, tilt };
        Some(BoutModel { mixture: Mixture::from_numbers(numbers)?, division, criterion })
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

    /// A record of this many intervals. Each is a pause with the probability that its length has.
    pub fn simulate(&self, intervals: usize, tick: Option<f64>, rng: &mut impl Rng) -> Events {
        let process = Process {
            mixture: self.mixture.clone(),
            pauses: self.pause_components(),
            drift: Drift::default(),
            tick: None,
        };
        let mut events = process.simulate(Length::Intervals(intervals), rng);
        let lengths: Vec<f64> = events.times.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let probabilities = self.pause_curve().probabilities(lengths);
        events.pauses =
            probabilities.into_iter().map(|probability| rng.gen::<f64>() < probability).collect();
        events.rounded(tick)
    }

    /// The largest gap between the record's distribution function and the model's.
    pub fn distance(&self, intervals: Intervals) -> f64 {
        let unit = intervals.unit;
        let sample = Sample::new(intervals).sorted();
        // Two-point Gauss rule for the mean of the survivor function over the next tick.
        let survivor = |value: f64| match sample.ticked {
            true => [0.211_324_865, 0.788_675_135]
                .iter()
                .map(|offset| self.mixture.survivor((value + offset) * unit) / 2.0)
                .sum(),
            false => self.mixture.survivor(value * unit),
        };
        let mut remaining = sample.size;
        let gap = |(value, count): (f64, f64)| {
            let after = survivor(value);
            let before = if sample.ticked { survivor(value - 1.0) } else { after };
            remaining -= count;
            (after - remaining / sample.size)
                .abs()
                .max((before - (remaining + count) / sample.size).abs())
        };
        sample.cells().take_while(|_| !interrupt::requested()).map(gap).fold(0.0, f64::max)
    }
}
