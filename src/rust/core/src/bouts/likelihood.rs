//! Maximum likelihood for stated families: log-frequency, log-interval and any other mixture.

use super::summary::{Fitted, Rule};
use crate::clock::Intervals;
use crate::mixture::{self, Family, Fit, Refractory, Sample, Search};
use crate::report::{Likelihood, Report};
use crate::status::{Doubt, Status};

#[derive(Clone, Debug)]
pub struct MaximumLikelihood {
    pub families: Vec<Family>,
    /// A fixed period is in seconds.
    pub refractory: Refractory,
    /// How many components, from the shortest, are within bouts; `None` to let each record decide.
    pub within: Option<usize>,
    pub rule: Rule,
}

impl MaximumLikelihood {
    pub(super) fn fit(&self, intervals: Intervals) -> Report {
        let unit = intervals.unit;
        let search = match prepare(intervals, self.refractory) {
            Ok(search) => search,
            Err(doubt) => return Report::failed(doubt),
        };
        let fit = mixture::fit(&search, &self.families);
        let has_bouts = self.families.len() > 1 && beats_one_component(&search, &fit);
        report_fit(&search, &fit, unit, |fitted| {
            if !has_bouts {
                return fitted.no_bouts();
            }
            let mut report = fitted.report(self.within, self.rule);
            if report.status == Status::Ok && fit.optimum.held.contains(&true) {
                report.flag((
                    Status::AtBound,
                    "A component is as narrow, as wide, as short or as rare as is allowed.",
                ));
            }
            report
        })
    }
}

/// A record ready to fit after a refractory period, which if fixed is in seconds.
pub(super) fn prepare(intervals: Intervals, refractory: Refractory) -> Result<Search, Doubt> {
    let refractory = match refractory {
        Refractory::Fixed(seconds) => Refractory::Fixed(seconds / intervals.unit),
        estimated => estimated,
    };
    let message = "Most intervals are shorter than the refractory period.";
    Search::new(Sample::new(intervals), refractory).ok_or((Status::TooFewEvents, message))
}

/// Adds the likelihood to what `describe` makes of a converged fit.
pub(super) fn report_fit(
    search: &Search,
    fit: &Fit,
    unit: f64,
    describe: impl FnOnce(&Fitted) -> Report,
) -> Report {
    if !fit.optimum.converged {
        return Report::failed((
            Status::NotConverged,
            "The search for the maximum likelihood didn't settle.",
        ));
    }
    let covariance = fit.optimum.covariance();
    let standard_error = |gradient: &[f64]| {
        covariance.as_ref().map_or(f64::NAN, |covariance| covariance.standard_error(gradient))
    };
    let mut report =
        describe(&Fitted { mixture: &fit.mixture, unit, standard_error: &standard_error });
    // The probability of a tick has no unit, but a density is per second.
    let per_second = if search.exact.ticked { 0.0 } else { search.size() * unit.ln() };
    report.likelihood = Some(Likelihood {
        log_lik: search.log_lik(fit) - per_second,
        free_parameters: search.free_parameters(fit),
        observations: search.size() as usize,
    });
    report
}

/// Whether the mixture gains more over each of its families alone than AIC asks of the parameters
/// that it adds. Both are judged on the bins.
pub(super) fn beats_one_component(search: &Search, fit: &Fit) -> bool {
    let cells = search.cells_at(fit.mixture.shift);
    let value = Fit::climb(&cells, &fit.mixture).value();
    let families = fit.mixture.families();
    Family::ALL.into_iter().filter(|family| families.contains(family)).all(|family| {
        let single =
            Fit::climb(&cells, &mixture::starts(&search.coarse, search.shift, &[family])[0]);
        value - single.value() > (fit.optimum.point.len() - single.optimum.point.len()) as f64
    })
}
