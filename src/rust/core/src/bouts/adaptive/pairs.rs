//! Chooses the pair of families that suits a study best, and decides whether to trust it.
//!
//! Families count the pauses that hide among short intervals by extending the shape of the visible
//! ones. That is safe only if the same two shapes describe every animal.

use super::animal::GUIDE_INTERVALS;
use super::boundary::{Level, Profile};
use super::definition::Reference;
use super::families::{
    fit_jointly, log_summary, pair_like, short_mode, with_short_mode, Joint, FAMILIES,
};
use super::guide::PANEL_ANIMALS;
use super::histogram::Histogram;
use super::misfit::misfit;
use super::record::{spread, total_size, Record};
use crate::distribution::{Component, Family, Mixture};
use crate::models::scaled::Classes;
use crate::parallel;
use crate::sorting::sorted_by;

/// Families are compared on at most this many of an animal's intervals, in 2 to 8 records.
const COMPARED_INTERVALS: f64 = 4000.0;
const MOST_COMPARED: usize = 8;
/// The greatest deviance per bin. The true families give about 0.6, and AIC's limit would be 2.
const GREATEST_MISFIT: f64 = 1.7;
/// The most log-likelihood that an animal may gain, on average, from spreads of its own. Chance
/// gives up to 1.
const GREATEST_GAIN: f64 = 2.0;
/// How far the log of the pair's criterion may lie from an animal's own boundary.
const GREATEST_DEPARTURE: f64 = 1.0;
/// Each record's own scale hides part of the pauses' spread: a tenth of the variance at this many
/// pauses a record. With fewer, no spread is fitted to them.
const LEAST_PAUSES: f64 = 10.0;
/// Leeways for the log of a spread: one that leaves it free, and one that all but fixes it.
const FREE: f64 = 1.5;
const FIXED: f64 = 0.02;

/// Records that share their shapes while families are compared: each animal's, and then those of
/// all the animals that have too few intervals for shapes of their own.
fn groups<'a>(panel: &[Vec<&'a Record>]) -> Vec<Vec<&'a Record>> {
    let in_order =
        |records: &[&'a Record]| sorted_by(records.iter().copied(), |record| record.rank);
    let (full, thin): (Vec<_>, Vec<_>) = panel
        .iter()
        .map(|records| in_order(records))
        .partition(|records| total_size(records) >= GUIDE_INTERVALS);
    let full = sorted_by(full, |records| records.iter().map(|record| record.rank).sum());
    let enough = |records: &Vec<&'a Record>, most: usize| {
        let wanted = COMPARED_INTERVALS / total_size(records) * records.len() as f64;
        spread(records, (wanted.ceil() as usize).clamp(2, most))
    };
    let mut groups: Vec<Vec<&Record>> = spread(&full.iter().collect::<Vec<_>>(), PANEL_ANIMALS)
        .into_iter()
        .map(|own| enough(own, MOST_COMPARED))
        .collect();
    groups.extend(
        Some(in_order(&thin.concat()))
            .filter(|thin| !thin.is_empty())
            .map(|thin| enough(&thin, usize::MAX)),
    );
    groups
}

/// One pair of families, fitted to each group.
struct Candidate {
    families: [Family; 2],
    fits: Vec<Joint>,
    /// The log-likelihood, less what AIC asks of every parameter and BIC of each kind once.
    score: f64,
}

impl Candidate {
    /// The log-likelihood that the average group gains over the `shared` fits.
    fn gain_over(&self, shared: &[Joint]) -> f64 {
        let total = |fits: &[Joint]| fits.iter().map(|fit| fit.placed.log_lik).sum::<f64>();
        (total(&self.fits) - total(shared)) / shared.len() as f64
    }
}

/// The groups on which pairs are compared, and what their histograms show.
struct Comparison<'a> {
    groups: Vec<Vec<&'a Record>>,
    sizes: Vec<f64>,
    bounces: Vec<Option<Component>>,
    boundaries: Vec<f64>,
    typical: &'a Reference,
}

impl<'a> Comparison<'a> {
    fn new(panel: &[Vec<&'a Record>], typical: &'a Reference, level: Level) -> Self {
        let groups = groups(panel);
        let survey = |group: usize| {
            let histogram = Histogram::pooled(&groups[group]);
            let boundary = Profile::new(&histogram).boundary(Some(level));
            (short_mode(&histogram, boundary), boundary)
        };
        let (bounces, boundaries) = parallel::map(groups.len(), survey).into_iter().unzip();
        let sizes = groups.iter().map(|records| total_size(records)).collect();
        Comparison { groups, sizes, bounces, boundaries, typical }
    }

    fn fit_groups(&self, pair: &Reference, spread_leeway: f64) -> Vec<Joint> {
        parallel::map(self.groups.len(), |group| {
            let start = with_short_mode(pair, self.bounces[group]);
            fit_jointly(&self.groups[group], &start, spread_leeway, false)
        })
    }

    fn fit(&self, families: [Family; 2], is_refractory: bool) -> Candidate {
        let fits = self.fit_groups(&pair_like(self.typical, families, is_refractory), FREE);
        // A shift at the shortest interval gains twice as much by chance as other parameters do.
        let cost = if is_refractory { 2.0 } else { 1.0 };
        let by_aic: f64 = fits.iter().map(|fit| fit.placed.log_lik - cost * fit.parameters).sum();
        let kinds = families.iter().filter(|family| family.has_spread()).count()
            + usize::from(is_refractory);
        let score = by_aic - 0.5 * kinds as f64 * self.sizes.iter().sum::<f64>().ln();
        Candidate { families, fits, score }
    }

    /// Fits each group again, with the spreads that the study has on average.
    fn with_shared_spreads(&self, candidate: &Candidate) -> Vec<Joint> {
        self.fit_groups(&average_pair(candidate, &self.sizes).at_crossing(), FIXED)
    }

    fn fits_well(&self, fits: &[Joint]) -> bool {
        let excess = |group: usize| {
            let Joint { placed, reference, .. } = &fits[group];
            let (deviance, bins) = misfit(&self.groups[group], placed, reference);
            deviance - GREATEST_MISFIT * bins
        };
        parallel::map(fits.len(), excess).iter().sum::<f64>() < 0.0
    }

    /// Whether every group's criterion is near its histogram's boundary, or its classes far apart.
    fn keeps_level(&self, fits: &[Joint]) -> bool {
        // Where bouts are very short, a histogram has no trough and its boundary is no guide.
        let is_near = |(fit, own): (&Joint, &f64)| {
            let [within, pause] = fit.reference.classes.average(Component::log_mean);
            pause - within > 2.0 * GREATEST_DEPARTURE
                || (fit.reference.clone().at_crossing().boundary - own).abs() < GREATEST_DEPARTURE
        };
        fits.iter().zip(&self.boundaries).all(is_near)
    }

    /// Each class in turn tries every family, while the other keeps its best so far.
    fn search(&self) -> Vec<Candidate> {
        let records: usize = self.groups.iter().map(Vec::len).sum();
        let pauses = self.sizes.iter().sum::<f64>() * self.typical.classes.shares()[1];
        let is_sparse = pauses < LEAST_PAUSES * records as f64;
        let options = [&FAMILIES[..], if is_sparse { &[Family::Exponential] } else { &FAMILIES }];
        let mut tried = vec![self.fit([Family::Gamma, options[1][0]], false)];
        // Animals whose spreads differ this much under one pair differ under any, unless the cause
        // is their refractory periods. Most real studies stop here.
        if self.groups.len() > 1
            && tried[0].gain_over(&self.with_shared_spreads(&tried[0])) > 4.0 * GREATEST_GAIN
        {
            return vec![self.fit([Family::Exponential; 2], true)];
        }
        let try_each = |tried: &mut Vec<Candidate>, mut pairs: Vec<[Family; 2]>| {
            pairs.retain(|&pair| tried.iter().all(|candidate| candidate.families != pair));
            tried.extend(parallel::map(pairs.len(), |index| self.fit(pairs[index], false)));
        };
        for class in [1, 0, 1] {
            let with = |&family: &Family| {
                let mut families = best(&tried).families;
                families[class] = family;
                families
            };
            let pairs = options[class].iter().map(with).collect();
            try_each(&mut tried, pairs);
        }
        try_each(&mut tried, vec![[Family::Exponential; 2]]);
        tried.push(self.fit([Family::Exponential; 2], true));
        tried
    }
}

fn best(tried: &[Candidate]) -> &Candidate {
    tried.iter().max_by(|a, b| a.score.total_cmp(&b.score)).expect("a pair has been tried")
}

/// The typical shapes under the best pair of families, if that pair can be trusted, and the variance
/// that choosing it adds.
pub(super) fn by_families(
    panel: &[Vec<&Record>],
    typical: &Reference,
    level: Level,
) -> Option<(Reference, [f64; 4])> {
    let comparison = Comparison::new(panel, typical, level);
    let tried = comparison.search();
    let winner = best(&tried);
    let shared = comparison.with_shared_spreads(winner);
    // Pauses with a free spread can take over part of the hump within bouts, and still fit. They
    // must divide where the histograms do, and one pair of spreads must serve all animals.
    let is_safe = !winner.families[1].has_spread()
        || (winner.gain_over(&shared) < GREATEST_GAIN && comparison.keeps_level(&shared));
    (is_safe && comparison.fits_well(&shared)).then(|| {
        let pair = average_pair(winner, &comparison.sizes).at_crossing();
        (pair, rivals_variance(winner, &tried, &comparison.sizes))
    })
}

/// The average of the groups' fits, without any mode of switch bounce.
fn average_pair(candidate: &Candidate, sizes: &[f64]) -> Reference {
    let average = |value: &dyn Fn(&Reference) -> f64| {
        let weighted =
            candidate.fits.iter().zip(sizes).map(|(fit, size)| size * value(&fit.reference));
        weighted.sum::<f64>() / sizes.iter().sum::<f64>()
    };
    let main = |reference: &Reference, class: usize| {
        reference.classes.mixture.components[reference.classes.within - 1 + class]
    };
    let odds =
        average(&|reference| (main(reference, 1).weight / main(reference, 0).weight).ln()).exp();
    let component = |class: usize| Component {
        family: candidate.families[class],
        weight: [1.0, odds][class] / (1.0 + odds),
        location: average(&|reference| main(reference, class).location),
        spread: average(&|reference| main(reference, class).spread.ln()).exp(),
    };
    let shift = average(&|reference| reference.classes.mixture.shift);
    let mixture = Mixture { shift, ..Mixture::new(vec![component(0), component(1)]) };
    Reference {
        classes: Classes { mixture, within: 1 },
        boundary: average(&|reference| reference.boundary),
        is_refractory: candidate.fits[0].reference.is_refractory,
    }
}

/// The mean squared difference that choosing other families would make, each weighted by how likely
/// it is to be the right choice.
fn rivals_variance(winner: &Candidate, tried: &[Candidate], sizes: &[f64]) -> [f64; 4] {
    let summary = |candidate: &Candidate| log_summary(&average_pair(candidate, sizes).classes);
    let (chosen, mut variance, mut total) = (summary(winner), [0.0; 4], 0.0);
    for rival in tried {
        let weight = (rival.score - winner.score).exp();
        if weight > 1e-3 {
            total += weight;
            for ((sum, own), other) in variance.iter_mut().zip(chosen).zip(summary(rival)) {
                *sum += weight * (other - own).powi(2).max(0.0);
            }
        }
    }
    variance.map(|sum| sum / total)
}
