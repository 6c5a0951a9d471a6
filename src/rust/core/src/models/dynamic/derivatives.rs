//! The dynamic model's log-likelihood. The chain rule takes the exact first and second derivatives
//! from each observation's mixture back to the model's terms.

use super::model::{Dynamic, Terms, ALPHA, BETA, C0, GAMMA, J0, K0, OMEGA, TAU, TERMS};
use super::sample::{TimedBlock, TimedSample};
use crate::lanes::{vectorised, Lanes};
use crate::likelihood::{Block, Kind, Mass, Posterior};
use crate::observations::Observation;

const SIZE: usize = TERMS.len();
/// This share of the mean interval is added to both means, so that neither can vanish.
const LEAST_MEAN: f64 = 1e-12;

/// Derivatives are with respect to the terms, but to ln `j0` in place of `j0`.
pub(super) struct Evaluation {
    pub log_lik: f64,
    pub gradient: Terms,
    pub hessian: [Terms; SIZE],
}

pub(super) fn evaluate(model: &Dynamic, sample: &TimedSample) -> Evaluation {
    let mut sums = TermSums::ZERO;
    let kernel = Kernel::new(model, sample);
    vectorised(
        #[inline(always)]
        || {
            for block in &sample.blocks {
                sums.add(&kernel.mixture(block), block.lengths.count, model);
            }
        },
    );
    let entry = |row: usize, column: usize| sums.hessian[row.max(column)][row.min(column)].sum();
    Evaluation {
        log_lik: sums.log_lik.sum(),
        gradient: sums.gradient.map(Lanes::sum),
        hessian: std::array::from_fn(|row| std::array::from_fn(|column| entry(row, column))),
    }
}

/// The onset and log-likelihood of each distinct wait, in an order that is fixed for the sample.
pub(super) fn pointwise(model: &Dynamic, sample: &TimedSample) -> Vec<(f64, f64)> {
    let kernel = Kernel::new(model, sample);
    let of_block = |block: &TimedBlock| {
        let log_lik = kernel.mixture(block).log_lik * block.lengths.count;
        block.onset.0.into_iter().zip(log_lik.0)
    };
    sample.blocks.iter().flat_map(of_block).collect()
}

/// The probability that each wait is of the long kind, given its length. There is a lane for each.
pub fn long_probabilities(model: &Dynamic, waits: &[Observation], tick: f64) -> Lanes {
    let kernel = Kernel { model, tick, log_j0: model.j0.ln(), least_mean: LEAST_MEAN * model.c0 };
    let kind = |wait: &Observation| Kind::of(wait.length - model.delta, wait.censored, tick);
    let (mut found, mut done) = (Lanes::ZERO, 0);
    for alike in waits.chunk_by(|a, b| kind(a) == kind(b)) {
        let excess = Lanes::of(alike, |wait| (wait.length - model.delta).max(-tick / 2.0));
        let lengths = Block { kind: kind(&alike[0]), excess, count: Lanes::ZERO };
        let block = TimedBlock { onset: Lanes::of(alike, |wait| wait.onset), lengths };
        let own = vectorised(
            #[inline(always)]
            || kernel.mixture(&block).posterior,
        );
        found.0[done..][..alike.len()].copy_from_slice(&own.0[..alike.len()]);
        done += alike.len();
    }
    found
}

struct Kernel<'a> {
    model: &'a Dynamic,
    tick: f64,
    log_j0: f64,
    least_mean: f64,
}

struct ComponentLanes {
    /// The share of the way from its first mean to `omega` that is still to go.
    remaining: Lanes,
    /// One over the mean.
    rate: Lanes,
    mass: Mass,
}

struct MixtureLanes {
    /// The time since `tau`, or zero.
    elapsed: Lanes,
    short: ComponentLanes,
    long: ComponentLanes,
    /// The probability of the long component, before and after seeing the interval.
    prior: Lanes,
    posterior: Lanes,
    log_lik: Lanes,
}

impl<'a> Kernel<'a> {
    fn new(model: &'a Dynamic, sample: &TimedSample) -> Self {
        let least_mean = LEAST_MEAN * sample.unit;
        Kernel { model, tick: sample.tick, log_j0: model.j0.ln(), least_mean }
    }

    #[inline(always)]
    fn mixture(&self, block: &TimedBlock) -> MixtureLanes {
        let model = self.model;
        let elapsed = (block.onset - model.tau).max(Lanes::ZERO);
        let short = self.component(block, model.c0, decay(model.alpha, elapsed));
        let long = self.component(block, model.k0, decay(model.beta, elapsed));
        let unweighted = 1.0 / (1.0 + model.j0 * decay(model.gamma, elapsed));
        let log_odds = self.log_j0 - model.gamma * elapsed;
        let mut masses = [short.mass, long.mass.weighted(log_odds)];
        for mass in &mut masses {
            mass.factor = mass.factor * unweighted;
        }
        let Posterior::<2> { log_lik, shares } = Posterior::new(&masses);
        MixtureLanes {
            elapsed,
            short,
            long,
            prior: 1.0 - unweighted,
            posterior: shares[1],
            log_lik,
        }
    }

    #[inline(always)]
    fn component(&self, block: &TimedBlock, first: f64, remaining: Lanes) -> ComponentLanes {
        let mean = first * remaining + self.model.omega * (1.0 - remaining);
        let rate = 1.0 / (mean.max(Lanes::ZERO) + self.least_mean);
        ComponentLanes { remaining, rate, mass: Mass::exponential(&block.lengths, rate, self.tick) }
    }
}

#[inline(always)]
fn decay(rate: f64, elapsed: Lanes) -> Lanes {
    if rate == 0.0 {
        Lanes::splat(1.0)
    } else {
        (-rate * elapsed).exp()
    }
}

struct TermSums {
    log_lik: Lanes,
    gradient: [Lanes; SIZE],
    /// Only entries with row ≥ column are filled.
    hessian: [[Lanes; SIZE]; SIZE],
}

impl TermSums {
    const ZERO: TermSums = TermSums {
        log_lik: Lanes::ZERO,
        gradient: [Lanes::ZERO; SIZE],
        hessian: [[Lanes::ZERO; SIZE]; SIZE],
    };

    /// The Hessian of a mixture is its components' own, weighted by the posterior, plus the
    /// posterior variance of their gradients. `contrast` gathers the difference of those gradients.
    #[inline(always)]
    fn add(&mut self, mixture: &MixtureLanes, count: Lanes, model: &Dynamic) {
        let MixtureLanes { elapsed, prior, posterior, .. } = *mixture;
        let begun = elapsed.map(|elapsed| if elapsed > 0.0 { 1.0 } else { 0.0 });
        let mut contrast = [Lanes::ZERO; SIZE];
        self.log_lik += count * mixture.log_lik;

        let log_odds = [(J0, Lanes::splat(1.0)), (GAMMA, -elapsed), (TAU, begun * model.gamma)];
        let slope = count * (posterior - prior);
        self.add_chain(&log_odds, slope, count * prior * (prior - 1.0));
        self.hessian[TAU][GAMMA] += slope * begun;
        for (term, change) in log_odds {
            contrast[term] = change;
        }

        let short = Path { first: C0, rate: ALPHA, sign: -1.0, elapsed, begun };
        self.add_component(&mixture.short, &short, count * (1.0 - posterior), model, &mut contrast);
        let long = Path { first: K0, rate: BETA, sign: 1.0, elapsed, begun };
        self.add_component(&mixture.long, &long, count * posterior, model, &mut contrast);

        let variance = count * posterior * (1.0 - posterior);
        for row in 0..SIZE {
            let scaled = variance * contrast[row];
            for (sum, &other) in self.hessian[row].iter_mut().zip(&contrast[..=row]) {
                *sum += scaled * other;
            }
        }
    }

    #[inline(always)]
    fn add_component(
        &mut self,
        component: &ComponentLanes,
        path: &Path,
        weight: Lanes,
        model: &Dynamic,
        contrast: &mut [Lanes; SIZE],
    ) {
        let ComponentLanes { remaining, rate, mass } = component;
        let Path { elapsed, begun, .. } = *path;
        let terms = model.terms();
        let (distance, speed) = (terms[path.first] - model.omega, terms[path.rate]);
        let (earlier, later) = (elapsed * *remaining, begun * *remaining);
        let mean = [
            (path.first, *remaining),
            (path.rate, earlier * -distance),
            (OMEGA, 1.0 - *remaining),
            (TAU, later * (speed * distance)),
        ];
        let own_slope = mass.slopes.a * *rate;
        let slope = weight * own_slope;
        let curvature = weight * (mass.slopes.aa - mass.slopes.a) * *rate * *rate;
        self.add_chain(&mean, slope, curvature);
        for (term, change) in mean {
            contrast[term] += own_slope * change * path.sign;
        }

        // The mean's own second derivatives.
        let (earlier, later) = (slope * earlier, slope * later);
        self.hessian[path.rate][path.first] += -earlier;
        self.hessian[path.rate][path.rate] += earlier * elapsed * distance;
        self.hessian[OMEGA][path.rate] += earlier;
        self.hessian[TAU][path.first] += later * speed;
        self.hessian[TAU][path.rate] += (later - earlier * speed) * distance;
        self.hessian[TAU][OMEGA] += later * -speed;
        self.hessian[TAU][TAU] += later * (speed * speed * distance);
    }

    /// The chain rule through a quantity with these derivatives, listed in the terms' order.
    #[inline(always)]
    fn add_chain<const N: usize>(&mut self, of: &[(usize, Lanes); N], slope: Lanes, curve: Lanes) {
        for (index, &(row, change)) in of.iter().enumerate() {
            self.gradient[row] += slope * change;
            let scaled = curve * change;
            for &(column, other) in &of[..=index] {
                self.hessian[row][column] += scaled * other;
            }
        }
    }
}

/// Which terms move a component's mean, and the component's sign in the contrast.
struct Path {
    first: usize,
    rate: usize,
    sign: f64,
    elapsed: Lanes,
    /// One after `tau`, zero before.
    begun: Lanes,
}

#[cfg(test)]
mod tests {
    use super::super::model::Moment;
    use super::*;

    fn model() -> Dynamic {
        Dynamic::from_terms([2.0, 0.5, 10.0, 0.1, 0.2, 0.05, 0.2, 5.0], 0.03)
    }

    fn log_lik(length: f64, tick: f64) -> f64 {
        let wait = Observation { onset: 12.0, length, censored: false };
        let mut sample = TimedSample::new(vec![wait], tick, model().delta);
        sample.unit = 1.0;
        evaluate(&model(), &sample).log_lik
    }

    #[test]
    fn a_tick_has_the_density_under_a_triangle() {
        let moment = model().at(12.0);
        for (tick, ticks) in [(0.1, 0.0), (0.1, 1.0), (0.1, 2.0), (1.0, 0.0), (0.001, 900.0)] {
            const STEPS: i32 = 20_000;
            let under_triangle = |step: i32| {
                let at =
                    |step: i32| moment.cdf((ticks + f64::from(step) / f64::from(STEPS)) * tick);
                (at(step + 1) - at(step)) * (1.0 - (f64::from(step) + 0.5).abs() / f64::from(STEPS))
            };
            let expected = (-STEPS..STEPS).map(under_triangle).sum::<f64>() / tick;
            assert!((log_lik(ticks * tick, tick) - expected.ln()).abs() < 1e-6, "{tick} {ticks}");
        }
    }

    #[test]
    fn unrounded_waits_have_the_density_even_far_in_the_tail() {
        let Moment { p_long, short, long, delta } = model().at(12.0);
        for length in [0.03, 1.0, 50.0, 1e6] {
            let x = length - delta;
            let short_part = (1.0 - p_long) / short * (x / long - x / short).exp();
            let expected = (p_long / long + short_part).ln() - x / long;
            assert!((log_lik(length, 0.0) / expected - 1.0).abs() < 1e-10);
        }
    }
}
