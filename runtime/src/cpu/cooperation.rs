//! Runs a block's threads as coroutines, so that they can wait for each other.
//!
//! A coroutine runs thread after thread until one waits; only then is another started. So a block
//! that never waits needs one stack.

use core::cell::Cell;
use core::panic::Location;
use core::ptr;
use std::format;
use std::sync::Mutex;
use std::vec::Vec;

use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::panics::Fault;
use super::position;
use crate::host::lock;

/// Twice what a GPU thread can have, as unoptimised code needs more. Untouched pages cost nothing.
const STACK_BYTES: usize = 1 << 20;

static SPARE_STACKS: Mutex<Vec<DefaultStack>> = Mutex::new(Vec::new());

/// Whom a thread waits for, and what it gets back.
#[derive(Clone, Copy)]
pub enum Wait {
    /// The whole block; the sum of its values.
    Block,
    /// The lanes in `mask`; the value of lane `source`.
    Shuffle { mask: u32, source: u32 },
    /// The lanes in `mask`; a bit for each whose value is not zero.
    Ballot { mask: u32 },
    /// Nobody; a bit for each lane at the same call.
    Active,
}

#[derive(Clone, Copy)]
struct Request {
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
            _ => false,
        }
    }
}

std::thread_local! {
    /// The way back to the scheduler, while one of its coroutines runs.
    static YIELDER: Cell<*const Yielder<u32, Request>> = const { Cell::new(ptr::null()) };
}

#[track_caller]
pub fn wait(wait: Wait, value: u32) -> u32 {
    let yielder = YIELDER.get();
    assert!(!yielder.is_null(), "threads can wait for each other only inside a launched kernel");
    // SAFETY: the scheduler clears the pointer whenever the coroutine that set it is not running.
    let answer =
        unsafe { &*yielder }.suspend(Request { wait, value, location: Location::caller() });
    YIELDER.set(yielder);
    answer
}

type Fiber = Coroutine<u32, Request, (), DefaultStack>;

/// Keeps its stacks from one block to the next.
#[derive(Default)]
pub(super) struct Scheduler {
    stacks: Vec<DefaultStack>,
    /// For each thread, what it waits for. A thread with no entry has returned.
    waiting: Vec<Option<(Request, Fiber)>>,
    /// The threads whose wait is over, with their answers.
    ready: Vec<(usize, u32)>,
}

/// The coroutines borrow from `Scheduler::run`, so none may outlive it, even in a panic.
struct Running<'a>(&'a mut Scheduler);

impl Drop for Running<'_> {
    fn drop(&mut self) {
        YIELDER.set(ptr::null());
        self.0.waiting.clear();
    }
}

impl Scheduler {
    /// Calls `body` with each number below `threads`.
    pub fn run(&mut self, threads: u32, body: &dyn Fn(u32)) -> Result<(), Fault> {
        let next = &Cell::new(0);
        let running = Running(self);
        let this = &mut *running.0;
        this.waiting.resize_with(threads as usize, || None);
        while next.get() < threads {
            let run_threads = move |yielder: &Yielder<u32, Request>, _| {
                YIELDER.set(yielder);
                while next.get() < threads {
                    let thread = next.replace(next.get() + 1);
                    position::enter_thread(thread);
                    body(thread);
                }
            };
            // SAFETY: `running` drops every coroutine before `next` and `body` end.
            let fiber = unsafe { Fiber::with_stack_unchecked(this.stack()?, run_threads) };
            this.resume(fiber, 0);
        }
        while let Some(request) = this.waiting.iter().flatten().map(|&(request, _)| request).next()
        {
            this.release();
            if this.ready.is_empty() {
                return Err(this.deadlock(request));
            }
            for index in 0..this.ready.len() {
                let (thread, answer) = this.ready[index];
                if let Some((_, fiber)) = this.waiting[thread].take() {
                    position::enter_thread(thread as u32);
                    this.resume(fiber, answer);
                }
            }
        }
        Ok(())
    }

    fn stack(&mut self) -> Result<DefaultStack, Fault> {
        let spare = self.stacks.pop().or_else(|| lock(&SPARE_STACKS).pop());
        spare
            .map_or_else(|| DefaultStack::new(STACK_BYTES), Ok)
            .map_err(|_| Fault::NoStack(STACK_BYTES))
    }

    fn resume(&mut self, mut fiber: Fiber, answer: u32) {
        match fiber.resume(answer) {
            CoroutineResult::Yield(request) => {
                self.waiting[position::index_in_block() as usize] = Some((request, fiber));
            }
            CoroutineResult::Return(()) => self.stacks.push(fiber.into_stack()),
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

    fn deadlock(&self, request: Request) -> Fault {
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
        Fault::Panic {
            message,
            file: request.location.file().into(),
            line: request.location.line(),
        }
    }
}

impl Drop for Scheduler {
    fn drop(&mut self) {
        lock(&SPARE_STACKS).append(&mut self.stacks);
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
