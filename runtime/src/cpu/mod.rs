//! The CPU backend: it runs the kernel's own function, with blocks spread over `rayon`'s threads.

pub(crate) mod cooperation;
mod panics;
pub(crate) mod position;
pub(crate) mod shared_memory;

use core::ops::Range;
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::OnceLock;

use crate::host::argument::Thread;
use crate::host::grid::Limits;
use crate::vectors::try_with;
use crate::{Error, Grid};
use cooperation::Scheduler;
use panics::Fault;

/// Those of the largest GPUs. Others have less shared memory.
pub(crate) const LIMITS: Limits = Limits {
    shared_bytes: shared_memory::MAX_DYNAMIC_BYTES,
    threads: crate::host::grid::MAX_THREADS,
};

/// Each stack takes two memory mappings, and Linux allows a process about 65,000.
const MAX_STACKS: usize = 16_384;

/// Some threads of the launch, by their launch-wide indices.
#[derive(Clone)]
pub struct Batch {
    threads: Range<usize>,
    /// The number of threads in the launch.
    count: usize,
    owns_one: bool,
}

impl Batch {
    /// Calls `body` for each thread, in code that is compiled for this processor. With `owns_one`
    /// a constant, the loop over `owned()` folds away and the loop over threads vectorises.
    #[inline]
    pub fn run<const MAY_WAIT: bool>(self, body: impl Fn(Thread)) {
        // Copies that are not optimised would only slow the build.
        if const { !MAY_WAIT && !cfg!(debug_assertions) } && self.owns_one {
            try_with!(
                avx512,
                #[inline(always)]
                move || self.each::<true>(body)
            );
            try_with!(
                avx2,
                #[inline(always)]
                move || self.each::<true>(body)
            );
            #[cfg(not(target_arch = "x86_64"))]
            return self.each::<true>(body);
        }
        try_with!(
            avx2,
            #[inline(always)]
            move || self.each::<false>(body)
        );
        self.each::<false>(body);
    }

    #[inline(always)]
    fn each<const OWNS_ONE: bool>(self, body: impl Fn(Thread)) {
        let Self { threads, count, .. } = self;
        for index in threads {
            position::enter_index(index);
            body(Thread { index, count, owns_one: OWNS_ONE });
        }
    }
}

/// A launch that has been checked against [`LIMITS`].
pub(crate) struct Launch<'a> {
    pub kernel: &'static str,
    pub grid: Grid,
    /// Whether the threads may use barriers, warp operations or shared memory.
    pub may_wait: bool,
    /// The threads below this index own exactly one element of each output.
    pub single_owners: usize,
    pub run: &'a (dyn Fn(Batch) + Sync),
}

impl Launch<'_> {
    pub fn run(&self) -> Result<(), Error> {
        let (blocks, block_size) = (self.grid.blocks.volume(), self.grid.threads.volume());
        let most_workers = if self.may_wait { MAX_STACKS / block_size } else { usize::MAX };
        let workers = if blocks == 1 { 1 } else { rayon::current_num_threads() };
        let workers = workers.min(blocks).min(most_workers);
        // Long enough to keep the counter quiet, and short enough to even out the load.
        let turn = blocks.div_ceil(if workers == 1 { 1 } else { workers * 32 });
        let (next, fault) = (AtomicUsize::new(0), OnceLock::new());
        let take_turns = || {
            let mut scheduler = Scheduler::default();
            while fault.get().is_none() {
                let first = next.fetch_add(turn, Relaxed);
                if first >= blocks {
                    break;
                }
                self.run_blocks(first..blocks.min(first + turn), &mut scheduler)?;
            }
            Ok(())
        };
        let work = || {
            if let Err(found) = panics::catch(take_turns) {
                fault.get_or_init(|| found);
            }
            position::leave();
        };
        if workers == 1 {
            work();
        } else {
            rayon::in_place_scope(|scope| {
                (1..workers).for_each(|_| scope.spawn(|_| work()));
                work();
            });
        }
        match fault.into_inner() {
            None => Ok(()),
            Some(Fault::NoStack(bytes)) => Err(Error::OutOfMemory { bytes: bytes as u128 }),
            Some(Fault::Panic { message, file, line }) => {
                Err(Error::KernelPanic { kernel: self.kernel, message, file, line })
            }
        }
    }

    fn run_blocks(&self, mut blocks: Range<usize>, scheduler: &mut Scheduler) -> Result<(), Fault> {
        let size = self.grid.threads.volume();
        let count = self.grid.blocks.volume() * size;
        let run = |threads, owns_one| (self.run)(Batch { threads, count, owns_one });
        if self.may_wait {
            return blocks.try_for_each(|block| {
                position::enter_block(self.grid, block);
                shared_memory::enter_block(self.grid.shared_bytes);
                scheduler.run(size as u32, &|thread| {
                    let index = block * size + thread as usize;
                    run(index..index + 1, false);
                })
            });
        }
        position::enter_block(self.grid, blocks.start);
        let (start, end) = (blocks.start * size, blocks.end * size);
        let split = self.single_owners.clamp(start, end);
        run(start..split, true);
        run(split..end, false);
        Ok(())
    }
}
