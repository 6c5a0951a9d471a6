//! The fitted two-state model of counts: which bins it calls active, and draws from it.

use rand::Rng;
use rand_distr::{Distribution, Gamma, Poisson};

use super::bins::CountBins;
use crate::interrupt;
use crate::random::Stream;

/// A negative binomial, whose variance is `mean` × (1 + `excess`).
#[derive(Clone, Copy, Debug)]
pub struct CountState {
    pub mean: f64,
    pub excess: f64,
}

impl CountState {
    pub fn size(&self) -> f64 {
        self.mean / self.excess
    }

    /// Without the term −ln(count!), which is the same in both states.
    fn log_probability(&self, count: f64) -> f64 {
        let size = self.size();
        libm::lgamma(count + size) - libm::lgamma(size) + count * self.excess.ln()
            - (count + size) * self.excess.ln_1p()
    }

    fn draw(&self, stream: &mut Stream) -> f64 {
        let rate = Gamma::new(self.size(), self.excess).map_or(0.0, |rates| rates.sample(stream));
        // The sampler gives −1 for a rate too small to change exp(−rate).
        Poisson::new(rate).map_or(0.0, |counts| counts.sample(stream).max(0.0))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct CountModel {
    pub rest: CountState,
    pub active: CountState,
    /// The probability that the bin after a resting one is active.
    pub p_start: f64,
    /// The probability that the bin after an active one is resting.
    pub p_end: f64,
}

impl CountModel {
    /// From the likelihood's parameters, which are also what a fit stores. `None` if it has none.
    pub fn at(point: &[f64]) -> Option<Self> {
        let &[rest_mean, rest_excess, mean, excess, start, end] = point else { return None };
        let logistic = |logit: f64| 1.0 / (1.0 + (-logit).exp());
        Some(CountModel {
            rest: CountState { mean: rest_mean.exp(), excess: rest_excess.exp() },
            active: CountState { mean: mean.exp(), excess: excess.exp() },
            p_start: logistic(start),
            p_end: logistic(end),
        })
    }

    pub fn active_share(&self) -> f64 {
        self.p_start / (self.p_start + self.p_end)
    }

    /// The probability of activity after `skipped` unseen bins, from that in the bin before them.
    fn ahead(&self, p_active: f64, skipped: usize) -> f64 {
        let memory = 1.0 - self.p_start - self.p_end;
        let memory = if skipped == 0 { memory } else { memory.powf(skipped as f64 + 1.0) };
        self.active_share() + (p_active - self.active_share()) * memory
    }

    /// The probability that each bin is active, given the whole record.
    pub fn p_active(&self, bins: &CountBins) -> Vec<f64> {
        let odds_of_rest =
            |count| (self.rest.log_probability(count) - self.active.log_probability(count)).exp();
        let odds_if_empty = odds_of_rest(0.0);
        let mut so_far = self.active_share();
        let forward = bins.observed.iter().map(|bin| {
            let expected = self.ahead(so_far, bin.skipped);
            let odds = if bin.count == 0.0 { odds_if_empty } else { odds_of_rest(bin.count) };
            so_far = expected / (expected + (1.0 - expected) * odds);
            so_far
        });
        let mut p_active: Vec<f64> = forward.take_while(|_| !interrupt::requested()).collect();
        p_active.resize(bins.observed.len(), 0.0);
        for next in (1..p_active.len()).rev().take_while(|_| !interrupt::requested()) {
            let (own, skipped) = (p_active[next - 1], bins.observed[next].skipped);
            let (expected, stays) = (self.ahead(own, skipped), self.ahead(1.0, skipped));
            let if_active = p_active[next] * stays / expected;
            let if_resting = (1.0 - p_active[next]) * (1.0 - stays) / (1.0 - expected);
            p_active[next - 1] = (own * (if_active + if_resting)).min(1.0);
        }
        p_active
    }

    /// A new count for each bin, and whether it was active.
    pub fn simulate(&self, bins: &CountBins, stream: &mut Stream) -> Vec<(f64, bool)> {
        let mut p_active = self.active_share();
        let draws = bins.observed.iter().map(|bin| {
            let is_active = stream.gen::<f64>() < self.ahead(p_active, bin.skipped);
            p_active = f64::from(is_active);
            (if is_active { self.active } else { self.rest }.draw(stream), is_active)
        });
        draws.take_while(|_| !interrupt::requested()).collect()
    }
}
