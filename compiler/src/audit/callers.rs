//! Tells whether an annotated function runs in a kernel, on the host, or both.
//!
//! Only a kernel's bitcode is rewritten. The host runs what rustc compiled.

use std::cell::{Cell, OnceCell};
use std::collections::{HashSet, VecDeque};

use gpu_math_protocol::paths::KERNEL_BINDER;

use super::Subject;
use crate::llvm::{Frame, Value};
use crate::symbol::{crate_of, is_library};

/// An annotated function, whose callers are searched when that first matters.
#[derive(Default)]
pub struct Root {
    symbol: Option<String>,
    reach: OnceCell<Reach>,
    /// Whether [`Self::is_only_in_kernels`] has been called since this was last cleared.
    pub was_asked: Cell<bool>,
}

#[derive(Default)]
pub struct Reach {
    is_in_kernel: bool,
    is_exported: bool,
    /// The calls by which the program's `main` reaches it, other than in a kernel.
    pub from_main: Option<Vec<Frame>>,
}

impl Root {
    pub fn new(function: Value) -> Self {
        Self { symbol: Some(function.name()), ..Self::default() }
    }

    pub fn reach(&self, subject: &Subject<'_>) -> &Reach {
        let search = || self.symbol.as_ref().map(|symbol| Reach::of(symbol, subject));
        self.reach.get_or_init(|| search().unwrap_or_default())
    }

    pub fn is_only_in_kernels(&self, subject: &Subject<'_>) -> bool {
        self.was_asked.set(true);
        let reach = self.reach(subject);
        reach.is_in_kernel && !reach.is_exported && reach.from_main.is_none()
    }
}

impl Reach {
    fn of(symbol: &str, subject: &Subject<'_>) -> Self {
        let context = subject.modules[0].context;
        let named = |symbol: &str| {
            Vec::from_iter(subject.modules.iter().filter_map(|it| it.global(symbol)))
        };
        let owner = |user: Value| if user.is_instruction() { user.function() } else { user };
        let starts_kernel = |caller: Value| {
            caller.is_function()
                && caller.path(context).is_some_and(|it| it.contains(KERNEL_BINDER))
        };
        let (mut reach, mut seen) = (Self::default(), HashSet::new());
        let mut queue = VecDeque::from_iter(named(symbol).into_iter().map(|it| (it, Vec::new())));
        while let Some((used, calls)) = queue.pop_front() {
            if !seen.insert(used) {
                continue;
            }
            let symbol = used.name();
            let (in_kernel, users): (Vec<_>, Vec<_>) =
                used.users().into_iter().partition(|&user| starts_kernel(owner(user)));
            reach.is_in_kernel |= !in_kernel.is_empty();
            // A public kernel is there to be launched.
            reach.is_exported |= in_kernel.is_empty() && subject.exports(used);
            if symbol == "main" && reach.from_main.is_none() {
                let frames = calls.iter().rev().flat_map(|call: &Value| call.frames(context));
                let is_users = |frame: &Frame| !is_library(crate_of(&frame.function));
                reach.from_main = Some(frames.filter(is_users).collect());
            }
            queue.extend(named(&symbol).into_iter().map(|twin| (twin, calls.clone())));
            for user in users {
                let call = user.is_instruction().then_some(user);
                queue.push_back((owner(user), calls.iter().copied().chain(call).collect()));
            }
        }
        reach
    }
}
