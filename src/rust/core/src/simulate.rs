//! Records of events drawn from a known bout structure.

use rand::Rng;

use crate::distribution::{Component, Family, Mixture};
use crate::interrupt;
use crate::optimise::find_root;

/// Independent intervals from a mixture, each within a bout or a pause.
#[derive(Clone, Debug)]
pub struct Process {
    pub mixture: Mixture,
    /// Whether each component's intervals are pauses.
    pub pauses: Vec<bool>,
    pub drift: Drift,
    /// Times are rounded down to whole ticks.
    pub tick: Option<f64>,
}

/// The logs of the factors by which the process has changed at the end of a record.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Drift {
    pub within_rate: f64,
    pub initiation_rate: f64,
    pub pause_odds: f64,
}

/// Where a record ends. Drift is even in the same measure.
#[derive(Clone, Copy, Debug)]
pub enum Length {
    Intervals(usize),
    Seconds(f64),
}

#[derive(Clone, Debug, Default)]
pub struct Events {
    /// The first is 0.
    pub times: Vec<f64>,
    /// Whether each interval is a pause. There is one fewer than there are times.
    pub pauses: Vec<bool>,
    /// The interval that the record's end cut short, in full, and whether it is a pause.
    pub unfinished: Option<(f64, bool)>,
}

/// The number and the summed length of the intervals within bouts, and then of the pauses.
#[derive(Clone, Copy, Debug, Default)]
pub struct IntervalTotals {
    pub counts: [f64; 2],
    pub seconds: [f64; 2],
}

impl IntervalTotals {
    /// An unfinished interval counts in full, which frees the totals of the bias of censoring.
    pub fn of<'a>(stretches: impl Iterator<Item = &'a Events>) -> Self {
        let mut totals = IntervalTotals::default();
        for events in stretches {
            let lengths = events.times.windows(2).map(|pair| pair[1] - pair[0]);
            let finished = lengths.zip(events.pauses.iter().copied());
            for (length, pause) in finished.chain(events.unfinished) {
                totals.counts[usize::from(pause)] += 1.0;
                totals.seconds[usize::from(pause)] += length;
            }
        }
        totals
    }
}

impl Events {
    /// The one simulator of intervals. `draw` takes the time and the progress from 0 to 1 through
    /// the record, and gives the next interval and whether it is a pause.
    #[inline]
    pub fn draw(length: Length, mut draw: impl FnMut(f64, f64) -> (f64, bool)) -> Events {
        let (most_intervals, latest) = match length {
            Length::Intervals(count) => (count, f64::INFINITY),
            Length::Seconds(seconds) => (usize::MAX, seconds),
        };
        let (mut events, mut time) = (Events { times: vec![0.0], ..Events::default() }, 0.0);
        while events.pauses.len() < most_intervals && !interrupt::requested() {
            let progress = (events.pauses.len() as f64 / most_intervals as f64).max(time / latest);
            let (interval, pause) = draw(time, progress);
            time += interval;
            if time > latest {
                events.unfinished = Some((interval, pause));
                break;
            }
            events.times.push(time);
            events.pauses.push(pause);
        }
        events
    }

    pub fn rounded(mut self, tick: Option<f64>) -> Events {
        if let Some(tick) = tick {
            self.times.iter_mut().for_each(|time| *time = (*time / tick).floor() * tick);
        }
        self
    }
}

impl Process {
    pub fn simulate(&self, length: Length, rng: &mut impl Rng) -> Events {
        Events::draw(length, |_, progress| self.draw(progress, rng)).rounded(self.tick)
    }

    /// An interval and whether it is a pause, at `progress` from 0 to 1 through the record.
    #[inline]
    pub fn draw(&self, progress: f64, rng: &mut impl Rng) -> (f64, bool) {
        let Mixture { components, shift, bounce, bounce_limit } = &self.mixture;
        if *bounce > 0.0 && rng.gen::<f64>() < *bounce {
            return (bounce_limit * rng.gen::<f64>(), false);
        }
        let factor = |drift: f64| if drift == 0.0 { 1.0 } else { (drift * progress).exp() };
        let odds = factor(self.drift.pause_odds);
        let weight =
            |index: usize| components[index].weight * if self.pauses[index] { odds } else { 1.0 };
        let mut left = rng.gen::<f64>() * (0..components.len()).map(weight).sum::<f64>();
        let last = components.len() - 1;
        let used_up = |index: &usize| {
            left -= weight(*index);
            left < 0.0
        };
        let chosen = (0..last).find(used_up).unwrap_or(last);

        let pause = self.pauses[chosen];
        let drift = if pause { self.drift.initiation_rate } else { self.drift.within_rate };
        (shift + components[chosen].draw(rng) * factor(-drift), pause)
    }
}

/// The component with this mean and coefficient of variation, which an exponential ignores.
pub fn component_with_moments(family: Family, weight: f64, mean: f64, cv: f64) -> Component {
    let standard = |spread| Component { family, weight, location: 0.0, spread };
    let excess = |spread| (standard(spread).variation() / cv).ln();
    let widest = if family == Family::Frechet { 0.4999 } else { 12.0 };
    let spread = if family.has_spread() {
        find_root(excess, 1e-3, widest, 1e-12).unwrap_or(f64::NAN)
    } else {
        1.0
    };
    Component { location: (mean / standard(spread).mean()).ln(), ..standard(spread) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::streams;

    #[test]
    fn components_have_the_moments_asked_for() {
        let mut rng = streams(1).next().unwrap();
        for family in Family::ALL {
            let cv = if family.has_spread() { 0.4 } else { 1.0 };
            let component = component_with_moments(family, 1.0, 3.0, cv);
            let draws: Vec<f64> = (0..200_000).map(|_| component.draw(&mut rng)).collect();
            let moment = |power| draws.iter().map(|x| (x / 3.0).powi(power)).sum::<f64>() / 2e5;
            assert!((moment(1) - 1.0).abs() < 0.01, "{family:?}");
            assert!((moment(2) / (1.0 + cv * cv) - 1.0).abs() < 0.015, "{family:?}");
        }
    }

    #[test]
    fn only_bounces_fall_below_the_shift() {
        let components = vec![component_with_moments(Family::Exponential, 1.0, 1.0, 1.0)];
        let mixture = Mixture { components, shift: 0.5, bounce: 0.1, bounce_limit: 0.4 };
        let process = Process { mixture, pauses: vec![true], drift: Drift::default(), tick: None };
        let events = process.simulate(Length::Intervals(10_000), &mut streams(1).next().unwrap());
        for (times, &pause) in events.times.windows(2).zip(&events.pauses) {
            assert_eq!(times[1] - times[0] >= 0.5, pause);
        }
        assert!((900..1100).contains(&events.pauses.iter().filter(|&&pause| !pause).count()));
    }
}
