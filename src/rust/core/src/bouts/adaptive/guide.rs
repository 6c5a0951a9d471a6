//! What a study's animals share: the levels, how shapes are found, and a typical definition.

use super::animal::{pattern, MOST_FITTED};
use super::boundary::{Level, Profile, LEAST_WITHIN_SHARE};
use super::definition::Definition;
use super::histogram::{Histogram, SMOOTHING};
use super::pairs::by_families;
use super::placement::Placed;
use super::record::{spread, total_size, Record};
use super::shapes;
use crate::parallel;
use crate::sorting::{order, sorted_by};

/// The guide is made from about this many intervals, from at least this many animals.
const PANEL_INTERVALS: f64 = 20_000.0;
pub(super) const PANEL_ANIMALS: usize = 12;
const MOST_PANEL_RECORDS: usize = 200;
/// No bouts can be defined from fewer intervals than this in the whole study.
const LEAST_INTERVALS: f64 = 10.0;

pub struct Guide {
    /// Each level, from short to long, with the typical animal's definition at it.
    pub levels: Vec<(Level, Definition)>,
    pub default_level: usize,
    /// The number of records that it was made from.
    pub records: usize,
}

/// The records that the guide is made from, by animal. `sizes` has each animal's rows per record.
pub fn choose_panel(sizes: &[Vec<usize>]) -> Vec<(usize, Vec<usize>)> {
    let totals: Vec<f64> = sizes.iter().map(|rows| rows.iter().sum::<usize>() as f64).collect();
    let mut animals = order(&totals);
    animals.retain(|&animal| totals[animal] > 0.0);
    let mean_total = totals.iter().sum::<f64>() / animals.len() as f64;
    let needed = ((PANEL_INTERVALS / mean_total) as usize).clamp(PANEL_ANIMALS, MOST_PANEL_RECORDS);
    let animals = spread(&animals, needed);
    let most_each = MOST_FITTED.min(MOST_PANEL_RECORDS / animals.len().max(1));
    let records = |animal: usize| {
        let rows: Vec<f64> = sizes[animal].iter().map(|&rows| rows as f64).collect();
        (animal, spread(&order(&rows), most_each))
    };
    animals.into_iter().map(records).collect()
}

impl Guide {
    /// `panel` has each animal's records. `stated` are the log boundaries of known levels, and the
    /// position of the default among them. The result is `None` if there are too few intervals.
    pub fn new(panel: &[Vec<&Record>], stated: Option<(&[f64], usize)>) -> Option<Guide> {
        let all = sorted_by(panel.iter().flatten().copied(), |record| record.rank);
        if total_size(&all) < LEAST_INTERVALS {
            return None;
        }
        let histogram = Histogram::pooled(&all);
        let (boundaries, default_level) =
            stated.map_or_else(|| find_levels(&histogram), |stated| (stated.0.to_vec(), stated.1));
        let fitted = spread(&all, MOST_FITTED);
        let describe = |index: usize, mut level: Level| {
            let near = (stated.is_some() || index != default_level).then_some(level);
            let shapes = shapes::from_histogram(&histogram, near);
            level.boundary = shapes.boundary;
            let pair =
                (index == default_level).then(|| by_families(panel, &shapes, level)).flatten();
            let has_families = pair.is_some();
            let (reference, variance) = pair
                .unwrap_or_else(|| (shapes, shapes::variance(&histogram, near, level.boundary)));
            let placed = Placed::new(&fitted, &reference);
            let typical = Definition {
                pattern: pattern(&fitted, &placed, &histogram, &reference, false),
                reference,
                variance,
                has_families,
                inflation: [1.0; 3],
                pause_variation: 0.0,
                parameters_per_record: 0.0,
            };
            (level, typical)
        };
        let levels = Level::at_each(&boundaries);
        let levels = parallel::map(levels.len(), |index| describe(index, levels[index]));
        Some(Guide { levels, default_level, records: all.len() })
    }
}

/// The log boundaries of the levels, and the position of the default. The others are troughs.
fn find_levels(histogram: &Histogram) -> (Vec<f64>, usize) {
    let profile = Profile::new(histogram);
    let best = profile.boundary(None);
    let share_below = |limit: f64| histogram.below(limit).size() / histogram.size();
    // A trough is another level only if a mode lies between it and the best boundary.
    let is_other = |&trough: &f64| {
        (trough - best).abs() > 2.0 * SMOOTHING
            && share_below(trough) > LEAST_WITHIN_SHARE
            && profile.has_mode_between(trough, best)
    };
    let boundaries =
        sorted_by(profile.troughs().into_iter().filter(is_other).chain([best]), |&place| place);
    let position = boundaries.partition_point(|&place| place < best);
    (boundaries, position)
}
