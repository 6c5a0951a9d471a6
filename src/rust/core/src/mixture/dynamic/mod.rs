//! Two shifted exponentials whose weights and means change with time (Daniels & Sanabria, 2016).
//!
//! From `tau` on, the odds of a long interval decay from `j0` to zero at the rate `gamma`, the short
//! mean from `c0` to `omega` at `alpha`, and the long mean from `k0` to `omega` at `beta`. A negative
//! rate reverses the change.

mod likelihood;
mod sample;
mod search;
mod solution;
mod starts;
mod variant;

use rand::Rng;
use rand_distr::Exp1;

pub use likelihood::long_probability;
pub use sample::{Sample, Wait};
pub use search::fit_variants;
pub use solution::{unfit_for, Solution};
pub use variant::{Link, Rule, Variant};

/// The parameters that can be estimated, in the order of [`Dynamic::from_terms`].
pub const TERMS: [&str; 8] = ["j0", "c0", "k0", "gamma", "alpha", "beta", "omega", "tau"];
const J0: usize = 0;
const C0: usize = 1;
const K0: usize = 2;
const GAMMA: usize = 3;
const ALPHA: usize = 4;
const BETA: usize = 5;
const OMEGA: usize = 6;
const TAU: usize = 7;

pub type Terms = [f64; TERMS.len()];

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dynamic {
    pub j0: f64,
    pub c0: f64,
    pub k0: f64,
    pub gamma: f64,
    pub alpha: f64,
    pub beta: f64,
    pub omega: f64,
    pub tau: f64,
    /// The shortest possible interval.
    pub delta: f64,
}

/// The static mixture that holds for an interval that begins at one moment.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub p_long: f64,
    /// The components' means, without the shift.
    pub short: f64,
    pub long: f64,
    pub delta: f64,
}

impl Dynamic {
    pub fn from_terms(terms: Terms, delta: f64) -> Self {
        let [j0, c0, k0, gamma, alpha, beta, omega, tau] = terms;
        Dynamic { j0, c0, k0, gamma, alpha, beta, omega, tau, delta }
    }

    /// From the terms followed by `delta`, as fits store them. `None` for a record without a fit.
    pub fn from_state(state: &[f64]) -> Option<Self> {
        let (terms, rest) = state.split_first_chunk()?;
        let known = !state.iter().any(|value| value.is_nan());
        known.then_some(Dynamic::from_terms(*terms, *rest.first()?))
    }

    pub fn terms(&self) -> Terms {
        [self.j0, self.c0, self.k0, self.gamma, self.alpha, self.beta, self.omega, self.tau]
    }

    pub fn state(&self) -> Vec<f64> {
        self.terms().into_iter().chain([self.delta]).collect()
    }

    pub fn at(&self, onset: f64) -> Moment {
        let odds = self.j0 * self.decay(self.gamma, onset);
        Moment {
            p_long: odds / (1.0 + odds),
            short: self.mean(self.c0, self.alpha, onset),
            long: self.mean(self.k0, self.beta, onset),
            delta: self.delta,
        }
    }

    /// An interval that begins at `onset`, and whether it is of the long kind.
    #[inline]
    pub fn draw(&self, onset: f64, random: &mut impl Rng) -> (f64, bool) {
        let odds = self.j0 * self.decay(self.gamma, onset);
        let is_long = random.gen::<f64>() * (1.0 + odds) >= 1.0;
        let (first, rate) = if is_long { (self.k0, self.beta) } else { (self.c0, self.alpha) };
        (self.delta + self.mean(first, rate, onset) * random.sample::<f64, _>(Exp1), is_long)
    }

    #[inline]
    fn decay(&self, rate: f64, onset: f64) -> f64 {
        if rate == 0.0 || onset <= self.tau {
            return 1.0;
        }
        (rate * (self.tau - onset)).clamp(-300.0, 300.0).exp()
    }

    #[inline]
    fn mean(&self, first: f64, rate: f64, onset: f64) -> f64 {
        let remaining = self.decay(rate, onset);
        (first * remaining + self.omega * (1.0 - remaining)).max(f64::MIN_POSITIVE)
    }
}

impl Moment {
    pub fn mean(&self) -> f64 {
        self.delta + (1.0 - self.p_long) * self.short + self.p_long * self.long
    }

    pub fn log_density(&self, x: f64) -> f64 {
        let term = |weight: f64, mean: f64| weight.ln() - mean.ln() - (x - self.delta) / mean;
        if x < self.delta {
            return f64::NEG_INFINITY;
        }
        super::ln_add(term(1.0 - self.p_long, self.short), term(self.p_long, self.long))
    }

    pub fn cdf(&self, x: f64) -> f64 {
        let below =
            |mean: f64| if x < self.delta { 0.0 } else { -((self.delta - x) / mean).exp_m1() };
        (1.0 - self.p_long) * below(self.short) + self.p_long * below(self.long)
    }
}
