//! The error that runs of similar intervals add to the estimates.
//!
//! A record is cut into blocks. If intervals are independent, the blocks' sums vary as much as their
//! terms imply; runs make them vary more. Each block is compared with the next, because a slow
//! drift is part of what a record's estimates average over, and no error.

use super::super::moments::Moments;
use super::super::summary::Summary;

/// Fewer intervals can't show runs.
const LEAST_INTERVALS: usize = 200;
/// The excess must be this many of its own standard errors, or chance would widen every interval.
const LEAST_EVIDENCE: f64 = 2.5;

/// `errors` are those of independent intervals. `lengths` are in order, and stand for a record of
/// `size`; those above `criterion` count as pauses.
pub(super) fn widened(
    errors: Summary,
    estimates: Summary,
    lengths: &[f64],
    size: f64,
    criterion: f64,
) -> Summary {
    if lengths.len() < LEAST_INTERVALS {
        return errors;
    }
    let block_size = 2 * (lengths.len() as f64).sqrt() as usize;
    let classify = |block: &[f64]| Moments::by_class(block.iter().map(|&x| (x, x > criterion)));
    let blocks: Vec<[Moments; 2]> = lengths.chunks_exact(block_size).map(classify).collect();
    let count = |class: usize| blocks.iter().map(|block| block[class].count).sum::<f64>();
    let total = |class: usize| blocks.iter().map(|block| block[class].total).sum::<f64>();

    // Each interval's pull on the log of an estimate is a + b × length, with a and b by class.
    let on_mean = |class: usize| [-1.0 / count(class), 1.0 / total(class)];
    let all = count(0) + count(1);
    let on_share = [[-1.0 / all, 0.0], [1.0 / count(1) - 1.0 / all, 0.0]];
    let widen = |error: f64, estimate: f64, pulls: [[f64; 2]; 2]| {
        error.hypot(estimate * (excess_variance(&blocks, pulls) * all / size).sqrt())
    };
    Summary {
        within_rate: widen(errors.within_rate, estimates.within_rate, [on_mean(0), [0.0; 2]]),
        initiation_rate: widen(
            errors.initiation_rate,
            estimates.initiation_rate,
            [[0.0; 2], on_mean(1)],
        ),
        p_end: widen(errors.p_end, estimates.p_end, on_share),
        ..errors
    }
}

/// How much more the sum of all pulls varies than if they were independent; 0 without evidence.
fn excess_variance(blocks: &[[Moments; 2]], pulls: [[f64; 2]; 2]) -> f64 {
    let (mut sums, mut independent) = (vec![0.0; blocks.len()], 0.0);
    for (sum, classes) in sums.iter_mut().zip(blocks) {
        for (Moments { count, total, squares }, [a, b]) in classes.iter().zip(pulls) {
            *sum += a * count + b * total;
            independent += a * a * count + 2.0 * a * b * total + b * b * squares;
        }
    }
    let steps = (blocks.len() - 1) as f64;
    let squared_steps: f64 = sums.windows(2).map(|pair| (pair[1] - pair[0]).powi(2)).sum();
    let excess = squared_steps / 2.0 * blocks.len() as f64 / steps - independent;
    // Successive steps share a block, which makes their mean square's relative variance 3 / steps.
    if excess > LEAST_EVIDENCE * (3.0 / steps).sqrt() * independent {
        excess
    } else {
        0.0
    }
}
