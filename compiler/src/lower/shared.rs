//! Places shared memory.

use std::collections::HashMap;

use gpu_math_protocol::symbol;

use crate::abi::Entry;
use crate::llvm::{Linkage, Module, Value};
use crate::{Error, Violation};

const SHARED_SPACE: u32 = 3;
const STATIC_LIMIT: u64 = 48 * 1024;

/// Gives each `gpu_math.shared(key, size, align)` its variable, unless they are too large.
pub fn place(module: &Module<'_>, entry: &Entry) -> Result<Option<Violation>, Error> {
    let context = module.context;
    let replace = |call: Value, variable: Value| {
        call.replace_with(variable.cast_to(context.pointer()));
        call.erase();
    };
    if let Some(function) = module.global(symbol!(dynamic_shared)) {
        let variable = module.add_variable("dynamic_shared", context.bytes(0), SHARED_SPACE);
        variable.set_alignment(16);
        function.calls().into_iter().for_each(|call| replace(call, variable));
    }
    if module.global(symbol!(shared)).is_none() {
        return Ok(None);
    }
    // This makes the operands constants.
    module.run("always-inline,function(sroa,early-cse)")?;
    let marker = module.global(symbol!(shared));
    let instructions = module.functions().into_iter().flat_map(Value::instructions);
    let calls =
        Vec::from_iter(instructions.filter(|each| marker.is_some() && each.callee() == marker));
    let (mut variables, mut total, mut violation) = (HashMap::new(), 0, None);
    for call in calls {
        let [key, size, align] = [0, 1, 2].map(|index| call.arguments()[index]);
        let variable = *variables.entry([key, size, align]).or_insert_with(|| {
            let [size, align] = [size, align].map(|n| n.as_integer().expect("the macro passes constants"));
            total = u64::next_multiple_of(total, align) + size;
            if total > STATIC_LIMIT && violation.is_none() {
                let problem = format!("this brings the kernel's shared memory to {total} bytes, and a GPU allows {STATIC_LIMIT}");
                let remedy = "use `shared::dynamic`, with `Grid::shared_bytes`, for more".to_owned();
                violation = Some(Violation::in_kernel(module, entry, call, |_| (problem, remedy)));
            }
            let ty = context.bytes(size.max(1));
            let variable = module.add_variable("shared", ty, SHARED_SPACE);
            variable.set_initializer(Some(ty.undefined()));
            variable.set_linkage(Linkage::Internal);
            // Other threads write it, so LLVM must not reason from this thread's stores alone.
            variable.set_externally_initialized();
            variable.set_alignment(align as u32);
            variable
        });
        replace(call, variable);
    }
    Ok(violation)
}
