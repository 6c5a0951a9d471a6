//! A sample laid out in blocks: its complete lengths, and then its censored ones.

use std::ops::Range;
use std::sync::OnceLock;

use super::block::{Block, Kind, Node};
use super::mass::Mass;
use super::sample::Sample;
use crate::distribution::{Density, Family};
use crate::lanes::{Lanes, WIDTH};

pub struct Cells<'a> {
    pub sample: &'a Sample,
    pub shift: f64,
    /// The number of leading blocks that are read from the sample in place, to spare a copy.
    in_place: usize,
    blocks: Vec<Block>,
    /// All nodes, and the range of each block's. Exponentials need none, so they are made on demand.
    nodes: OnceLock<(Vec<Node>, Vec<Range<usize>>)>,
}

impl<'a> Cells<'a> {
    pub fn new(sample: &'a Sample, shift: f64) -> Self {
        let block = |values: &[f64], counts: &[f64], censored: bool| Block {
            kind: Kind::of(values[0] - shift, censored, f64::from(sample.ticked)),
            excess: Lanes::load(values, values[0]) - shift,
            count: Lanes::load(counts, 0.0),
        };
        let complete = sample.values.chunks(WIDTH).zip(sample.counts.chunks(WIDTH));
        let censored = sample.limits.chunks(WIDTH).zip(sample.limit_counts.chunks(WIDTH));
        let blocks = (complete.map(|(values, counts)| block(values, counts, false)))
            .chain(censored.map(|(limits, counts)| block(limits, counts, true)))
            .collect();
        let uncounted = if sample.counts.is_empty() { sample.values.len() } else { 0 };
        Cells { sample, shift, in_place: uncounted.div_ceil(WIDTH), blocks, nodes: OnceLock::new() }
    }

    pub fn block_count(&self) -> usize {
        self.in_place + self.blocks.len()
    }

    /// Gives a block, and fills `masses` with each of these components' masses of it.
    #[inline(always)]
    pub fn weigh(&self, index: usize, densities: &[Density], masses: &mut [Mass]) -> Block {
        let has_shapes = densities.iter().any(|density| density.family() != Family::Exponential);
        let own_node;
        let (block, nodes): (Block, &[Node]) = match index.checked_sub(self.in_place) {
            Some(stored) if has_shapes => {
                let (nodes, ranges) = self.nodes.get_or_init(|| self.make_nodes());
                (self.blocks[stored], &nodes[ranges[stored].clone()])
            }
            Some(stored) => (self.blocks[stored], &[]),
            None if has_shapes => {
                let block = self.read_in_place(index);
                own_node = [Node::new(block.excess, Lanes::splat(1.0))];
                (block, &own_node)
            }
            None => (self.read_in_place(index), &[]),
        };
        for (mass, density) in masses.iter_mut().zip(densities) {
            *mass = Mass::of(density, &block, nodes);
        }
        block
    }

    #[inline(always)]
    fn read_in_place(&self, index: usize) -> Block {
        let values = &self.sample.values[index * WIDTH..];
        let values = &values[..values.len().min(WIDTH)];
        Block {
            kind: Kind::Unrounded,
            excess: Lanes::load(values, values[0]) - self.shift,
            count: Lanes::load(&[1.0; WIDTH][..values.len()], 0.0),
        }
    }

    fn make_nodes(&self) -> (Vec<Node>, Vec<Range<usize>>) {
        let mut nodes = Vec::new();
        let add = |block: &Block| {
            let first = nodes.len();
            block.add_nodes(self.sample.binned, &mut nodes);
            first..nodes.len()
        };
        let ranges = self.blocks.iter().map(add).collect();
        (nodes, ranges)
    }
}
