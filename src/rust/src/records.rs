//! Finds the rows of a table that belong to each record.
//!
//! A record is a list of runs of adjacent rows, so a sorted table is read in place.

use std::borrow::Cow;
use std::ops::Range;

use extendr_api::prelude::*;

use crate::fields::Fields;

/// The list that R's `split_records()` makes.
#[derive(Clone, Copy)]
pub struct Records<'a> {
    /// Each run's first row, counted from 1, in the order of the records.
    run_start: &'a [i32],
    run_size: &'a [i32],
    /// The number of runs that come before each record, followed by the number of all runs.
    runs_before: &'a [i32],
}

impl TryFrom<&Robj> for Records<'_> {
    type Error = Error;

    fn try_from(records: &Robj) -> std::result::Result<Self, Error> {
        let records = Fields::try_from(records)?;
        let [run_start, run_size, runs_before] =
            ["run_start", "run_size", "runs_before"].map(|name| records.integers(name));
        Ok(Records { run_start, run_size, runs_before })
    }
}

impl Records<'_> {
    pub fn count(&self) -> usize {
        self.runs_before.len() - 1
    }

    fn runs(&self, record: usize) -> impl ExactSizeIterator<Item = Range<usize>> + '_ {
        (self.runs_before[record] as usize..self.runs_before[record + 1] as usize).map(|run| {
            let start = self.run_start[run] as usize - 1;
            start..start + self.run_size[run] as usize
        })
    }

    pub fn size(&self, record: usize) -> usize {
        self.runs(record).map(|run| run.len()).sum()
    }

    /// Gives a record's rows, counted from 0, in the table's order.
    pub fn rows(&self, record: usize) -> impl Iterator<Item = usize> + '_ {
        self.runs(record).flatten()
    }

    /// Gives the table's row for a position among a record's rows. Positions must never fall.
    pub fn locator(&self, record: usize) -> impl FnMut(usize) -> usize + '_ {
        let (mut runs, mut run, mut passed) = (self.runs(record), 0..0, 0);
        move |position| {
            while position >= passed + run.len() {
                passed += run.len();
                run = runs.next().expect("the position is in the record");
            }
            run.start + position - passed
        }
    }

    /// Gives the table's row for a position among a record's rows. Unlike [`Records::locator`], it
    /// takes positions in any order.
    pub fn index(&self, record: usize) -> impl Fn(usize) -> usize {
        let first = self.rows(record).next().unwrap_or(0);
        let scattered: Option<Vec<usize>> =
            (self.runs(record).len() > 1).then(|| self.rows(record).collect());
        move |position| scattered.as_ref().map_or(first + position, |rows| rows[position])
    }

    /// Gives a record's values of `column`. They are borrowed if its rows are adjacent.
    pub fn gather<'c, T: Clone>(&self, record: usize, column: &'c [T]) -> Cow<'c, [T]> {
        let runs = self.runs(record);
        if runs.len() == 1 {
            runs.map(|run| Cow::Borrowed(&column[run])).next().unwrap_or_default()
        } else {
            let mut values = Vec::with_capacity(runs.len());
            runs.for_each(|run| values.extend(column[run].iter().cloned()));
            Cow::Owned(values)
        }
    }
}
