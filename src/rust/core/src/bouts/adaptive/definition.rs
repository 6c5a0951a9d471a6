//! What a bout is for one animal, or for the study's typical animal.

use crate::bouts::model::BoutModel;
use crate::models::scaled::Classes;

/// The two shapes, at the scales and shares of a typical record, in seconds.
#[derive(Clone, Debug)]
pub struct Reference {
    pub classes: Classes,
    /// The log length at which pauses begin.
    pub boundary: f64,
    /// Whether each record has a refractory period of its own before the shapes.
    pub is_refractory: bool,
}

impl Reference {
    /// Moves the boundary to where the classes' densities meet, if they do.
    pub(super) fn at_crossing(self) -> Reference {
        let criterion = log_criterion(&self.classes);
        Reference { boundary: if criterion.is_nan() { self.boundary } else { criterion }, ..self }
    }
}

pub(super) fn log_criterion(classes: &Classes) -> f64 {
    BoutModel::at_crossing(classes.mixture.clone(), classes.within).criterion.ln()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    Bouts,
    /// The intervals vary too much for a steady process, but form one hump.
    OneHump,
    /// One process describes the intervals, and they vary no more than a Poisson process's.
    Steady,
}

impl Pattern {
    pub const ALL: [Pattern; 3] = [Pattern::Bouts, Pattern::OneHump, Pattern::Steady];
}

#[derive(Clone, Debug)]
pub struct Definition {
    pub reference: Reference,
    /// Whether the shapes are standard families. Otherwise they are read off the histogram.
    pub has_families: bool,
    pub pattern: Pattern,
    /// What the definition's own uncertainty adds to the variance of the logs of a record's mean
    /// interval within bouts, mean pause, share of pauses and criterion.
    pub variance: [f64; 4],
    /// The factors by which runs of similar intervals multiply the variance of the first three.
    pub inflation: [f64; 3],
    /// The squared coefficient of variation of all the animal's pauses. A record may happen to hold
    /// none of the rare long rests that dominate the mean pause. It is 0 for families.
    pub pause_variation: f64,
    /// Each record's share of the parameters that the shapes took.
    pub parameters_per_record: f64,
}
