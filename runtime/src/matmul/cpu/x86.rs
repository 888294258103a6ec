//! Tiles in AVX assembly, with the processor's own rounding modes.
//!
//! Rust code must never run in another floating-point mode. But one block of assembly may set the
//! mode, compute, and restore it, and that makes a directed fma as fast as one to nearest.

use core::arch::asm;
use std::sync::OnceLock;
use std::vec::Vec;

use super::{AddToTile, TILE_ROWS, add_by_steps, tile_columns};
use crate::Float;
use crate::matmul::cases;
use crate::matmul::chain::{Chain, Floats};
use crate::policy::Policy;

/// `None` if the processor or these panels rule it out.
pub fn for_panels<C: Chain>(a: &[C::Element], b: &[C::Element]) -> Option<AddToTile<C::Element>> {
    // An interval's product has other rules for an infinite end, and for the empty set.
    let is_finite = |panel| {
        let ends: &[C::Float] = bytemuck::cast_slice(panel);
        ends.iter().fold(true, |all, end| all & end.is_finite())
    };
    let can_multiply = !has_intervals::<C>() || is_finite(a) && is_finite(b);
    // SAFETY: it is given out only if the processor has the instructions.
    let add_to_tile: AddToTile<_> = |a, b, tile| unsafe { add_in_assembly::<C>(a, b, tile) };
    (can_multiply && rounds_rightly::<C::Policy, C::Float>()).then_some(add_to_tile)
}

const fn has_intervals<C: Chain>() -> bool {
    size_of::<C::Element>() != size_of::<C::Float>()
}

const fn flushes<P: Policy, F: Float>() -> bool {
    P::FTZ && F::FORMAT.can_flush
}

/// Whether the processor has the instructions, and gives our bits in this mode. An emulator may
/// ignore the mode, or flush a result before it rounds.
fn rounds_rightly<P: Policy, F: Float>() -> bool {
    static OUTCOMES: [[OnceLock<bool>; 3]; 4] = [const { [const { OnceLock::new() }; 3] }; 4];
    let format = if F::FORMAT.can_flush { usize::from(P::FTZ) } else { 2 };
    let has_instructions =
        || std::is_x86_feature_detected!("avx") && std::is_x86_feature_detected!("fma");
    *OUTCOMES[P::ROUNDING as usize][format]
        .get_or_init(|| has_instructions() && passes_trial::<P, F>())
}

fn passes_trial<P: Policy, F: Float>() -> bool {
    let (width, terms) = (tile_columns::<F>(), 2);
    (0..16).all(|trial| {
        let row = |line: usize| trial * TILE_ROWS + line;
        let a = Vec::from_iter(
            (0..terms * TILE_ROWS).map(|at| cases::left(row(at % TILE_ROWS), at / TILE_ROWS)),
        );
        let b = Vec::from_iter(
            (0..terms * width).map(|at| cases::right(at / width, trial + at % width)),
        );
        let mut tile = Vec::from_iter(
            (0..TILE_ROWS * width).map(|at| cases::addend(row(at / width), at % width)),
        );
        let mut expected = tile.clone();
        add_by_steps::<Floats<P, F>>(&a, &b, &mut expected);
        // SAFETY: the caller has checked that the processor has the instructions.
        unsafe { add_in_assembly::<Floats<P, F>>(&a, &b, &mut tile) };
        cases::are_same::<F>(&tile, &expected)
    })
}

/// What the assembly finds at `rcx`.
#[repr(C)]
struct Constants {
    /// The sign bit of each interval's lower end in a vector.
    lower_signs: [u64; 4],
    mode: u32,
    /// Room for the thread's own mode.
    saved_mode: u32,
}

/// The value of the register MXCSR for `P`.
const fn mode<P: Policy, F: Float>() -> u32 {
    const NO_TRAPS: u32 = 0x1f80;
    const FLUSHING_RESULTS_AND_OPERANDS: u32 = 0x8040;
    let direction = [0, 3, 2, 1][P::ROUNDING as usize] << 13;
    NO_TRAPS | direction | if flushes::<P, F>() { FLUSHING_RESULTS_AND_OPERANDS } else { 0 }
}

/// A tile's twelve vectors stay in `ymm0` to `ymm11`. `$t` is `s` for f32 and `d` for f64.
macro_rules! float_tile {
    ($t:literal, $($row:literal: $left:literal $right:literal),*) => { concat!(
        $("vmovups ymm", $left, ", [rdx + 32*", $left, "]\n", "vmovups ymm", $right, ", [rdx + 32*", $right, "]\n",)*
        "2:\n",
        "vmovups ymm12, [rsi]\n",
        "vmovups ymm13, [rsi + 32]\n",
        $(
            "vbroadcasts", $t, " ymm14, [rdi + {size}*", $row, "]\n",
            "vfmadd231p", $t, " ymm", $left, ", ymm14, ymm12\n",
            "vfmadd231p", $t, " ymm", $right, ", ymm14, ymm13\n",
        )*
        "add rdi, {size}*6\n", "add rsi, 64\n", "dec rax\n", "jnz 2b\n",
        $("vmovups [rdx + 32*", $left, "], ymm", $left, "\n", "vmovups [rdx + 32*", $right, "], ymm", $right, "\n",)*
    )};
}

/// With its lower end negated, both ends of a sum round up. Each is then the greatest of four fmas,
/// one for each pair of the factors' ends. The sums stay in memory, and `$swap` exchanges two ends.
macro_rules! interval_tile {
    ($t:literal $swap:literal, $($row:literal: $left:literal $right:literal),*) => { concat!(
        "vmovups ymm15, [rcx]\n",
        $(interval_tile!(negate $left), interval_tile!(negate $right),)*
        "2:\n",
        "vxorps ymm8, ymm15, [rsi]\n",
        "vpermilp", $t, " ymm9, [rsi], ", $swap, "\n",
        "vxorps ymm9, ymm15, ymm9\n",
        "vxorps ymm10, ymm15, [rsi + 32]\n",
        "vpermilp", $t, " ymm11, [rsi + 32], ", $swap, "\n",
        "vxorps ymm11, ymm15, ymm11\n",
        $(
            "vbroadcasts", $t, " ymm12, [rdi + {size}*2*", $row, "]\n",
            "vbroadcasts", $t, " ymm13, [rdi + {size}*2*", $row, " + {size}]\n",
            interval_tile!(step $t $left "ymm8" "ymm9"),
            interval_tile!(step $t $right "ymm10" "ymm11"),
        )*
        "add rdi, {size}*12\n", "add rsi, 64\n", "dec rax\n", "jnz 2b\n",
        $(interval_tile!(negate $left), interval_tile!(negate $right),)*
    )};
    (negate $sum:literal) => {
        concat!("vxorps ymm0, ymm15, [rdx + 32*", $sum, "]\n", "vmovups [rdx + 32*", $sum, "], ymm0\n")
    };
    (step $t:literal $sum:literal $ends:literal $swapped:literal) => { concat!(
        "vmovups ymm0, [rdx + 32*", $sum, "]\n",
        "vmovaps ymm1, ymm0\n", "vmovaps ymm2, ymm0\n", "vmovaps ymm3, ymm0\n",
        "vfmadd231p", $t, " ymm0, ymm12, ", $ends, "\n",
        "vfmadd231p", $t, " ymm1, ymm12, ", $swapped, "\n",
        "vfmadd231p", $t, " ymm2, ymm13, ", $ends, "\n",
        "vfmadd231p", $t, " ymm3, ymm13, ", $swapped, "\n",
        "vmaxp", $t, " ymm0, ymm0, ymm1\n",
        "vmaxp", $t, " ymm2, ymm2, ymm3\n",
        "vmaxp", $t, " ymm0, ymm0, ymm2\n",
        "vmovups [rdx + 32*", $sum, "], ymm0\n",
    )};
}

/// # Safety
/// The processor must have AVX and FMA.
unsafe fn add_in_assembly<C: Chain>(a: &[C::Element], b: &[C::Element], tile: &mut [C::Element]) {
    let (terms, width) = (a.len() / TILE_ROWS, tile_columns::<C::Element>());
    assert!(terms != 0 && b.len() == terms * width && tile.len() == TILE_ROWS * width);
    let is_single = size_of::<C::Float>() == 4;
    let mut constants = Constants {
        lower_signs: if is_single { [1 << 31; 4] } else { [1 << 63, 0, 1 << 63, 0] },
        mode: const { mode::<C::Policy, C::Float>() },
        saved_mode: 0,
    };
    macro_rules! run {
        ($tile:ident $($options:literal)*) => {
            // SAFETY: it stays within the three slices, whose lengths were just checked, and it
            // restores the mode and its flags before any Rust code runs.
            unsafe {
                asm!(
                    "stmxcsr [rcx + 36]",
                    "ldmxcsr [rcx + 32]",
                    $tile!($($options)*, 0: 0 1, 1: 2 3, 2: 4 5, 3: 6 7, 4: 8 9, 5: 10 11),
                    "ldmxcsr [rcx + 36]",
                    "vzeroupper",
                    size = const size_of::<C::Float>(),
                    inout("rax") terms => _,
                    inout("rdi") a.as_ptr() => _,
                    inout("rsi") b.as_ptr() => _,
                    in("rdx") tile.as_mut_ptr(),
                    in("rcx") &raw mut constants,
                    clobber_abi("sysv64"),
                    options(nostack),
                )
            }
        };
    }
    match (has_intervals::<C>(), is_single) {
        (false, true) => run!(float_tile "s"),
        (false, false) => run!(float_tile "d"),
        (true, true) => run!(interval_tile "s" "0xb1"),
        (true, false) => run!(interval_tile "d" "5"),
    }
}

#[cfg(test)]
mod tests {
    use super::rounds_rightly;
    use crate::policy::{Ftz, Policy, Rd, Rn, Ru, Rz};

    /// A product would still be right if the assembly were wrong, but slow.
    #[test]
    fn a_processor_with_fma_passes_in_every_mode() {
        fn outcomes<P: Policy>() -> [bool; 3] {
            [
                rounds_rightly::<P, f64>(),
                rounds_rightly::<P, f32>(),
                rounds_rightly::<Ftz<P>, f32>(),
            ]
        }
        let all = [outcomes::<Rn>(), outcomes::<Rz>(), outcomes::<Ru>(), outcomes::<Rd>()];
        assert_eq!(all, [[std::is_x86_feature_detected!("fma"); 3]; 4]);
    }
}
