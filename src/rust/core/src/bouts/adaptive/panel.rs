//! The records on which a study's structure is chosen.

use super::super::LEAST_INTERVALS;
use crate::sorting::sorted_by;

const USUAL_SIZE: usize = 12;
/// Short records say little each, so the panel grows until it has enough intervals.
const WANTED_INTERVALS: usize = 12_000;
const GREATEST_SIZE: usize = 60;

/// From each record's number of intervals and their mean: records spread evenly from the fastest
/// to the slowest, leaving out the shortest. Their order in the study doesn't matter.
pub fn choose_panel(records: &[(usize, f64)]) -> Vec<usize> {
    let usable = |&index: &usize| records[index].0 >= LEAST_INTERVALS;
    let mut candidates =
        sorted_by((0..records.len()).filter(usable), |&index| records[index].0 as f64);
    let Some(&middle) = candidates.get(candidates.len() / 2) else {
        return Vec::new();
    };
    let typical = records[middle].0;
    let size = (WANTED_INTERVALS / typical).clamp(USUAL_SIZE, GREATEST_SIZE);
    if candidates.len() > size {
        candidates.retain(|&index| 2 * records[index].0 >= typical);
    }
    let candidates = sorted_by(candidates, |&index| records[index].1);
    let size = size.min(candidates.len());
    (0..size).map(|seat| candidates[(2 * seat + 1) * candidates.len() / (2 * size)]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_panel_spans_the_study_whatever_its_order() {
        let mut records: Vec<(usize, f64)> =
            (0..240).map(|index| (5000, f64::from(index))).collect();
        records.push((3, 0.5));
        let means = |records: &[(usize, f64)]| -> Vec<f64> {
            choose_panel(records).iter().map(|&index| records[index].1).collect()
        };
        let expected: Vec<f64> = (0..12).map(|seat| f64::from(20 * seat + 10)).collect();
        assert_eq!(means(&records), expected);
        records.reverse();
        assert_eq!(means(&records), expected);
    }
}
