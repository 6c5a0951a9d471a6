//! Two exponentials whose weights and means change over the session.

use rand::Rng;

use super::division::{Class, Division};
use super::likelihood::prepare;
use super::model::BoutModel;
use super::pause_curve::PauseCurve;
use super::summary::{model_summary, Summary, LEAST_SEPARATION, NOT_SEPARATED, NO_BOUTS};
use crate::clock::Intervals;
use crate::interrupt;
use crate::mixture::dynamic::{self, fit_variants, unfit_for, Dynamic, Solution, Variant, Wait};
use crate::mixture::{self, Component, Family, Mixture, Refractory};
use crate::report::{Parameter, Report};
use crate::simulate::Events;
use crate::status::Status;

/// The whole session's distribution is stored as a pair of exponentials for each of these parts.
const PARTS: usize = 3;
/// Averages over the session are taken at no more than this many times in each part.
const MOST_TIMES: usize = 300;

#[derive(Clone, Debug)]
pub struct DynamicMethod {
    /// The variant to fit, a single process that drifts, and the static mixture.
    pub variants: Vec<Variant>,
    /// A fixed period is in seconds.
    pub refractory: Refractory,
}

impl DynamicMethod {
    /// The refractory period and the bounce are those of the static fit.
    pub(super) fn fit(&self, intervals: Intervals) -> Report {
        let (unit, tick) = (intervals.unit, intervals.tick().unwrap_or(0.0));
        let mut waits = waits(&intervals);
        let search = match prepare(intervals, self.refractory) {
            Ok(search) => search,
            Err(doubt) => return Report::failed(doubt),
        };
        let still = mixture::fit(&search, &[Family::Exponential; 2]);
        let shortest = search.exact.range.0 * unit;
        if still.mixture.bounce > 0.0 {
            waits.retain(|wait| wait.length >= shortest);
        }
        waits.iter_mut().for_each(|wait| wait.length = wait.length.max(shortest));
        if let Some(refusal) = unfit_for(&self.variants[0], &waits) {
            return refusal;
        }

        let sample = dynamic::Sample::new(waits, tick, still.mixture.shift * unit);
        let solutions = fit_variants(&sample, &self.variants, &[0, 1]);
        let mut report = solutions[0].report(&self.variants[0], &sample);
        let Some(likelihood) = &mut report.likelihood else {
            return report;
        };
        let added = likelihood.free_parameters as f64 - self.variants[1].free_terms().len() as f64;

        // On the scale of the other methods: the probability of a tick, or a density per second.
        let bounces = search.size() - search.exact.size;
        let scale = if tick > 0.0 { search.exact.size } else { -bounces };
        likelihood.log_lik += search.log_lik(&still) - still.value() + scale * unit.ln();
        likelihood.free_parameters += search.free_parameters(&still) - still.optimum.point.len();
        likelihood.observations = search.size() as usize;
        // BIC, as a component that can come and go finds too much in noise for AIC.
        let penalty = 0.5 * added.max(1.0) * search.size().ln();
        if solutions[0].log_lik - solutions[1].log_lik <= penalty {
            report.flag(NO_BOUTS);
            report.state.clear();
        } else {
            self.describe(&solutions[0], &sample, &still.mixture.scaled(unit), &mut report);
        }
        report
    }

    /// Adds the standard columns, as averages over the session's intervals, and the state.
    fn describe(
        &self,
        solution: &Solution,
        sample: &dynamic::Sample,
        still: &Mixture,
        report: &mut Report,
    ) {
        let summarise = |model: &Dynamic| {
            let mixture = whole_session(model, &sample.waits, still);
            let division = Division::after(PARTS, &mixture);
            let crossing = PauseCurve::new(&mixture, &division).crossing;
            let criterion = crossing.map_or(f64::NAN, |ln_y| mixture.shift + ln_y.exp());
            BoutModel { mixture, division, criterion }
        };
        let quantities = |model: &Dynamic| {
            let BoutModel { mixture, criterion, .. } = summarise(model);
            [&model_summary(&mixture, PARTS)[..3], &[criterion]].concat()
        };
        let errors = solution.standard_errors(&self.variants[0], sample, quantities);
        report.estimates =
            Summary::from_slice(&quantities(&solution.model)).columns(Summary::from_slice(&errors));
        let extras = [("refractory", sample.delta), ("bounce", still.bounce)];
        let extras = extras.into_iter().filter(|extra| extra.1 > 0.0);
        report.parameters.extend(extras.map(|(term, value)| Parameter::new(term, value, f64::NAN)));

        let overall = summarise(&solution.model);
        let (short, long) = overall.mixture.components.split_at(PARTS);
        let overlaps = Class::new(short).separation(Class::new(long)) < LEAST_SEPARATION;
        if overlaps && report.status == Status::Ok {
            report.flag(NOT_SEPARATED);
        }
        let last_onset = sample.waits[sample.waits.len() - 1].onset;
        report.state =
            [overall.to_state(), vec![f64::NAN, last_onset], solution.model.state()].concat();
    }
}

/// Onsets count from the first.
fn waits(intervals: &Intervals) -> Vec<Wait> {
    let first = intervals.onsets.iter().copied().fold(f64::INFINITY, f64::min);
    let mut elapsed = 0.0;
    let wait = |(index, length): (usize, &f64)| {
        let onset = intervals.onsets.get(index).map_or(elapsed, |onset| onset - first);
        elapsed += length * intervals.unit;
        Wait { onset, length: length * intervals.unit, censored: false }
    };
    intervals.lengths.iter().enumerate().map(wait).collect()
}

/// A static mixture with the session's share of pauses and its mean of each kind of interval.
fn whole_session(model: &Dynamic, waits: &[Wait], still: &Mixture) -> Mixture {
    let (mut short, mut long) = (Vec::new(), Vec::new());
    for part in 0..PARTS {
        let own = &waits[part * waits.len() / PARTS..(part + 1) * waits.len() / PARTS];
        let mut sums = [(0.0, 0.0); 2];
        for group in own.chunks(own.len().div_ceil(MOST_TIMES)) {
            let moment = model.at(group[group.len() / 2].onset);
            let kinds = [(1.0 - moment.p_long, moment.short), (moment.p_long, moment.long)];
            for (sum, (share, mean)) in sums.iter_mut().zip(kinds) {
                let weight = share.max(1e-100) * group.len() as f64 / waits.len() as f64;
                *sum = (sum.0 + weight, sum.1 + weight * mean);
            }
        }
        for (class, (weight, total)) in [&mut short, &mut long].into_iter().zip(sums) {
            let location = f64::ln(total / weight);
            class.push(Component { family: Family::Exponential, weight, location, spread: 1.0 });
        }
    }
    Mixture { components: [short, long].concat(), shift: model.delta, ..*still }
}

/// What a dynamic fit stores after its [`BoutModel`] and a NaN.
pub struct Session {
    model: Dynamic,
    last_onset: f64,
}

impl Session {
    /// `None` for the state of any other method.
    pub fn from_state(state: &[f64]) -> Option<Self> {
        let [marker, last_onset, rest @ ..] = state.last_chunk::<11>()?;
        let model = Dynamic::from_state(rest).filter(|_| marker.is_nan())?;
        Some(Session { model, last_onset: *last_onset })
    }

    /// Each interval is judged by the mixture that held when it began.
    pub(super) fn pause_probabilities(&self, intervals: &Intervals) -> Vec<f64> {
        let tick = intervals.tick().unwrap_or(0.0);
        let of_wait = |wait: &Wait| match wait.length + tick < self.model.delta * (1.0 - 1e-9) {
            true => 0.0,
            false => dynamic::long_probability(&self.model, wait, tick),
        };
        waits(intervals).iter().take_while(|_| !interrupt::requested()).map(of_wait).collect()
    }

    /// The model isn't extrapolated: past the record's end it stays as it was there.
    pub fn simulate(&self, overall: &BoutModel, intervals: usize, rng: &mut impl Rng) -> Events {
        let Mixture { bounce, bounce_limit, .. } = overall.mixture;
        let (mut events, mut time) = (Events { times: vec![0.0], pauses: Vec::new() }, 0.0_f64);
        for _ in (0..intervals).take_while(|_| !interrupt::requested()) {
            let (interval, pause) = match rng.gen::<f64>() < bounce {
                true => (bounce_limit * rng.gen::<f64>(), false),
                false => self.model.draw(time.min(self.last_onset), rng),
            };
            time += interval;
            events.times.push(time);
            events.pauses.push(pause);
        }
        events
    }
}
