//! Finds what, besides its inputs, a kernel's result may depend on. `cargo gpu-math audit` reports it.
//!
//! The analysis errs toward "may": it proves that something has no effect, or else names it.

mod calls;
mod owned;

use gpu_math_protocol::paths::{
    ATOMIC, EXACT_IN_KERNEL, INTRINSICS, NARROW_OPERATIONS, OWNED_ITEMS, RUNTIME,
};
use gpu_math_protocol::symbol;

use crate::abi::Entry;
use crate::llvm::{Context, Module, Opcode, TypeKind, Value};
use crate::symbol::{crate_of, is_dispatch, is_in, is_library, within};
use crate::{Error, markers};

/// What may change a kernel's result between launches with equal inputs, or between devices.
#[derive(Clone, Debug, Default)]
pub struct Variation {
    /// Where it uses a thread's place, or carries something from one `owned()` item to the next.
    pub launch_shape: Option<SourceLine>,
    /// Where it reads the sign or the bits of a float, which differ between devices for a NaN.
    pub nan_bits: Option<SourceLine>,
    /// Whether it computes floats, so that a result may itself be a NaN.
    pub computes_floats: bool,
    /// Whether it writes to a `Scatter` or to shared memory, where threads can race.
    pub scatters: bool,
}

/// A line of the user's code. The file is empty if none is known.
#[derive(Clone, Debug, Default)]
pub struct SourceLine {
    /// As rustc names it.
    pub file: String,
    /// From 1.
    pub line: u32,
}

impl SourceLine {
    /// The innermost line around `instruction` that is not a library's.
    fn of(context: &Context, instruction: Value) -> Option<Self> {
        let mut frames = instruction.frames(context).into_iter();
        let frame =
            frames.rfind(|frame| frame.line > 0 && !is_library(crate_of(&frame.function)))?;
        Some(Self { file: frame.file, line: frame.line })
    }
}

impl Variation {
    /// `module` holds one kernel, unoptimised and with its line tables.
    pub(crate) fn of(module: &Module<'_>, entry: &Entry) -> Result<Self, Error> {
        let calls = calls::find(module.context, entry.function(module));
        let module = simplified(module, entry)?;
        let at = |instruction| SourceLine::of(module.context, instruction).unwrap_or_default();
        let instructions =
            Vec::from_iter(module.functions().into_iter().flat_map(Value::instructions));
        let computes_floats = instructions.iter().copied().any(computes_float);
        let loops = owned::Loops::new(&module, entry.function(&module));
        Ok(Self {
            launch_shape: calls
                .launch_shape
                .or_else(|| loops.first_that_shows_the_shape().map(at))
                .or_else(|| {
                    instructions
                        .iter()
                        .copied()
                        .find(|&it| is_atomic(it) && !loops.contain(it))
                        .map(at)
                }),
            // A NaN that is only moved keeps its bits.
            nan_bits: calls.float_bits.filter(|_| computes_floats),
            computes_floats,
            scatters: calls.scatters,
        })
    }
}

/// Starts the name of what stands for one of our functions. Its path follows.
const OPAQUE: &str = concat!(symbol!(ours), "opaque ");

/// A copy in which the macro's dispatch is folded, and the kernel's callees are inlined but for our
/// own operations. No pass changes the shape of a loop.
fn simplified<'c>(module: &Module<'c>, entry: &Entry) -> Result<Module<'c>, Error> {
    const SIMPLIFY: &str =
        "sroa,early-cse,sccp,instcombine<no-verify-fixpoint>,jump-threading,simplifycfg";
    let (module, context) = (module.clone(), module.context);
    markers::remove(&module);
    for function in module.functions().into_iter().filter(|function| !function.is_declaration()) {
        let path = function.path(context).unwrap_or_default();
        let is_dispatch = is_dispatch(&path);
        let is_operation = is_in(&path, INTRINSICS) && !is_dispatch || is_shared_update(&path);
        if path == OWNED_ITEMS {
            owned::mark_iterator(&module, function);
        }
        if owned::is_step(&path) {
            owned::hide_step(&module, function, &path);
        } else if is_operation {
            function.replace_with(
                module.add_function(&format!("{OPAQUE}{path}"), function.signature()),
            );
        } else if is_dispatch || is_in(&path, RUNTIME) {
            function.set_inlined(context, true);
        } else {
            function.remove_attribute("noinline");
        }
    }
    let kernel = entry.function(&module);
    module.keep(|global| global == kernel)?;
    // Comparing types takes a call through a vtable.
    module.run_untargeted(&format!(
        "cgscc(devirt<4>(inline,function({SIMPLIFY}))),function({SIMPLIFY}),globaldce"
    ))?;
    Ok(module)
}

fn callee_name(instruction: Value) -> String {
    instruction.callee().map(Value::name).unwrap_or_default()
}

/// Outside a loop over `owned()`, each thread of the launch does it.
fn is_atomic(instruction: Value) -> bool {
    callee_name(instruction).strip_prefix(OPAQUE).is_some_and(is_shared_update)
}

fn is_shared_update(path: &str) -> bool {
    is_in(path, ATOMIC) || is_exact_atomic(path)
}

fn is_exact_atomic(path: &str) -> bool {
    within(path, EXACT_IN_KERNEL).is_some_and(|name| name.starts_with("atomic_"))
}

fn is_narrow_operation(call: Value) -> bool {
    callee_name(call).strip_prefix(OPAQUE).is_some_and(|path| is_in(path, NARROW_OPERATIONS))
}

fn computes_float(instruction: Value) -> bool {
    use Opcode::*;
    let is_float = |kind| matches!(kind, TypeKind::F32 | TypeKind::F64);
    match instruction.opcode() {
        FloatAdd | FloatSub | FloatMul | FloatDiv | FloatRem | FloatNarrow | FloatWiden => true,
        Call => instruction.signature().holds(is_float) || is_narrow_operation(instruction),
        _ => false,
    }
}
