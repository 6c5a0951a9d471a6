//! The mixture of timed (gamma) and untimed (exponential) latencies, at given parameters.

use rand::Rng;
use rand_distr::Exp1;
use statrs::distribution::{Continuous, ContinuousCDF, Gamma};
use statrs::function::gamma::ln_gamma;

use crate::mixture::ln_add;

pub const TERMS: [&str; 4] = ["q", "shape", "scale", "k"];

pub struct LatencyModel {
    q: f64,
    timed: Gamma,
    sampler: rand_distr::Gamma<f64>,
    k: f64,
}

impl LatencyModel {
    /// `None` for a record without a fit.
    #[inline]
    pub fn new([q, shape, scale, k]: [f64; TERMS.len()]) -> Option<Self> {
        let timed = Gamma::new(shape, scale.recip()).ok()?;
        let sampler = rand_distr::Gamma::new(shape, scale).ok()?;
        (q + k).is_finite().then_some(LatencyModel { q, timed, sampler, k })
    }

    /// The logs of each kind's share times its density, or times its survivor function.
    fn log_parts(&self, x: f64, censored: bool) -> (f64, f64) {
        let (timed, untimed) = match censored {
            _ if x < 0.0 => (f64::NEG_INFINITY, f64::NEG_INFINITY),
            true => (self.timed.sf(x).ln(), -x / self.k),
            false => (self.timed.ln_pdf(x), -x / self.k - self.k.ln()),
        };
        let timed = if self.q > 0.0 { self.q.ln() + timed } else { f64::NEG_INFINITY };
        (timed, (1.0 - self.q).ln() + untimed)
    }

    pub fn log_density(&self, x: f64) -> f64 {
        let (timed, untimed) = self.log_parts(x, false);
        ln_add(timed, untimed)
    }

    pub fn cdf(&self, x: f64) -> f64 {
        let (shape, scaled) = (self.timed.shape(), x.max(0.0) * self.timed.rate());
        // statrs rounds the lower tail to 0, and panics if the product overflows.
        let timed = match scaled {
            ..1e-12 => (shape * scaled.ln() - ln_gamma(shape + 1.0)).exp(),
            ..f64::INFINITY => self.timed.cdf(x),
            _ => f64::from(x > 0.0),
        };
        self.q * timed - (1.0 - self.q) * (-x.max(0.0) / self.k).exp_m1()
    }

    /// The probability that a latency recorded with this `tick` was timed.
    pub fn timed_probability(&self, latency: f64, censored: bool, tick: f64) -> f64 {
        // A tick of zero holds latencies of about a third of a tick.
        let (timed, untimed) = self.log_parts(latency.max(tick / 3.0), censored);
        if self.q == 1.0 {
            1.0
        } else {
            1.0 / (1.0 + (untimed - timed).exp())
        }
    }

    /// A latency, and whether it is untimed.
    #[inline]
    pub fn draw(&self, random: &mut impl Rng) -> (f64, bool) {
        if random.gen::<f64>() < self.q {
            (random.sample(self.sampler), false)
        } else {
            (self.k * random.sample::<f64, _>(Exp1), true)
        }
    }
}
