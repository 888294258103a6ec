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
        if cfg!(gpu_math_device) {
            return None;
        }
        // Sums show the mode on any processor, and unlike products they are quick on subnormals.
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
