//! A record's estimates under its animal's definition.
//!
//! The shapes only decide how likely each interval is to be a pause. The means are those of the
//! record's own intervals, so a shape whose tail is slightly wrong does little harm.

use super::super::likelihood::likelihood;
use super::super::model::{BoutFit, BoutModel};
use super::super::pause_curve::Odds;
use super::super::summary::{Fitted, Summary, NOT_SEPARATED, NO_BOUTS};
use super::definition::{Definition, Pattern};
use super::placement::{change_of, Setting};
use super::record::Record;
use crate::distribution::{Component, Density, Mixture, Role, MAX_COMPONENTS};
use crate::lanes::vectorised;
use crate::likelihood::{Cells, Kind, Mass, Posterior, Sample};
use crate::models::scaled::Classes;
use crate::optimise::{dot, Covariance};
use crate::report::Report;
use crate::status::{Doubt, Status};

/// This share of an interval at the fitted mean joins each class, so that an empty class has a mean.
const PSEUDO_COUNT: f64 = 0.25;
/// A few intervals understate their own variance, so the shape's counts as this many more.
const MODELLED_COUNT: f64 = 20.0;
/// Intervals within bouts whose mean is under this many ticks mostly read as 0.
const LEAST_TICKS: f64 = 0.5;
/// A record is atypical if its distribution function strays from the fitted one by this much more
/// than chance would make it.
const GREATEST_DISTANCE: f64 = 0.1;
/// Chance keeps that distance below this over the root of the size, 99 times in 100.
const CHANCE_DISTANCE: f64 = 1.63;

pub fn measure(record: &Record, definition: &Definition) -> BoutFit {
    if definition.pattern == Pattern::Steady {
        return Report::failed(NO_BOUTS).into();
    }
    let setting = Setting::new(record, &definition.reference);
    let optimum = setting.place();
    let Some(covariance) = optimum.covariance().filter(|_| optimum.value.is_finite()) else {
        return Report::failed((Status::NotConverged, "No maximum of the likelihood was found."))
            .into();
    };
    let classes = setting.classes.changed(change_of(&optimum));
    let own = BoutModel::at_crossing(classes.mixture.clone(), classes.within);
    let search = record.view(definition.reference.is_refractory).0;
    let mut totals = class_totals(&setting.cells, &classes, own.criterion);
    totals[0].add(search.bounces, search.bounce_time / search.bounces.max(1.0));

    let fitted_means = classes.means().map(|mean| classes.mixture.shift + mean);
    let means = [0, 1].map(|class| {
        (totals[class].time + PSEUDO_COUNT * fitted_means[class])
            / (totals[class].count + PSEUDO_COUNT)
    });
    let fitted_share = classes.shares()[1] * (1.0 - classes.mixture.bounce);
    let p_end = (totals[1].count + fitted_share) / (totals[0].count + totals[1].count + 1.0);
    let [within_rate, initiation_rate] = means.map(|mean| 1.0 / (mean * record.unit));
    let estimates =
        Summary { within_rate, initiation_rate, p_end, criterion: own.criterion * record.unit };

    let variance = |gradient: [f64; 3]| dot(&gradient, &covariance.times(&gradient));
    let beyond_shift = fitted_means.map(|mean| 1.0 - classes.mixture.shift / mean);
    let excess = excess_variance(&classes, &totals, definition.pause_variation);
    let (inflation, added) = (definition.inflation, definition.variance);
    let errors = Summary::from_slice(&[
        within_rate
            * (inflation[0] * (variance([beyond_shift[0], 0.0, 0.0]) + excess[0]) + added[0])
                .sqrt(),
        initiation_rate
            * (inflation[1] * (variance([0.0, beyond_shift[1], 0.0]) + excess[1]) + added[1])
                .sqrt(),
        p_end * (inflation[2] * variance([0.0, 0.0, 1.0 - p_end]) + added[2]).sqrt(),
        estimates.criterion
            * (inflation[0] * variance(criterion_gradient(&own, &classes)) + added[3]).sqrt(),
    ]);

    let mut report = Report {
        estimates: estimates.columns(errors),
        ..terms(&classes, record.unit, &covariance, added)
    };
    let parameters = 3 + definition.parameters_per_record.round() as usize;
    let exact = Cells::new(&search.exact, classes.mixture.shift).value(&classes.mixture);
    report.likelihood = Some(likelihood(search, exact, parameters, record.unit));
    if let Some(doubt) = doubt(record, definition, &own, &totals, means) {
        report.flag(doubt);
    }
    let in_seconds = classes.mixture.scaled(record.unit);
    BoutFit { report, model: Some(BoutModel::new(in_seconds, classes.within, estimates.criterion)) }
}

fn doubt(
    record: &Record,
    definition: &Definition,
    own: &BoutModel,
    totals: &[Totals; 2],
    [within_mean, pause_mean]: [f64; 2],
) -> Option<Doubt> {
    let reference = &definition.reference.classes;
    let usual = reference.means().map(|mean| reference.mixture.shift + mean);
    let allowed = GREATEST_DISTANCE + CHANCE_DISTANCE / record.size().sqrt();
    if record.bins().ticked && within_mean < LEAST_TICKS {
        Some((
            Status::CoarseClock,
            "Intervals within bouts are shorter than the clock can measure.",
        ))
    } else if definition.pattern == Pattern::OneHump || own.criterion.is_nan() {
        Some(NOT_SEPARATED)
    } else if totals[1].complete < 0.5 {
        Some((Status::NotIdentified, "No pause was seen to end, so the mean pause is a guess."))
    } else if totals[0].complete < 0.5 {
        Some((Status::NotIdentified, "No interval is within a bout, so the rate there is a guess."))
    } else if own.criterion > pause_mean {
        Some(NOT_SEPARATED)
    } else if own.criterion * record.unit < usual[0] || within_mean * record.unit > usual[1] {
        Some((Status::Atypical, "What counts as a bout here is unlike the rest of this animal's."))
    } else if distance(record.bins(), &own.mixture) > allowed {
        Some((Status::Atypical, "The intervals are shaped unlike the rest of this animal's."))
    } else {
        None
    }
}

/// What a class is expected to hold.
#[derive(Clone, Copy, Default)]
struct Totals {
    count: f64,
    /// The part of the count that wasn't censored.
    complete: f64,
    time: f64,
    squares: f64,
}

impl Totals {
    fn add(&mut self, count: f64, length: f64) {
        self.complete += count;
        self.add_unfinished(count, length);
    }

    fn add_unfinished(&mut self, count: f64, expected_length: f64) {
        self.count += count;
        self.time += count * expected_length;
        self.squares += count * expected_length * expected_length;
    }
}

/// A bin's count, and each component's share of it.
struct Bin {
    length: f64,
    count: f64,
    shares: [f64; MAX_COMPONENTS],
}

/// The complete bins and the censored ones.
fn weighed_bins(cells: &Cells, mixture: &Mixture) -> [Vec<Bin>; 2] {
    let densities: Vec<Density> = mixture.components.iter().map(Density::without_slopes).collect();
    let (mut bins, mut masses) = ([Vec::new(), Vec::new()], vec![Mass::NONE; densities.len()]);
    vectorised(
        #[inline(always)]
        || {
            for index in 0..cells.block_count() {
                let block = cells.weigh(index, &densities, &mut masses);
                let shares = Posterior::<MAX_COMPONENTS>::new(&masses).shares;
                for (lane, &count) in block.count.0.iter().enumerate().filter(|lane| *lane.1 > 0.0)
                {
                    let (length, shares) =
                        (block.excess.0[lane] + cells.shift, shares.map(|share| share.0[lane]));
                    bins[usize::from(block.kind == Kind::Censored)].push(Bin {
                        length,
                        count,
                        shares,
                    });
                }
            }
        },
    );
    bins
}

/// Divides each bin between the classes. As in the pause curve, P(pause) never falls with length.
fn class_totals(cells: &Cells, classes: &Classes, criterion: f64) -> [Totals; 2] {
    let [complete, censored] = weighed_bins(cells, &classes.mixture);
    let pause_share = |bin: &Bin| bin.shares[classes.within..].iter().sum::<f64>().min(1.0);
    let mut pauses: Vec<f64> = complete.iter().map(pause_share).collect();
    let cut = complete.partition_point(|bin| bin.length <= criterion);
    (1..cut).rev().for_each(|index| pauses[index - 1] = pauses[index - 1].min(pauses[index]));
    (cut + 1..pauses.len()).for_each(|index| pauses[index] = pauses[index].max(pauses[index - 1]));

    let mut totals = [Totals::default(); 2];
    for (bin, pause) in complete.iter().zip(&pauses) {
        totals[0].add(bin.count * (1.0 - pause), bin.length);
        totals[1].add(bin.count * pause, bin.length);
    }
    for bin in &censored {
        let outlasted = complete.partition_point(|other| other.length <= bin.length);
        let least = pauses[..outlasted].last().copied().unwrap_or(0.0);
        let pause = pause_share(bin).max(least);
        let shares = bin.shares.split_at(classes.within);
        for (class, (weight, shares)) in
            [(1.0 - pause, shares.0), (pause, shares.1)].into_iter().enumerate()
        {
            let excess = bin.length - cells.shift;
            let parts = classes.parts()[class].iter().zip(shares);
            let (total, weighted) = parts.fold((0.0, 0.0), |sums, (component, share)| {
                (sums.0 + share, sums.1 + share * component.mean_beyond(excess))
            });
            totals[class].add_unfinished(bin.count * weight, cells.shift + weighted / total);
        }
    }
    totals
}

/// A class's mean varies more than its fitted scale does, unless it is exponential or gamma. This
/// gives the difference, on a log scale.
fn excess_variance(classes: &Classes, totals: &[Totals; 2], pause_variation: f64) -> [f64; 2] {
    let means = classes.means();
    let squares = classes.average(|c: &Component| c.mean().powi(2) * (1.0 + c.variation().powi(2)));
    let log_means = classes.average(Component::log_mean);
    let log_squares = classes.average(|c| c.log_mean().powi(2) + c.log_sd().powi(2));
    let information = classes.average(|component| component.spread.powi(-2));
    [0, 1].map(|class| {
        let Totals { count, time, squares: own_squares, .. } = totals[class];
        let (count, shift) = (count + PSEUDO_COUNT, classes.mixture.shift);
        let beyond_shift = (means[class] / (means[class] + shift)).powi(2);
        // One wide component can give a mixture any variance, so it is held to a lognormal's.
        let lognormal = (log_squares[class] - log_means[class].powi(2)).exp_m1();
        let modelled = (squares[class] / means[class].powi(2) - 1.0).min(lognormal) * beyond_shift;
        let observed = (own_squares * totals[class].count / (time * time) - 1.0).max(0.0);
        let blended = (count * observed + MODELLED_COUNT * modelled) / (count + MODELLED_COUNT);
        // No sample's squared coefficient of variation exceeds its size.
        let of_animal = [0.0, pause_variation][class].min(count);
        ((blended.max(observed).max(of_animal) - beyond_shift / information[class]).max(0.0)
            / count)
            .ln_1p()
    })
}

/// The slopes of the log criterion by the record's three parameters.
fn criterion_gradient(own: &BoutModel, classes: &Classes) -> [f64; 3] {
    const STEP: f64 = 1e-5;
    let beyond_shift = own.criterion - own.mixture.shift;
    let odds_after =
        |change| Odds::new(&classes.changed(change).mixture, &own.division).at(beyond_shift.ln());
    let [by_within, by_pause] =
        [[STEP, 0.0, 0.0], [0.0, STEP, 0.0]].map(|change| odds_after(change) / STEP);
    // Stretching both classes stretches the criterion alike, so the first two slopes sum to 1.
    [by_within, by_pause, 1.0]
        .map(|slope| slope / (by_within + by_pause) * beyond_shift / own.criterion)
}

/// The components' own parameters. The spreads belong to the definition, so they have no error here.
fn terms(classes: &Classes, unit: f64, covariance: &Covariance, added: [f64; 4]) -> Report {
    let standard_error = |by_point: &[f64]| {
        let gradient = classes.directions().map(|direction| {
            let is_moved = |role: &(usize, Role)| direction.parameters().any(|own| own == *role);
            let slopes = classes.mixture.roles().zip(by_point).filter(|(role, _)| is_moved(role));
            slopes.map(|(_, slope)| slope).sum::<f64>()
        });
        let of_definition: f64 =
            gradient.iter().zip(added).map(|(slope, added)| slope * slope * added).sum();
        covariance.standard_error(&gradient).hypot(of_definition.sqrt())
    };
    Fitted { mixture: &classes.mixture, unit, standard_error: &standard_error }.parameters()
}

/// How far the fitted survivor function passes outside the steps of the record's bins.
fn distance(bins: &Sample, mixture: &Mixture) -> f64 {
    let gap = |step: crate::likelihood::Step| {
        // Much of a tick of 0 is longer than 0.
        let fitted = mixture.survivor(step.value.max(f64::from(bins.ticked) / 3.0));
        (fitted - step.before).max(step.before - step.share - fitted)
    };
    bins.steps().map(gap).fold(0.0, f64::max)
}
