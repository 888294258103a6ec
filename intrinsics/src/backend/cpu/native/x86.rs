//! The fused multiply-add on x86-64, where only some processors have it, and the square root.

#![allow(dead_code, reason = "with std, some targets reach the instructions through it")]

use core::arch::x86_64::*;
use core::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::software;

const UNKNOWN: u8 = 0;
const ABSENT: u8 = 1;
const PRESENT: u8 = 2;

/// Whether the processor has FMA. `#[used]` makes the linker load this module's object, and with it
/// the symbols below, before it comes to the library that also has them.
#[used]
static FMA: AtomicU8 = AtomicU8::new(UNKNOWN);

#[inline]
fn has_fma() -> bool {
    cfg!(target_feature = "fma")
        || match FMA.load(Relaxed) {
            UNKNOWN => detect_fma(),
            known => known == PRESENT,
        }
}

/// As `is_x86_feature_detected!`, which needs std.
#[cold]
fn detect_fma() -> bool {
    const FMA_OSXSAVE_AND_AVX: u32 = 1 << 12 | 1 << 27 | 1 << 28;
    const XMM_AND_YMM_ARE_SAVED: u64 = 0b110;
    // An SGX enclave may not run CPUID.
    let is_present = cfg!(not(any(target_env = "sgx", miri)))
        && __cpuid(1).ecx & FMA_OSXSAVE_AND_AVX == FMA_OSXSAVE_AND_AVX
        // SAFETY: OSXSAVE says that the processor has XGETBV, and that the system allows it.
        && unsafe { _xgetbv(0) } & XMM_AND_YMM_ARE_SAVED == XMM_AND_YMM_ARE_SAVED;
    FMA.store(if is_present { PRESENT } else { ABSENT }, Relaxed);
    is_present
}

macro_rules! fused {
    ($($name:ident: $float:ident, $opcode:literal, $fmadd:ident, $to_vector:ident, $to_float:ident;)*) => {$(
        #[inline]
        pub extern "C" fn $name(a: $float, b: $float, c: $float) -> $float {
            #[inline]
            #[target_feature(enable = "fma")]
            fn instruction(a: $float, b: $float, c: $float) -> $float {
                $to_float($fmadd($to_vector(a), $to_vector(b), $to_vector(c)))
            }

            // SAFETY: the processor has the feature.
            if has_fma() { unsafe { instruction(a, b, c) } } else { software::$name(a, b, c) }
        }

        // LLVM makes `mul_add` an instruction in code that is compiled for FMA, as kernels are, and
        // elsewhere a call of C's `fma` or `fmaf`. A test of the processor beside each `mul_add` would
        // keep loops from vectorising, so we define those two functions. That also corrects the
        // `mul_add` of unannotated code, which `rn` code may call. Like the definitions in Rust's
        // own `compiler_builtins`, ours are weak, and are not seen outside the program or library.
        #[cfg(target_os = "linux")]
        core::arch::global_asm!(
            // Link-time optimisation may join two versions of this crate.
            concat!(".ifndef ", stringify!($name)),
            concat!(".pushsection .text.gpu_math.", stringify!($name), ",\"ax\",@progbits"),
            concat!(".weak ", stringify!($name)),
            concat!(".hidden ", stringify!($name)),
            concat!(".type ", stringify!($name), ",@function"),
            ".p2align 5",
            concat!(stringify!($name), ":"),
            "mov rax, qword ptr [rip + {state}@GOTPCREL]",
            "cmp byte ptr [rax], {present}",
            "jne {otherwise}",
            concat!($opcode, " xmm0, xmm1, xmm2"),
            "ret",
            ".popsection",
            ".endif",
            state = sym FMA,
            present = const PRESENT,
            otherwise = sym $name,
        );
    )*};
}

fused! {
    fma: f64, "vfmadd213sd", _mm_fmadd_sd, _mm_set_sd, _mm_cvtsd_f64;
    fmaf: f32, "vfmadd213ss", _mm_fmadd_ss, _mm_set_ss, _mm_cvtss_f32;
}

#[inline]
pub fn sqrt(x: f64) -> f64 {
    // SAFETY: this module is compiled only for targets that have SSE2.
    unsafe { _mm_cvtsd_f64(_mm_sqrt_sd(_mm_setzero_pd(), _mm_set_sd(x))) }
}
