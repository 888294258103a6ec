//! Splits a target's module into one for each kernel, and works on those in parallel.

use std::collections::HashSet;
use std::sync::{Mutex, PoisonError};
use std::thread::{self, ScopedJoinHandle};

use crate::Error;
use crate::abi::{Entry, Layout};
use crate::llvm::{Module, Value};

/// One kernel's unoptimised module, in a form that can go to another thread.
pub struct Job {
    pub entry: Entry,
    pub layouts: Vec<Layout>,
    pub bitcode: Vec<u8>,
}

/// Every job also holds what `is_kept` picks.
///
/// Halving copies each function a logarithmic number of times, where taking one kernel at a time
/// from the whole would cost the square of their number.
pub fn split(
    module: Module<'_>,
    entries: &[Entry],
    is_kept: fn(Value) -> bool,
) -> Result<Vec<Job>, Error> {
    let wanted: HashSet<_> = entries.iter().flat_map(|entry| entry.symbols(&module)).collect();
    module.keep(|global| wanted.contains(&global) || is_kept(global))?;
    Ok(match entries {
        [] => Vec::new(),
        [entry] => {
            let (layouts, bitcode) = (entry.layouts(&module)?, module.bitcode());
            vec![Job { entry: entry.clone(), layouts, bitcode }]
        }
        _ => {
            let (first, second) = entries.split_at(entries.len() / 2);
            let mut jobs = split(module.clone(), first, is_kept)?;
            jobs.extend(split(module, second, is_kept)?);
            jobs
        }
    })
}

/// The results are in the order of the jobs.
pub fn in_parallel<T: Send>(
    jobs: Vec<Job>,
    run: impl Fn(Job) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let threads = thread::available_parallelism().map_or(1, usize::from).min(jobs.len());
    let queue = Mutex::new(jobs.into_iter().enumerate());
    let next = || queue.lock().unwrap_or_else(PoisonError::into_inner).next();
    let work = || Vec::from_iter(std::iter::from_fn(next).map(|(i, job)| (i, run(job))));
    let mut results: Vec<_> = thread::scope(|scope| {
        let workers = Vec::from_iter((0..threads).map(|_| scope.spawn(work)));
        workers.into_iter().flat_map(join).collect()
    });
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}

fn join<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
