//! Estimates that weight each observed interval by its probability of being a pause.
//!
//! The mixture only decides the weights. The means are the record's own, so a family whose tail is
//! slightly wrong does little harm.

use super::super::division::Division;
use super::super::pause_curve::PauseCurve;
use super::super::summary::{Fitted, Summary};
use crate::lanes::{vectorised, Lanes};
use crate::mixture::{Cells, Density, Fit, Mixture, Sample, Search, FINE_BITS};
use crate::optimise::dot;

/// The estimates and their standard errors.
pub(super) fn summarise(
    fitted: &Fitted,
    search: &Search,
    fit: &Fit,
    division: &Division,
) -> (Summary, Summary) {
    let shift = fit.mixture.shift;
    let binned = search.exact.counts.is_empty().then(|| search.exact.binned(FINE_BITS, shift));
    let cells = Cells::new(binned.as_ref().unwrap_or(&search.exact), shift);
    let sorted = fit.mixture.sorted();
    let curve = PauseCurve::new(&sorted, division);
    let expected = expectations(&cells, &sorted, &curve);

    let totals = |expected: &[Expected]| {
        let total = |field: fn(&Expected) -> f64| {
            expected.iter().map(|cell| cell.count * field(cell)).sum::<f64>()
        };
        [total(|cell| cell.pause), total(|cell| cell.pause_time), total(|cell| cell.time)]
    };
    let [pauses, pause_time, time] = totals(&expected);
    let size = search.size();
    let (others, other_time) = (size - pauses, time - pause_time + search.bounce_time);
    let (criterion, criterion_error) = fitted.criterion(division, curve.crossing);
    let estimates = Summary {
        within_rate: others / (other_time * fitted.unit),
        initiation_rate: pauses / (pause_time * fitted.unit),
        p_end: pauses / size,
        criterion,
    };

    // An interval moves the three totals itself, and again through the fitted parameters.
    let gradients = fitted.gradients(|moved| {
        let expected = expectations(&cells, &moved, &PauseCurve::new(&moved, division));
        totals(&expected)
            .into_iter()
            .chain(expected.iter().map(|cell| cell.log_probability))
            .collect()
    });
    let (by_parameter, scores) = gradients.split_at(3);
    let covariance = fit.optimum.covariance();
    let through_fit: Vec<Vec<f64>> = by_parameter
        .iter()
        .map(|gradient| {
            covariance.as_ref().map_or_else(Vec::new, |covariance| covariance.times(gradient))
        })
        .collect();
    // `slopes` are those of the estimate's logarithm by the three totals.
    let relative_error = |slopes: [f64; 3]| {
        let (mut sum, mut squares) = (0.0, 0.0);
        for (cell, score) in expected.iter().zip(scores) {
            let own = [cell.pause, cell.pause_time, cell.time];
            let influence: f64 = (0..3)
                .map(|total| slopes[total] * (own[total] + dot(&through_fit[total], score)))
                .sum();
            sum += cell.count * influence;
            squares += cell.count * influence * influence;
        }
        (squares - sum * sum / size).max(0.0).sqrt()
    };
    // One or two pauses can't show their own spread, so it is at least an exponential's there.
    let least_pause_error = if pauses < 3.0 { pauses.powf(-0.5) } else { 0.0 };
    let errors = Summary {
        within_rate: estimates.within_rate
            * relative_error([-1.0 / others, 1.0 / other_time, -1.0 / other_time]),
        initiation_rate: estimates.initiation_rate
            * relative_error([1.0 / pauses, -1.0 / pause_time, 0.0]).max(least_pause_error),
        p_end: estimates.p_end * relative_error([1.0 / pauses, 0.0, 0.0]),
        criterion: criterion_error,
    };
    (estimates, errors)
}

/// The share of pauses alone, among a binned sample's lengths.
pub(super) fn p_end(bins: &Sample, sorted: &Mixture, division: &Division) -> f64 {
    let pauses = PauseCurve::new(sorted, division).probabilities(bins.values.clone());
    dot(&pauses, &bins.counts) / bins.size
}

/// What a cell's intervals are expected to contribute, given that a tick hides their exact length.
struct Expected {
    count: f64,
    log_probability: f64,
    pause: f64,
    pause_time: f64,
    time: f64,
}

fn expectations(cells: &Cells, mixture: &Mixture, curve: &PauseCurve) -> Vec<Expected> {
    let densities: Vec<Density> = mixture.components.iter().map(Density::new).collect();
    let mut expected = Vec::with_capacity(cells.sample.values.len());
    let (mut scratch, mut log_densities) = (None, Vec::new());
    vectorised(
        #[inline(always)]
        || {
            for block in 0..cells.block_count() {
                let (counts, nodes) = cells.block(block, true, &mut scratch);
                log_densities.clear();
                let mut ln_scale = Lanes::splat(f64::NEG_INFINITY);
                for node in nodes {
                    let log_density = Density::ln_sum(&densities, node.y, node.ln_y);
                    ln_scale = ln_scale.max(log_density);
                    log_densities.push(log_density);
                }
                let [mut mass, mut pause, mut pause_time, mut time] = [Lanes::ZERO; 4];
                for (node, &log_density) in nodes.iter().zip(&log_densities) {
                    let weight = node.weight * (log_density - ln_scale).exp();
                    let (length, paused) = (node.y + cells.shift, weight * curve.at(node.y));
                    mass += weight;
                    pause += paused;
                    pause_time += paused * length;
                    time += weight * length;
                }
                let log_probability = ln_scale + mass.ln();
                let [pause, pause_time, time] = [pause / mass, pause_time / mass, time / mass];
                expected.extend(counts.0.iter().enumerate().filter(|cell| *cell.1 > 0.0).map(
                    |(lane, &count)| Expected {
                        count,
                        log_probability: log_probability.0[lane],
                        pause: pause.0[lane],
                        pause_time: pause_time.0[lane],
                        time: time.0[lane],
                    },
                ));
            }
        },
    );
    expected
}
