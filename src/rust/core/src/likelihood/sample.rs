//! A record's lengths without their order: as they are, as counts of ticks, or in bins.

use crate::lanes::logs;
use crate::observations::Observations;
use crate::sorting::sort_lengths;

/// Bins of the search for starts: eight per doubling, so narrower than any component can be.
pub const COARSE_BITS: u32 = 3;
/// Bins whose maximum is within one Newton step of the exact one.
pub const FINE_BITS: u32 = 6;
/// Beyond this many values, fine bins are worth making.
pub const MANY_VALUES: usize = 4000;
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
    /// The number of complete lengths.
    pub size: f64,
    /// The censored lengths, distinct and ascending, and how many there are of each.
    pub limits: Vec<f64>,
    pub limit_counts: Vec<f64>,
    pub ticked: bool,
    pub binned: bool,
    /// The least and the greatest complete length.
    pub range: (f64, f64),
    /// No component of an unrounded sample may be shorter than this.
    pub least_scale: f64,
}

/// A step of the Kaplan–Meier curve.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub value: f64,
    pub count: f64,
    /// The estimated share of lengths that are at least this long.
    pub before: f64,
    /// The estimated share of lengths that have this value.
    pub share: f64,
}

impl Sample {
    /// Without a clock, a length of zero counts as half the shortest other one. There must be one.
    pub fn new(observations: Observations) -> Self {
        let Observations { lengths: mut values, cuts, ticked, .. } = observations;
        let (limits, limit_counts) = run_lengths(cuts.iter().map(|cut| cut.length).collect());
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
        let (binned, least_scale) = (false, LEAST_SCALE);
        Sample { values, counts, size, limits, limit_counts, ticked, binned, range, least_scale }
    }

    /// Unrounded lengths that are already in bins, which ascend.
    pub fn of_bins(values: Vec<f64>, counts: Vec<f64>) -> Self {
        let (size, range) = (counts.iter().sum(), extremes(&values));
        let (limits, limit_counts, least_scale) = (Vec::new(), Vec::new(), LEAST_SCALE);
        Sample {
            values,
            counts,
            size,
            limits,
            limit_counts,
            ticked: false,
            binned: true,
            range,
            least_scale,
        }
    }

    /// The number of lengths, complete or censored.
    pub fn total(&self) -> f64 {
        self.size + self.limit_counts.iter().sum::<f64>()
    }

    /// Each censored length with its count.
    pub fn censored(&self) -> impl Iterator<Item = (f64, f64)> + Clone + '_ {
        self.limits.iter().copied().zip(self.limit_counts.iter().copied())
    }

    /// The Kaplan–Meier curve of a sample that has counts.
    pub fn steps(&self) -> impl Iterator<Item = Step> + '_ {
        // A length that reads as k ticks is, on average, still running until half a tick before k.
        let lead = if self.ticked { 0.5 } else { 0.0 };
        let (mut at_risk, mut each) = (self.total(), 1.0 / self.total());
        let mut censored = self.censored().peekable();
        self.cells().map(move |(value, count)| {
            let before = each * at_risk;
            while let Some((_, cut)) = censored.next_if(|limit| limit.0 < value - lead) {
                at_risk -= cut;
                each = before / at_risk;
            }
            at_risk -= count;
            Step { value, count, before, share: each * count }
        })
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
        let cut_sooner = self.limits.partition_point(|&limit| limit < least);
        self.limits.drain(..cut_sooner);
        self.limit_counts.drain(..cut_sooner);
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
        let (mut limits, mut limit_counts) = (Vec::<f64>::new(), Vec::<f64>::new());
        for (limit, count) in self.censored() {
            match limits.last_mut().zip(limit_counts.last_mut()) {
                Some((mean, total)) if key(*mean - origin) == key(limit - origin) => {
                    *total += count;
                    *mean += (limit - *mean) * count / *total;
                }
                _ => {
                    limits.push(limit);
                    limit_counts.push(count);
                }
            }
        }
        Sample { values, counts, limits, limit_counts, binned: true, ..*self }
    }

    /// The logarithms that stand for these values. A tick of 0 holds lengths of about a third of one.
    pub fn log_lengths(&self, values: impl Iterator<Item = f64>) -> Vec<f64> {
        let least = if self.ticked { 1.0 / 3.0 } else { self.range.1 * 1e-18 };
        logs(values.map(|value| value.max(least)).collect())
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
