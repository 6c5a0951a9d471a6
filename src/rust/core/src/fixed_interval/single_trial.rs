//! Where responding starts and stops in one trial (Church, Meck & Gibbon, 1994).
//!
//! With the overall rate r, the low-high-low index is largest for the responses i < j between which
//! the cumulative record gains most on the line r·t.

use crate::report::{Parameter, Report};
use crate::sorting::sort_lengths;
use crate::status::Status;

pub const PEAK_COLUMNS: [&str; 8] = [
    "n_responses",
    "start",
    "stop",
    "middle",
    "spread",
    "rate_before",
    "rate_during",
    "rate_after",
];
pub const BREAKPOINT_COLUMNS: [&str; 6] = [
    "n_responses",
    "breakpoint",
    "rate_before",
    "rate_after",
    "quarter_life",
    "quarter_life_relative",
];

const LEAST_RESPONSES: usize = 4;
/// Gains, in responses, that differ by less than this are ties, which the earliest wins.
const TIE: f64 = 1e-7;

pub fn start_and_stop(times: &[f64], duration: f64) -> Report {
    analyse(times, duration, |times, lead| {
        let (mut lowest, mut best) = (0, (0, 1));
        for stop in 1..times.len() {
            if lead(stop) - lead(lowest) > lead(best.1) - lead(best.0) + TIE {
                best = (lowest, stop);
            }
            if lead(stop) < lead(lowest) - TIE {
                lowest = stop;
            }
        }
        let (start, stop) = (times[best.0], times[best.1]);
        vec![
            ("start", start),
            ("stop", stop),
            ("middle", (start + stop) / 2.0),
            ("spread", stop - start),
            ("rate_before", rate(best.0, start)),
            ("rate_during", rate(best.1 - best.0, stop - start)),
            ("rate_after", rate(times.len() - 1 - best.1, duration - stop)),
        ]
    })
}

/// A `duration` of NaN ends the trial at its last response.
pub fn breakpoint(times: &[f64], duration: f64) -> Report {
    let last = || times.iter().copied().fold(0.0, f64::max);
    let duration = if duration.is_nan() { last() } else { duration };
    analyse(times, duration, |times, lead| {
        let lower =
            |best: usize, next: usize| if lead(next) < lead(best) - TIE { next } else { best };
        let first = (1..times.len()).fold(0, lower);
        let quarter_life = times[times.len().div_ceil(4) - 1];
        vec![
            ("breakpoint", times[first]),
            ("rate_before", rate(first, times[first])),
            ("rate_after", rate(times.len() - 1 - first, duration - times[first])),
            ("quarter_life", quarter_life),
            ("quarter_life_relative", quarter_life / duration),
        ]
    })
}

/// Whether a response is in the trial. One on its last tick may be past it by rounding.
pub fn is_within(time: f64, duration: f64) -> bool {
    time >= 0.0 && time <= duration * (1.0 + 1e-8)
}

/// `measure` gets the sorted times, and each response's lead over the line of the overall rate.
fn analyse(
    times: &[f64],
    duration: f64,
    measure: impl Fn(&[f64], &dyn Fn(usize) -> f64) -> Vec<(&'static str, f64)>,
) -> Report {
    let mut times: Vec<f64> = times.iter().copied().filter(|&t| is_within(t, duration)).collect();
    sort_lengths(&mut times);
    let mut report = if times.len() < LEAST_RESPONSES {
        Report::failed((Status::TooFewEvents, "The trial has fewer than four responses."))
    } else if times[0] == times[times.len() - 1] {
        Report::failed((Status::NoVariation, "All the responses have the same time."))
    } else {
        let overall = times.len() as f64 / duration;
        let estimates = measure(&times, &|index| index as f64 - overall * times[index]);
        let as_term = |&(term, value): &(&'static str, f64)| Parameter::new(term, value, f64::NAN);
        Report {
            parameters: estimates.iter().map(as_term).collect(),
            estimates,
            ..Report::default()
        }
    };
    report.estimates.push(("n_responses", times.len() as f64));
    report
}

fn rate(responses: usize, time: f64) -> f64 {
    if time > 1e-9 {
        responses as f64 / time
    } else {
        f64::NAN
    }
}
