//! The loop over threads, which is compiled around each kernel's body.

use core::ops::Range;

use super::{cooperation, position, waiting};
use crate::host::argument::Thread;
use crate::vectors::try_with;

/// Some threads of the launch, by their launch-wide indices.
#[derive(Clone)]
#[repr(C)]
pub struct Batch {
    /// Unused if the threads may wait, since each fiber then asks the scheduler for them.
    pub(super) threads: Range<usize>,
    /// The number of threads in the launch.
    pub(super) count: usize,
    pub(super) owns_one: bool,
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
                move || self.each::<MAY_WAIT, true>(body)
            );
            try_with!(
                avx2,
                #[inline(always)]
                move || self.each::<MAY_WAIT, true>(body)
            );
            #[cfg(not(target_arch = "x86_64"))]
            return self.each::<MAY_WAIT, true>(body);
        }
        try_with!(
            avx2,
            #[inline(always)]
            move || self.each::<MAY_WAIT, false>(body)
        );
        self.each::<MAY_WAIT, false>(body);
    }

    #[inline(always)]
    fn each<const MAY_WAIT: bool, const OWNS_ONE: bool>(self, body: impl Fn(Thread)) {
        let Self { threads, count, .. } = self;
        if const { MAY_WAIT } {
            while let Some(thread) = cooperation::start_thread() {
                waiting::start_turn();
                body(Thread { index: position::enter_thread(thread), count, owns_one: OWNS_ONE });
            }
            return;
        }
        for index in threads {
            position::enter_index(index);
            body(Thread { index, count, owns_one: OWNS_ONE });
        }
    }
}
