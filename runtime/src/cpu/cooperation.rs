//! Runs a block's threads in fibers, so that they can wait for each other.
//!
//! A fiber runs thread after thread until one waits; only then is another started. So a block
//! that never waits needs one stack.

use core::cell::Cell;
use core::panic::Location;
use core::ptr;
use std::format;
use std::vec::Vec;

use super::fiber::{self, Fiber, Pause, Worker};
use super::position;
use super::status::Status;
use super::waiting::Wait;
use crate::Error;

#[derive(Clone, Copy)]
pub(super) struct Request {
    wait: Wait,
    value: u32,
    location: &'static Location<'static>,
}

impl Request {
    fn is_at(&self, other: &Self) -> bool {
        ptr::eq(self.location, other.location) || self.location == other.location
    }

    fn meets(&self, other: &Self) -> bool {
        match (self.wait, other.wait) {
            (Wait::Shuffle { mask, .. }, Wait::Shuffle { mask: theirs, .. })
            | (Wait::Ballot { mask }, Wait::Ballot { mask: theirs }) => mask == theirs,
            (Wait::Block, Wait::Block) | (Wait::Active, Wait::Active) => self.is_at(other),
            (Wait::Turn, Wait::Turn) => true,
            _ => false,
        }
    }
}

std::thread_local! {
    /// Whether a scheduler is running a block.
    static IS_SCHEDULED: Cell<bool> = const { Cell::new(false) };
    /// The first thread of that block that has not started, and the block's size.
    static UNSTARTED: Cell<(u32, u32)> = const { Cell::new((0, 0)) };
}

#[inline]
pub(super) fn is_scheduled() -> bool {
    IS_SCHEDULED.get()
}

/// Lets the block's other threads run until `wait` is over, and gives its answer.
#[inline(always)]
pub(super) fn pause(wait: Wait, value: u32, location: &'static Location<'static>) -> u32 {
    fiber::pause(Pause::Waits(Request { wait, value, location })).unwrap_or(value)
}

/// Ends this thread if its launch has failed, since it may be spinning on what will never be written.
#[inline]
pub fn stop_if_failed() {
    if Status::is_any_failing() {
        stop_if_own();
    }
}

#[cold]
pub(super) fn stop_if_own() {
    if Status::with_current(Status::has_failed) == Some(true) {
        fiber::pause(Pause::Stops);
    }
}

/// Takes the next thread of the block that no fiber has started, and gives its number in the block.
#[inline]
pub(super) fn start_thread() -> Option<u32> {
    let (next, size) = UNSTARTED.get();
    (next < size).then(|| {
        UNSTARTED.set((next + 1, size));
        next
    })
}

/// Runs blocks of one size, one after another.
pub(super) struct Scheduler<'a> {
    worker: Worker<'a>,
    size: u32,
    /// For each thread, what it waits for. A thread with no entry has returned. This is empty until
    /// one waits.
    waiting: Vec<Option<(Request, Fiber)>>,
    /// The threads whose wait is over, with their answers.
    ready: Vec<(usize, u32)>,
}

/// The fibers borrow from `Scheduler::run`, so none may outlive it, even in a panic.
struct Running<'s, 'a>(&'s mut Scheduler<'a>);

impl Drop for Running<'_, '_> {
    fn drop(&mut self) {
        UNSTARTED.set((0, 0));
        let Scheduler { worker, waiting, .. } = self.0;
        waiting.drain(..).flatten().for_each(|(_, fiber)| worker.stop(fiber));
        IS_SCHEDULED.set(false);
    }
}

impl<'a> Scheduler<'a> {
    pub fn new(worker: Worker<'a>, size: u32) -> Self {
        Self { worker, size, waiting: Vec::new(), ready: Vec::new() }
    }

    /// Runs one block, unless the launch fails first. `body` runs what [`start_thread`] gives it.
    pub fn run(&mut self, body: &dyn Fn()) {
        let (status, size) = (self.worker.status, self.size);
        let running = Running(self);
        let this = &mut *running.0;
        IS_SCHEDULED.set(true);
        UNSTARTED.set((0, size));
        while UNSTARTED.get().0 < size && !status.has_failed() {
            // SAFETY: `running` stops every fiber before `body` ends.
            if let Some(paused) = unsafe { this.worker.start(body) } {
                this.waiting.resize_with(size as usize, || None);
                this.waiting[position::index_in_block() as usize] = Some(paused);
            }
        }
        while let Some(request) = this.waiting.iter().flatten().map(|&(request, _)| request).next()
        {
            this.release();
            if this.ready.is_empty() {
                return status.fail(this.deadlock(request));
            }
            for &(thread, answer) in &this.ready {
                if status.has_failed() {
                    return;
                }
                position::enter_thread(thread as u32);
                this.worker.resume(&mut this.waiting[thread], answer);
            }
        }
    }

    fn requests(&self) -> impl Iterator<Item = Option<Request>> {
        self.waiting.iter().map(|entry| Some(entry.as_ref()?.0))
    }

    /// Finds the threads whose wait is over.
    fn release(&mut self) {
        self.ready.clear();
        if let Some(Some((first @ Request { wait: Wait::Block, .. }, _))) = self.waiting.first() {
            let value =
                |other: Option<Request>| Some(other.filter(|other| other.meets(first))?.value);
            if let Some(sum) = self.requests().map(value).sum::<Option<u32>>() {
                self.ready.extend((0..self.waiting.len()).map(|thread| (thread, sum)));
                return;
            }
        }
        for (warp, lanes) in self.waiting.chunks(32).enumerate() {
            let requests = core::array::from_fn(|lane| Some(lanes.get(lane)?.as_ref()?.0));
            release_warp(&requests, |lane, answer| self.ready.push((warp * 32 + lane, answer)));
        }
    }

    fn deadlock(&self, request: Request) -> Error {
        let arrived = self.requests().flatten().filter(|other| other.meets(&request)).count();
        let message = match request.wait {
            Wait::Block => format!(
                "only {arrived} of the {} threads of a block reach this barrier",
                self.waiting.len()
            ),
            _ => {
                "a warp operation needs the lanes in its mask, and no others, to make the same call"
                    .into()
            }
        };
        Error::KernelPanic {
            kernel: self.worker.status.kernel,
            message,
            file: request.location.file().into(),
            line: request.location.line(),
        }
    }
}

fn release_warp(requests: &[Option<Request>; 32], mut release: impl FnMut(usize, u32)) {
    let lanes_where = |test: &dyn Fn(&Request) -> bool| {
        let bit = |lane: usize| u32::from(requests[lane].as_ref().is_some_and(test)) << lane;
        (0..32).map(bit).sum::<u32>()
    };
    let live = lanes_where(&|_| true);
    let mut unseen = lanes_where(&|request| !matches!(request.wait, Wait::Block));
    while let Some(Some(leader)) = requests.get(unseen.trailing_zeros() as usize) {
        let group = lanes_where(&|other| other.meets(leader));
        unseen &= !group;
        let votes = match leader.wait {
            Wait::Shuffle { mask, .. } | Wait::Ballot { mask } if mask & live != group => continue,
            Wait::Ballot { .. } => group & lanes_where(&|other| other.value != 0),
            _ => group,
        };
        for lane in (0..32).filter(|lane| group >> lane & 1 == 1) {
            let answer = match requests[lane] {
                Some(Request { wait: Wait::Shuffle { source, .. }, value, .. }) => {
                    let source = requests[source as usize].filter(|_| group >> source & 1 == 1);
                    source.map_or(value, |source| source.value)
                }
                _ => votes,
            };
            release(lane, answer);
        }
    }
}
