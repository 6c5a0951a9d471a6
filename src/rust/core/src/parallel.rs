//! Runs loops in parallel on the caller's thread pool, if there is one.

use std::sync::Mutex;

use rayon::prelude::*;

/// Loops outside a pool are serial, because rayon's global pool would hang a forked R process.
fn is_serial(count: usize) -> bool {
    count < 2 || rayon::current_thread_index().is_none() || rayon::current_num_threads() == 1
}

/// Calls `job(0), job(1), …` in any order. It isn't generic, as each copy of rayon's machinery
/// adds some 20 kB to the library.
fn for_each(count: usize, job: &(dyn Fn(usize) + Sync)) {
    (0..count).into_par_iter().for_each(job)
}

/// Gives the results of `job(0), job(1), …` in that order.
pub fn map<T: Send>(count: usize, job: impl Fn(usize) -> T + Sync) -> Vec<T> {
    if is_serial(count) {
        return (0..count).map(job).collect();
    }
    let slots: Vec<Mutex<Option<T>>> = (0..count).map(|_| Mutex::new(None)).collect();
    for_each(count, &|index| *slots[index].lock().expect("it has one user") = Some(job(index)));
    slots.into_iter().map(|slot| slot.into_inner().ok().flatten().expect("each job ran")).collect()
}
