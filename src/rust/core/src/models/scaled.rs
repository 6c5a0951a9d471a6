//! Two classes of intervals with given shapes. Only their scales and their shares are free.

use crate::distribution::{Component, Direction, Mixture, Role};
use crate::likelihood::Cells;
use crate::optimise::{Derivatives, Objective};

/// The logs of the factors that stretch the intervals within bouts and the pauses, and the change
/// in the log odds of a pause.
pub type Change = [f64; 3];

/// A mixture whose first `within` components are intervals within bouts. The rest are pauses.
#[derive(Clone, Debug, PartialEq)]
pub struct Classes {
    pub mixture: Mixture,
    pub within: usize,
}

impl Classes {
    /// The components within bouts, and those of pauses.
    pub fn parts(&self) -> [&[Component]; 2] {
        let (within, pauses) = self.mixture.components.split_at(self.within);
        [within, pauses]
    }

    /// The share of each class, leaving bounce aside.
    pub fn shares(&self) -> [f64; 2] {
        self.parts().map(|part| part.iter().map(|component| component.weight).sum())
    }

    /// Each class's weighted average of `value` over its components.
    pub fn average(&self, value: impl Fn(&Component) -> f64) -> [f64; 2] {
        let (parts, shares) = (self.parts(), self.shares());
        [0, 1].map(|class| {
            parts[class].iter().map(|c| c.weight * value(c)).sum::<f64>() / shares[class]
        })
    }

    /// The mean of each class, beyond any shift.
    pub fn means(&self) -> [f64; 2] {
        self.average(Component::mean)
    }

    pub fn log_odds(&self) -> f64 {
        let [within, pauses] = self.shares();
        (pauses / within).ln()
    }

    /// The directions of the elements of a [`Change`].
    pub fn directions(&self) -> [Direction; 3] {
        let (within, pauses) = (0..self.within, self.within..self.mixture.components.len());
        [(within, Role::Location), (pauses.clone(), Role::Location), (pauses, Role::LogOdds)]
            .map(|(components, role)| components.map(|index| (index, role)).collect())
    }

    pub fn changed(&self, change: Change) -> Classes {
        self.moved(&self.directions(), &change)
    }

    pub fn moved(&self, directions: &[Direction], steps: &[f64]) -> Classes {
        Classes { mixture: self.mixture.moved(directions, steps), within: self.within }
    }

    pub fn scaled(&self, factor: f64) -> Classes {
        Classes { mixture: self.mixture.clone().scaled(factor), within: self.within }
    }
}

/// A sample's log-likelihood as a function of the [`Change`] from `classes`, which are in its unit.
pub struct ScaledLikelihood<'a> {
    pub cells: &'a Cells<'a>,
    pub classes: &'a Classes,
    /// The change's three directions. Any more are held at their start, and only give derivatives.
    pub directions: &'a [Direction],
    /// The standard deviation of a normal penalty on each element of the change, or infinity for none.
    pub leeway: Change,
}

/// A normal penalty on the first `values`, with these standard deviations.
pub fn penalty(values: &[f64], leeways: &[f64]) -> f64 {
    values.iter().zip(leeways).map(|(value, leeway)| 0.5 * (value / leeway).powi(2)).sum()
}

/// Gives that penalty, and subtracts it from a log-likelihood's derivatives.
pub fn penalise(values: &[f64], leeways: &[f64], derivatives: &mut Derivatives) -> f64 {
    let size = derivatives.gradient.len();
    for (index, leeway) in leeways.iter().enumerate() {
        derivatives.gradient[index] -= values[index] / leeway.powi(2);
        derivatives.information[index * (size + 1)] += leeway.powi(-2);
    }
    penalty(values, leeways)
}

impl Objective for ScaledLikelihood<'_> {
    fn evaluate(&self, point: &[f64], derivatives: &mut Derivatives) -> f64 {
        let mixture = self.classes.mixture.moved(self.directions, point);
        let value = self.cells.log_lik(&mixture, self.directions, derivatives);
        value - penalise(point, &self.leeway, derivatives)
    }

    fn bounds(&self, point: &[f64], index: usize) -> (f64, f64) {
        if index < 3 {
            (-30.0, 30.0)
        } else {
            (point[index], point[index])
        }
    }
}
