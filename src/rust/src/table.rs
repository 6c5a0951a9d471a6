//! Makes the columns of the tables that go back to R. NaN becomes `NA` in every type.
//!
//! This is the only module of the binding with `unsafe` code, which lets threads write straight
//! into R's vectors. Collecting the rows first would double the memory that a large result needs.

use std::slice::from_raw_parts;
use std::sync::atomic::{AtomicI32, AtomicU64, Ordering::Relaxed};

use extendr_api::{prelude::*, AsTypedSlice};

/// A column's type and name.
#[derive(Clone, Copy)]
pub enum Column {
    Double(&'static str),
    Integer(&'static str),
    Logical(&'static str),
}

enum Cells {
    Doubles(&'static [AtomicU64]),
    Integers(&'static [AtomicI32]),
}

/// R vectors that any thread may write into. A row that is never set is `NA`.
pub struct Table<const N: usize> {
    vectors: [(&'static str, Robj); N],
    cells: [Cells; N],
    rows: usize,
}

// SAFETY: a shared reference reaches only the atomic cells, never R's API.
#[allow(unsafe_code)]
unsafe impl<const N: usize> Sync for Table<N> {}

impl<const N: usize> Table<N> {
    pub fn new(rows: usize, columns: [Column; N]) -> Self {
        let mut vectors = columns.map(|column| allocate(rows, column));
        let cells = vectors.each_mut().map(|vector| cells_of(&mut vector.1));
        Table { vectors, cells, rows }
    }

    pub fn rows(&self) -> usize {
        self.rows
    }

    #[inline(always)]
    pub fn set(&self, row: usize, values: [f64; N]) {
        for (cells, value) in self.cells.iter().zip(values) {
            match cells {
                Cells::Doubles(cells) => cells[row].store(double(value).to_bits(), Relaxed),
                Cells::Integers(cells) => {
                    cells[row].store(if value.is_nan() { i32::MIN } else { value as i32 }, Relaxed)
                }
            }
        }
    }

    pub fn into_columns(self) -> impl Iterator<Item = (&'static str, Robj)> {
        self.vectors.into_iter()
    }

    pub fn into_list(self) -> List {
        named_list(self.into_columns())
    }
}

fn allocate(rows: usize, column: Column) -> (&'static str, Robj) {
    match column {
        Column::Double(name) => (name, Doubles::new_with_na(rows).into()),
        Column::Integer(name) => (name, Integers::new_with_na(rows).into()),
        Column::Logical(name) => (name, Logicals::new_with_na(rows).into()),
    }
}

#[allow(unsafe_code)]
fn cells_of(vector: &mut Robj) -> Cells {
    fn start<T: 'static, Atomic>(vector: &mut Robj) -> *const Atomic
    where
        Robj: AsTypedSlice<'static, T>,
    {
        vector.as_typed_slice_mut().expect("the vector has this type").as_mut_ptr().cast()
    }
    let rows = vector.len();
    // SAFETY: each atomic has the layout of its vector's elements, all of which are set. A table
    // keeps its cells private and beside their vectors, so no cell outlives its vector.
    unsafe {
        match vector.rtype() {
            Rtype::Doubles => Cells::Doubles(from_raw_parts(start::<f64, _>(vector), rows)),
            Rtype::Integers => Cells::Integers(from_raw_parts(start::<i32, _>(vector), rows)),
            _ => Cells::Integers(from_raw_parts(start::<Rbool, _>(vector), rows)),
        }
    }
}

/// Gives the address at which R keeps a string. Asking for its text instead would take three calls into R.
#[allow(unsafe_code)]
#[inline]
pub fn address(string: &Rstr) -> u64 {
    // SAFETY: the pointer is never followed.
    unsafe { string.get() as u64 }
}

#[inline]
fn double(value: f64) -> f64 {
    if value.is_nan() {
        f64::na()
    } else {
        value
    }
}

pub fn doubles(values: impl ExactSizeIterator<Item = f64>) -> Doubles {
    Doubles::from_values(values.map(double))
}

pub fn named_list(columns: impl Iterator<Item = (&'static str, Robj)>) -> List {
    List::from_pairs(columns.collect::<Vec<_>>())
}

/// Gives the first row of each of consecutive groups with these sizes, and then the number of rows.
pub fn starts(sizes: impl Iterator<Item = usize>) -> Vec<usize> {
    let ends = sizes.scan(0, |end, size| {
        *end += size;
        Some(*end)
    });
    [0].into_iter().chain(ends).collect()
}
