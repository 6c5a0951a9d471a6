//! A mixture, and its parameters as the optimiser sees them.

use super::density::Density;
use super::family::{Component, Family};
use crate::lanes::{map_all, Lanes};
use crate::sorting::order;

/// With probability `bounce` a length is uniform below `bounce_limit`; otherwise it is `shift`
/// plus a draw from the components, whose weights sum to 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Mixture {
    pub components: Vec<Component>,
    pub shift: f64,
    pub bounce: f64,
    /// At most `shift`.
    pub bounce_limit: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The log of the weight over the first component's.
    LogOdds,
    Location,
    LogSpread,
}

impl Role {
    const ALL: [Role; 3] = [Role::LogOdds, Role::Location, Role::LogSpread];
}

/// One free parameter of a model, as the set of the mixture's own parameters that it adds to.
#[derive(Clone, Copy, Debug)]
pub struct Direction(u32);

impl FromIterator<(usize, Role)> for Direction {
    fn from_iter<I: IntoIterator<Item = (usize, Role)>>(parameters: I) -> Self {
        let bit = |(index, role): (usize, Role)| 1 << (4 * index + role as usize);
        Direction(parameters.into_iter().map(bit).sum())
    }
}

impl Direction {
    /// Lists the component and role of each parameter that it adds to.
    #[inline(always)]
    pub fn parameters(self) -> impl Iterator<Item = (usize, Role)> {
        let mut left = self.0;
        std::iter::from_fn(move || {
            let bit = (left != 0).then(|| left.trailing_zeros() as usize)?;
            left &= left - 1;
            Some((bit / 4, Role::ALL[bit % 4]))
        })
    }

    pub fn shared_with(self, other: Direction) -> Direction {
        Direction(self.0 & other.0)
    }
}

impl Mixture {
    pub fn new(components: Vec<Component>) -> Self {
        Mixture { components, shift: 0.0, bounce: 0.0, bounce_limit: 0.0 }
    }

    pub fn families(&self) -> Vec<Family> {
        self.components.iter().map(|component| component.family).collect()
    }

    pub fn is_exponential(&self) -> bool {
        self.components.iter().all(|component| component.family == Family::Exponential)
    }

    /// The component and role of each free parameter.
    pub fn roles(&self) -> impl Iterator<Item = (usize, Role)> + '_ {
        self.components.iter().enumerate().flat_map(|(index, component)| {
            let free = usize::from(index == 0)..2 + usize::from(component.family.has_spread());
            free.map(move |role| (index, Role::ALL[role]))
        })
    }

    /// The free parameters.
    pub fn point(&self) -> Vec<f64> {
        let value = |(index, role): (usize, Role)| {
            let component = &self.components[index];
            match role {
                Role::LogOdds => (component.weight / self.components[0].weight).ln(),
                Role::Location => component.location,
                Role::LogSpread => component.spread.ln(),
            }
        };
        self.roles().map(value).collect()
    }

    /// This mixture with other free parameters.
    pub fn at(&self, point: &[f64]) -> Mixture {
        let mut moved = self.clone();
        moved.components[0].weight = 1.0;
        for ((index, role), &value) in self.roles().zip(point) {
            let component = &mut moved.components[index];
            match role {
                Role::LogOdds => component.weight = value.exp(),
                Role::Location => component.location = value,
                Role::LogSpread => component.spread = value.exp(),
            }
        }
        moved.normalised()
    }

    /// Gives this mixture with each step added to the parameters of the matching direction.
    pub fn moved(&self, directions: &[Direction], steps: &[f64]) -> Mixture {
        let mut moved = self.clone();
        for (direction, &step) in directions.iter().zip(steps) {
            for (index, role) in direction.parameters() {
                let component = &mut moved.components[index];
                match role {
                    Role::LogOdds => component.weight *= step.exp(),
                    Role::Location => component.location += step,
                    Role::LogSpread => component.spread *= step.exp(),
                }
            }
        }
        moved.normalised()
    }

    fn normalised(mut self) -> Mixture {
        let total: f64 = self.components.iter().map(|component| component.weight).sum();
        self.components.iter_mut().for_each(|component| component.weight /= total);
        self
    }

    /// The mixture of lengths multiplied by `factor`.
    pub fn scaled(mut self, factor: f64) -> Mixture {
        let offset = factor.ln();
        self.components.iter_mut().for_each(|component| component.location += offset);
        self.shift *= factor;
        self.bounce_limit *= factor;
        self
    }

    /// The components' positions, from the shortest mean to the longest.
    pub fn order(&self) -> Vec<usize> {
        order(&self.components.iter().map(Component::mean).collect::<Vec<f64>>())
    }

    pub fn sorted(&self) -> Mixture {
        self.arranged(&self.order())
    }

    pub fn arranged(&self, order: &[usize]) -> Mixture {
        Mixture { components: order.iter().map(|&index| self.components[index]).collect(), ..*self }
    }

    pub fn densities(&self, lengths: &[f64]) -> Vec<f64> {
        let densities: Vec<Density> = self.components.iter().map(Density::new).collect();
        let at = |lengths: Lanes| {
            let beyond = lengths - self.shift;
            let y = beyond.max(Lanes::splat(f64::MIN_POSITIVE));
            let density = |ln: f64, y: f64| {
                if y < 0.0 {
                    if y + self.shift < self.bounce_limit {
                        self.bounce / self.bounce_limit
                    } else {
                        0.0
                    }
                } else {
                    (1.0 - self.bounce) * ln.exp()
                }
            };
            Density::ln_sum(&densities, y, y.ln()).zip(beyond, density)
        };
        map_all(lengths.to_vec(), at)
    }

    /// P(X > x).
    pub fn survivor(&self, x: f64) -> f64 {
        if x < self.shift {
            let passed = if x < self.bounce_limit { (x / self.bounce_limit).max(0.0) } else { 1.0 };
            return 1.0 - self.bounce * passed;
        }
        let beyond = |component: &Component| component.weight * component.survivor(x - self.shift);
        (1.0 - self.bounce) * self.components.iter().map(beyond).sum::<f64>()
    }
}
