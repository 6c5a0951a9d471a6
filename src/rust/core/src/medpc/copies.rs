//! Finds sessions that are copies of others. MED-PC's backups hold a session as it stood part-way
//! through: its counters differ from the final ones, but its lists of events have only grown.

use super::events::recorded;
use crate::interrupt::requested;
use crate::sorting::sorted_by;

pub struct Snapshot<'a> {
    /// Without padding.
    variables: Vec<(&'a str, &'a [f64])>,
    /// When it was saved, or NaN.
    end: f64,
    size: usize,
}

impl<'a> Snapshot<'a> {
    pub fn new(variables: impl Iterator<Item = (&'a str, &'a [f64])>, end: f64) -> Self {
        let variables: Vec<_> = variables.map(|(name, values)| (name, recorded(values))).collect();
        let size = variables.iter().map(|variable| variable.1.len()).sum();
        Snapshot { variables, end, size }
    }

    fn values(&self, name: &str) -> &'a [f64] {
        self.variables.iter().find(|variable| variable.0 == name).map_or(&[], |found| found.1)
    }

    fn grew_into(&self, later: &Snapshot) -> bool {
        let pairs = || later.variables.iter().map(|(name, after)| (self.values(name), *after));
        if self.variables.iter().all(|(name, before)| later.values(name).starts_with(before)) {
            return true;
        }
        // The array that grew most is the likeliest to be a list of events.
        let growth = |(before, after): &(&[f64], &[f64])| {
            (after.len().saturating_sub(before.len()), before.len())
        };
        let saved_earlier = self.end < later.end;
        match pairs().max_by_key(growth) {
            Some((before, after)) if before.len() >= after.len() => {
                saved_earlier && before == after
            }
            Some(([] | [_], _)) => saved_earlier,
            // It may instead hold counts in bins, of which the last was still filling.
            Some((before @ [settled @ .., _], after)) => {
                after.starts_with(if saved_earlier { settled } else { before })
            }
            None => false,
        }
    }
}

/// For sessions with the same subject, box, program and start: the fuller session that each is a
/// copy of, if any. Of identical sessions the first is the original.
pub fn originals(sessions: &[Snapshot]) -> Vec<Option<usize>> {
    let latest_first = sorted_by(0..sessions.len(), |&index| -sessions[index].end.max(f64::MIN));
    let fullest_first = sorted_by(latest_first, |&index| -(sessions[index].size as f64));
    let mut originals = vec![None; sessions.len()];
    let mut kept: Vec<usize> = Vec::new();
    for index in fullest_first.into_iter().take_while(|_| !requested()) {
        let session = &sessions[index];
        if let Some(&fuller) = kept.iter().find(|&&other| session.grew_into(&sessions[other])) {
            originals[index] = Some(fuller);
        } else {
            kept.push(index);
        }
    }
    // Counters that were reset can leave the final save with fewer values than a backup.
    for (position, &index) in kept.iter().enumerate().take_while(|_| !requested()) {
        let is_later = |&&other: &&usize| sessions[index].end < sessions[other].end;
        let mut later = kept[position + 1..].iter().filter(is_later);
        originals[index] =
            later.find(|&&other| sessions[index].grew_into(&sessions[other])).copied();
    }
    originals
}
