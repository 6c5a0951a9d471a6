//! Scans a column for equal or infinite values, without the copies and hashes that R would make.
//!
//! Values count as equal here only if their bits are. R then compares the few that remain by its
//! own rules, which also match one string in two encodings.

use extendr_api::prelude::*;
use rustc_hash::FxHashMap;

use crate::table::{address, Column, Table};

/// Calls `visit` with each row and the bits of its value. Unless the column is a plain vector of
/// numbers, logicals or strings, every row is taken to differ.
#[inline(always)]
fn for_each_value(column: &Robj, rows: usize, mut visit: impl FnMut(usize, u64)) {
    let is_plain = column.len() == rows;
    if let Some(values) = column.as_integer_slice().filter(|_| is_plain) {
        values.iter().enumerate().for_each(|(row, &value)| visit(row, value as u64));
    } else if let Some(values) = column.as_real_slice().filter(|_| is_plain) {
        values.iter().enumerate().for_each(|(row, value)| visit(row, value.to_bits()));
    } else if let Some(values) = column.as_logical_slice().filter(|_| is_plain) {
        let bits = |value: &Rbool| u64::from(value.is_true()) + 2 * u64::from(value.is_na());
        values.iter().enumerate().for_each(|(row, value)| visit(row, bits(value)));
    } else if let Some(strings) = Strings::try_from(column).ok().filter(|_| is_plain) {
        // R keeps one copy of each string, so its address identifies it.
        let addresses = strings.as_slice().iter().map(address);
        addresses.enumerate().for_each(|(row, address)| visit(row, address));
    } else {
        (0..rows).for_each(|row| visit(row, row as u64));
    }
}

/// Finds the rows, counted from 1, at which any of the columns may differ from the row above.
#[extendr]
fn rs_run_starts(columns: List, rows: usize) -> Vec<i32> {
    let mut changed: Vec<bool> = (0..rows).map(|row| row == 0).collect();
    for column in columns.values() {
        let mut above = 0;
        for_each_value(&column, rows, |row, bits| {
            changed[row] |= std::mem::replace(&mut above, bits) != bits
        });
    }
    (1..).zip(changed).filter_map(|(row, changed)| changed.then_some(row)).collect()
}

/// Finds the `first` row of each distinct value, and for every row the position of its value among
/// those.
#[extendr]
fn rs_distinct(column: Robj, rows: usize) -> List {
    /// Looking through this many values is quicker than hashing one.
    const FEW: usize = 16;
    let (mut few, mut many, mut first) = (Vec::new(), FxHashMap::default(), Vec::new());
    let table = Table::new(rows, [Column::Integer("position")]);
    for_each_value(&column, rows, |row, bits| {
        let position = few.iter().position(|&known| known == bits).unwrap_or_else(|| {
            *many.entry(bits).or_insert_with(|| {
                few.extend((few.len() < FEW).then_some(bits));
                first.push(row as i32 + 1);
                first.len() - 1
            })
        });
        table.set(row, [position as f64 + 1.0]);
    });
    list!(first = first, rows = table.into_list())
}

#[extendr]
fn rs_any_infinite(values: &[f64]) -> bool {
    // A fold has no early exit, so it vectorises.
    values.iter().fold(false, |found, value| found | value.is_infinite())
}

extendr_module! {
    mod distinct;
    fn rs_any_infinite;
    fn rs_run_starts;
    fn rs_distinct;
}
