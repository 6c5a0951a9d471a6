//! Evaluates and draws from the mixture of timed (gamma) and untimed (exponential) latencies.

use rand::Rng;
use rand_distr::{Exp1, Gamma};

use crate::distribution::{Component, Family};
use crate::lanes::{vectorised, Lanes};
use crate::likelihood::{Mass, Posterior};

pub const TERMS: [&str; 4] = ["q", "shape", "scale", "k"];

/// The terms, in the order of [`TERMS`].
pub struct LatencyModel {
    terms: [f64; TERMS.len()],
    /// A simulation draws millions of latencies, so the gamma's constants are worked out once.
    timed: Gamma<f64>,
}

impl LatencyModel {
    /// `None` for a record without a fit.
    #[inline]
    pub fn new(terms: [f64; TERMS.len()]) -> Option<Self> {
        let [q, shape, scale, k] = terms;
        let timed = Gamma::new(shape, scale).ok()?;
        (q + k).is_finite().then_some(LatencyModel { terms, timed })
    }

    /// The timed component and the untimed one.
    #[inline(always)]
    fn components(&self) -> [Component; 2] {
        let [q, shape, scale, k] = self.terms;
        let (location, spread) = ((shape * scale).ln(), shape.sqrt().recip());
        [
            Component { family: Family::Gamma, weight: q, location, spread },
            Component {
                family: Family::Exponential,
                weight: 1.0 - q,
                location: k.ln(),
                spread: 1.0,
            },
        ]
    }

    #[inline(always)]
    fn posterior(&self, latencies: Lanes, censored: bool) -> Posterior<2> {
        let [timed, untimed] = self.components();
        vectorised(
            #[inline(always)]
            || {
                let timed = Mass::unrounded(&timed, latencies, censored);
                Posterior::new(&[timed, Mass::unrounded(&untimed, latencies, censored)])
            },
        )
    }

    pub fn log_densities(&self, latencies: Lanes) -> Lanes {
        let [q, shape, ..] = self.terms;
        self.posterior(latencies, false).log_lik.zip(latencies, |log_density, x| match x {
            ..0.0 | f64::INFINITY => f64::NEG_INFINITY,
            // The likelihood takes zero as the least positive number, where this density is finite.
            0.0 if shape < 1.0 && q > 0.0 => f64::INFINITY,
            _ => log_density,
        })
    }

    /// The distribution function.
    pub fn cdf(&self) -> impl Fn(f64) -> f64 {
        let components = self.components();
        move |x| components.iter().map(|component| component.weight * component.cdf(x)).sum()
    }

    /// The probability that each latency, recorded with this `tick`, was timed.
    pub fn timed_probabilities(&self, latencies: Lanes, censored: bool, tick: f64) -> Lanes {
        // A tick of zero holds latencies of about a third of a tick.
        self.posterior(latencies.map(|x| x.max(tick / 3.0)), censored).shares[0]
    }

    /// A latency, and whether it is untimed.
    #[inline]
    pub fn draw(&self, random: &mut impl Rng) -> (f64, bool) {
        let [q, .., k] = self.terms;
        if random.gen::<f64>() < q {
            (random.sample(self.timed), false)
        } else {
            (k * random.sample::<f64, _>(Exp1), true)
        }
    }
}
