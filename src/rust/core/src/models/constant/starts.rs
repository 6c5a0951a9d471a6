//! Starting values, read off a sample's quantiles.

use crate::distribution::{Component, Family, Mixture};
use crate::likelihood::Sample;

/// Mixtures made by cutting a sorted sample at quantiles, with the families in the order given.
pub fn starts(sample: &Sample, shift: f64, families: &[Family]) -> Vec<Mixture> {
    let shaped = families.iter().any(|family| family.has_spread());
    let quantiles: &[f64] = match (shaped, families.len()) {
        (false, ..=2) => &[0.3, 0.93],
        _ => &[0.04, 0.3, 0.6, 0.85, 0.96, 0.995],
    };
    let slices = Slices::new(sample, shift);
    let mut starts = Vec::new();
    for edges in partitions(quantiles, families.len()) {
        let parts = families.iter().zip(edges.windows(2));
        starts.push(Mixture::new(
            parts.map(|(&family, part)| slices.component(family, part[0], part[1], 1.0)).collect(),
        ));
    }
    if shaped && (2..=3).contains(&families.len()) {
        starts.extend(nested_starts(&slices, quantiles, families));
    }
    starts
}

/// Skewed data are often fitted best by a narrow component inside a wide one.
fn nested_starts<'a>(
    slices: &'a Slices,
    quantiles: &[f64],
    families: &'a [Family],
) -> impl Iterator<Item = Mixture> + 'a {
    partitions(quantiles, families.len() - 1).into_iter().map(move |edges| {
        let parts = families[1..].iter().zip(edges.windows(2));
        let mut components: Vec<Component> =
            parts.map(|(&family, part)| slices.component(family, part[0], part[1], 1.3)).collect();
        components.insert(0, slices.component(families[0], edges[0], edges[1], 0.6));
        Mixture::new(components)
    })
}

/// Every way to cut [0, 1] into `parts` at some of `quantiles`, as edges.
fn partitions(quantiles: &[f64], parts: usize) -> Vec<Vec<f64>> {
    let edges = |chosen: u32| {
        let cuts = (0..).zip(quantiles).filter(|(bit, _)| chosen >> bit & 1 == 1);
        [0.0].into_iter().chain(cuts.map(|(_, &cut)| cut)).chain([1.0]).collect()
    };
    (0..1u32 << quantiles.len())
        .filter(|chosen| chosen.count_ones() as usize + 1 == parts)
        .map(edges)
        .collect()
}

/// A sorted sample's log lengths, each with the span of quantiles that it covers.
pub struct Slices(Vec<(f64, f64, f64)>);

impl Slices {
    pub fn new(sample: &Sample, shift: f64) -> Self {
        let mut below = 0.0;
        let slice = |(log_length, (_, count)): (f64, (f64, f64))| {
            let from = below;
            below += count / sample.size;
            (log_length, from, below)
        };
        let logs = sample.log_lengths(sample.values.iter().map(|value| value - shift));
        Slices(logs.into_iter().zip(sample.cells()).map(slice).collect())
    }

    /// The mean and standard deviation of the log lengths between two quantiles.
    pub fn log_moments(&self, from: f64, to: f64) -> (f64, f64) {
        let (mut sum, mut squares, per_share) = (0.0, 0.0, 1.0 / (to - from));
        for &(log_length, start, end) in &self.0 {
            let share = (end.min(to) - start.max(from)).max(0.0) * per_share;
            sum += share * log_length;
            squares += share * log_length * log_length;
        }
        (sum, (squares - sum * sum).max(0.0).sqrt())
    }

    /// Makes a component like the lengths between two quantiles, but `widening` times as wide.
    pub fn component(&self, family: Family, from: f64, to: f64, widening: f64) -> Component {
        let (log_mean, log_sd) = self.log_moments(from, to);
        Component::from_log_moments(family, to - from, log_mean, widening * log_sd.max(0.2))
    }
}
