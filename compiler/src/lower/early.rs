//! Starts the read of an owned element when `owned()` lends it, so that it overlaps other reads.
//!
//! Neither LLVM nor the driver moves a load up across a branch, and every math function has one.
//! So the runtime reads the element, and passes it to a marker. The optimiser reuses that value for
//! the kernel's own read; if there is none, the load goes with the marker.

use gpu_math_protocol::symbol;

use crate::Error;
use crate::llvm::{Attribute, Module, Place, Value};

/// `memory(inaccessiblemem: readwrite)`: the call stays, and hinders no other access.
pub const OWN_MEMORY: Attribute<'static> = Attribute::Number("memory", 0b11 << 2);

fn markers(module: &Module<'_>) -> impl Iterator<Item = Value> {
    module.functions().into_iter().filter(|function| function.name().starts_with(symbol!(read)))
}

pub fn hold(module: &Module<'_>) {
    let attributes = [OWN_MEMORY, Attribute::Flag("willreturn"), Attribute::Flag("nounwind")];
    markers(module).for_each(|it| it.add_attributes(module.context, Place::Function, &attributes));
}

pub fn release(module: &Module<'_>) -> Result<(), Error> {
    for marker in markers(module) {
        marker.users().into_iter().for_each(Value::erase);
        marker.erase();
    }
    module.run("function(dce)")
}
