//! A record's lengths without their order: as they are, as counts of ticks, or in bins.

use crate::clock::Intervals;
use crate::sorting::sort_lengths;

/// Bins of the search for starts: eight per doubling, so narrower than any component can be.
pub const COARSE_BITS: u32 = 3;
/// Bins whose maximum is within one Newton step of the exact one.
pub const FINE_BITS: u32 = 6;
/// Beyond this many values, fine bins are worth making.
pub(super) const MANY_VALUES: usize = 4000;
/// As a share of the typical interval.
const LEAST_SCALE: f64 = 1e-4;
/// Ticks below this are tallied in an array, and the rest sorted.
const MOST_TALLIED: usize = 1 << 16;

#[derive(Clone, Debug)]
pub struct Sample {
    /// Distinct and ascending if there are counts.
    pub values: Vec<f64>,
    /// Empty if every value stands for one length.
    pub counts: Vec<f64>,
    pub size: f64,
    pub ticked: bool,
    pub(super) binned: bool,
    /// The least and the greatest length.
    pub range: (f64, f64),
    /// No component of an unrounded sample may be shorter than this.
    pub(super) least_scale: f64,
}

impl Sample {
    /// Without a clock, a length of zero counts as half the shortest other one. There must be one.
    pub fn new(intervals: Intervals) -> Self {
        let Intervals { lengths: mut values, ticked, .. } = intervals;
        let size = values.len() as f64;
        let mut range = extremes(&values);
        let mut counts = Vec::new();
        if ticked {
            (values, counts) = tally(&values, range.1);
        } else if range.0 < f64::MIN_POSITIVE {
            let positive = values.iter().copied().filter(|&value| value >= f64::MIN_POSITIVE);
            range.0 = positive.fold(range.1, f64::min) / 2.0;
            values.iter_mut().for_each(|value| *value = value.max(range.0));
        }
        Sample { values, counts, size, ticked, binned: false, range, least_scale: LEAST_SCALE }
    }

    /// Each value with its count.
    pub fn cells(&self) -> impl Iterator<Item = (f64, f64)> + Clone + '_ {
        let counts = self.counts.iter().copied().chain(std::iter::repeat(1.0));
        self.values.iter().copied().zip(counts)
    }

    /// The same lengths as distinct, ascending values with counts.
    pub fn sorted(mut self) -> Sample {
        if self.counts.is_empty() {
            (self.values, self.counts) = run_lengths(std::mem::take(&mut self.values));
        }
        self
    }

    /// A stand-in of bounded size, with all but the same likelihood under any mixture.
    pub fn compacted(&self) -> Sample {
        if self.ticked || self.values.len() <= MANY_VALUES {
            return self.clone();
        }
        let binned = self.binned(FINE_BITS + 2, 0.0);
        Sample { range: extremes(&binned.values), ..binned }
    }

    /// Leaves out the lengths below `least`, which must not be all of them.
    pub fn drop_below(&mut self, least: f64) {
        let before = self.values.len();
        self.values.retain(|&value| value >= least);
        if self.counts.is_empty() {
            self.size = self.values.len() as f64;
        } else {
            self.size -= self.counts.drain(..before - self.values.len()).sum::<f64>();
        }
        self.range.0 = extremes(&self.values).0;
    }

    /// The mean and count of each of 2^`bits` bins per doubling of the length beyond `origin`.
    pub fn binned(&self, bits: u32, origin: f64) -> Sample {
        // A positive float's leading bits are its logarithm, so binning needs no `ln`.
        let longest = self.range.1 - origin;
        let least = (self.range.0 - origin).max(if self.ticked { 0.25 } else { longest * 1e-18 });
        let key = |y: f64| ((if y > least { y } else { least }).to_bits() >> (52 - bits)) as usize;
        let first = key(least);
        let mut bins = vec![(0.0, 0.0); key(longest) - first + 1];
        for (value, count) in self.cells() {
            let bin = &mut bins[key(value - origin) - first];
            *bin = (bin.0 + count * value, bin.1 + count);
        }
        let filled = bins.into_iter().filter(|bin| bin.1 > 0.0);
        let (values, counts) = filled.map(|(sum, count)| (sum / count, count)).unzip();
        Sample { values, counts, binned: true, ..*self }
    }

    /// The logarithm that stands for a value; a tick of 0 holds lengths of about a third of one.
    pub fn log_length(&self, value: f64) -> f64 {
        value.max(if self.ticked { 1.0 / 3.0 } else { self.range.1 * 1e-18 }).ln()
    }
}

fn extremes(values: &[f64]) -> (f64, f64) {
    let widen = |(least, most): (f64, f64), &value: &f64| {
        (if value < least { value } else { least }, if value > most { value } else { most })
    };
    values.iter().fold((f64::INFINITY, 0.0), widen)
}

fn tally(ticks: &[f64], longest: f64) -> (Vec<f64>, Vec<f64>) {
    let mut tallies = vec![0u32; (longest as usize).min(MOST_TALLIED).min(ticks.len()) + 1];
    let mut rest = Vec::new();
    for &length in ticks {
        match tallies.get_mut(length as u32 as usize) {
            Some(tally) => *tally += 1,
            None => rest.push(length),
        }
    }
    let (long_values, long_counts) = run_lengths(rest);
    let short = (0..).zip(tallies).filter(|cell: &(u32, u32)| cell.1 > 0);
    let short = short.map(|(value, count)| (f64::from(value), f64::from(count)));
    short.chain(long_values.into_iter().zip(long_counts)).unzip()
}

fn run_lengths(mut values: Vec<f64>) -> (Vec<f64>, Vec<f64>) {
    sort_lengths(&mut values);
    let counts = values.chunk_by(|a, b| a == b).map(|run| run.len() as f64).collect();
    values.dedup();
    (values, counts)
}
