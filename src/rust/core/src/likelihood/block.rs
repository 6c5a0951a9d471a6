//! Eight observations of one kind, ready for the vector kernels.
//!
//! An interval is the difference of two rounded times, so a length within a tick of k is recorded
//! as k with a probability that falls off linearly. The probability of k is therefore the density
//! integrated against that triangle. The exponential has a closed form for this, and the other
//! families use the quadrature nodes made here.

use std::sync::LazyLock;

use crate::lanes::Lanes;
use crate::quadrature::gauss_legendre;

const NODES_NEAR_ZERO: usize = 12;

/// How an observation's length was recorded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Unrounded,
    /// It is a whole number of ticks, and at least a tick longer than the shift.
    Rounded,
    /// It is a whole number of ticks, and the shift may cut into its triangle.
    NearShift,
    /// Observation ended first, so the true length is greater.
    Censored,
}

impl Kind {
    /// The kind of a length that is `excess` longer than the shift. A `tick` of 0 means no clock.
    pub fn of(excess: f64, censored: bool, tick: f64) -> Kind {
        if censored {
            Kind::Censored
        } else if tick == 0.0 {
            Kind::Unrounded
        } else if excess > 0.999_999 * tick {
            Kind::Rounded
        } else {
            Kind::NearShift
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub kind: Kind,
    /// The lengths, less the model's shift.
    pub excess: Lanes,
    /// How many observations each lane stands for. Unused lanes have 0.
    pub count: Lanes,
}

/// A point at which to evaluate densities, for each of a block's lanes.
#[derive(Clone, Copy)]
pub struct Node {
    pub y: Lanes,
    pub ln_y: Lanes,
    pub weight: Lanes,
}

impl Node {
    #[inline(always)]
    pub fn new(y: Lanes, weight: Lanes) -> Self {
        let y = y.max(Lanes::splat(f64::MIN_POSITIVE));
        Node { y, ln_y: y.ln(), weight }
    }
}

impl Block {
    /// Appends the block's nodes. Its lanes must ascend, and a tick must be 1. `binned` lengths
    /// are blurred already, so the long ones need fewer nodes. The first ticks need all of theirs,
    /// or fits on a coarse clock go astray.
    pub fn add_nodes(&self, binned: bool, nodes: &mut Vec<Node>) {
        static SHORT: LazyLock<Vec<(f64, f64)>> = LazyLock::new(|| halves_rule(6));
        static MEDIUM: LazyLock<Vec<(f64, f64)>> = LazyLock::new(|| halves_rule(4));
        // This is the three-point Gauss rule of the triangle. Its outer nodes are at ±√(2/5).
        const LONG: [(f64, f64); 3] = [
            (-0.632_455_532_033_675_9, 5.0 / 24.0),
            (0.0, 7.0 / 12.0),
            (0.632_455_532_033_675_9, 5.0 / 24.0),
        ];
        const CENTRE: [(f64, f64); 1] = [(0.0, 1.0)];
        // Components are at least 5% wide, so a tick far from zero needs few nodes.
        let rule: &[(f64, f64)] = match self.excess.0[0] {
            _ if matches!(self.kind, Kind::Unrounded | Kind::Censored) => &CENTRE,
            ..2.0 => return add_nodes_near_zero(self.excess, nodes),
            ..8.0 => &SHORT,
            ..16.0 => &MEDIUM,
            ..300.0 if !binned => &LONG,
            _ => &CENTRE,
        };
        let node =
            |&(offset, weight): &(f64, f64)| Node::new(self.excess + offset, Lanes::splat(weight));
        nodes.extend(rule.iter().map(node));
    }
}

/// Offsets from the centre, with weights, for the triangle integrated in two halves.
fn halves_rule(nodes_per_half: usize) -> Vec<(f64, f64)> {
    let mirrored = |(x, weight): (f64, f64)| [(-x, weight * (1.0 - x)), (x, weight * (1.0 - x))];
    gauss_legendre(nodes_per_half).into_iter().flat_map(mirrored).collect()
}

/// Densities can be steep or infinite at zero, so these nodes are spaced evenly in the cube root.
fn add_nodes_near_zero(centres: Lanes, nodes: &mut Vec<Node>) {
    static RULE: LazyLock<Vec<(f64, f64)>> = LazyLock::new(|| gauss_legendre(NODES_NEAR_ZERO));
    let middles = centres.map(|centre| if centre > 0.0 { centre } else { (centre + 1.0) / 8.0 });
    let roots =
        [centres - 1.0, middles, centres + 1.0].map(|edge| edge.max(Lanes::ZERO).map(f64::cbrt));
    for half in roots.windows(2) {
        let width = half[1] - half[0];
        nodes.extend(RULE.iter().map(|&(offset, weight)| {
            let root = half[0] + width * offset;
            let y = root * root * root;
            let triangle = 1.0 - (y - centres).map(f64::abs);
            Node::new(y, 3.0 * weight * width * root * root * triangle)
        }));
    }
}
