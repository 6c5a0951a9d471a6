//! A component's probability of eight observations, with its derivatives.
//!
//! An unrounded length has its density. A rounded one has the density averaged under its triangle
//! (see `block.rs`), which is the tick's probability divided by the tick. A censored one has the
//! survivor function.

use super::block::{Block, Kind, Node};
use crate::distribution::{Component, Density, Family, Slopes};
use crate::lanes::{vectorised, Lanes, WIDTH};

/// A survivor function below this has underflowed, and its asymptote takes over.
const LEAST_SURVIVOR: f64 = 1e-200;
/// The step in the log spread for the families whose survivor function has no slope in closed form.
const SPREAD_STEP: f64 = 1e-3;

/// The probability is `factor` × exp(`exponent`), so that it can't underflow.
#[derive(Clone, Copy)]
pub struct Mass {
    pub exponent: Lanes,
    pub factor: Lanes,
    /// The derivatives of its logarithm.
    pub slopes: Slopes,
}

/// What a mixture makes of eight observations.
pub struct Posterior<const K: usize> {
    pub log_lik: Lanes,
    /// The probability that each came from each component.
    pub shares: [Lanes; K],
}

impl<const K: usize> Posterior<K> {
    /// From masses that include their components' weights. There may be fewer than `K`.
    #[inline(always)]
    pub fn new(masses: &[Mass]) -> Self {
        let mut largest = masses[0].exponent;
        for mass in &masses[1..] {
            largest = largest.max(mass.exponent);
        }
        let (mut shares, mut total) = ([Lanes::ZERO; K], Lanes::ZERO);
        for (share, mass) in shares.iter_mut().zip(masses) {
            *share = mass.factor * (mass.exponent - largest).exp();
            total += *share;
        }
        let inverse = 1.0 / total;
        for share in &mut shares[..masses.len()] {
            *share = *share * inverse;
        }
        Posterior { log_lik: largest + total.ln(), shares }
    }
}

impl Mass {
    pub const NONE: Mass =
        Mass { exponent: Lanes::ZERO, factor: Lanes::ZERO, slopes: Slopes::FLAT };

    /// The mass of a weighted component, where a tick is 1. `nodes` are the block's.
    #[inline(always)]
    pub(super) fn of(density: &Density, block: &Block, nodes: &[Node]) -> Mass {
        match (density.family(), block.kind) {
            (Family::Exponential, _) => Mass::exponential(block, Lanes::splat(density.rate()), 1.0)
                .weighted(Lanes::splat(density.ln_weight())),
            (_, Kind::Censored) => Mass::beyond(density, &nodes[0], block.count),
            _ => Mass::at_nodes(density, nodes),
        }
    }

    /// The mass of an exponential, which may have another rate in each lane.
    #[inline(always)]
    pub fn exponential(block: &Block, rate: Lanes, tick: f64) -> Mass {
        match block.kind {
            Kind::Unrounded => {
                let z = block.excess * rate;
                Mass::by_scale(-z, rate, z - 1.0, -z)
            }
            Kind::Censored => {
                let z = block.excess.max(Lanes::ZERO) * rate;
                Mass::by_scale(-z, Lanes::splat(1.0), z, -z)
            }
            Kind::Rounded => exponential_tick(block.excess, rate, tick),
            Kind::NearShift => {
                let clear = exponential_tick(block.excess, rate, tick);
                let near =
                    exponential_tick_near_shift(block.excess.min(Lanes::splat(tick)), rate, tick);
                let pick = |near: Lanes, clear: Lanes| {
                    let is_near = |lane: usize| block.excess.0[lane] < tick;
                    Lanes(std::array::from_fn(
                        |at| if is_near(at) { near.0[at] } else { clear.0[at] },
                    ))
                };
                Mass::by_scale(
                    clear.exponent,
                    pick(near.factor, clear.factor),
                    pick(near.slopes.a, clear.slopes.a),
                    pick(near.slopes.aa, clear.slopes.aa),
                )
            }
        }
    }

    /// The mass of unrounded or censored lengths, for tables whose model changes between rows.
    #[inline(always)]
    pub fn unrounded(component: &Component, excess: Lanes, censored: bool) -> Mass {
        let count = Lanes::splat(1.0);
        let block = Block { kind: Kind::of(0.0, censored, 0.0), excess, count };
        Mass::of(&Density::without_slopes(component), &block, &[Node::new(excess, count)])
    }

    #[inline(always)]
    pub fn weighted(self, ln_weight: Lanes) -> Mass {
        Mass { exponent: self.exponent + ln_weight, ..self }
    }

    #[inline(always)]
    fn by_scale(exponent: Lanes, factor: Lanes, a: Lanes, aa: Lanes) -> Mass {
        Mass { exponent, factor, slopes: Slopes { a, aa, ..Slopes::FLAT } }
    }

    /// From a probability and its own derivatives by a, s, aa, as and ss.
    #[inline(always)]
    fn from_moments(exponent: Lanes, moments: [Lanes; 6]) -> Mass {
        let inverse = 1.0 / moments[0];
        let (a, s) = (moments[1] * inverse, moments[2] * inverse);
        let aa = moments[3] * inverse - a * a;
        let (as_, ss) = (moments[4] * inverse - a * s, moments[5] * inverse - s * s);
        Mass { exponent, factor: moments[0], slopes: Slopes { a, s, aa, as_, ss } }
    }

    /// Gives the mass from the density at the nodes. It isn't inlined, as a copy of every family in
    /// every kernel takes minutes to compile.
    #[inline(never)]
    fn at_nodes(density: &Density, nodes: &[Node]) -> Mass {
        vectorised(
            #[inline(always)]
            || match nodes {
                [node] => {
                    let (exponent, slopes) = density.with_slopes(node.y, node.ln_y);
                    Mass { exponent, factor: Lanes::splat(1.0), slopes }
                }
                _ => Mass::integrated(density, nodes),
            },
        )
    }

    #[inline(always)]
    fn integrated(density: &Density, nodes: &[Node]) -> Mass {
        let mut exponent = Lanes::splat(f64::NEG_INFINITY);
        for node in nodes {
            exponent = exponent.max(density.ln(node.y, node.ln_y));
        }
        let mut moments = [Lanes::ZERO; 6];
        for node in nodes {
            let (ln, slope) = density.with_slopes(node.y, node.ln_y);
            let mass = node.weight * (ln - exponent).exp();
            moments[0] += mass;
            moments[1] += mass * slope.a;
            moments[2] += mass * slope.s;
            moments[3] += mass * (slope.aa + slope.a * slope.a);
            moments[4] += mass * (slope.as_ + slope.a * slope.s);
            moments[5] += mass * (slope.ss + slope.s * slope.s);
        }
        Mass::from_moments(exponent, moments)
    }

    /// The survivor function. Its slope by the location is the density of the log length, since
    /// the location only stretches a component.
    #[inline(never)]
    fn beyond(density: &Density, node: &Node, count: Lanes) -> Mass {
        let (ln_density, slope) = density.with_slopes(node.y, node.ln_y);
        let ln_log_density = ln_density + node.ln_y;
        let component = density.component();
        let survivors = |spread: f64| {
            let moved = Component { spread, ..*component };
            node.y.zip(count, |y, count| if count > 0.0 { moved.survivor(y) } else { 1.0 })
        };
        let survivor = survivors(component.spread);
        let kept = survivor.max(Lanes::splat(LEAST_SURVIVOR));
        let exponent = kept.ln() + density.ln_weight();
        let hazard = (ln_log_density - exponent).exp();
        let (by_spread, by_spread_twice) = if component.family.spread_stretches_logs() {
            let first = hazard * (node.ln_y - component.location);
            (first, first * slope.s)
        } else {
            let [above, below] = [SPREAD_STEP, -SPREAD_STEP]
                .map(|step| survivors(component.spread * step.exp()) / kept);
            ((above - below) / (2.0 * SPREAD_STEP), (above + below - 2.0) / SPREAD_STEP.powi(2))
        };
        let one = Lanes::splat(1.0);
        let moments = [one, hazard, by_spread, hazard * slope.a, hazard * slope.s, by_spread_twice];
        let mut mass = Mass::from_moments(exponent, moments);
        // So far out, the survivor function is the density of the log length over its rate of fall.
        for lane in (0..WIDTH).filter(|&lane| survivor.0[lane] < LEAST_SURVIVOR) {
            mass.exponent.0[lane] = ln_log_density.0[lane] - slope.a.0[lane].max(1.0).ln();
            mass.slopes.copy_lane(&slope, lane);
        }
        mass
    }
}

/// With w = tick × rate, the factor is (1 − e⁻ʷ)² / (w × tick).
#[inline(always)]
fn exponential_tick(excess: Lanes, rate: Lanes, tick: f64) -> Mass {
    let z = (excess - tick).max(Lanes::ZERO) * rate;
    let width = rate * tick;
    let (within, _) = cdf_and_integral(width);
    let stretch = width / within;
    let ratio = stretch - width;
    let (slope, curvature) = (z + 1.0 - 2.0 * ratio, 2.0 * ratio * (1.0 - stretch) - z);
    Mass::by_scale(-z, within / (stretch * tick), slope, curvature)
}

/// A triangle's probability is the second difference of the integrated distribution function. This
/// close to the shift, the lowest of its three terms is zero.
#[inline(always)]
fn exponential_tick_near_shift(excess: Lanes, rate: Lanes, tick: f64) -> Mass {
    let mut sums = [Lanes::ZERO; 3];
    for (weight, reach) in [(1.0, excess + tick), (-2.0, excess.max(Lanes::ZERO))] {
        let v = reach * rate;
        let (cdf, integral) = cdf_and_integral(v);
        let first = integral - v * cdf;
        sums[0] += weight * integral;
        sums[1] += weight * first;
        sums[2] += weight * (first + v * v * (1.0 - cdf));
    }
    let slope = sums[1] / sums[0];
    let factor = sums[0] / (rate * (tick * tick));
    Mass::by_scale(Lanes::ZERO, factor, slope, sums[2] / sums[0] - slope * slope)
}

/// Gives 1 − e⁻ᵛ and its integral v − 1 + e⁻ᵛ, by a series where subtraction would lose them.
#[inline(always)]
fn cdf_and_integral(v: Lanes) -> (Lanes, Lanes) {
    let series = v * v * (0.5 - v * (1.0 / 6.0 - v * (1.0 / 24.0 - v * (1.0 / 120.0))));
    let direct = 1.0 - (-v).exp();
    let small = v.map(|v| if v < 3e-3 { 1.0 } else { 0.0 });
    let large = 1.0 - small;
    (small * (v - series) + large * direct, small * series + large * (v - direct))
}

/// The probability that a length reads as more than `edge`, which lies halfway between two ticks.
/// Under the triangle, that is the mean of the `survivor` function over the tick around the edge.
/// The mean is taken at `offsets` from the edge, in ticks, which are weighted equally.
pub fn survivor_of_reading(
    survivor: impl Fn(f64) -> f64,
    edge: f64,
    tick: f64,
    offsets: &[f64],
) -> f64 {
    let offsets = if tick > 0.0 { offsets } else { &[0.0] };
    offsets.iter().map(|offset| survivor(edge + tick * offset)).sum::<f64>() / offsets.len() as f64
}
