//! What reaches beyond one GPU's threads: time, and memory that the host uses at once.

/// CUDA's `clock64`: the cycles of a GPU's multiprocessor, or nanoseconds on the CPU.
#[cfg(any(gpu_math_device, feature = "runtime"))]
#[inline]
pub fn clock64() -> i64 {
    #[cfg(gpu_math_device)]
    return instruction!(effectful "mov.u64 $0, %clock64;", () -> i64);
    #[cfg(not(gpu_math_device))]
    return std::time::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as i64);
}

macro_rules! exchanges {
    ($($name:ident: $word:ty, $bits:literal;)*) => {$(
        /// CUDA's `atomicCAS_system`, which is atomic for the host and other GPUs too.
        ///
        /// # Safety
        /// `place` must be aligned and valid.
        #[inline]
        pub unsafe fn $name(place: *mut $word, current: $word, new: $word) -> $word {
            #[cfg(gpu_math_device)]
            return instruction!(
                effectful concat!("atom.sys.cas.b", $bits, " $0, [$1], $2, $3;"),
                (place: *mut $word, current: $word, new: $word) -> $word
            );
            #[cfg(not(gpu_math_device))]
            // SAFETY: the caller's promise.
            return unsafe { crate::atomic::raw::cas(place, current, new) };
        }
    )*};
}

exchanges! {
    cas_system_u32: u32, 32;
    cas_system_u64: u64, 64;
}
