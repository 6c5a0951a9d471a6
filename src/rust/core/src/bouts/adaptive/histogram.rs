//! The pooled histogram of several records' log lengths.

use std::ops::Range;

use super::record::{total_size, Record};
use crate::distribution::Mixture;
use crate::lanes::exps;
use crate::likelihood::Sample;
use crate::sorting::quantile;

/// The distance between the points of the grid, in natural-log units.
pub(super) const STEP: f64 = 0.1;
/// The grid spans log lengths this far either side of the records' typical one.
const REACH: f64 = 20.0;
const POINTS: usize = (2.0 * REACH / STEP) as usize + 1;
/// Half the width of the smoothing kernel. It is enough to merge a rhythm with its missed beats.
pub(super) const SMOOTHING: f64 = 0.8;

#[derive(Clone)]
pub(super) struct Histogram {
    /// The log length, in seconds, of the first point.
    origin: f64,
    pub counts: Vec<f64>,
}

impl Histogram {
    /// Pools records as they are, or at a common tempo if that gives a sharper histogram.
    pub fn pooled(records: &[&Record]) -> Self {
        let weighted = records.iter().map(|record| record.size() * record.tempo);
        let typical = weighted.sum::<f64>() / total_size(records);
        let origin =
            quantile(&mut Vec::from_iter(records.iter().map(|record| record.tempo)), 0.5) - REACH;
        let pool = |is_aligned: bool| {
            let mut histogram = Histogram { origin, counts: vec![0.0; POINTS] };
            for record in records {
                let shift = if is_aligned { typical - record.tempo } else { 0.0 };
                histogram.add_sample(record.bins(), record.unit.ln() + shift);
            }
            histogram.trimmed()
        };
        let plain = pool(false);
        let aligned = (records.len() > 1).then(|| pool(true));
        aligned.filter(|aligned| aligned.entropy() < plain.entropy()).unwrap_or(plain)
    }

    /// Censored lengths go to the longer ones, as in the Kaplan–Meier estimate.
    fn add_sample(&mut self, bins: &Sample, offset: f64) {
        let (total, mut left) = (bins.total(), 1.0);
        for step in bins.steps() {
            // The first few ticks are wide on a log scale, and must not look like separate modes.
            let reach = if bins.ticked { 0.5 } else { 0.0 };
            let (from, to) = ((step.value - reach).max(reach / 4.0), step.value + reach);
            let parts =
                if to - from > STEP * from { ((to / from).ln() / STEP).ceil() } else { 1.0 };
            for part in 0..parts as usize {
                let length = from + (to - from) * (part as f64 + 0.5) / parts;
                self.add(length.ln() + offset, total * step.share / parts);
            }
            left -= step.share;
        }
        // What outlasted every complete length is placed where an exponential would put its mean.
        if let Some(longest) = bins.limits.last().filter(|_| left * total > 1e-6) {
            let mean =
                bins.steps().map(|step| step.share * step.value).sum::<f64>() + left * longest;
            let pauses_mean = bins.limits.iter().sum::<f64>() / bins.limits.len() as f64;
            self.add((longest + mean.max(pauses_mean)).ln() + offset, left * total);
        }
    }

    fn add(&mut self, log_length: f64, count: f64) {
        let position = ((log_length - self.origin) / STEP).clamp(0.0, (POINTS - 2) as f64);
        let (below, beyond) = (position as usize, position.fract());
        self.counts[below] += count * (1.0 - beyond);
        self.counts[below + 1] += count * beyond;
    }

    /// Drops the empty ends, but for a margin into which smoothing can spread.
    fn trimmed(self) -> Self {
        let margin = (SMOOTHING / STEP) as usize + 1;
        let first = self.counts.iter().position(|&count| count > 0.0).unwrap_or(0);
        let last = self.counts.iter().rposition(|&count| count > 0.0).unwrap_or(0);
        let counts = [&vec![0.0; margin], &self.counts[first..=last], &vec![0.0; margin]].concat();
        Histogram { origin: self.place(first) - margin as f64 * STEP, counts }
    }

    /// The log length, in seconds, of a point.
    pub fn place(&self, index: usize) -> f64 {
        self.origin + index as f64 * STEP
    }

    /// The points between two log lengths.
    pub fn between(&self, from: f64, to: f64) -> Range<usize> {
        let index =
            |place: f64| (((place - self.origin) / STEP).ceil() as usize).min(self.counts.len());
        index(from)..index(to).max(index(from))
    }

    pub fn points(&self) -> impl Iterator<Item = (f64, f64)> + Clone + '_ {
        self.counts.iter().enumerate().map(|(index, &count)| (self.place(index), count))
    }

    pub fn size(&self) -> f64 {
        self.counts.iter().sum()
    }

    fn entropy(&self) -> f64 {
        let counts = self.smoothed().counts;
        -counts.iter().filter(|&&count| count > 0.0).map(|count| count * count.ln()).sum::<f64>()
    }

    /// Applies a biweight kernel.
    pub fn smoothed(&self) -> Histogram {
        let reach = (SMOOTHING / STEP).round() as usize;
        let biweight = |offset: usize| (1.0 - (offset as f64 / reach as f64 - 1.0).powi(2)).powi(2);
        let kernel: Vec<f64> = (0..=2 * reach).map(biweight).collect();
        let total: f64 = kernel.iter().sum();
        let mut counts = vec![0.0; self.counts.len() + 2 * reach];
        for (index, count) in self.counts.iter().enumerate() {
            let count = count / total;
            counts[index..]
                .iter_mut()
                .zip(&kernel)
                .for_each(|(sum, weight)| *sum += count * weight);
        }
        Histogram { origin: self.origin, counts: counts[reach..][..self.counts.len()].to_vec() }
    }

    /// Multiplies each count by its factor.
    pub fn times(&self, factors: impl IntoIterator<Item = f64>) -> Histogram {
        let counts =
            self.counts.iter().zip(factors).map(|(count, factor)| count * factor).collect();
        Histogram { origin: self.origin, counts }
    }

    /// Keeps the counts below a log length, and sets the others to zero.
    pub fn below(&self, limit: f64) -> Histogram {
        self.times(self.points().map(|(place, _)| f64::from(place < limit)))
    }

    /// The length of each point, in seconds.
    pub fn lengths(&self) -> Vec<f64> {
        exps(self.points().map(|(place, _)| place).collect())
    }

    /// Adds the counts that `size` draws from a mixture, in seconds, are expected to give.
    pub fn add_expected(&mut self, mixture: &Mixture, size: f64) {
        let lengths = self.lengths();
        for ((count, density), length) in
            self.counts.iter_mut().zip(mixture.densities(&lengths)).zip(&lengths)
        {
            *count += size * STEP * density * length;
        }
    }

    /// The size, and the mean and the variance of the log lengths.
    pub fn log_moments(&self) -> (f64, f64, f64) {
        let size = self.size().max(f64::MIN_POSITIVE);
        let mean = self.points().map(|(place, count)| count * place).sum::<f64>() / size;
        let squares: f64 = self.points().map(|(place, count)| count * (place - mean).powi(2)).sum();
        (size, mean, squares / size)
    }

    /// The histogram as unrounded lengths in seconds.
    pub fn sample(&self) -> Sample {
        let cells = self.lengths().into_iter().zip(self.counts.iter().copied());
        let (values, counts) = cells.filter(|cell| cell.1 > 0.0).unzip();
        Sample::of_bins(values, counts)
    }
}
