//! MED-PC files, and the copies among their sessions.

use std::collections::HashMap;
use std::path::PathBuf;

use boutwise_core::medpc::copies::{originals, Snapshot};
use boutwise_core::medpc::{self, Encoding, Session, HEADER_LABELS};
use extendr_api::prelude::*;

use crate::batch::Batch;
use crate::fields::Fields;
use crate::records::Records;
use crate::table::named_list;

/// Paths arrive as bytes, because on Unix they need not be text in any encoding.
fn path_from(bytes: &[u8]) -> PathBuf {
    #[cfg(unix)]
    return <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into();
    #[cfg(not(unix))]
    return String::from_utf8_lossy(bytes).into_owned().into();
}

/// Empty text becomes `NA`. R's strings can't hold a NUL.
fn texts<'a>(values: impl ExactSizeIterator<Item = &'a Option<String>>) -> Strings {
    Strings::from_values(values.map(|value| match value.as_deref() {
        None | Some("") => Rstr::na(),
        Some(text) => text.replace('\0', " ").into(),
    }))
}

/// A named list for each session. Sessions with the same variables share one vector of names.
fn variables_to_r(sessions: Vec<Session>) -> List {
    let mut layouts: HashMap<String, Strings> = HashMap::new();
    List::from_values(sessions.into_iter().map(|session| {
        let (letters, values): (String, Vec<Vec<f64>>) = session.variables.into_iter().unzip();
        let names = layouts
            .entry(letters)
            .or_insert_with_key(|letters| letters.chars().map(String::from).collect());
        let mut variables = List::from_values(values);
        variables.set_attrib("names", &*names).expect("there is a name for each variable");
        variables
    }))
}

#[extendr]
fn rs_is_encoding(label: &str) -> bool {
    Encoding::for_label_no_replacement(label.as_bytes()).is_some()
}

#[extendr]
fn rs_read_medpc(paths: List, encoding: &str, bytes: f64, batch: Batch) -> Robj {
    let encoding = Encoding::for_label(encoding.as_bytes()).expect("R has checked the encoding");
    let paths: Vec<PathBuf> =
        paths.values().map(|path| path_from(path.as_raw_slice().unwrap_or_default())).collect();
    let work = bytes / 300.0 + 20.0 * paths.len() as f64;
    let Some(files) = batch.map(paths.len(), work, |file| medpc::read(&paths[file], encoding))
    else {
        return ().into();
    };
    let (mut sessions, mut session_file) = (Vec::new(), Vec::new());
    let (mut fault_file, mut fault_line, mut fault_text) = (Vec::new(), Vec::new(), Vec::new());
    let (mut foreign, mut open_file, mut open_line) = (Vec::new(), Vec::new(), Vec::new());
    for (file, outcome) in (1..).zip(files) {
        let mut add_fault = |line: Option<i32>, text: String| {
            fault_file.push(file);
            fault_line.push(line);
            fault_text.push(text);
        };
        match outcome {
            Err(error) => add_fault(None, error.to_string()),
            Ok(None) => foreign.push(file),
            Ok(Some(contents)) => {
                for fault in contents.faults {
                    add_fault(Some(fault.line as i32), fault.damage.to_string());
                }
                open_file.extend(contents.open_line.map(|_| file));
                open_line.extend(contents.open_line.map(|line| line as i32));
                session_file.extend(contents.sessions.iter().map(|_| file));
                sessions.extend(contents.sessions);
            }
        }
    }
    let field = |(at, label): (usize, &'static str)| {
        (label, Robj::from(texts(sessions.iter().map(|session| &session.header[at]))))
    };
    let header = named_list(HEADER_LABELS.into_iter().enumerate().map(field));
    list!(
        file = session_file,
        header = header,
        comment = texts(sessions.iter().map(|session| &session.comment)),
        variables = variables_to_r(sessions),
        faults = list!(file = fault_file, line = fault_line, text = fault_text),
        open = list!(file = open_file, line = open_line),
        foreign = foreign
    )
    .into()
}

/// The session that each is a copy of, or `NA`. A record holds the sessions that might be one.
#[extendr]
fn rs_medpc_originals(variables: List, end: &[f64], records: Records, batch: Batch) -> Robj {
    let arrays = |session: Fields| -> Vec<(&str, &[f64])> {
        session.iter().map(|(name, _)| (name, session.doubles(name))).collect()
    };
    let sessions: Vec<_> = Fields::each(&variables).map(arrays).collect();
    let found = batch.map(records.count(), 50.0 * end.len() as f64, |record| {
        let rows: Vec<usize> = records.rows(record).collect();
        let snapshot = |&row: &usize| Snapshot::new(sessions[row].iter().copied(), end[row]);
        let originals = originals(&rows.iter().map(snapshot).collect::<Vec<_>>());
        let pair = |(&row, original): (&usize, Option<usize>)| Some((row, rows[original?]));
        rows.iter().zip(originals).filter_map(pair).collect::<Vec<_>>()
    });
    let Some(found) = found else {
        return ().into();
    };
    let mut original = vec![None; end.len()];
    for (copy, of) in found.into_iter().flatten() {
        original[copy] = Some(of as i32 + 1);
    }
    original.into()
}

extendr_module! {
    mod medpc_files;
    fn rs_is_encoding;
    fn rs_read_medpc;
    fn rs_medpc_originals;
}
