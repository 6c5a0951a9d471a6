//! Makes R's columns. NaN becomes `NA` in every type.

use std::sync::atomic::{AtomicI32, AtomicU64, Ordering::Relaxed};

use extendr_api::{prelude::*, AsTypedSlice};

use crate::huge_pages;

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

/// R vectors that any thread may write into, which spares a copy of the result. They start
/// unset, so every row must be set before R sees them.
pub struct Table<const N: usize> {
    vectors: [(&'static str, Robj); N],
    cells: [Cells; N],
    rows: usize,
}

// SAFETY: a shared reference reaches only the atomic cells, never R's API.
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
    let (name, kind) = match column {
        Column::Double(name) => (name, Rtype::Doubles),
        Column::Integer(name) => (name, Rtype::Integers),
        Column::Logical(name) => (name, Rtype::Logicals),
    };
    (name, Robj::alloc_vector(extendr_api::rtype_to_sxp(kind), rows))
}

fn cells_of(vector: &mut Robj) -> Cells {
    /// SAFETY: `Atomic` must have the layout of `T`, and the vector must outlive the result.
    unsafe fn shared<T, Atomic>(values: &mut [T]) -> &'static [Atomic] {
        let start = huge_pages::advise(values.as_mut_ptr().cast(), size_of_val(values));
        std::slice::from_raw_parts(start.cast(), values.len())
    }
    // SAFETY: the layouts match, and a table keeps its cells private and beside their vectors.
    unsafe {
        match vector.rtype() {
            Rtype::Doubles => Cells::Doubles(shared::<f64, _>(slice_of(vector))),
            Rtype::Integers => Cells::Integers(shared::<i32, _>(slice_of(vector))),
            _ => Cells::Integers(shared::<Rbool, _>(slice_of(vector))),
        }
    }
}

fn slice_of<'a, T>(vector: &mut Robj) -> &'a mut [T]
where
    Robj: AsTypedSlice<'a, T>,
{
    vector.as_typed_slice_mut().expect("the vector has this type")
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

/// The first row of each of consecutive groups with these sizes, then the number of rows.
pub fn starts(sizes: impl Iterator<Item = usize>) -> Vec<usize> {
    let ends = sizes.scan(0, |end, size| {
        *end += size;
        Some(*end)
    });
    [0].into_iter().chain(ends).collect()
}
