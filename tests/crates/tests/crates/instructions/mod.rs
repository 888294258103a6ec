//! Each x86 intrinsic that the compiler translates, against the processor's own instruction.

mod operands;

use std::arch::x86_64::*;

use gpu_math::prelude::*;
use operands::{Lanes, Register, load, store};

/// Makes a module with a kernel that runs each call on the operands `a` and `b`, and its tests.
macro_rules! instructions {
    ($set:ident, [$($feature:tt),*], |$a:ident, $b:ident| {
        $($lanes:ident: $($function:ident $(<$immediate:literal>)? ($($operand:ident),*)),+;)+
    }) => {
        mod $set {
            use super::*;

            gpu_math_test_support::on_both_backends!(tests: translations_match; kernels: translated);

            const CALLS: &[(&str, Lanes)] =
                &[$($((stringify!($function $(<$immediate>)?), Lanes::$lanes)),+),+];

            type Results = [Register; CALLS.len()];

            $(#[target_feature(enable = $feature)])*
            fn run([$a, $b]: &[Register; 2]) -> Results {
                [$($(store($function $(::<$immediate>)? ($(load($operand)),*))),+),+]
            }

            #[kernel]
            fn translated(operands: &[[Register; 2]], results: &mut Disjoint<Results>) {
                // Every processor has this. So the CPU backend passes only if it runs the translation.
                assert!(!is_x86_feature_detected!("tsc"));
                for (i, results) in results.owned() {
                    // SAFETY: the test has checked the features.
                    *results = unsafe { run(&operands[i]) };
                }
            }

            fn translations_match(device: &Device) {
                $(assert!(is_x86_feature_detected!($feature), "this test needs {}", $feature);)*
                let operands = operands::pairs();
                let mut results = device.zeros(operands.len()).unwrap();
                let (grid, input) = (Grid::cover(operands.len()), device.upload(&operands).unwrap());
                translated::launch(device, grid, &input, &mut results).unwrap();
                for (pair, actual) in operands.iter().zip(results.to_vec().unwrap()) {
                    // SAFETY: the features are checked above.
                    let expected = unsafe { run(pair) };
                    for (i, (call, lanes)) in CALLS.iter().enumerate() {
                        let (expected, actual) = (expected[i], actual[i]);
                        assert!(
                            lanes.are_same(expected, actual),
                            "{call} of {pair:016x?}\nexpected {expected:016x?}\n  actual {actual:016x?}"
                        );
                    }
                }
            }
        }
    };
}

instructions!(sse2, ["sse2"], |a, b| {
    Bits: _mm_min_ss(a, b), _mm_min_ps(a, b), _mm_min_sd(a, b), _mm_min_pd(a, b),
        _mm_max_ss(a, b), _mm_max_ps(a, b), _mm_max_sd(a, b), _mm_max_pd(a, b);
    Bits: _mm_cmplt_ps(a, b), _mm_cmpnle_ss(a, b), _mm_cmpunord_pd(a, b), _mm_cmpge_sd(a, b);
    Bits: _mm_comieq_ss(a, b), _mm_comilt_ss(a, b), _mm_comile_sd(a, b), _mm_comineq_sd(a, b),
        _mm_ucomigt_ss(a, b), _mm_ucomige_sd(a, b), _mm_ucomineq_ss(a, b), _mm_ucomieq_sd(a, b);
    Bits: _mm_cvtss_si32(a), _mm_cvtss_si64(a), _mm_cvttss_si32(a), _mm_cvttss_si64(a),
        _mm_cvtsd_si32(a), _mm_cvtsd_si64(a), _mm_cvttsd_si32(a), _mm_cvttsd_si64(a),
        _mm_cvtps_epi32(a), _mm_cvttps_epi32(a), _mm_cvtpd_epi32(a), _mm_cvttpd_epi32(a);
    Bits: _mm_sll_epi16(a, b), _mm_sll_epi32(a, b), _mm_sll_epi64(a, b), _mm_sra_epi16(a, b),
        _mm_srl_epi16(a, b), _mm_srl_epi32(a, b), _mm_srl_epi64(a, b), _mm_sra_epi32(a, b);
    Bits: _mm_packs_epi16(a, b), _mm_packs_epi32(a, b), _mm_packus_epi16(a, b),
        _mm_madd_epi16(a, b), _mm_sad_epu8(a, b), _mm_movemask_ps(a), _mm_movemask_epi8(a);
    Singles: _mm_cvtsd_ss(a, b), _mm_sqrt_ps(a);
});

instructions!(sse4, ["sse4.2"], |a, b| {
    Bits: _mm_shuffle_epi8(a, b), _mm_maddubs_epi16(a, b), _mm_mulhrs_epi16(a, b),
        _mm_sign_epi8(a, b), _mm_sign_epi16(a, b), _mm_sign_epi32(a, b), unaligned(a);
    Bits: _mm_insert_ps<0b1001_0000>(a, b), _mm_insert_ps<0b0111_0101>(a, b), _mm_packus_epi32(a, b),
        _mm_minpos_epu16(a), _mm_testz_si128(a, b), _mm_testc_si128(a, b), _mm_testnzc_si128(a, b);
    Bits: _mm_crc32_u8(a, b), _mm_crc32_u16(a, b), _mm_crc32_u32(a, b), _mm_crc32_u64(a, b);
    Singles: _mm_round_ps<8>(a), _mm_round_ps<1>(a), _mm_round_ps<10>(a), _mm_round_ps<3>(a),
        _mm_round_ps<7>(a), _mm_round_ss<9>(a, b), _mm_dp_ps<0xff>(a, b), _mm_dp_ps<0x75>(a, b);
    Doubles: _mm_round_pd<0>(a), _mm_round_pd<9>(a), _mm_round_sd<2>(a, b),
        _mm_dp_pd<0x31>(a, b), _mm_dp_pd<0x22>(a, b);
});

instructions!(avx, ["avx2", "fma", "f16c"], |a, b| {
    Bits: _mm_cmp_ps<0>(a, b), _mm_cmp_ps<1>(a, b), _mm_cmp_ps<2>(a, b), _mm_cmp_ps<3>(a, b),
        _mm_cmp_ps<4>(a, b), _mm_cmp_ps<5>(a, b), _mm_cmp_ps<6>(a, b), _mm_cmp_ps<7>(a, b),
        _mm_cmp_pd<8>(a, b), _mm_cmp_pd<9>(a, b), _mm_cmp_pd<10>(a, b), _mm_cmp_pd<11>(a, b),
        _mm_cmp_pd<12>(a, b), _mm_cmp_pd<13>(a, b), _mm_cmp_pd<14>(a, b), _mm_cmp_pd<15>(a, b),
        _mm256_cmp_ps<17>(a, b), _mm256_cmp_pd<28>(a, b), _mm256_min_ps(a, b), _mm256_max_pd(a, b);
    Bits: _mm256_cvtps_epi32(a), _mm256_cvttps_epi32(a), _mm256_cvtpd_epi32(a), _mm256_cvttpd_epi32(a);
    Bits: _mm_permutevar_ps(a, b), _mm_permutevar_pd(a, b), _mm256_permutevar_ps(a, b),
        _mm256_permutevar_pd(a, b), _mm256_permutevar8x32_epi32(a, b), _mm256_permutevar8x32_ps(a, b),
        _mm256_shuffle_epi8(a, b);
    Bits: _mm256_testz_ps(a, b), _mm256_testc_pd(a, b), _mm_testnzc_ps(a, b), _mm256_testnzc_si256(a, b);
    Bits: _mm256_sll_epi32(a, b), _mm256_sra_epi16(a, b), _mm256_srl_epi64(a, b), _mm256_packs_epi16(a, b),
        _mm256_packus_epi32(a, b), _mm256_madd_epi16(a, b), _mm256_maddubs_epi16(a, b),
        _mm256_mulhrs_epi16(a, b), _mm256_sad_epu8(a, b), _mm256_sign_epi32(a, b), _mm256_zeroupper();
    Halves: _mm_cvtps_ph<0>(a), _mm256_cvtps_ph<4>(a);
    Singles: _mm256_round_ps<9>(a), _mm256_dp_ps<0xf6>(a, b), _mm_fmadd_ps(a, b, a), _mm_cvtph_ps(a);
    Doubles: _mm256_round_pd<8>(a);
});

#[target_feature(enable = "sse3")]
fn unaligned(register: Register) -> __m128i {
    // SAFETY: the register has 32 bytes, and this reads 16 from the fourth.
    unsafe { _mm_lddqu_si128(register.as_ptr().byte_add(3).cast()) }
}
