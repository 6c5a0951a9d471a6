//! Turns the core's reports into the columns that R's `new_fit()` takes.

use boutwise_core::report::{Likelihood, Parameter, Report};
use extendr_api::prelude::*;

use crate::batch::Batch;
use crate::fields::Fields;
use crate::table::{doubles, named_list, Column, Table};

/// Gives the labels as codes and levels, as in a factor, so that R needs no string per row.
fn coded(labels: impl Iterator<Item = &'static str>) -> List {
    let mut levels: Vec<&str> = Vec::new();
    let codes: Vec<i32> = labels
        .map(|label| {
            // Some processors are very slow to compare the bytes of two empty strings.
            let is_same = |level: &&str| std::ptr::eq(*level, label) || *level == label;
            let known = levels.iter().position(is_same);
            known.unwrap_or_else(|| {
                levels.push(label);
                levels.len() - 1
            }) as i32
                + 1
        })
        .collect();
    list!(codes = codes, levels = levels)
}

fn parameters(reports: &[Report]) -> List {
    let numbered = (1..).zip(reports);
    let rows: Vec<(i32, &Parameter)> = numbered
        .flat_map(|(row, report)| report.parameters.iter().map(move |term| (row, term)))
        .collect();
    let terms = || rows.iter().map(|row| row.1);
    list!(
        row = Integers::from_values(rows.iter().map(|row| row.0)),
        component = doubles(
            terms().map(|term| term.component.map_or(f64::NAN, |component| component.0 as f64))
        ),
        family = coded(terms().map(|term| term.component.map_or("", |component| component.1))),
        term = coded(terms().map(|term| term.term)),
        estimate = doubles(terms().map(|term| term.estimate)),
        std_error = doubles(terms().map(|term| term.std_error))
    )
}

fn likelihoods(reports: &[Report]) -> List {
    let column = |field: fn(Likelihood) -> f64| {
        doubles(reports.iter().map(|report| report.likelihood.map_or(f64::NAN, field)))
    };
    list!(
        log_lik = column(|likelihood| likelihood.log_lik),
        df = column(|likelihood| likelihood.free_parameters as f64),
        nobs = column(|likelihood| likelihood.observations as f64)
    )
}

/// Converts the reports, of which there is one per record and model. A record's models are
/// adjacent, and `columns` names the estimates to return.
pub fn to_r(reports: &[Report], columns: &[&'static str], batch: &Batch) -> Option<List> {
    let estimates: Vec<Table<1>> =
        columns.iter().map(|name| Table::new(reports.len(), [Column::Double(name)])).collect();
    batch.for_rows(reports.len(), 0.03 * (reports.len() * columns.len()) as f64, |row| {
        for (table, name) in estimates.iter().zip(columns) {
            table.set(row, [reports[row].estimate(name)]);
        }
    })?;
    let state: Vec<f64> = reports.iter().flat_map(|report| report.state.iter().copied()).collect();
    Some(list!(
        estimates = named_list(estimates.into_iter().flat_map(Table::into_columns)),
        status = coded(reports.iter().map(|report| report.status.name())),
        message = coded(reports.iter().map(|report| report.message)),
        parameters = parameters(reports),
        likelihood = likelihoods(reports),
        state = list!(
            values = state,
            sizes = Integers::from_values(reports.iter().map(|report| report.state.len() as i32))
        )
    ))
}

/// Reads each report's `state` back from the list that a fit stores.
pub fn states<'a>(stored: &Fields) -> Vec<&'a [f64]> {
    let mut rest = stored.doubles("values");
    let next = |&size: &i32| {
        let state;
        (state, rest) = rest.split_at(size as usize);
        state
    };
    stored.integers("sizes").iter().map(next).collect()
}

/// Joins the reports of all records into one list.
pub fn flattened(records: Vec<Vec<Report>>) -> Vec<Report> {
    records.into_iter().flatten().collect()
}
