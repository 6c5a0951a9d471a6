//! The adaptive method: one structure for the study, and parameters for each record.
//!
//! `selection` chooses the components on a `panel` of records, `boundary` finds where pauses begin,
//! and `estimate` turns a record's fit into estimates. `context` and `runs` use the intervals' order.

mod boundary;
mod candidates;
mod context;
mod estimate;
mod moves;
mod panel;
mod runs;
mod selection;
mod single_process;

pub use boundary::Level;
pub use panel::choose_panel;
pub use selection::{select, Selection};

use super::division::Division;
use super::likelihood::report_fit;
use crate::clock::Intervals;
use crate::mixture::{self, Fit, Mixture, Refractory, Sample, Search};
use crate::optimise::find_root;
use crate::report::Report;
use crate::sorting::quantile;
use boundary::{Boundary, Profile};
use single_process::SingleProcesses;

/// Pauses less than this many times as long as intervals within bouts are one skewed process, or a
/// rhythm with missed beats.
const LEAST_PAUSE_RATIO: f64 = 2.5;
/// A boundary at which the histogram is above this share of its peak cuts through a mode.
const GREATEST_BOUNDARY_HEIGHT: f64 = 0.5;

/// Outside a trough, pauses less than this many times as long may be the mere tail of a mode.
const CLEAR_PAUSE_RATIO: f64 = 5.0;
const LEAST_TROUGH_DEPTH: f64 = 1.1;
/// A trough this deep needs no test: no single process has one.
const PLAIN_DEPTH: f64 = 5.0;
/// Longer records are thinned to this for choosing a structure, and for judging their order.
pub const ENOUGH_INTERVALS: usize = 200_000;
/// Order may move the log odds of a pause by at most this much.
const GREATEST_TILT: f64 = 3.0;

/// All that records share. Lengths are relative to a record's tempo, a typical short interval.
#[derive(Clone, Debug)]
pub struct Structure {
    /// Starting values, all with the same families. There is at least one.
    pub starts: Vec<Mixture>,
    pub refractory: bool,
    pub level: Level,
    /// The study's typical tempo in seconds.
    pub tempo: f64,
    /// Whether most of the study's records show bouts.
    pub bouts_expected: bool,
    /// Starts for intervals adjusted for their context; none if order says too little.
    pub adjusted_starts: Vec<Mixture>,
}

fn prepare(sample: Sample, refractory: bool) -> Search {
    let refractory = if refractory { Refractory::Estimated } else { Refractory::Fixed(0.0) };
    Search::new(sample, refractory).expect("only a fixed period can be too long")
}

fn median(values: impl Iterator<Item = f64>) -> f64 {
    quantile(&mut values.collect::<Vec<f64>>(), 0.5)
}

/// The best fit from the study's starts, at this record's tempo.
fn fit_from(starts: &[Mixture], search: &Search, profile: &Profile) -> Fit {
    let mut starts: Vec<Mixture> =
        starts.iter().map(|start| start.clone().scaled(profile.log_tempo.exp())).collect();
    let families = starts[0].families();
    if families.len() == 2 {
        starts.extend(mixture::starts(&search.coarse, search.shift, &families));
    }
    search.best_from(&starts)
}

impl Structure {
    pub(super) fn fit(&self, intervals: Intervals) -> Report {
        let unit = intervals.unit;
        let ordered = intervals.thinned(ENOUGH_INTERVALS);
        let sample = Sample::new(intervals);
        let whole = sample.compacted();
        let search = prepare(sample, self.refractory);
        let profile = Profile::new(&search.coarse);
        let boundary = profile.boundary(self.level, self.tempo / unit);
        let fit = fit_from(&self.starts, &search, &profile);

        report_fit(&search, &fit, unit, |fitted| {
            let sorted = fit.mixture.sorted();
            let mut division = Division::at(boundary.log_length, &sorted);
            let is_single = || {
                single_process::spans_both_classes(&sorted, &division)
                    || SingleProcesses::new(whole).fit_as_well(&search, &fit, self.bouts_expected)
            };
            if boundary.depth < PLAIN_DEPTH && is_single() {
                return fitted.no_bouts();
            }
            division.tilt = self.tilt(&ordered, boundary, &sorted, &division).unwrap_or(0.0);

            let (estimates, errors) = estimate::summarise(fitted, &search, &fit, &division);
            let ratio = estimates.within_rate / estimates.initiation_rate;
            if ratio.is_nan() || ratio < LEAST_PAUSE_RATIO {
                return fitted.no_bouts();
            }
            let criterion = estimates.criterion / unit;
            let errors =
                runs::widened(errors, estimates, &ordered.lengths, search.size(), criterion);
            // Exponentials are told apart by their form, without any trough.
            let is_marked = boundary.depth > LEAST_TROUGH_DEPTH
                || ratio > CLEAR_PAUSE_RATIO
                || sorted.is_exponential();
            let separated = is_marked && boundary.height < GREATEST_BOUNDARY_HEIGHT;
            fitted.report_with(&division, estimates, errors, separated)
        })
    }

    /// The tilt at which `division` finds as many pauses as a second mixture does, fitted to the
    /// intervals adjusted for their neighbours.
    fn tilt(
        &self,
        intervals: &Intervals,
        boundary: Boundary,
        mixture: &Mixture,
        division: &Division,
    ) -> Option<f64> {
        if self.adjusted_starts.is_empty() {
            return None;
        }
        let adjusted = context::adjust(intervals, boundary.log_length)?.intervals;
        let search = prepare(Sample::new(adjusted).compacted(), false);
        let fit = fit_from(&self.adjusted_starts, &search, &Profile::new(&search.coarse));
        let sorted = fit.optimum.converged.then(|| fit.mixture.sorted())?;
        let p_end =
            estimate::p_end(&search.coarse, &sorted, &Division::at(boundary.log_length, &sorted));

        let bins = Sample::new(intervals.clone()).binned(mixture::COARSE_BITS, 0.0);
        let excess = |tilt: f64| {
            estimate::p_end(&bins, mixture, &Division { tilt, ..division.clone() }) - p_end
        };
        find_root(excess, -GREATEST_TILT, GREATEST_TILT, 1e-8)
            .or_else(|| Some(-GREATEST_TILT * excess(0.0).signum()))
    }
}
