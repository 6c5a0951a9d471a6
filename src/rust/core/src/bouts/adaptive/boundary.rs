//! Where pauses begin, judged from the smoothed histogram of log lengths.
//!
//! Many mixtures have nearly the same density, so their components can't be trusted to mark the
//! boundary. Behaviour nests, so a study may have several boundaries, which are its levels.

use rand::Rng;
use rand_distr::StandardNormal;

use super::histogram::{Histogram, SMOOTHING, STEP};
use crate::lanes::{exps, logs};
use crate::random::streams;

/// A trough is measured against this many stray intervals, so that a gap in a sparse tail isn't one.
const STRAY_INTERVALS: f64 = 2.0;
/// The lower of the peaks on either side must be this many times as high for a trough to count.
pub(super) const LEAST_DEPTH: f64 = 1.5;
/// Beyond this depth, a trough's place matters more than its depth.
const GREATEST_DEPTH: f64 = 6.0;
/// How far the window in which a boundary is averaged reaches, in natural-log units.
const REACH: f64 = 1.5;
/// How many noisy copies of a histogram show how far its boundary could have fallen by chance.
const COPIES: usize = 8;
/// A split that leaves less than this share within bouts only cuts off switch bounce.
pub(super) const LEAST_WITHIN_SHARE: f64 = 0.2;
/// A boundary's merit falls by this power of its length, so that the shorter of two equally marked
/// levels is the default.
const PREFERENCE_FOR_SHORT: f64 = 0.18;
/// Points are averaged with this power of their merit as weights.
const SHARPNESS: f64 = 4.0;
/// The window has settled when it moves less than this.
const SETTLED: f64 = 1e-3;

/// A boundary that a study's animals share. Lengths are logs of seconds.
#[derive(Clone, Copy, Debug)]
pub struct Level {
    pub boundary: f64,
    /// An animal's own boundary stays between these, clear of the neighbouring levels.
    pub range: (f64, f64),
}

impl Level {
    /// Levels at these boundaries, which ascend.
    pub fn at_each(boundaries: &[f64]) -> Vec<Level> {
        let level = |(index, &boundary): (usize, &f64)| {
            let halfway = |other: usize| Some((boundary + boundaries.get(other)?) / 2.0);
            let lower = halfway(index.wrapping_sub(1)).unwrap_or(f64::NEG_INFINITY);
            Level { boundary, range: (lower, halfway(index + 1).unwrap_or(f64::INFINITY)) }
        };
        boundaries.iter().enumerate().map(level).collect()
    }

    pub(super) fn moved(self, by: f64) -> Level {
        Level { boundary: self.boundary + by, range: (self.range.0 + by, self.range.1 + by) }
    }
}

/// How good a boundary each point of a histogram would be.
pub(super) struct Profile {
    smooth: Histogram,
    /// How many times higher the lower of the peaks on either side is. It is 1 outside troughs.
    depths: Vec<f64>,
    log_merits: Vec<f64>,
    /// The log length from which enough intervals are shorter for them to be bouts.
    beyond_bounce: f64,
}

impl Profile {
    pub fn new(histogram: &Histogram) -> Self {
        let smooth = histogram.smoothed();
        let depths = depths(&smooth.counts);
        let peak = smooth.counts.iter().copied().fold(0.0, f64::max);
        let first = smooth.place(0);
        let terms =
            |((place, count), length): ((f64, f64), f64)| [count, count * place, count * length];
        let terms: Vec<[f64; 3]> = histogram.points().zip(histogram.lengths()).map(terms).collect();
        let [size, all_logs, all_time] =
            [0, 1, 2].map(|at| terms.iter().map(|term| term[at]).sum::<f64>());
        let mut below = [0.0; 3];
        let log_merit = |(index, own): (usize, &[f64; 3])| {
            let [count, logs, time] = [0, 1, 2].map(|at| below[at] + own[at] / 2.0);
            below = [0, 1, 2].map(|at| below[at] + own[at]);
            if count.min(size - count) < 0.5 {
                return f64::NEG_INFINITY;
            }
            // Otsu's variance between the classes would, alone, cut a wide mode in two or cut off
            // switch bounce. Pauses also hold much time for their number, and begin where few
            // intervals lie.
            let apart = (all_logs - logs) / (size - count) - logs / count;
            let between = count * (size - count) * apart * apart;
            let excess_time = (count / size - time / all_time).max(0.0);
            let sparseness = 1.0 - smooth.counts[index] / peak;
            (between * excess_time.powi(2) * sparseness * depths[index]).ln()
                - PREFERENCE_FOR_SHORT * index as f64 * STEP
        };
        let log_merits = terms.iter().enumerate().map(log_merit).collect();
        let mut left = LEAST_WITHIN_SHARE * size;
        let enough = histogram.points().find(|(_, count)| {
            left -= count;
            left < 0.0
        });
        Profile { smooth, depths, log_merits, beyond_bounce: enough.map_or(first, |point| point.0) }
    }

    /// The best boundary, or the one that is reached from a `level`. A window starts there and moves
    /// to the merit-weighted mean of its points until it settles. Where it settles depends on this
    /// histogram alone, so other animals can't nudge it.
    pub fn boundary(&self, level: Option<Level>) -> f64 {
        let Level { boundary: start, range } = level.unwrap_or_else(|| self.best_point());
        let settled = self.settle(start, range);
        // A window that slid far down, clear of most intervals, has found switch bounce. One that
        // stayed near the level has found short bouts.
        if settled < (self.beyond_bounce - SMOOTHING / 2.0).min(start - SMOOTHING) {
            self.settle(start, (self.beyond_bounce.min(start), range.1))
        } else {
            settled
        }
    }

    fn settle(&self, mut centre: f64, range: (f64, f64)) -> f64 {
        let (allowed, mut scores) = (self.smooth.between(range.0, range.1), Vec::new());
        for _ in 0..100 {
            // The sixth power makes the window flat in the middle, with soft edges.
            let score = |index: usize| {
                self.log_merits[index] - ((self.smooth.place(index) - centre) / REACH).powi(6)
            };
            scores.clear();
            scores.extend(allowed.clone().map(score));
            let best = scores.iter().copied().fold(f64::NEG_INFINITY, f64::max);
            if !best.is_finite() {
                break;
            }
            let (mut total, mut weighted) = (0.0, 0.0);
            for (index, score) in allowed.clone().zip(&scores).filter(|near| *near.1 > best - 5.0) {
                let weight = (SHARPNESS * (score - best)).exp();
                (total, weighted) = (total + weight, weighted + weight * self.smooth.place(index));
            }
            if (std::mem::replace(&mut centre, weighted / total) - centre).abs() < SETTLED {
                break;
            }
        }
        centre
    }

    /// The point of greatest merit, with a range that keeps its average from another level's.
    fn best_point(&self) -> Level {
        let allowed = self.smooth.between(self.beyond_bounce, f64::INFINITY);
        let best = allowed.max_by(|&a, &b| self.log_merits[a].total_cmp(&self.log_merits[b]));
        let boundary = best.map_or(self.beyond_bounce, |best| self.smooth.place(best));
        Level { boundary, range: (boundary - SMOOTHING, boundary + SMOOTHING) }
    }

    /// The depth of the deepest trough close to a log length.
    pub fn depth_near(&self, place: f64) -> f64 {
        let near = self.smooth.between(place - SMOOTHING, place + SMOOTHING);
        self.depths[near].iter().copied().fold(1.0, f64::max)
    }

    /// Whether the histogram rises, between two log lengths, clearly above its height at both.
    pub fn has_mode_between(&self, one: f64, other: f64) -> bool {
        let counts = &self.smooth.counts[self.smooth.between(one.min(other), one.max(other))];
        let ends =
            counts.first().into_iter().chain(counts.last()).fold(0.0, |a, &b| f64::max(a, b));
        counts
            .iter()
            .any(|&count| count > LEAST_DEPTH * (ends + STRAY_INTERVALS * STEP / SMOOTHING))
    }

    /// The middle of each trough, from short to long.
    pub fn troughs(&self) -> Vec<f64> {
        let points: Vec<usize> = (0..self.depths.len()).collect();
        let is_deep = |index: usize| self.depths[index] > LEAST_DEPTH;
        let middle = |run: &[usize]| {
            let weight = |&index: &usize| (self.depths[index] / LEAST_DEPTH).ln().powi(2);
            let weighted = run.iter().map(|index| weight(index) * self.smooth.place(*index));
            weighted.sum::<f64>() / run.iter().map(weight).sum::<f64>()
        };
        points
            .chunk_by(|&a, &b| is_deep(a) == is_deep(b))
            .filter(|run| is_deep(run[0]))
            .map(middle)
            .collect()
    }
}

fn depths(counts: &[f64]) -> Vec<f64> {
    let stray = STRAY_INTERVALS * STEP / SMOOTHING;
    let running_peak = |peak: &mut f64, &count: &f64| {
        *peak = peak.max(count);
        Some(*peak)
    };
    let mut right: Vec<f64> = counts.iter().rev().scan(0.0, running_peak).collect();
    right.reverse();
    let left = counts.iter().scan(0.0, running_peak);
    let depth = |((left, right), count): ((f64, f64), &f64)| {
        ((left.min(right) + stray) / (count + stray)).min(GREATEST_DEPTH)
    };
    left.zip(right).zip(counts).map(depth).collect()
}

/// The boundaries of copies of a histogram that differ from it as another sample would. The copies
/// are always the same, so that no fit depends on a seed.
pub(super) fn chance_boundaries(histogram: &Histogram, level: Option<Level>) -> Vec<f64> {
    let mut random = streams(0).next().expect("there is a stream");
    // A lognormal factor gives each count a Poisson count's mean and variance.
    let variances = logs(histogram.counts.iter().map(|count| 1.0 + 1.0 / count.max(1.0)).collect());
    let mut copy = |_| {
        let log_factor = |variance: &f64| {
            variance.sqrt() * random.sample::<f64, _>(StandardNormal) - variance / 2.0
        };
        let factors = exps(variances.iter().map(log_factor).collect());
        Profile::new(&histogram.times(factors)).boundary(level)
    };
    (0..COPIES).map(&mut copy).collect()
}
