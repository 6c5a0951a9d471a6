//! Fits a Gaussian plus a linear ramp, by least squares, to response rates averaged over peak
//! trials.
//!
//! The ramp is a rate, so it is kept at or above zero throughout the trial.

use super::rate_changes::{has_peak, tallied, Tally};
use super::response_function::TrialBins;
use super::single_trial::is_within;
use crate::optimise::{dot, maximise, Covariance, Derivatives, Objective, Optimum};
use crate::report::{Parameter, Report};
use crate::sorting::sorted_by;
use crate::status::{Doubt, Status};

/// Each estimate with the name of its standard error.
pub const ESTIMATES: [(&str, &str); 8] = [
    ("peak_time", "peak_time_se"),
    ("peak_rate", "peak_rate_se"),
    ("spread", "spread_se"),
    ("fwhm", "fwhm_se"),
    ("cv", "cv_se"),
    ("height", "height_se"),
    ("baseline", "baseline_se"),
    ("ramp", "ramp_se"),
];
const FWHM_PER_SD: f64 = 2.354_820_045_030_949;
const LEAST_RESPONSES: usize = 10;

/// The parameters: centre, log spread, height, and the ramp's level at each end of the trial.
const SIZE: usize = 5;
const CENTRE: usize = 0;
const LOG_SPREAD: usize = 1;
const HEIGHT: usize = 2;

/// `trials` gives the times of each trial's responses, of which any NaN is skipped. The state of
/// the report is each bin's middle, then each observed rate.
pub fn fit(
    trials: impl Iterator<Item = impl Iterator<Item = f64>>,
    duration: f64,
    bin_width: f64,
) -> Report {
    let bins = TrialBins::new(duration, bin_width);
    let bin_of = |time: f64| (bins.of(time).min(bins.count - 1), 1.0);
    let binned = trials.map(|times| times.filter(|&time| is_within(time, duration)).map(bin_of));
    let trials = tallied(binned, bins.count);
    let count = trials.iter().flatten().map(|&(_, responses)| responses as usize).sum::<usize>();
    let per_response = |bin: usize| 1.0 / (bins.size(bin) * trials.len() as f64);
    let mut rates = vec![0.0; bins.count];
    trials.iter().flatten().for_each(|&(bin, count)| rates[bin] += count * per_response(bin));

    let middles: Vec<f64> = (0..bins.count).map(|bin| bins.middle(bin)).collect();
    let highest = rates.iter().copied().fold(0.0, f64::max);
    let mut report = if count < LEAST_RESPONSES || bins.count <= SIZE + 1 {
        Report::failed((Status::TooFewEvents, "A curve needs ten responses and seven bins."))
    } else if rates.iter().all(|&rate| rate > highest * (1.0 - 1e-9)) {
        Report::failed((Status::NoVariation, "The rate is the same in every bin."))
    } else {
        let curve = ObservedRates {
            times: middles.iter().map(|middle| middle / duration).collect(),
            rates: rates.iter().map(|rate| rate / highest).collect(),
            weights: (0..bins.count).map(|bin| bins.size(bin) / bins.size(0)).collect(),
            per_response: per_response(0) / highest,
        };
        curve.report(&trials, duration, highest)
    };
    report.estimates.extend([("n_trials", trials.len() as f64), ("n_responses", count as f64)]);
    report.state = [middles, rates].concat();
    report
}

/// The observed rates, with times as shares of the trial's duration and rates as shares of the
/// highest.
struct ObservedRates {
    times: Vec<f64>,
    rates: Vec<f64>,
    /// Each bin's weight is 1, or less for a last bin that is cut short.
    weights: Vec<f64>,
    /// What one response adds to the rate in a full bin.
    per_response: f64,
}

/// The curve's value and gradient.
fn at(point: &[f64], time: f64) -> (f64, [f64; SIZE]) {
    let [centre, log_spread, height, first, last] = std::array::from_fn(|index| point[index]);
    let per_spread = (-log_spread).exp();
    let z = (time - centre) * per_spread;
    let bell = (-0.5 * z * z).exp();
    let slope = height * bell * z;
    let gradient = [slope * per_spread, slope * z, bell, 1.0 - time, time];
    (height * bell + first + (last - first) * time, gradient)
}

/// The fitted rate, from the estimates in the order of [`ESTIMATES`].
pub fn rate(estimates: &[f64], time: f64) -> f64 {
    let [peak_time, _, spread, _, _, height, baseline, ramp] =
        std::array::from_fn(|index| estimates[index]);
    let from_peak = time - peak_time;
    height * (-0.5 * (from_peak / spread).powi(2)).exp() + baseline + ramp * from_peak
}

impl ObservedRates {
    fn report(&self, trials: &[Tally], duration: f64, highest: f64) -> Report {
        let Some((best, doubt)) = self.search(trials) else {
            return Report::failed((Status::NotConverged, "No curve was found."));
        };
        let quantities = |point: &[f64]| {
            let (time, spread) = (point[CENTRE] * duration, point[LOG_SPREAD].exp() * duration);
            let [height, first, last] = [2, 3, 4].map(|index| point[index] * highest);
            let (level, ramp) = (first + (last - first) * point[CENTRE], last - first);
            let (fwhm, cv) = (FWHM_PER_SD * spread, spread / time);
            vec![time, height + level, spread, fwhm, cv, height, level, ramp / duration]
        };
        // A ramp that ends at zero in these trials might not in others, so it counts as free.
        let held: Vec<bool> = (0..SIZE).map(|index| index <= HEIGHT && best.held[index]).collect();
        let inverse = Covariance::new(&best.derivatives.information, &held);
        let errors = self.standard_errors(&best.point, inverse, trials, quantities);

        let mut report = Report::default();
        for (((name, error_name), value), error) in
            ESTIMATES.into_iter().zip(quantities(&best.point)).zip(errors)
        {
            report.estimates.extend([(name, value), (error_name, error)]);
            if !matches!(name, "peak_rate" | "fwhm" | "cv") {
                report.parameters.push(Parameter::new(name, value, error));
            }
        }
        let mean = dot(&self.rates, &self.weights) / self.weights.iter().sum::<f64>();
        let squares: Vec<f64> = self.rates.iter().map(|rate| (rate - mean).powi(2)).collect();
        report.estimates.push(("r_squared", 1.0 + 2.0 * best.value / dot(&squares, &self.weights)));
        if let Some(doubt) = doubt {
            report.flag(doubt);
        }
        report
    }

    /// The closest curve whose peak is real, or else the closest of all. A burst in one trial can
    /// fit better than the peak that all trials share.
    fn search(&self, trials: &[Tally]) -> Option<(Optimum, Option<Doubt>)> {
        const ROUGH_TOLERANCE: f64 = 1e-6;
        let starts = [0.15, 0.3, 0.5, 0.75].into_iter().flat_map(|at| [(at, 0.04), (at, 0.15)]);
        let climb = |(centre, spread): (f64, f64)| {
            maximise(self, &[centre, spread.ln(), 0.6, 0.2, 0.2], ROUGH_TOLERANCE)
        };
        let found = starts.map(climb).filter(|optimum| optimum.value.is_finite());
        let mut optima = sorted_by(found, |optimum| -optimum.value);
        optima.dedup_by(|a, b| (a.value - b.value).abs() < 100.0 * ROUGH_TOLERANCE);
        let real = optima.iter().find(|optimum| self.doubt(optimum, trials).is_none());
        let best = maximise(self, &real.or(optima.first())?.point, 1e-12);
        let doubt = self.doubt(&best, trials);
        Some((best, doubt))
    }

    /// Why this curve's peak can't be trusted, if it can't.
    fn doubt(&self, curve: &Optimum, trials: &[Tally]) -> Option<Doubt> {
        let half_width = 0.5 * FWHM_PER_SD * curve.point[LOG_SPREAD].exp();
        let [first, after] = [-half_width, half_width]
            .map(|offset| self.times.partition_point(|&time| time < curve.point[CENTRE] + offset));
        if curve.held[..=HEIGHT].contains(&true) || !curve.converged {
            Some((Status::AtBound, "The rates have no clear peak within the trial."))
        } else if trials.iter().filter(|trial| !trial.is_empty()).nth(1).is_none() {
            Some((Status::NoTrend, "One trial can't tell a peak from a burst of responses."))
        } else if !has_peak(trials, &self.weights, first..after) {
            Some((Status::NoTrend, "The rate doesn't rise and fall by more than trials differ."))
        } else {
            None
        }
    }

    /// Bins of one trial aren't independent, so the errors come from the spread between trials of
    /// each trial's pull on the estimates.
    fn standard_errors(
        &self,
        point: &[f64],
        inverse: Option<Covariance>,
        trials: &[Tally],
        quantities: impl Fn(&[f64]) -> Vec<f64>,
    ) -> Vec<f64> {
        let gradients: Vec<[f64; SIZE]> =
            self.times.iter().map(|&time| at(point, time).1).collect();
        let count = trials.len() as f64;
        let error = |of_quantity: &Vec<f64>| {
            let direction = inverse.as_ref()?.times(of_quantity);
            let per_bin: Vec<f64> = gradients.iter().map(|g| dot(g, &direction)).collect();
            let pull =
                |bins: &Tally| bins.iter().map(|&(bin, count)| count * per_bin[bin]).sum::<f64>();
            let pulls: Vec<f64> = trials.iter().map(pull).collect();
            let mean = pulls.iter().sum::<f64>() / count;
            let squares: f64 = pulls.iter().map(|pull| (pull - mean).powi(2)).sum();
            (squares > 0.0).then(|| self.per_response * (squares * count / (count - 1.0)).sqrt())
        };
        let of_quantities = crate::optimise::gradients(point, quantities);
        of_quantities.iter().map(|gradient| error(gradient).unwrap_or(f64::NAN)).collect()
    }
}

/// Minus half the sum of squares, with the Gauss-Newton information.
impl Objective for ObservedRates {
    fn evaluate(&self, point: &[f64], derivatives: &mut Derivatives) -> f64 {
        derivatives.gradient.fill(0.0);
        derivatives.information.fill(0.0);
        let mut squares = 0.0;
        for ((&time, rate), weight) in self.times.iter().zip(&self.rates).zip(&self.weights) {
            let (fitted, gradient) = at(point, time);
            squares += weight * (rate - fitted).powi(2);
            for row in 0..SIZE {
                derivatives.gradient[row] += weight * (rate - fitted) * gradient[row];
                for column in 0..=row {
                    derivatives.information[row * SIZE + column] +=
                        weight * gradient[row] * gradient[column];
                }
            }
        }
        -0.5 * squares
    }

    fn bounds(&self, _: &[f64], index: usize) -> (f64, f64) {
        match index {
            CENTRE => (0.0, 1.0),
            // The spread runs from half a bin to half the trial. A wider bell is just a parabola.
            LOG_SPREAD => (self.times[0].ln(), 0.5_f64.ln()),
            _ => (0.0, f64::INFINITY),
        }
    }

    fn longest_step(&self) -> f64 {
        0.5
    }
}
