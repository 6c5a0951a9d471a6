//! A sample's log-likelihood under one mixture, with its first and second derivatives: the inner loop.

use std::ops::Range;

use arrayvec::ArrayVec;

use super::cells::Cells;
use super::mass::{Mass, Posterior};
use crate::distribution::{Density, Direction, Mixture, Role, MAX_COMPONENTS};
use crate::lanes::{vectorised, Lanes};
use crate::optimise::Derivatives;
use crate::{interrupt, parallel};

/// Sums are taken over chunks of fixed size, so that threads don't change them.
const BLOCKS_PER_CHUNK: usize = 2048;
const MOST_DIRECTIONS: usize = 3 * MAX_COMPONENTS;
const MOST_PAIRS: usize = MOST_DIRECTIONS * (MOST_DIRECTIONS + 1) / 2;

/// A component's share of the observations, then the derivatives of its mass by a, s, aa, as and ss,
/// each over the mixture's mass.
type Moments<T> = [T; 6];
/// Which moment is the second derivative by two of a component's parameters.
const SECOND: [[usize; 3]; 3] = [[0, 1, 2], [1, 3, 4], [2, 4, 5]];

impl Cells<'_> {
    /// Gives the log-likelihood alone.
    pub fn value(&self, mixture: &Mixture) -> f64 {
        self.log_lik(mixture, &[], &mut Derivatives::new(0))
    }

    /// Gives the log-likelihood, and overwrites `derivatives` with those along the `directions`.
    /// Both halves of the information matrix are filled.
    pub fn log_lik(
        &self,
        mixture: &Mixture,
        directions: &[Direction],
        derivatives: &mut Derivatives,
    ) -> f64 {
        // A count known at compile time lets the compiler keep the sums in registers.
        let sum_blocks = match mixture.components.len() {
            1 => Cells::sum_blocks::<1>,
            2 => Cells::sum_blocks::<2>,
            3 => Cells::sum_blocks::<3>,
            4 => Cells::sum_blocks::<4>,
            5 => Cells::sum_blocks::<5>,
            _ => Cells::sum_blocks::<MAX_COMPONENTS>,
        };
        let blocks = self.block_count();
        if blocks <= BLOCKS_PER_CHUNK {
            return sum_blocks(self, 0..blocks, mixture, directions, derivatives);
        }
        let chunks = parallel::map(blocks.div_ceil(BLOCKS_PER_CHUNK), |chunk| {
            let size = if interrupt::requested() { 0 } else { BLOCKS_PER_CHUNK };
            let (first, mut own) = (chunk * BLOCKS_PER_CHUNK, Derivatives::new(directions.len()));
            (sum_blocks(self, first..blocks.min(first + size), mixture, directions, &mut own), own)
        });
        derivatives.clear();
        chunks.iter().for_each(|chunk| derivatives.add(&chunk.1));
        chunks.iter().map(|chunk| chunk.0).sum()
    }

    fn sum_blocks<const K: usize>(
        &self,
        blocks: Range<usize>,
        mixture: &Mixture,
        directions: &[Direction],
        derivatives: &mut Derivatives,
    ) -> f64 {
        let densities: [Density; K] =
            std::array::from_fn(|index| Density::new(&mixture.components[index]));
        // These are the products of each pair of directions' scores, as a packed lower triangle.
        let mut products = ArrayVec::<Lanes, MOST_PAIRS>::new();
        products.extend((0..directions.len() * (directions.len() + 1) / 2).map(|_| Lanes::ZERO));
        let (value, moments) = vectorised(
            #[inline(always)]
            || {
                let mut value = Lanes::ZERO;
                let mut moments: [Moments<Lanes>; K] = [[Lanes::ZERO; 6]; K];
                let (mut scores, mut along) = ([[Lanes::ZERO; 3]; K], [[Lanes::ZERO; 3]; K]);
                let mut masses = [Mass::NONE; K];
                for block in blocks {
                    let counts = self.weigh(block, &densities, &mut masses).count;
                    let Posterior::<K> { log_lik, shares } = Posterior::new(&masses);
                    value += counts * log_lik;
                    for index in 0..K {
                        let (share, slope) = (shares[index], &masses[index].slopes);
                        let (sums, counted) = (&mut moments[index], counts * share);
                        scores[index] = [share, share * slope.a, share * slope.s];
                        sums[0] += counted;
                        sums[1] += counted * slope.a;
                        sums[3] += counted * (slope.aa + slope.a * slope.a);
                        if densities[index].family().has_spread() {
                            sums[2] += counted * slope.s;
                            sums[4] += counted * (slope.as_ + slope.a * slope.s);
                            sums[5] += counted * (slope.ss + slope.s * slope.s);
                        }
                    }
                    let (along, mut products) = (along.as_flattened_mut(), products.iter_mut());
                    for (row, direction) in directions.iter().enumerate() {
                        along[row] = Lanes::ZERO;
                        for (index, role) in direction.parameters() {
                            along[row] += scores[index][role as usize];
                        }
                        let counted = counts * along[row];
                        for (&other, product) in along[..=row].iter().zip(&mut products) {
                            *product += counted * other;
                        }
                    }
                }
                (value, moments)
            },
        );
        // Summing the lanes inside the kernel makes the compiler use half of each vector.
        let moments = moments.map(|sums| sums.map(Lanes::sum));
        assemble(mixture, directions, &moments, &products, derivatives);
        value.sum()
    }
}

fn assemble(
    mixture: &Mixture,
    directions: &[Direction],
    moments: &[Moments<f64>],
    products: &[Lanes],
    derivatives: &mut Derivatives,
) {
    let (size, total) = (directions.len(), moments.iter().map(|sums| sums[0]).sum::<f64>());
    // Weights must sum to 1, so raising some costs their share of every observation.
    let raised = |direction: Direction| {
        let odds = direction.parameters().filter(|parameter| parameter.1 == Role::LogOdds);
        odds.map(|(index, _)| mixture.components[index].weight).sum::<f64>()
    };
    let mut products = products.iter();
    for (row, &one) in directions.iter().enumerate() {
        let slope: f64 = one.parameters().map(|(index, role)| moments[index][role as usize]).sum();
        derivatives.gradient[row] = slope - total * raised(one);
        for (column, (&other, product)) in directions[..=row].iter().zip(&mut products).enumerate()
        {
            let mut entry = product.sum();
            entry += total * (raised(one.shared_with(other)) - raised(one) * raised(other));
            for (index, role) in one.parameters() {
                for (_, other_role) in other.parameters().filter(|other| other.0 == index) {
                    entry -= moments[index][SECOND[role as usize][other_role as usize]];
                }
            }
            derivatives.information[row * size + column] = entry;
            derivatives.information[column * size + row] = entry;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::distribution::{Component, Family};
    use crate::likelihood::Sample;
    use crate::observations::{Observation, Observations};
    use crate::optimise::gradients;
    use Role::{Location, LogOdds, LogSpread};

    #[test]
    fn derivatives_along_overlapping_directions_match_numerical_ones() {
        let families = [Family::Lognormal, Family::Gamma, Family::Exponential, Family::Weibull];
        let component = |(at, family)| Component::from_log_moments(family, 0.25, at as f64, 0.7);
        let mixture = Mixture::new(families.into_iter().enumerate().map(component).collect());
        let directions = [
            &[(0, Location), (1, Location)][..],
            &[(2, LogOdds), (3, LogOdds)],
            &[(1, LogOdds), (2, LogOdds), (1, Location), (3, LogSpread)],
        ]
        .map(|parameters| parameters.iter().copied().collect::<Direction>());
        // The longer sample is summed in several chunks.
        for size in [50, 40_000] {
            let wait = |step: u32| {
                let length = (5.0 * f64::from(step) / f64::from(size) - 1.0).exp();
                Observation { onset: 0.0, length, censored: step % 10 == 0 }
            };
            let sample = Sample::new(Observations::gather((0..size).map(wait), Some(0.0)));
            let evaluate = |steps: &[f64]| {
                let (moved, mut found) = (mixture.moved(&directions, steps), Derivatives::new(3));
                let value = Cells::new(&sample, 0.0).log_lik(&moved, &directions, &mut found);
                (value, found)
            };
            let numerical = gradients(&[0.0; 3], |steps| {
                let (value, found) = evaluate(steps);
                [found.gradient, vec![value]].concat()
            });
            let (analytic, slack) = (evaluate(&[0.0; 3]).1, 1e-5 * f64::from(size));
            for (row, second) in numerical[..3].iter().enumerate() {
                assert!((analytic.gradient[row] - numerical[3][row]).abs() < slack);
                for (column, second) in second.iter().enumerate() {
                    assert!((analytic.information[3 * row + column] + second).abs() < slack);
                }
            }
        }
    }
}
