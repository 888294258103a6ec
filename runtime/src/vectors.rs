//! Picks FMA and wider vectors at run time, so that a default build gets them.

/// Returns what the closure gives, from a copy of it for this instruction set, if the CPU has that.
macro_rules! try_with {
    (avx512, $work:expr) => {
        try_with!(["avx512f" "avx512vl" "avx512dq" "avx512bw"] $work)
    };
    (avx2, $work:expr) => {
        try_with!(["avx2" "fma"] $work)
    };
    ([$($feature:tt)*] $work:expr) => {
        #[cfg(all(target_arch = "x86_64", not(gpu_math_device)))]
        if $(std::is_x86_feature_detected!($feature))&&* {
            $(#[target_feature(enable = $feature)])*
            fn run<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: the processor has these features.
            return unsafe { run($work) };
        }
    };
}
pub(super) use try_with;

/// Runs `work` with the FMA and the widest vectors that this CPU has. The results are the same.
///
/// A kernel gets these by itself. Other directed arithmetic runs several times faster with them, so
/// wrap a hot loop in this. Only code that is inlined into `work` gains.
///
/// # Panics
/// If this thread is in a [`ForeignMode`](crate::ForeignMode), in which the results would be wrong.
///
/// # Examples
/// ```
/// use gpu_math::{gpu_math, vectorized};
///
/// #[gpu_math(rounding = "ru")]
/// fn thirds(values: &mut [f32]) {
///     vectorized(
///         #[inline(always)]
///         move || values.iter_mut().for_each(|value| *value /= 3.0),
///     );
/// }
///
/// let mut values = [-1.0; 100];
/// thirds(&mut values);
/// assert_eq!(values, [(-1.0f32 / 3.0).next_up(); 100]);
/// ```
#[inline]
#[track_caller]
pub fn vectorized<R>(work: impl FnOnce() -> R) -> R {
    crate::ForeignMode::assert_absent();
    try_with!(avx512, work);
    try_with!(avx2, work);
    work()
}
