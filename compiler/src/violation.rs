//! What is wrong with a user's code, and the calls that lead there.

use std::collections::{HashSet, VecDeque};
use std::fmt;
use std::path::Path;

use gpu_math_protocol::paths::INTRINSICS;

use crate::abi::Entry;
use crate::llvm::{Context, Frame, Module, Value};
use crate::symbol::{crate_of, is_library};

/// Code that breaks a policy or a crate's rule, or that a GPU cannot run.
///
/// It displays as the problem, the call chain and the remedy.
#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    /// The attribute that reports it, if there is one.
    pub(crate) attribute: Option<String>,
    /// The symbol of the annotated function, until [`Self::blame_entry`] has used it.
    pub(crate) root: Option<String>,
    problem: String,
    remedy: String,
    /// From the annotated function to the cause.
    chain: Vec<Frame>,
}

impl Violation {
    pub(crate) fn new(
        attribute: Option<String>,
        mut chain: Vec<Frame>,
        problem: String,
        remedy: String,
    ) -> Self {
        if let Some(launcher) = chain.iter().rposition(Frame::is_in_launcher) {
            chain.drain(..=launcher);
        }
        // Our own dispatch says nothing, and of other library code only the way in does.
        chain.dedup_by(|next, first| {
            [next, first].iter().all(|frame| is_library(crate_of(&frame.function)))
        });
        chain.retain(|frame| crate_of(&frame.function) != INTRINSICS);
        Self { attribute, root: None, problem, remedy, chain }
    }

    /// Another crate's generic kernel has no attribute in the target, so the instance reports it.
    pub(crate) fn blame_entry(&mut self, module: &Module<'_>) {
        let root = self.root.take().and_then(|symbol| module.global(&symbol));
        let Some(root) = root.filter(|_| self.attribute.is_none()) else { return };
        let calls = calls_from(|function| Entry::of(function).is_some(), root);
        self.attribute =
            calls.and_then(|calls| Some(Entry::of(calls.first()?.function())?.attribute));
    }

    /// At `instruction`, in a module that holds one lowered kernel. `explain` is given the last crate
    /// on the way there that is not a library's, and gives the problem and the remedy.
    pub(crate) fn in_kernel(
        module: &Module<'_>,
        entry: &Entry,
        instruction: Value,
        explain: impl FnOnce(&str) -> (String, String),
    ) -> Self {
        // Only a GPU's entry takes the kernel's name.
        let is_for_cpu = module.context.is_for_cpu;
        let root = if is_for_cpu { entry.function(module).name() } else { entry.name.clone() };
        let chain = chain_to(module.context, &root, instruction);
        let mut crates = chain.iter().rev().map(|frame| crate_of(&frame.function));
        let (problem, remedy) = explain(crates.find(|name| !is_library(name)).unwrap_or_default());
        Self::new(Some(entry.attribute.clone()), chain, problem, remedy)
    }

    /// The file of the annotated function, as rustc names it.
    pub fn file(&self) -> &str {
        self.chain.first().map_or("", |frame| &frame.file)
    }

    /// The line in that function from which the cause is reached.
    pub fn line(&self) -> u32 {
        self.chain.first().map_or(0, |frame| frame.line)
    }

    /// The column on that line, from 1.
    pub fn column(&self) -> u32 {
        self.chain.first().map_or(0, |frame| frame.column)
    }
}

/// The places on the shortest way from the function `root` to `instruction`.
pub(crate) fn chain_to(context: &Context, root: &str, instruction: Value) -> Vec<Frame> {
    let calls = calls_from(|function| function.name() == root, instruction);
    let calls = calls.unwrap_or_else(|| vec![instruction]);
    calls.into_iter().flat_map(|call| call.frames(context)).collect()
}

/// The shortest run of instructions from a function that `is_root` picks to `end`, which is an
/// instruction or a function. Each refers to the function of the next.
fn calls_from(is_root: impl Fn(Value) -> bool, end: Value) -> Option<Vec<Value>> {
    let mut seen = HashSet::new();
    let mut queue = VecDeque::from([(end, Vec::new())]);
    while let Some((user, mut calls)) = queue.pop_front() {
        let owner = if user.is_instruction() {
            calls.insert(0, user);
            user.function()
        } else {
            user
        };
        if is_root(owner) {
            return Some(calls);
        }
        if seen.insert(owner) {
            queue.extend(owner.users().into_iter().rev().map(|user| (user, calls.clone())));
        }
    }
    None
}

impl fmt::Display for Violation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(formatter, "{}", self.problem)?;
        for (index, frame @ Frame { function, file, folder, line, .. }) in
            self.chain.iter().enumerate()
        {
            let (verb, name) = (if index == 0 { "in" } else { "calls" }, frame.name());
            let is_near = *folder == self.chain[0].folder || self.chain[0].folder.is_empty();
            let file = Path::new(if is_near { "" } else { folder }).join(file);
            if is_library(crate_of(function)) || *line == 0 {
                writeln!(formatter, "  {verb} `{name}`")?;
            } else {
                writeln!(formatter, "  {verb} `{name}`, at {}:{line}", file.display())?;
            }
        }
        write!(formatter, "help: {}", self.remedy)
    }
}
