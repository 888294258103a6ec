//! Runs tasks that depend on one another, several at a time.

use std::sync::{Condvar, Mutex, PoisonError};

struct Progress<T, E> {
    waiting: Vec<usize>,
    results: Vec<Option<T>>,
    error: Option<E>,
}

/// Runs `task` for each position in `needs`, on the results of the tasks that are listed there.
/// After an error it starts no more.
pub fn run<T: Clone + Send, E: Send>(
    needs: &[Vec<usize>],
    threads: usize,
    task: impl Fn(usize, &[T]) -> Result<T, E> + Sync,
) -> Result<(), E> {
    let (waiting, results) = (Vec::from_iter(0..needs.len()), vec![None; needs.len()]);
    let (progress, changed) =
        (Mutex::new(Progress { waiting, results, error: None }), Condvar::new());
    let lock = || progress.lock().unwrap_or_else(PoisonError::into_inner);
    let work = || {
        let mut state = lock();
        while state.error.is_none() && !state.waiting.is_empty() {
            let inputs = |index: usize| -> Option<Vec<T>> {
                needs[index].iter().map(|&need| state.results[need].clone()).collect()
            };
            let ready =
                state.waiting.iter().enumerate().find_map(|(at, &it)| Some((at, inputs(it)?)));
            let Some((position, inputs)) = ready else {
                state = changed.wait(state).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            let index = state.waiting.remove(position);
            drop(state);
            let result = task(index, &inputs);
            state = lock();
            match result {
                Ok(result) => state.results[index] = Some(result),
                Err(error) => state.error = Some(error),
            }
            changed.notify_all();
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..threads.max(1).min(needs.len()) {
            scope.spawn(work);
        }
    });
    lock().error.take().map_or(Ok(()), Err)
}
