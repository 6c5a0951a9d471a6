//! Chooses the structure of a whole study from a panel of its records.

use super::boundary::{find_levels, Level};
use super::candidates::{typical, Candidate, Panel};
use super::{context, median, prepare, single_process};
use crate::clock::Intervals;
use crate::mixture::{Family, Mixture, Sample, Search};
use crate::parallel;
use crate::sorting::sorted_by;

/// Order is used if neighbours explain this share of the variance within bouts.
const LEAST_EXPLAINED: f64 = 0.15;

pub struct Selection {
    /// Relative to a record's tempo.
    pub starts: Vec<Mixture>,
    pub refractory: bool,
    pub adjusted_starts: Vec<Mixture>,
    pub explained: f64,
    pub bouts_expected: bool,
    /// How many records the choice rests on.
    pub records: usize,
    /// From short to long.
    pub levels: Vec<Level>,
    pub default_level: usize,
    /// The panel's median tempo in seconds.
    pub tempo: f64,
    /// The best structure of each kind and size, starting with the chosen one: its families,
    /// whether it has a refractory period, and how far its score falls short.
    pub ranking: Vec<(Vec<Family>, bool, f64)>,
}

/// `None` if no record can be fitted.
pub fn select(mut records: Vec<Intervals>) -> Option<Selection> {
    records.retain(|intervals| !intervals.all_equal());
    if records.is_empty() {
        return None;
    }
    // Records without bouts would bend the structure towards their own shape.
    let mut searches = searches_of(&records, false);
    let singles =
        parallel::map(records.len(), |record| single_process::is_single(&searches[record]));
    let bouts_expected = 2 * singles.iter().filter(|&&single| single).count() < records.len();
    if singles.contains(&false) {
        let screened = records.into_iter().zip(searches).zip(singles);
        (records, searches) =
            screened.filter_map(|(kept, single)| (!single).then_some(kept)).unzip();
    }

    let shifted_searches = searches_of(&records, true);
    let [plain, shifted] = [Panel::new(&searches, false), Panel::new(&shifted_searches, true)];
    let finalists = ranked(&plain, Some(&shifted));
    let (panel, best) = &finalists[0];
    let (levels, default_level) = find_levels(&panel.profiles);

    let tempo =
        median(panel.tempos.iter().zip(&records).map(|(tempo, record)| tempo * record.unit));
    let adjust = |record: usize| {
        context::adjust(
            &records[record],
            panel.profiles[record]
                .boundary(levels[default_level], tempo / records[record].unit)
                .log_length,
        )
    };
    let adjusted = parallel::map(records.len(), adjust);
    let explained = median(
        adjusted.iter().map(|record| record.as_ref().map_or(0.0, |record| record.explained)),
    );
    let mut adjusted_starts = Vec::new();
    if explained >= LEAST_EXPLAINED {
        let adjusted: Vec<Intervals> =
            adjusted.into_iter().flatten().map(|record| record.intervals).collect();
        let searches = searches_of(&adjusted, false);
        let panel = Panel::new(&searches, false);
        adjusted_starts = panel.starts(&ranked(&panel, None)[0].1);
    }

    let mut ranking: Vec<(Vec<Family>, bool, f64)> = Vec::new();
    for (panel, candidate) in &finalists {
        let families = typical(&panel.relative(candidate)).sorted().families();
        if !ranking.iter().any(|earlier| earlier.0 == families && earlier.1 == panel.refractory) {
            ranking.push((families, panel.refractory, best.score - candidate.score));
        }
    }
    Some(Selection {
        starts: panel.starts(best),
        refractory: panel.refractory,
        adjusted_starts,
        explained,
        bouts_expected,
        records: records.len(),
        levels,
        default_level,
        tempo,
        ranking,
    })
}

fn searches_of(records: &[Intervals], refractory: bool) -> Vec<Search> {
    parallel::map(records.len(), |index| {
        prepare(Sample::new(records[index].clone()).compacted(), refractory)
    })
}

/// The best candidates of each kind and size, best first. The two panels have different bins, so
/// these scores are exact.
fn ranked<'a>(plain: &'a Panel, shifted: Option<&'a Panel>) -> Vec<(&'a Panel<'a>, Candidate)> {
    let free = plain.free_families().into_iter().map(|candidate| (plain, candidate));
    let exponential = [plain].into_iter().chain(shifted).map(|panel| (panel, panel.exponentials()));
    let finalists = free.chain(exponential).map(|(panel, rough)| (panel, panel.finished(rough)));
    sorted_by(finalists, |finalist| -finalist.1.score)
}
