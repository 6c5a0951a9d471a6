//! The log-likelihood as a function of all of a mixture's parameters, and the limits on them.

use crate::distribution::{Direction, Family, Mixture, Role};
use crate::likelihood::Cells;
use crate::optimise::{Derivatives, Objective};

/// No component is narrower than this share of its length, so none can collapse on a value.
pub const LEAST_SPREAD: f64 = 0.05;
/// Nor, on a clock, much narrower than this many ticks: the data couldn't show it.
const LEAST_TICKS_WIDE: f64 = 0.35;
/// Components shorter than a tick need only this spread.
const SPREAD_BELOW_A_TICK: f64 = 0.6;
/// A delayed exponential's onset is sharp whatever its spread, so it has limits of its own.
const LEAST_DELAY_TICKS: f64 = 2.0;
const LEAST_DELAYED_SPREAD: f64 = 0.3;
const MOST_LOG_ODDS: f64 = 20.0;

pub struct LogLikelihood<'a> {
    cells: &'a Cells<'a>,
    shape: &'a Mixture,
    roles: Vec<(usize, Role)>,
    directions: Vec<Direction>,
    locations: (f64, f64),
    widest_spread: f64,
}

impl<'a> LogLikelihood<'a> {
    /// Of mixtures with the families of `shape`, as a function of [`Mixture::point`].
    pub fn new(cells: &'a Cells<'a>, shape: &'a Mixture) -> Self {
        let sample = cells.sample;
        let (least, most) = (sample.range.0 - cells.shift, sample.range.1 - cells.shift);
        let least = if sample.ticked {
            (least / 4.0).max(0.05)
        } else {
            (least / 4.0).max(sample.least_scale.min(most))
        };
        // A mean can lie far beyond every complete length if some are censored.
        let farthest = sample.limits.last().map_or(0.0, |limit| 1e3 * limit);
        let locations = (least.ln(), (20.0 * most.max(least)).max(farthest).ln());
        let roles = shape.roles().collect();
        let directions = shape.roles().map(|role| Direction::from_iter([role])).collect();
        LogLikelihood { cells, shape, roles, directions, locations, widest_spread: f64::INFINITY }
    }

    /// Adds a limit on the components' spread, tighter than their families' own.
    pub fn no_wider_than(self, widest_spread: f64) -> Self {
        LogLikelihood { widest_spread, ..self }
    }

    pub fn cells(&self) -> &Cells<'_> {
        self.cells
    }

    pub fn shape(&self) -> &Mixture {
        self.shape
    }

    /// A steep cost for components narrower than the clock can show. That limit moves with the
    /// location, so it can't be a bound.
    fn penalise_unresolved(&self, point: &[f64], derivatives: &mut Derivatives) -> f64 {
        let (stiffness, size) = (5.0 * self.cells.sample.size, point.len());
        let mut penalty = 0.0;
        for spread in (0..size)
            .filter(|&index| self.cells.sample.ticked && self.roles[index].1 == Role::LogSpread)
        {
            let location = spread - 1;
            let ticks = point[location].exp() / LEAST_TICKS_WIDE;
            let total = ticks + 1.0 / SPREAD_BELOW_A_TICK;
            let sharpness = self.shape.components[self.roles[spread].0].family.sharpness();
            let (shortfall, slope) = ((sharpness / total).ln() - point[spread], ticks / total);
            if shortfall > 0.0 {
                // A cube sets in smoothly, where a square would leave Newton's method a kink.
                let (force, bend) =
                    (3.0 * stiffness * shortfall.powi(2), 6.0 * stiffness * shortfall);
                penalty += stiffness * shortfall.powi(3);
                derivatives.gradient[location] += force * slope;
                derivatives.gradient[spread] += force;
                derivatives.information[location * size + location] +=
                    bend * slope * slope - force * slope * (1.0 - slope);
                derivatives.information[spread * size + location] += bend * slope;
                derivatives.information[spread * size + spread] += bend;
            }
        }
        penalty
    }
}

impl Objective for LogLikelihood<'_> {
    fn evaluate(&self, point: &[f64], derivatives: &mut Derivatives) -> f64 {
        self.cells.log_lik(&self.shape.at(point), &self.directions, derivatives)
            - self.penalise_unresolved(point, derivatives)
    }

    fn bounds(&self, _: &[f64], index: usize) -> (f64, f64) {
        let (component, role) = self.roles[index];
        let family = self.shape.components[component].family;
        let delayed = family == Family::DelayedExponential;
        match role {
            Role::LogOdds => (-MOST_LOG_ODDS, MOST_LOG_ODDS),
            Role::Location if delayed && self.cells.sample.ticked => {
                (self.locations.0.max(LEAST_DELAY_TICKS.ln()), self.locations.1)
            }
            Role::Location => self.locations,
            Role::LogSpread if delayed => (LEAST_DELAYED_SPREAD.ln(), family.widest_spread().ln()),
            Role::LogSpread => {
                (LEAST_SPREAD.ln(), family.widest_spread().min(self.widest_spread).ln())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::distribution::Component;
    use crate::likelihood::Sample;
    use crate::observations::{Observation, Observations};
    use crate::optimise::gradients;

    fn sample(lengths: &[f64], limits: &[f64], ticked: bool) -> Sample {
        let of_kind =
            |censored: bool| move |&length: &f64| Observation { onset: 0.0, length, censored };
        let all = lengths.iter().map(of_kind(false)).chain(limits.iter().map(of_kind(true)));
        Sample::new(Observations::gather(all, Some(f64::from(ticked))))
    }

    fn evaluate(cells: &Cells, mixture: &Mixture, point: &[f64]) -> (f64, Derivatives) {
        let mut derivatives = Derivatives::new(point.len());
        (LogLikelihood::new(cells, mixture).evaluate(point, &mut derivatives), derivatives)
    }

    #[test]
    fn derivatives_match_numerical_ones() {
        let component =
            |(index, family)| Component::from_log_moments(family, 0.2, index as f64, 0.7);
        let lengths: Vec<f64> = (0..45).map(|step| f64::from(step * step / 9)).collect();
        let cases = Family::ALL.windows(5).flat_map(|some| [(some, false), (some, true)]);
        for (families, ticked) in cases {
            let mixture =
                Mixture::new(families.iter().copied().enumerate().map(component).collect());
            let point = mixture.point();
            let sample = sample(&lengths, &[0.3, 2.0, 2.0, 7.5, 40.0, 150.0], ticked);
            let cells = Cells::new(&sample, 0.0);
            let numerical = gradients(&point, |point| {
                let (value, derivatives) = evaluate(&cells, &mixture, point);
                [derivatives.gradient, vec![value]].concat()
            });
            let (size, analytic) = (point.len(), evaluate(&cells, &mixture, &point).1);
            for (row, second) in numerical[..size].iter().enumerate() {
                assert!((analytic.gradient[row] - numerical[size][row]).abs() < 1e-4);
                for (column, second) in second[..=row].iter().enumerate() {
                    assert!((analytic.information[row * size + column] + second).abs() < 1e-3);
                }
            }
        }
    }

    #[test]
    fn a_censored_length_has_the_survivor_function_even_where_that_underflows() {
        let of_limit = |mixture: &Mixture, limit: f64| {
            let log_lik = |limits: &[f64]| {
                let sample = sample(&[1.0], limits, false);
                evaluate(&Cells::new(&sample, 0.0), mixture, &mixture.point()).0
            };
            log_lik(&[limit]) - log_lik(&[])
        };
        for family in Family::ALL {
            let mixture = Mixture::new(vec![Component::from_log_moments(family, 1.0, 0.7, 0.6)]);
            for limit in [0.5, 2.0, 9.0] {
                let error = of_limit(&mixture, limit) - mixture.survivor(limit).ln();
                assert!(error.abs() < 1e-10, "{family:?} at {limit}");
            }
        }
        // A gamma of shape 2 and mean 2 has the survivor function (1 + x) exp(−x).
        let (location, spread) = (2.0_f64.ln(), 0.5_f64.sqrt());
        let gamma = Component { family: Family::Gamma, weight: 1.0, location, spread };
        let found = of_limit(&Mixture::new(vec![gamma]), 5000.0);
        assert!((found - (5001.0_f64.ln() - 5000.0)).abs() < 1e-3);
    }

    /// The probability of tick k is the mean of S over the tick below it minus that over the tick
    /// above, here by a fine midpoint rule.
    #[test]
    fn tick_probabilities_match_the_survivor_function() {
        let ticks: Vec<f64> = (0..400).map(f64::from).collect();
        let shapes =
            [(0.0, 1.2, 0.0), (2.0, 0.1, 0.0), (3.0, 0.4, 0.0), (5.0, 1.0, 0.0), (1.0, 1.0, 0.4)];
        for (family, (log_mean, log_sd, shift)) in
            Family::ALL.into_iter().flat_map(|f| shapes.map(|s| (f, s)))
        {
            let mixture =
                Mixture::new(vec![Component::from_log_moments(family, 1.0, log_mean, log_sd)]);
            let location = mixture.components[0].location;
            if family == Family::DelayedExponential && location < LEAST_DELAY_TICKS.ln() {
                continue;
            }
            let mean_survivor = |from: f64| {
                (0..2000)
                    .map(|step| mixture.survivor(from - shift + (f64::from(step) + 0.5) / 2000.0))
                    .sum::<f64>()
                    / 2000.0
            };
            let mut error = 0.0;
            for &tick in ticks.iter().filter(|&&tick| tick < 20.0 || tick % 20.0 == 0.0) {
                // The first ticks must be as exact in the bins of a search.
                let sample = Sample { binned: tick < 16.0, ..sample(&[tick], &[], true) };
                let computed =
                    evaluate(&Cells::new(&sample, shift), &mixture, &mixture.point()).0.exp();
                error += (computed - (mean_survivor(tick - 1.0) - mean_survivor(tick))).abs();
            }
            assert!(error < 2e-5, "{family:?} at {log_mean}: {error}");
        }
    }
}
