//! Finds out whether foreign code has changed how this thread's processor rounds.

use core::fmt;

/// A floating-point mode other than the one that Rust assumes. In it, results on the CPU are wrong.
///
/// A library that gcc 12 or earlier linked with `-ffast-math` turns on both kinds of flushing when it
/// is loaded. Each thread has its own mode, which it takes from the thread that starts it.
///
/// ```
/// assert_eq!(gpu_math::ForeignMode::of_this_thread(), None);
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum ForeignMode {
    /// Subnormal results become zero. Subnormal operands may count as zero too.
    FlushToZero,
    /// Subnormal operands count as zero.
    DenormalsAreZero,
    /// Results are rounded up, down or toward zero, and not to nearest.
    DirectedRounding,
}

impl ForeignMode {
    /// The mode that this thread is in, or `None` if it is Rust's. On a GPU it is always `None`.
    #[inline]
    pub fn of_this_thread() -> Option<Self> {
        cfg_select! {
            gpu_math_device => { None }
            all(target_arch = "x86_64", target_feature = "sse2", not(miri)) => { Self::in_mxcsr() }
            _ => { Self::shown_by_sums() }
        }
    }

    /// On Intel's processors, this is many times quicker than a sum with a subnormal.
    #[cfg(all(target_arch = "x86_64", target_feature = "sse2", not(any(miri, gpu_math_device))))]
    #[inline]
    fn in_mxcsr() -> Option<Self> {
        const FIELDS: [(u32, ForeignMode); 3] = [
            (1 << 15, ForeignMode::FlushToZero),
            (1 << 6, ForeignMode::DenormalsAreZero),
            (0b11 << 13, ForeignMode::DirectedRounding),
        ];
        let mut register = 0u32;
        // SAFETY: this only copies the control register into the variable.
        unsafe {
            core::arch::asm!("stmxcsr [{}]", in(reg) &raw mut register, options(nostack, preserves_flags));
        }
        FIELDS.into_iter().find(|(bits, _)| register & bits != 0).map(|(_, mode)| mode)
    }

    #[allow(dead_code, reason = "it is for the processors whose register we do not read")]
    #[inline]
    fn shown_by_sums() -> Option<Self> {
        // SAFETY: the pointer is a reference. The volatile read keeps the sums from being folded.
        let normal = unsafe { core::ptr::read_volatile(&f64::MIN_POSITIVE) };
        let subnormal = f64::from_bits(f64::MIN_POSITIVE.to_bits() + 1) - normal;
        if subnormal.to_bits() == 0 {
            Some(Self::FlushToZero)
        } else if (normal + subnormal).to_bits() == f64::MIN_POSITIVE.to_bits() {
            Some(Self::DenormalsAreZero)
        } else if (1.0 + normal).to_bits() != (1.0 - normal).to_bits() {
            Some(Self::DirectedRounding)
        } else {
            None
        }
    }

    /// For host code that has no error to return.
    #[inline]
    #[track_caller]
    pub(crate) fn assert_absent() {
        // A launch has checked already.
        #[cfg(all(feature = "runtime", not(gpu_math_device)))]
        if crate::cpu::is_in_launch() {
            return;
        }
        if let Some(mode) = Self::of_this_thread() {
            mode.refuse()
        }
    }

    #[cold]
    #[track_caller]
    fn refuse(self) -> ! {
        panic!("{self}")
    }
}

impl fmt::Display for ForeignMode {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        const FAST_MATH: &str = "look for a library that was linked with `-ffast-math`";
        let (mode, remedy) = match self {
            Self::FlushToZero => ("flush-to-zero", FAST_MATH),
            Self::DenormalsAreZero => ("denormals-are-zero", FAST_MATH),
            Self::DirectedRounding => {
                ("a rounding mode other than to nearest", "look for a call of `fesetround`")
            }
        };
        write!(formatter, "foreign code has turned on {mode}, so results would be wrong; {remedy}")
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::ForeignMode;

    #[test]
    fn sums_show_the_mode_that_the_register_has() {
        // SAFETY: this stands for foreign code, and only the code under test runs in its mode.
        let set = |register: u32| unsafe { core::arch::asm!("ldmxcsr [{}]", in(reg) &register) };
        for bits in [0, 0x8040, 0x8000, 0x40, 0x2000, 0x4000, 0x6000] {
            set(0x1f80 | bits);
            let modes =
                core::hint::black_box([ForeignMode::shown_by_sums(), ForeignMode::in_mxcsr()]);
            set(0x1f80);
            assert!(
                modes[0] == modes[1] && modes[0].is_some() == (bits != 0),
                "{bits:#x}: {modes:?}"
            );
        }
    }
}
