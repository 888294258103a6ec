//! The stack that a kernel needs, where the driver cannot work it out.
//!
//! With recursion or a call through a pointer, the driver gives each thread 1 KiB unless it is told
//! otherwise. Formatting one float takes more.

use std::collections::HashSet;

use crate::llvm::{Module, Value};

/// For saved registers, which only the driver's compiler knows.
const FRAME_OVERHEAD: u32 = 128;
const RECURSION_ALLOWANCE: u32 = 4096;

pub struct Calls {
    is_recursive: bool,
    is_indirect: bool,
}

impl Calls {
    pub fn of(module: &Module<'_>) -> Self {
        let functions = module.functions();
        let is_indirect = functions
            .iter()
            .flat_map(|function| function.instructions())
            .any(Value::is_indirect_call);
        Self { is_recursive: functions.into_iter().any(calls_itself), is_indirect }
    }

    /// Room for one frame of every function in `ptx`, or 0 if the driver knows what is needed.
    pub fn stack_bytes(&self, ptx: &str) -> u32 {
        if !self.is_recursive && !self.is_indirect {
            return 0;
        }
        let declarations = ptx.lines().filter(|line| line.trim_start().starts_with(".local"));
        let locals =
            declarations.filter_map(|line| line.split(['[', ']']).nth(1)?.parse::<u32>().ok());
        let frames = ptx.lines().filter(|line| *line == "{").count() as u32;
        locals.sum::<u32>()
            + FRAME_OVERHEAD * frames.min(16)
            + u32::from(self.is_recursive) * RECURSION_ALLOWANCE
    }
}

fn calls_itself(function: Value) -> bool {
    let (mut callers, mut pending) = (HashSet::new(), vec![function]);
    while let Some(callee) = pending.pop() {
        pending.extend(
            callee.calls().into_iter().map(Value::function).filter(|&each| callers.insert(each)),
        );
    }
    callers.contains(&function)
}
