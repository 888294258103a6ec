//! The library's own generic kernels, which a user's build compiles if the program launches them.
//!
//! `compiler/src/demand.rs` finds those launches. A `TypeId` differs between the two builds, so an
//! instance is known by its name and by the place of the call.

#![allow(missing_docs, reason = "only the macros name these items")]

use core::sync::atomic::AtomicPtr;

use super::kernel::Kernel;

/// The instances that one crate has compiled.
pub struct OnDemand(pub &'static [Demanded]);

pub struct Demanded {
    /// What `type_name` gives for the kernel's function.
    pub name: &'static str,
    /// The file, line and column of each call that leads to a launch.
    pub callers: &'static [(&'static str, u32, u32)],
    pub kernel: &'static Kernel,
}

/// Those of a program that has no macro. `#[used]` keeps its symbol through link-time optimisation.
#[used]
pub static RELINKED: AtomicPtr<OnDemand> = AtomicPtr::new(core::ptr::null_mut());

/// Sets [`RELINKED`] before `main` starts, with code that names no other symbol of ours.
#[doc(hidden)]
#[macro_export]
macro_rules! register_relinked {
    ($table:expr) => {
        static TABLE: $crate::__private::OnDemand = $table;

        extern "C" fn register() {
            let table = (&raw const TABLE).cast_mut();
            $crate::__private::RELINKED.store(table, ::core::sync::atomic::Ordering::Release);
        }

        #[used]
        #[unsafe(link_section = ".init_array")]
        static CONSTRUCTOR: extern "C" fn() = register;
    };
}

/// Tells the compiler of a launch. It takes the kernel's entry, its signature, and a function that
/// gives its name.
#[cfg(any(gpu_math_device, gpu_math_cpu_build))]
#[inline(never)]
#[track_caller]
#[unsafe(export_name = gpu_math_protocol::symbol!(demand))]
pub fn demand(_: *const (), _: *const (), _: fn() -> &'static str) {}

#[cfg(not(any(gpu_math_device, gpu_math_cpu_build)))]
pub use launch::{UNCOMPILED, demanded_ptx, launch_demanded};

#[cfg(any(gpu_math_device, gpu_math_cpu_build))]
pub fn demanded_ptx() -> std::vec::Vec<(&'static str, &'static str)> {
    std::vec::Vec::new()
}

#[cfg(not(any(gpu_math_device, gpu_math_cpu_build)))]
mod launch {
    use core::panic::Location;
    use core::sync::atomic::Ordering::Acquire;

    use super::{Demanded, Kernel, OnDemand, RELINKED};
    use crate::host::argument::{Argument, Thread};
    use crate::host::code::Code;
    use crate::{Device, Error, Grid};

    inventory::collect!(OnDemand);

    /// The code of an instance that no build has compiled.
    pub static UNCOMPILED: Code = Code(Err(
        "neither the program nor the crate that calls it has a build.rs that calls `gpu_math::build()`",
    ));

    fn all() -> impl Iterator<Item = &'static Demanded> {
        // SAFETY: it is null, or points at a static.
        let relinked = unsafe { RELINKED.load(Acquire).as_ref() };
        inventory::iter::<OnDemand>().chain(relinked).flat_map(|table| table.0)
    }

    /// The name and the PTX of each instance in the program, for tests.
    pub fn demanded_ptx() -> std::vec::Vec<(&'static str, &'static str)> {
        all().map(|instance| (instance.kernel.name, instance.kernel.code.ptx())).collect()
    }

    fn find(name: &str, caller: &Location<'_>) -> Option<&'static Kernel> {
        let position = (caller.line(), caller.column());
        let file_of = |instance: &'static Demanded| {
            let &(file, ..) = instance.callers.iter().find(|it| (it.1, it.2) == position)?;
            (instance.name == name).then_some((file, instance.kernel))
        };
        // A profile may shorten the host's paths. So they only choose between two versions of a crate.
        let found = all().filter_map(file_of);
        found.min_by_key(|&(file, _)| file != caller.file()).map(|(_, kernel)| kernel)
    }

    /// Launches the instance with this name, or else `uncompiled`, which only the CPU can run.
    ///
    /// # Safety
    /// As for [`Kernel::launch`].
    #[track_caller]
    pub unsafe fn launch_demanded<const N: usize, Body: Fn(Thread)>(
        (name, uncompiled): (&str, &'static Kernel),
        device: &Device,
        grid: Grid,
        arguments: [Argument<'_>; N],
        bind: impl Fn(*const *const u8) -> Body + Sync,
    ) -> Result<(), Error> {
        let kernel = find(name, Location::caller()).unwrap_or(uncompiled);
        let layouts = arguments.map(|argument| (argument.abi.size, argument.abi.align));
        match &kernel.code.0 {
            Ok(code) if code.layouts != layouts => {
                return Err(Error::DeviceLayout { kernel: kernel.name });
            }
            &Err(reason) if device.runs_gpu_kernels() => {
                return Err(Error::NoPtx { kernel: kernel.name, reason });
            }
            _ => {}
        }
        // SAFETY: the caller's promise. The compiler says of each such kernel that it may wait.
        unsafe {
            match kernel.code.cpu_entry() {
                None => kernel.launch::<true, true, N, _>(device, grid, arguments, bind),
                Some(_) => kernel.launch::<true, false, N, _>(device, grid, arguments, bind),
            }
        }
    }
}
