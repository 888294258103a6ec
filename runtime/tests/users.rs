//! The order between the queues that share a buffer, under every interleaving of the host's threads.

#![cfg(feature = "runtime")]

use std::sync::Arc;

use gpu_math::Error;
use loom::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use loom::sync::{Mutex, MutexGuard};
use loom::thread;

#[path = "../src/host/users.rs"]
mod users;

use users::{Ordered, Usage};

/// Every new reader makes it look for idle ones.
type Users = users::Users<Queue, 1>;

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap()
}

/// A stream whose work ends only when something waits for it.
#[derive(Default)]
struct Queue {
    running: AtomicUsize,
}

impl Ordered for Queue {
    fn wait_for(&self, other: &Self) -> Result<(), Error> {
        other.finish();
        Ok(())
    }

    fn is_idle(&self) -> bool {
        self.running.load(SeqCst) == 0
    }
}

impl Queue {
    fn finish(&self) {
        self.running.swap(0, SeqCst);
    }
}

fn launch(users: &Users, queue: &Arc<Queue>, usage: Usage) {
    let give = || {
        queue.running.fetch_add(1, SeqCst);
        Ok(())
    };
    users.submit(queue, usage, give).unwrap();
}

/// A thread reads on each of the `readers`, and then `write` must wait for them all. The first
/// queue has read before, and is idle again.
fn check(readers: &'static [usize], write: fn(&Users)) {
    let mut model = loom::model::Builder::new();
    // Three threads have too many interleavings to try them all.
    model.preemption_bound = (readers.len() > 2).then_some(3);
    model.check(move || {
        let (users, queues) = (Arc::new(Users::new()), [(); 3].map(|()| Arc::<Queue>::default()));
        launch(&users, &queues[0], Usage::Read);
        queues[0].finish();
        let threads = Vec::from_iter(readers.iter().map(|&index| {
            let (users, queue) = (users.clone(), queues[index].clone());
            thread::spawn(move || launch(&users, &queue, Usage::Read))
        }));
        threads.into_iter().for_each(|thread| thread.join().unwrap());
        write(&users);
        assert!(queues.iter().all(|queue| queue.is_idle()), "a write overtook a read");
    });
}

fn write_on_the_host(users: &Users) {
    users.conflicts(Usage::Write).iter().for_each(|queue| queue.finish());
}

fn write_on_a_queue(users: &Users) {
    launch(users, &Arc::default(), Usage::Write);
}

#[test]
fn a_write_waits_for_a_reader_that_returns() {
    check(&[0, 1], write_on_the_host);
    check(&[0, 1], write_on_a_queue);
}

#[test]
fn a_write_waits_for_new_readers() {
    check(&[1, 2], write_on_the_host);
    check(&[1, 2], write_on_a_queue);
}

#[test]
fn a_write_waits_for_threads_that_share_a_queue() {
    check(&[0, 0, 1], write_on_a_queue);
}

#[test]
fn a_read_waits_for_the_write_and_idle_readers_are_forgotten() {
    loom::model(|| {
        let (users, [writer, first, second]) = (Users::new(), [(); 3].map(|()| Arc::default()));
        launch(&users, &writer, Usage::Write);
        launch(&users, &first, Usage::Read);
        assert!(writer.is_idle());
        assert!(users.submit(&first, Usage::Read, || Err(Error::NoDriver)).is_err());
        first.finish();
        launch(&users, &second, Usage::Read);
        assert_eq!([&first, &second].map(Arc::strong_count), [1, 2]);
    });
}
