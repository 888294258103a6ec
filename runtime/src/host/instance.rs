//! The instances of generic kernels that the program's crates have made with `instances!`.
//!
//! A trait would turn a missing instance into a compile error. But no crate may implement one for
//! another crate's kernel with a third crate's type, and generic host code would need a bound for
//! each kernel that it launches. So each instance joins a list before `main` starts.

#![allow(missing_docs, reason = "only the macros name these items")]

use core::any::{TypeId, type_name};

use super::argument::Argument;
use super::kernel::Kernel;
use crate::{Device, Error, Grid};

/// Names a generic kernel and its generic arguments.
pub struct Key {
    id: TypeId,
    name: &'static str,
}

impl Key {
    /// Each instance of a function has a type of its own.
    #[inline]
    pub fn of<Function>(_: Function) -> Self {
        Self { id: typeid::of::<Function>(), name: type_name::<Function>() }
    }
}

pub struct Instance {
    pub key: fn() -> Key,
    pub kernel: &'static Kernel,
    /// The arguments must be this instance's.
    pub launch: unsafe fn(&Device, Grid, &[Argument<'_>]) -> Result<(), Error>,
}

#[cfg(not(any(gpu_math_device, gpu_math_cpu_build)))]
inventory::collect!(Instance);

impl Instance {
    /// Several crates may make the same instance, and one that has no build script makes no PTX.
    pub fn find(key: Key) -> Result<&'static Self, Error> {
        #[cfg(not(any(gpu_math_device, gpu_math_cpu_build)))]
        let all = inventory::iter::<Self>();
        #[cfg(any(gpu_math_device, gpu_math_cpu_build))]
        let all = core::iter::empty::<&'static Self>();
        let found = all.filter(|instance| (instance.key)().id == key.id);
        let best = found.min_by_key(|instance| instance.ptx().is_empty());
        best.ok_or(Error::NoInstance { kernel: key.name })
    }

    pub fn ptx(&self) -> &'static str {
        self.kernel.code.ptx()
    }

    #[inline]
    pub fn array<'a, const N: usize>(arguments: &[Argument<'a>]) -> [Argument<'a>; N] {
        arguments.try_into().expect("a launcher passes one argument for each parameter")
    }
}
