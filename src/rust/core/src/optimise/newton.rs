//! Maximises a function within bounds by damped Newton steps. It is written as an argmin solver,
//! because argmin's own solvers take no bounds.

use argmin::core::{
    Error, Executor, IterState, Problem, Solver, TerminationReason, TerminationStatus, KV,
};

use super::matrix::{dot, Cholesky, Covariance};
use crate::interrupt;

const MAX_ITERATIONS: u64 = 1000;
const LEAST_DAMPING: f64 = 1e-10;
const MOST_DAMPING: f64 = 1e10;
/// The last step is taken without evaluating it. It may be this long, or as long as the square root
/// of the tolerance if that is greater.
const LEAST_LAST_STEP: f64 = 0.01;
/// The climb counts as converged after this many steps without a real gain, which mean a flat ridge
/// or a kink.
const MAX_IDLE_STEPS: u32 = 4;
/// The climb also counts as converged if this many steps gain less than 20 tolerances each.
const STRETCH: u64 = 50;

#[derive(Clone, Debug)]
pub struct Derivatives {
    pub gradient: Vec<f64>,
    /// Minus the Hessian, or a stand-in such as the expected information, stored by rows.
    /// Only entries with row ≥ column are read.
    pub information: Vec<f64>,
}

impl Derivatives {
    pub fn new(size: usize) -> Self {
        Derivatives { gradient: vec![0.0; size], information: vec![0.0; size * size] }
    }

    fn entries(&mut self) -> impl Iterator<Item = &mut f64> {
        self.gradient.iter_mut().chain(&mut self.information)
    }

    pub fn clear(&mut self) {
        self.entries().for_each(|entry| *entry = 0.0);
    }

    pub fn add(&mut self, other: &Derivatives) {
        let terms = other.gradient.iter().chain(&other.information);
        self.entries().zip(terms).for_each(|(sum, term)| *sum += term);
    }
}

/// A function to maximise. Its parameters should be of order 1: logs, logits, or scaled.
pub trait Objective {
    /// The value at `point`. Overwrites `derivatives`.
    fn evaluate(&self, point: &[f64], derivatives: &mut Derivatives) -> f64;

    /// The range of one parameter, which may depend on earlier ones. A parameter is fixed if both
    /// ends are equal.
    fn bounds(&self, point: &[f64], index: usize) -> (f64, f64);

    /// The most that one step may change a parameter.
    fn longest_step(&self) -> f64 {
        1.5
    }
}

#[derive(Clone, Debug)]
pub struct Optimum {
    pub point: Vec<f64>,
    pub value: f64,
    pub converged: bool,
    /// Which parameters a bound holds back.
    pub held: Vec<bool>,
    pub derivatives: Derivatives,
}

impl Optimum {
    /// The objective at `point`, moved within the bounds, before any climbing.
    pub fn at(objective: &impl Objective, point: &[f64]) -> Self {
        let mut point = point.to_vec();
        clamp(objective, &mut point);
        let mut derivatives = Derivatives::new(point.len());
        let value = objective.evaluate(&point, &mut derivatives);
        Optimum { held: vec![false; point.len()], point, value, converged: false, derivatives }
    }

    pub fn covariance(&self) -> Option<Covariance> {
        Covariance::new(&self.derivatives.information, &self.held)
    }
}

/// Climbs from `start` until less than `tolerance` is left to gain.
pub fn maximise<O: Objective>(objective: &O, start: &[f64], tolerance: f64) -> Optimum {
    let solver = Newton::new(objective, start, tolerance);
    let run = Executor::new(objective, solver)
        .configure(|state| state.max_iters(MAX_ITERATIONS))
        .timer(false)
        .run();
    run.expect("the solver returns no errors").solver.best
}

struct Newton {
    best: Optimum,
    tolerance: f64,
    damping: f64,
    idle_steps: u32,
    value_before_stretch: f64,
    factor: Cholesky,
    step: Vec<f64>,
    trial: Vec<f64>,
    trial_derivatives: Derivatives,
}

fn clamp(objective: &impl Objective, point: &mut [f64]) {
    for index in 0..point.len() {
        let (lower, upper) = objective.bounds(point, index);
        point[index] = point[index].max(lower).min(upper);
    }
}

impl Newton {
    fn new(objective: &impl Objective, start: &[f64], tolerance: f64) -> Self {
        let size = start.len();
        let best = Optimum::at(objective, start);
        Newton {
            value_before_stretch: best.value,
            best,
            tolerance,
            damping: LEAST_DAMPING,
            idle_steps: 0,
            factor: Cholesky::new(size),
            step: vec![0.0; size],
            trial: vec![0.0; size],
            trial_derivatives: Derivatives::new(size),
        }
    }

    fn hold_at_bounds(&mut self, objective: &impl Objective) {
        let Optimum { point, held, derivatives, .. } = &mut self.best;
        for (index, held) in held.iter_mut().enumerate() {
            let (lower, upper) = objective.bounds(point, index);
            let slope = derivatives.gradient[index];
            *held =
                (point[index] <= lower && slope <= 0.0) || (point[index] >= upper && slope >= 0.0);
        }
    }

    /// Solves for the step, if this much damping makes the information positive definite.
    fn solve(&mut self, damping: f64) -> bool {
        let Optimum { held, derivatives, .. } = &self.best;
        let size = held.len();
        let diagonal = |index: usize| derivatives.information[index * (size + 1)].abs();
        // Damping in proportion to the diagonal alone would leave flat directions undamped.
        let floor = 1e-3 * (0..size).map(diagonal).sum::<f64>() / size as f64 + 1e-9;
        let definite = self.factor.factorise(|row, column| {
            let entry = derivatives.information[row * size + column];
            match (held[row] || held[column], row == column) {
                (true, on_diagonal) => f64::from(on_diagonal),
                (false, true) => entry + damping * (entry.abs() + floor),
                (false, false) => entry,
            }
        });
        if definite {
            for (index, step) in self.step.iter_mut().enumerate() {
                *step = if held[index] { 0.0 } else { derivatives.gradient[index] };
            }
            self.factor.solve(&mut self.step);
        }
        definite
    }

    fn damp(&mut self) {
        self.damping = (self.damping * 5.0).max(1e-4);
    }

    fn step_length(&self) -> f64 {
        self.step.iter().fold(0.0, |most, step| step.abs().max(most))
    }

    /// Makes the trial point, and gives the gain that is expected there.
    fn propose(&mut self, objective: &impl Objective) -> f64 {
        for (index, trial) in self.trial.iter_mut().enumerate() {
            *trial = self.best.point[index] + self.step[index];
        }
        clamp(objective, &mut self.trial);
        0.5 * dot(&self.step, &self.best.derivatives.gradient)
    }

    fn advance(&mut self, objective: &impl Objective) {
        self.hold_at_bounds(objective);
        let mut is_solved = self.solve(LEAST_DAMPING);
        if is_solved && self.step_length() < self.tolerance.sqrt().max(LEAST_LAST_STEP) {
            let expected = self.propose(objective);
            if expected < self.tolerance {
                // So near the maximum the quadratic model is exact, and the last step needs no
                // evaluation.
                self.best.point.copy_from_slice(&self.trial);
                self.best.value += expected;
                self.best.converged = true;
                return;
            }
        }
        if self.damping > LEAST_DAMPING {
            is_solved = self.solve(self.damping);
        }
        while !(is_solved && self.step_length() <= objective.longest_step()) {
            self.damp();
            if self.damping > MOST_DAMPING {
                return;
            }
            is_solved = self.solve(self.damping);
        }
        let expected = self.propose(objective);
        let value = objective.evaluate(&self.trial, &mut self.trial_derivatives);
        let gain = value - self.best.value;
        if gain > 0.0 {
            std::mem::swap(&mut self.best.point, &mut self.trial);
            std::mem::swap(&mut self.best.derivatives, &mut self.trial_derivatives);
            self.best.value = value;
            if gain > 0.5 * expected {
                self.damping = if self.damping < 1e-4 { LEAST_DAMPING } else { self.damping / 8.0 };
            }
        } else {
            self.damp();
            self.damping *= 2.0;
        }
        let idle = gain < self.tolerance && (gain > 0.0 || expected < self.tolerance);
        self.idle_steps =
            if gain >= self.tolerance { 0 } else { self.idle_steps + u32::from(idle) };
        self.best.converged = self.idle_steps >= MAX_IDLE_STEPS;
    }
}

type Progress = IterState<(), (), (), (), (), f64>;

impl<O: Objective> Solver<&O, Progress> for Newton {
    const NAME: &'static str = "Bounded damped Newton";

    fn next_iter(
        &mut self,
        problem: &mut Problem<&O>,
        state: Progress,
    ) -> Result<(Progress, Option<KV>), Error> {
        if let Some(objective) = problem.problem {
            self.advance(objective);
        }
        if state.iter % STRETCH == STRETCH - 1 {
            let before = std::mem::replace(&mut self.value_before_stretch, self.best.value);
            self.best.converged |=
                self.best.value - before < 20.0 * STRETCH as f64 * self.tolerance;
        }
        Ok((state.cost(-self.best.value), None))
    }

    fn terminate(&mut self, _: &Progress) -> TerminationStatus {
        let hopeless = !self.best.value.is_finite() || self.damping > MOST_DAMPING;
        if self.best.converged {
            TerminationStatus::Terminated(TerminationReason::SolverConverged)
        } else if hopeless || interrupt::requested() {
            TerminationStatus::Terminated(TerminationReason::Interrupt)
        } else {
            TerminationStatus::NotTerminated
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Minus Rosenbrock's function, whose maximum is at (1, 1), with an upper bound on x.
    struct Valley(f64);

    impl Objective for Valley {
        fn evaluate(&self, point: &[f64], derivatives: &mut Derivatives) -> f64 {
            let (x, y) = (point[0], point[1]);
            let bend = y - x * x;
            derivatives.gradient = vec![2.0 * (1.0 - x) + 400.0 * x * bend, -200.0 * bend];
            derivatives.information =
                vec![2.0 - 400.0 * y + 1200.0 * x * x, 0.0, -400.0 * x, 200.0];
            -(1.0 - x).powi(2) - 100.0 * bend * bend
        }

        fn bounds(&self, _: &[f64], index: usize) -> (f64, f64) {
            (-10.0, [self.0, 10.0][index])
        }
    }

    #[test]
    fn finds_the_free_and_the_bounded_maximum() {
        for (bound, x) in [(10.0, 1.0), (0.5, 0.5)] {
            let found = maximise(&Valley(bound), &[-1.2, 1.0], 1e-10);
            assert!(found.converged);
            assert!((found.point[0] - x).abs() < 1e-6 && (found.point[1] - x * x).abs() < 1e-6);
            assert_eq!(found.held, [bound == x, false]);
        }
    }
}
