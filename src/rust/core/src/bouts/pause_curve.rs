//! The probability that an interval of a given length is a pause.

use super::division::Division;
use crate::distribution::{Component, Density, Mixture};
use crate::lanes::{map_all, vectorised, Lanes, WIDTH};
use crate::optimise::find_root;

/// The log odds that a length is a pause, straight from the densities.
pub(super) struct Odds<'a> {
    densities: Vec<Density>,
    division: &'a Division,
}

impl<'a> Odds<'a> {
    pub fn new(mixture: &Mixture, division: &'a Division) -> Self {
        Odds { densities: mixture.components.iter().map(Density::new).collect(), division }
    }

    /// The densities within bouts and of pauses at lengths beyond the shift, in units of e to the
    /// third result.
    #[inline(always)]
    fn classes(&self, y: Lanes, ln_y: Lanes) -> (Lanes, Lanes, Lanes) {
        let (ln_scale, densities) = Density::shares(&self.densities, y, ln_y);
        let (mut within, mut pause) = (Lanes::splat(1e-150), Lanes::splat(1e-150));
        for (density, shares) in densities.into_iter().zip(self.division.shares(ln_y)) {
            pause += density * shares.0;
            within += density * shares.1;
        }
        (within, pause, ln_scale)
    }

    pub fn at(&self, ln_y: f64) -> f64 {
        let (within, pause, _) = self.classes(Lanes::splat(ln_y.exp()), Lanes::splat(ln_y));
        (pause.0[0] / within.0[0]).ln()
    }
}

/// P(pause) as a function of length. It never falls: a wide pause component doesn't get the
/// shortest intervals, nor a wide within-bout one the longest.
///
/// Between the points of a grid the log odds are linear in the length, which is exact for two
/// exponentials.
pub struct PauseCurve {
    shift: f64,
    /// Lengths beyond the shift, ascending, with their log odds.
    points: Vec<(f64, f64)>,
    /// The log length, beyond the shift, at which P(pause) passes a half.
    pub crossing: Option<f64>,
}

impl PauseCurve {
    pub fn new(mixture: &Mixture, division: &Division) -> Self {
        let grid = grid(&mixture.components, division);
        let odds = Odds::new(mixture, division);
        let (mut points, mut excess) =
            (Vec::with_capacity(grid.len() + 1), Vec::with_capacity(grid.len()));
        vectorised(
            #[inline(always)]
            || {
                for chunk in grid.chunks_exact(WIDTH) {
                    let ln_y = Lanes::load(chunk, 0.0);
                    let y = ln_y.exp();
                    let (within, pause, ln_scale) = odds.classes(y, ln_y);
                    points.extend(y.0.into_iter().zip((pause / within).ln().0));
                    excess.extend(((pause - within) * (ln_scale + ln_y).exp()).0);
                }
            },
        );

        // Of the places where the odds rise through 1, take the one that misclassifies fewest.
        let (mut errors, mut best) = (0.0, None::<(f64, usize)>);
        for step in 1..grid.len() {
            errors += (excess[step - 1] + excess[step]) * (grid[step] - grid[step - 1]);
            let rises = points[step - 1].1 <= 0.0 && points[step].1 > 0.0;
            if rises && best.map_or(true, |best| errors < best.0) {
                best = Some((errors, step));
            }
        }
        let root = |step: usize| find_root(|ln_y| odds.at(ln_y), grid[step - 1], grid[step], 1e-11);
        let crossing = best.and_then(|best| root(best.1));
        let anchor = crossing.unwrap_or(division.boundary);
        let cut = grid.partition_point(|&ln_y| ln_y < anchor);
        points.insert(cut, (anchor.exp(), odds.at(anchor)));
        for step in (0..cut).rev() {
            points[step].1 = points[step].1.min(points[step + 1].1);
        }
        for step in cut + 1..points.len() {
            points[step].1 = points[step].1.max(points[step - 1].1);
        }
        PauseCurve { shift: mixture.shift, points, crossing }
    }

    /// At a length beyond the shift.
    fn log_odds(&self, y: f64) -> f64 {
        let next = self.points.partition_point(|point| point.0 <= y);
        match (self.points.get(next.wrapping_sub(1)), self.points.get(next)) {
            (Some(below), Some(above)) => {
                below.1 + (above.1 - below.1) * (y - below.0) / (above.0 - below.0)
            }
            (below, above) => below.or(above).map_or(f64::NAN, |point| point.1),
        }
    }

    /// At lengths beyond the shift. What falls short of it is bounce, which is within bouts.
    #[inline(always)]
    pub(super) fn at(&self, y: Lanes) -> Lanes {
        let probability = 1.0 / (1.0 + (-y.map(|y| self.log_odds(y))).exp());
        probability.zip(y, |probability, y| if y < -1e-9 * self.shift { 0.0 } else { probability })
    }

    pub fn probabilities(&self, lengths: Vec<f64>) -> Vec<f64> {
        map_all(
            lengths,
            #[inline(always)]
            |lengths| self.at(lengths - self.shift),
        )
    }
}

/// Log lengths, ascending, that are close together wherever some component has mass or is divided.
fn grid(components: &[Component], division: &Division) -> Vec<f64> {
    const OUTER: [f64; 6] = [4.0, 4.7, 6.0, 8.0, 12.0, 20.0];
    let deviations: [f64; 24] = std::array::from_fn(|step| match step {
        ..18 => 0.1 + 0.2 * step as f64,
        _ => OUTER[step - 18],
    });
    let straddled =
        division.sides.iter().any(|side| side.abs() < 1.0).then_some((division.boundary, 0.2));
    let centres = components
        .iter()
        .map(|component| (component.log_mean(), component.log_sd()))
        .chain(straddled);
    let mut grid = Vec::with_capacity(2 * deviations.len() * (components.len() + 1));
    for (centre, width) in centres {
        let at = |z: f64| (centre + z * width).clamp(-40.0, 40.0);
        grid.extend(deviations.iter().rev().map(|&z| at(-z)));
        grid.extend(deviations.map(at));
    }
    // Each centre's lengths ascend already, and this sort merges such runs.
    grid.sort_by(f64::total_cmp);
    grid
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::distribution::Family;
    use crate::random::streams;
    use rand::Rng;

    #[test]
    fn two_exponentials_cross_at_the_closed_form() {
        let exponential = |weight: f64, rate: f64| Component {
            family: Family::Exponential,
            weight,
            location: -rate.ln(),
            spread: 1.0,
        };
        let mixture = Mixture::new(vec![exponential(0.9, 6.0), exponential(0.1, 0.3)]);
        let expected = (0.9 * 6.0 / (0.1 * 0.3_f64)).ln() / (6.0 - 0.3);
        let curve = PauseCurve::new(&mixture, &Division::after(1, &mixture));
        assert!((curve.crossing.unwrap().exp() - expected).abs() < 1e-9);
        let at_zero = 0.1 * 0.3 / (0.1 * 0.3 + 0.9 * 6.0);
        assert!((curve.probabilities(vec![0.0])[0] - at_zero).abs() < 1e-9);
    }

    #[test]
    fn the_probability_of_a_pause_never_falls() {
        let lengths: Vec<f64> = (-1200..1200).map(|step| (f64::from(step) / 100.0).exp()).collect();
        for mut rng in streams(3).take(500) {
            let component = |_| {
                let family = Family::ALL[rng.gen_range(0..Family::ALL.len())];
                let (weight, centre) = (rng.gen_range(0.01..0.5), rng.gen_range(-2.0..4.0));
                Component::from_log_moments(family, weight, centre, rng.gen_range(0.06..2.0))
            };
            let mixture = Mixture::new((0..4).map(component).collect());
            let sides = (0..4).map(|_| rng.gen_range(-2.0..2.0_f64).clamp(-1.0, 1.0)).collect();
            let division = Division { sides, boundary: rng.gen_range(-1.0..3.0), tilt: 0.0 };
            let curve = PauseCurve::new(&mixture, &division);
            let probabilities = curve.probabilities(lengths.clone());
            let fall = probabilities.windows(2).map(|pair| pair[0] - pair[1]).fold(0.0, f64::max);
            assert!(fall < 1e-12, "{fall} in {mixture:?}");
        }
    }
}
