//! Shapes read off a histogram: it is divided at a boundary, and each part described by lognormals.

use super::boundary::{chance_boundaries, Level, Profile};
use super::definition::Reference;
use super::histogram::{Histogram, STEP};
use crate::distribution::{Component, Density, Family, Mixture};
use crate::lanes::{exps, vectorised, Lanes, WIDTH};
use crate::models::scaled::Classes;
use crate::optimise::dot;

/// The log odds of a pause grow by this much as the length grows e-fold around the boundary.
const STEEPNESS: f64 = 8.0;
/// Each class is described by this many lognormals.
const PARTS: usize = 3;
/// A fixed number of steps keeps the shapes a smooth function of the data, where a search for the
/// best fit could jump between equally good ones.
const STEPS: usize = 25;
/// Each lognormal also holds this many intervals with half the class's spread, so that a sparse one
/// can't collapse.
const PRIOR_COUNT: f64 = 5.0;
/// The number of parameters that these shapes have besides a record's three.
pub(super) const SHAPE_PARAMETERS: f64 = (3 * 2 * PARTS - 4) as f64;

/// The histogram's intervals within bouts, and its pauses.
pub(super) fn divided(histogram: &Histogram, boundary: f64) -> [Histogram; 2] {
    let odds = exps(histogram.points().map(|(place, _)| STEEPNESS * (place - boundary)).collect());
    [
        histogram.times(odds.iter().map(|odds| 1.0 / (1.0 + odds))),
        histogram.times(odds.iter().map(|odds| odds / (1.0 + odds))),
    ]
}

/// The shapes that the boundary near `level` gives.
pub(super) fn from_histogram(histogram: &Histogram, level: Option<Level>) -> Reference {
    let boundary = Profile::new(histogram).boundary(level);
    let size = histogram.size();
    let describe = |part: Histogram| {
        let share = (part.size() / size).max(1e-12);
        lognormals(&part)
            .map(|component| Component { weight: component.weight * share, ..component })
    };
    let components = divided(histogram, boundary).map(describe).concat();
    let classes = Classes { mixture: Mixture::new(components), within: PARTS };
    Reference { classes, boundary, is_refractory: false }
}

/// The variance that chance in that `boundary` adds to the logs of the two means, the share of
/// pauses and the criterion.
pub(super) fn variance(histogram: &Histogram, level: Option<Level>, boundary: f64) -> [f64; 4] {
    let lengths = histogram.lengths();
    let summary = |boundary: f64| {
        let sums = |part: Histogram| (part.size().ln(), dot(&part.counts, &lengths).ln());
        let [within, pauses] = divided(histogram, boundary).map(sums);
        [within.1 - within.0, pauses.1 - pauses.0, pauses.0, boundary]
    };
    let others = chance_boundaries(histogram, level);
    let squares: f64 = others.iter().map(|other| (other - boundary).powi(2)).sum();
    let error = (squares / others.len() as f64).sqrt();
    let (above, below) = (summary(boundary + error), summary(boundary - error));
    std::array::from_fn(|index| ((above[index] - below[index]) / 2.0).powi(2))
}

/// The squared coefficient of variation of the histogram's pauses.
pub(super) fn pause_variation(histogram: &Histogram, boundary: f64) -> f64 {
    let [_, pauses] = divided(histogram, boundary);
    let lengths = histogram.lengths();
    let time = pauses.times(lengths.iter().copied());
    (dot(&time.counts, &lengths) * pauses.size() / time.size().powi(2) - 1.0).max(0.0)
}

/// Expectation–maximisation, from components at the middle and in each tail of the histogram.
fn lognormals(histogram: &Histogram) -> [Component; PARTS] {
    let (size, mean, variance) = histogram.log_moments();
    let least_variance = STEP * STEP / 4.0;
    let spread = (variance + least_variance).sqrt();
    let mut components =
        [(0.2, -1.0, 0.8), (0.6, 0.0, 0.4), (0.2, 1.0, 0.8)].map(|(weight, offset, width)| {
            Component {
                family: Family::Lognormal,
                weight,
                location: mean + offset * spread,
                spread: width * spread,
            }
        });
    let (places, counts): (Vec<f64>, Vec<f64>) =
        histogram.points().filter(|point| point.1 > 1e-6).unzip();
    for _ in 0..STEPS {
        let densities = components.map(|component| Density::without_slopes(&component));
        let mut sums = [[Lanes::ZERO; 3]; PARTS];
        vectorised(
            #[inline(always)]
            || {
                for (places, counts) in places.chunks(WIDTH).zip(counts.chunks(WIDTH)) {
                    let (place, count) = (Lanes::load(places, mean), Lanes::load(counts, 0.0));
                    let shares = Density::shares(&densities, Lanes::ZERO, place).1;
                    let each = count / (shares[0] + shares[1] + shares[2]);
                    for (sums, share) in sums.iter_mut().zip(shares) {
                        let (counted, offset) = (each * share, place - mean);
                        sums[0] += counted;
                        sums[1] += counted * offset;
                        sums[2] += counted * offset * offset;
                    }
                }
            },
        );
        for (component, sums) in components.iter_mut().zip(sums) {
            let [count, first, second] = sums.map(Lanes::sum);
            let count = count.max(1e-9);
            let squares = (second - first * first / count).max(0.0);
            let variance =
                (squares + PRIOR_COUNT * variance / 4.0) / (count + PRIOR_COUNT) + least_variance;
            let (weight, location) = (count / size.max(3e-9), mean + first / count);
            *component = Component { weight, location, spread: variance.sqrt(), ..*component };
        }
    }
    components.sort_by(|a, b| a.location.total_cmp(&b.location));
    components
}
