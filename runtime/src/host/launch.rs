//! What a kernel's `launch` calls.

#![allow(missing_docs, reason = "only the macros name these items")]

use core::ffi::c_void;
use core::ptr;

use super::argument::{Argument, Kind, Thread};
use super::code::Code;
use super::grid::{Limits, MAX_THREADS};
use crate::cpu::{self, Batch};
use crate::cuda::function::Functions;
use crate::{Device, Error, Grid};

pub struct Kernel {
    name: &'static str,
    /// The entry's name in the PTX.
    entry: &'static str,
    code: &'static Code,
    max_threads: u32,
    functions: Functions,
}

/// Pointers to the bytes of each argument.
struct Addresses<const N: usize>([*const u8; N]);

// SAFETY: the workers only read the bytes, and the launch outlives them.
unsafe impl<const N: usize> Sync for Addresses<N> {}

/// Checks `max_threads` or `min_blocks`.
pub const fn launch_bound(bound: u64) -> u32 {
    assert!(0 < bound && bound <= MAX_THREADS as u64, "a launch bound must be from 1 to 1,024");
    bound as u32
}

/// Stable Rust takes an attribute on a closure only as an argument.
#[inline(always)]
pub fn body<Body: Fn(Thread)>(body: Body) -> Body {
    body
}

impl Kernel {
    /// A `max_threads` of 0 means that the kernel names none.
    pub const fn new(
        name: &'static str,
        entry: &'static str,
        code: &'static Code,
        max_threads: u32,
    ) -> Self {
        let max_threads = if max_threads == 0 { MAX_THREADS } else { max_threads };
        Self { name, entry, code, max_threads, functions: Functions::new() }
    }

    /// # Safety
    /// `arguments` must be this kernel's, and `bind` must read them and call its function.
    #[inline]
    pub unsafe fn launch<const MAY_WAIT: bool, const N: usize, Body: Fn(Thread)>(
        &self,
        device: &Device,
        grid: Grid,
        arguments: [Argument<'_>; N],
        bind: impl Fn(*const *const u8) -> Body + Sync,
    ) -> Result<(), Error> {
        // The device build runs no launch, and need not compile the CPU backend for each kernel.
        if cfg!(gpu_math_device) {
            return Ok(());
        }
        let addresses = Addresses(arguments.each_ref().map(|argument| argument.bytes));
        let addresses = &addresses;
        // Binding anew for each batch keeps the arguments in registers.
        let run = |batch: Batch| batch.run::<MAY_WAIT>(bind(addresses.0.as_ptr()));
        let mut words = [[ptr::null_mut(); 3]; N];
        // SAFETY: the caller's promise.
        unsafe { self.dispatch(device, grid, &arguments, words.as_flattened_mut(), &run) }
    }

    /// The part of a launch that every kernel shares.
    unsafe fn dispatch(
        &self,
        device: &Device,
        grid: Grid,
        arguments: &[Argument<'_>],
        words: &mut [*mut c_void],
        run: &(dyn Fn(Batch) + Sync),
    ) -> Result<(), Error> {
        let loans = || arguments.iter().filter_map(|argument| Some((argument, argument.loan?)));
        loans().try_for_each(|(argument, loan)| loan.check_device(argument.name, device))?;
        if grid.is_empty() {
            return Ok(());
        }
        let Some(queue) = device.queue() else { return self.run_on_cpu(grid, arguments, run) };
        let code =
            self.code.0.as_ref().map_err(|&reason| Error::NoPtx { kernel: self.name, reason })?;
        let _current = queue.context.enter()?;
        let function = self.functions.get(queue.context, self.name, self.entry, code)?;
        grid.check(self.name, self.limits(function.limits))?;
        let addresses = arguments.iter().flat_map(|argument| {
            (0..argument.abi.words()).map(|word| argument.bytes.cast::<usize>().wrapping_add(word))
        });
        words
            .iter_mut()
            .zip(addresses)
            .for_each(|(word, address)| *word = address.cast_mut().cast());
        loans().try_for_each(|(argument, loan)| loan.begin(queue, argument.usage()))?;
        // SAFETY: the caller's promise, and the queue now waits for the memory's other users.
        unsafe { queue.launch(function, grid, words) }?;
        loans().try_for_each(|(_, loan)| loan.end(queue))
    }

    fn limits(&self, device: Limits) -> Limits {
        Limits { threads: device.threads.min(self.max_threads), ..device }
    }

    fn run_on_cpu(
        &self,
        grid: Grid,
        arguments: &[Argument<'_>],
        run: &(dyn Fn(Batch) + Sync),
    ) -> Result<(), Error> {
        grid.check(self.name, self.limits(cpu::LIMITS))?;
        let threads = grid.blocks.volume() * grid.threads.volume();
        let outputs = arguments.iter().filter(|argument| argument.abi.kind == Kind::Disjoint);
        let lengths = outputs.filter_map(|argument| Some(argument.loan?.span.rows));
        let single_owners = lengths.map(|len| if len <= threads { len } else { 0 }).min();
        let single_owners = single_owners.unwrap_or(threads);
        let may_wait = self.code.may_wait();
        cpu::Launch { kernel: self.name, grid, may_wait, single_owners, run }.run()
    }
}
