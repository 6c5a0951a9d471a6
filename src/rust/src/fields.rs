//! Reads R's named lists.

use extendr_api::{prelude::*, AsTypedSlice};

/// A list whose elements R has checked. One that is absent, `NULL` or of another type reads as
/// `None` or as empty.
#[derive(Default)]
pub struct Fields(Vec<(&'static str, Robj)>);

impl TryFrom<&Robj> for Fields {
    type Error = Error;

    #[inline(never)]
    fn try_from(list: &Robj) -> std::result::Result<Self, Error> {
        Ok(Fields(List::try_from(list)?.iter().collect()))
    }
}

impl Fields {
    /// The lists in an unnamed list.
    pub fn each(lists: &List) -> impl Iterator<Item = Fields> {
        lists.values().map(|list| Fields::try_from(&list).unwrap_or_default())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Robj)> {
        self.0.iter().map(|(name, value)| (*name, value))
    }

    #[inline(never)]
    pub fn get(&self, name: &str) -> Option<&Robj> {
        self.iter().find(|field| field.0 == name).map(|field| field.1)
    }

    /// R keeps the vector alive until the call returns, so the slice may outlast `self`.
    pub fn slice<'a, T>(&self, name: &str) -> Option<&'a [T]>
    where
        Robj: AsTypedSlice<'a, T>,
    {
        self.get(name)?.as_typed_slice()
    }

    pub fn doubles<'a>(&self, name: &str) -> &'a [f64] {
        self.slice(name).unwrap_or_default()
    }

    pub fn integers<'a>(&self, name: &str) -> &'a [i32] {
        self.slice(name).unwrap_or_default()
    }

    pub fn logicals<'a>(&self, name: &str) -> &'a [Rbool] {
        self.slice(name).unwrap_or_default()
    }

    pub fn number(&self, name: &str) -> Option<f64> {
        self.get(name)?.as_real()
    }

    pub fn count(&self, name: &str) -> Option<usize> {
        self.number(name).map(|number| number as usize)
    }

    pub fn flag(&self, name: &str) -> bool {
        self.get(name).and_then(Robj::as_bool) == Some(true)
    }

    pub fn text(&self, name: &str) -> &str {
        self.get(name).and_then(Robj::as_str).unwrap_or_default()
    }

    pub fn texts(&self, name: &str) -> Vec<String> {
        self.get(name).and_then(Robj::as_string_vector).unwrap_or_default()
    }

    pub fn list(&self, name: &str) -> List {
        self.get(name).and_then(Robj::as_list).unwrap_or_default()
    }
}

/// The vectors in an unnamed list.
pub fn slices<'a, T>(vectors: &List) -> Vec<&'a [T]>
where
    Robj: AsTypedSlice<'a, T>,
{
    vectors.values().map(|vector| vector.as_typed_slice().unwrap_or_default()).collect()
}

/// A column's value in any row, by R's rule of recycling.
#[inline]
pub fn recycled<T: Copy>(column: &[T], row: usize) -> T {
    match column {
        [only] => *only,
        _ => column.get(row).copied().unwrap_or_else(|| column[row % column.len()]),
    }
}
