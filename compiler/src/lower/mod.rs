//! Turns one kernel's module, still unoptimised and made for the host, into one for the GPU.

mod arrays;
mod back_edges;
mod batches;
mod bulk;
mod casts;
mod cold;
mod early;
pub mod fast_math;
mod flow;
mod libdevice;
mod literals;
mod meetings;
mod mma;
mod panics;
mod products;
mod races;
mod rare_paths;
mod shared;
mod shifts;
pub mod statics;
mod symbols;
mod unsupported;
mod waiting;

pub use cold::cold_functions;
pub use panics::PanicSite;
pub use unsupported::instruction_using;

use gpu_math_protocol::paths::{DISPATCH, LIBDEVICE, MATH};
use gpu_math_protocol::symbol;

use crate::abi::Entry;
use crate::link::link_core;
use crate::llvm::{Attribute, Module, Place, Value};
use crate::symbol::{demangled, is_in};
use crate::{Error, Toolchain, Violation, builtins, markers, stability};

pub struct Lowered<'c> {
    pub module: Module<'c>,
    /// Whether a thread may wait for, or share memory with, the others of its block.
    pub may_wait: bool,
    pub panics: Vec<PanicSite>,
    pub violations: Vec<Violation>,
    /// Whether only some threads of a block may reach a barrier or a warp operation.
    may_miss_meeting: bool,
}

pub fn lower<'c>(
    module: Module<'c>,
    entry: &Entry,
    toolchain: &'c Toolchain,
) -> Result<Lowered<'c>, Error> {
    // Most kernels name `core`'s formatting code on their way to a panic, and lose it there. It is
    // slow to link, so only a kernel that still needs it once optimised is done again with it.
    let lowered = lower_linked(module.clone(), entry)?;
    if !lowered.module.globals().any(is_from_core) {
        return Ok(lowered);
    }
    panics::mark(&module);
    module.run("globaldce")?;
    link_core(&module, toolchain, is_from_core)?;
    lower_linked(module, entry)
}

/// Inlines and simplifies, as a first step before LLVM's own pipeline.
pub fn flatten(module: &Module<'_>) -> Result<(), Error> {
    // A small function such as `min` must lose its branch before it is inlined, or that is threaded too.
    const COMBINE: &str = "instcombine<no-verify-fixpoint>";
    module.run_untargeted(&format!(
        "cgscc(inline,function(sroa,early-cse,{COMBINE},jump-threading,simplifycfg,{COMBINE}))"
    ))?;
    // A call that stays hides whether its operands are floats, and so keeps the native operation alive.
    for function in defined(module) {
        let path = demangled(function);
        if is_in(&path, DISPATCH) && !is_in(&path, LIBDEVICE) {
            function.set_inlined(module.context, true);
        }
    }
    Ok(())
}

fn defined(module: &Module<'_>) -> impl Iterator<Item = Value> + use<> {
    module.functions().into_iter().filter(|function| !function.is_declaration())
}

fn inline_math_if_asked(module: &Module<'_>) {
    let requests = markers::calls(module, symbol!(inline_math));
    if !requests.is_empty() {
        requests.into_iter().for_each(Value::erase);
        let of_math = defined(module).filter(|&function| is_in(&demangled(function), MATH));
        of_math.for_each(|function| function.set_inlined(module.context, true));
    }
}

fn is_from_core(global: Value) -> bool {
    global.is_declaration() && is_in(&demangled(global), "core")
}

fn lower_linked<'c>(module: Module<'c>, entry: &Entry) -> Result<Lowered<'c>, Error> {
    if !meetings::has_any(&module) || entry.follows_cuda(&module)? {
        return lower_once(module, entry, false);
    }
    let lowered = lower_once(module.clone(), entry, false)?;
    if lowered.may_miss_meeting { lower_once(module, entry, true) } else { Ok(lowered) }
}

fn lower_once<'c>(
    module: Module<'c>,
    entry: &Entry,
    checks_meetings: bool,
) -> Result<Lowered<'c>, Error> {
    let context = module.context;
    markers::remove(&module);
    builtins::call(&module);
    panics::mark(&module);
    unsupported::isolate(&module);
    fast_math::remove_flags(&module);
    libdevice::link(&module)?;
    entry.define(&module)?;
    module.keep(|global| global.name() == entry.name)?;
    // This is asked before optimisation, since the CPU backend runs what the optimiser here drops.
    let may_wait = module.functions().into_iter().any(symbols::may_wait);
    symbols::define(&module);
    stability::finish_for_gpu(&module, entry);
    mma::define(&module)?;
    for global in module.globals() {
        global.clear_section();
    }
    for function in defined(&module) {
        // Any function may reach a barrier. LLVM drops the mark from those that do not.
        let flags = ["convergent", "nounwind"].map(Attribute::Flag);
        function.add_attributes(context, Place::Function, &flags);
        for instruction in function.instructions() {
            // As in CUDA C. Rust's atomics would otherwise order with the host's, which is slow.
            instruction.set_atomic_scope(context, "device");
            if instruction.is_indirect_call() {
                instruction.add_attributes(context, Place::Function, &flags);
            }
        }
    }
    let mut violations = Vec::from_iter(shared::place(&module, entry)?);
    inline_math_if_asked(&module);
    early::hold(&module);
    races::hold(&module);
    meetings::prepare(&module, checks_meetings);
    back_edges::merge(&module);
    // LLVM threads no jumps for a GPU, and without that a `for` loop's counter hides in a select.
    flatten(&module)?;
    let may_race = races::freeze(&module);
    module.run("default<O3>")?;
    let may_miss_meeting = meetings::may_be_missed(&module, &entry.name);
    if !checks_meetings {
        meetings::align_barriers(&module, &entry.name, may_race);
    }
    early::release(&module)?;
    arrays::keep_in_registers(&module)?;
    let threads_communicate = may_race
        || defined(&module)
            .flat_map(Value::instructions)
            .any(|it| symbols::communicates(it) || it.is_volatile_load());
    if threads_communicate && panics::has_any(&module) {
        waiting::end_on_panic(&module, &entry.name)?;
    }
    bulk::widen(&module)?;
    batches::add(&module)?;
    let panics = panics::report(&module, threads_communicate)?;
    violations.extend(unsupported::find(&module, entry));
    rare_paths::share_branches(&module);
    casts::shorten(&module);
    products::narrow(&module);
    shifts::avoid_negated_operands(&module);
    literals::pool(&module);
    cold::mark(&module);
    Ok(Lowered { module, may_wait, panics, violations, may_miss_meeting })
}
