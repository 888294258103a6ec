// The instructions of inline PTX that have a translation. `add.rz.f32` is `__ptx_add_rz_f32`.
// The fields of a struct are several results, and a carry comes last among operands and results.
// A function flushes subnormals if its name has `_ftz`, and never otherwise.
#pragma once

__device__ float __rough_rsqrt(float), __rough_rsqrt_ftz(float);

namespace __ptx {
typedef signed char s8;
typedef unsigned char u8, b8;
typedef short s16;
typedef unsigned short u16, b16;
typedef int s32;
typedef unsigned u32, b32;
typedef long long s64;
typedef unsigned long long u64, b64;
typedef float f32;
typedef double f64;

#define __PTX(R, name, result, ...) __device__ inline R __ptx_##name(__VA_ARGS__) { return result; }

// Floats. PTX's `rm` and `rp` are CUDA's `rd` and `ru`.
#define __PTX_ROUNDED(T, f, fma, name, mode)                                                                        \
    __PTX(T, add##name, f##add##mode(a, b), T a, T b) __PTX(T, sub##name, f##sub##mode(a, b), T a, T b)             \
    __PTX(T, mul##name, f##mul##mode(a, b), T a, T b) __PTX(T, div##name, f##div##mode(a, b), T a, T b)             \
    __PTX(T, fma##name, fma##mode(a, b, c), T a, T b, T c) __PTX(T, mad##name, fma##mode(a, b, c), T a, T b, T c)   \
    __PTX(T, rcp##name, f##rcp##mode(a), T a) __PTX(T, sqrt##name, f##sqrt##mode(a), T a)
#define __PTX_TO_INTEGER(I, cuda, name, mode)                                                                       \
    __PTX(I, cvt##name##i_##I##_f32, __float2##cuda##mode(a), f32 a)                                                \
    __PTX(I, cvt##name##i_##I##_f64, __double2##cuda##mode(a), f64 a)                                               \
    __PTX(f32, cvt##name##_f32_##I, __##cuda##2float##mode(a), I a)
#define __PTX_MODE(name, mode, to_integer)                                                                          \
    __PTX_ROUNDED(f32, __f, __fmaf, name##_f32, mode) __PTX_ROUNDED(f32, __f, __fmaf, name##_ftz_f32, mode)         \
    __PTX_ROUNDED(f64, __d, __fma, name##_f64, mode)                                                                \
    __PTX_TO_INTEGER(s32, int, name, mode) __PTX_TO_INTEGER(u32, uint, name, mode)                                  \
    __PTX_TO_INTEGER(s64, ll, name, mode) __PTX_TO_INTEGER(u64, ull, name, mode)                                    \
    __PTX(f32, cvt##name##_f32_f64, __double2float##mode(a), f64 a)                                                 \
    __PTX(f32, cvt##name##i_f32_f32, to_integer(a), f32 a) __PTX(f64, cvt##name##i_f64_f64, to_integer(a), f64 a)
__PTX_MODE(_rn, _rn, rint) __PTX_MODE(_rz, _rz, trunc) __PTX_MODE(_rm, _rd, floor) __PTX_MODE(_rp, _ru, ceil)
__PTX(f64, cvt_f64_f32, a, f32 a)

#define __PTX_FLOAT(T, f, name)                                                                     \
    __PTX(T, add##name, f##add_rn(a, b), T a, T b) __PTX(T, sub##name, f##sub_rn(a, b), T a, T b)   \
    __PTX(T, mul##name, f##mul_rn(a, b), T a, T b)
__PTX_FLOAT(f32, __f, _f32) __PTX_FLOAT(f32, __f, _ftz_f32) __PTX_FLOAT(f64, __d, _f64)

#define __PTX_APPROXIMATE(name, function)                                   \
    __PTX(f32, name##_f32, __approximate_##function(a), f32 a)              \
    __PTX(f32, name##_ftz_f32, __approximate_##function(a), f32 a)
__PTX_APPROXIMATE(ex2_approx, exp2) __PTX_APPROXIMATE(lg2_approx, log2) __PTX_APPROXIMATE(sin_approx, sin)
__PTX_APPROXIMATE(cos_approx, cos) __PTX_APPROXIMATE(rcp_approx, recip) __PTX_APPROXIMATE(sqrt_approx, sqrt)
__PTX(f32, rsqrt_approx_f32, __rough_rsqrt(a), f32 a) __PTX(f32, rsqrt_approx_ftz_f32, __rough_rsqrt_ftz(a), f32 a)
__PTX(f32, div_approx_f32, __approximate_div(a, b), f32 a, f32 b)
__PTX(f32, div_approx_ftz_f32, __approximate_div(a, b), f32 a, f32 b)
__PTX(f32, div_full_f32, __approximate_div_full(a, b), f32 a, f32 b)
__PTX(f32, div_full_ftz_f32, __approximate_div_full(a, b), f32 a, f32 b)

// Any type.
#define __PTX_COMPARISON(T, name, result) __PTX(bool, setp_##name##_##T, result, T a, T b)
#define __PTX_ANY(T)                                                                \
    __PTX(T, mov_##T, a, T a) __PTX(T, selp_##T, c ? a : b, T a, T b, bool c)       \
    __PTX_COMPARISON(T, eq, a == b) __PTX_COMPARISON(T, ne, a < b || a > b)
#define __PTX_NUMBER(T)                                                                                 \
    __PTX_ANY(T) __PTX(T, min_##T, min(a, b), T a, T b) __PTX(T, max_##T, max(a, b), T a, T b)          \
    __PTX_COMPARISON(T, lt, a < b) __PTX_COMPARISON(T, le, a <= b)                                      \
    __PTX_COMPARISON(T, gt, a > b) __PTX_COMPARISON(T, ge, a >= b)
__PTX_ANY(b16) __PTX_ANY(u16) __PTX_ANY(s16)
__PTX(bool, mov_pred, a, bool a) __PTX(bool, not_pred, !a, bool a) __PTX(bool, xor_pred, a != b, bool a, bool b)
__PTX(bool, and_pred, a && b, bool a, bool b) __PTX(bool, or_pred, a || b, bool a, bool b)
#define __PTX_SIGNED(T) __PTX(T, neg_##T, -a, T a) __PTX(T, abs_##T, abs(a), T a)
__PTX_NUMBER(f32) __PTX_NUMBER(f64) __PTX_SIGNED(f32) __PTX_SIGNED(f64)

// Integers wrap, so they are computed in the unsigned type `U`.
#define __PTX_INTEGER(T, U, high)                                                                       \
    __PTX_NUMBER(T) __PTX(U, add_##T, a + b, U a, U b) __PTX(U, sub_##T, a - b, U a, U b)               \
    __PTX(U, mul_lo_##T, a * b, U a, U b) __PTX(U, mad_lo_##T, a * b + c, U a, U b, U c)                \
    __PTX(T, mul_hi_##T, high(a, b), T a, T b) __PTX(U, mad_hi_##T, high(a, b) + c, T a, T b, U c)      \
    __PTX(T, shr_##T, a >> b, T a, u32 b)
__PTX_INTEGER(s32, u32, __mulhi) __PTX_INTEGER(u32, u32, __umulhi)
__PTX_INTEGER(s64, u64, __mul64hi) __PTX_INTEGER(u64, u64, __umul64hi)
__PTX(u32, neg_s32, -a, u32 a) __PTX(u64, neg_s64, -a, u64 a)
__PTX(s64, mul_wide_s32, s64(a) * b, s32 a, s32 b) __PTX(u64, mul_wide_u32, u64(a) * b, u32 a, u32 b)
__PTX(u64, mad_wide_u32, u64(a) * b + c, u32 a, u32 b, u64 c)
__PTX(u64, cvt_u64_u32, a, u32 a) __PTX(s64, cvt_s64_s32, a, s32 a) __PTX(u32, cvt_u32_u64, a, u64 a)
__PTX(s32, dp4a_s32_s32, __dp4a_signed(a, b, c), s32 a, s32 b, s32 c)
__device__ inline u32 __ptx_vabsdiff4_u32_u32_u32_add(u32 a, u32 b, u32 sum) {
    for (int shift = 0; shift < 32; shift += 8) sum = __usad(a >> shift & 255, b >> shift & 255, sum);
    return sum;
}
__PTX(u32, dp4a_u32_u32, __dp4a_unsigned(a, b, c), u32 a, u32 b, u32 c)

template <class U> struct __carried { U value; bool carry; };
template <class U> __device__ __carried<U> __add_carrying(U a, U b, bool carry) {
    U sum = a + b;
    return {sum + carry, sum < a || sum + carry < sum};
}
template <class U> __device__ __carried<U> __sub_borrowing(U a, U b, bool borrow) {
    return {a - b - borrow, a < b || a - b < borrow};
}
#define __PTX_CARRYING(U, name, named, function, first, second, ...)                            \
    __PTX(__carried<U>, name, function<U>(first, second, false), __VA_ARGS__)                   \
    __PTX(__carried<U>, named, function<U>(first, second, carry), __VA_ARGS__, bool carry)
#define __PTX_CARRIES(T, U, high)                                                                               \
    __PTX_CARRYING(U, add_##T##_cc, addc_##T, __add_carrying, a, b, U a, U b)                                   \
    __PTX_CARRYING(U, sub_##T##_cc, subc_##T, __sub_borrowing, a, b, U a, U b)                                  \
    __PTX_CARRYING(U, mad_lo_##T##_cc, madc_lo_##T, __add_carrying, a * b, c, U a, U b, U c)                    \
    __PTX_CARRYING(U, mad_hi_##T##_cc, madc_hi_##T, __add_carrying, high(a, b), c, T a, T b, U c)
__PTX_CARRIES(s32, u32, __mulhi) __PTX_CARRIES(u32, u32, __umulhi)
__PTX_CARRIES(s64, u64, __mul64hi) __PTX_CARRIES(u64, u64, __umul64hi)

#define __PTX_BITS(T, ll, Half)                                                                         \
    __PTX_ANY(T) __PTX(T, and_##T, a & b, T a, T b) __PTX(T, or_##T, a | b, T a, T b)                   \
    __PTX(T, xor_##T, a ^ b, T a, T b) __PTX(T, not_##T, ~a, T a) __PTX(T, brev_##T, __brev##ll(a), T a) \
    __PTX(T, shl_##T, a << b, T a, u32 b) __PTX(T, shr_##T, a >> b, T a, u32 b)                         \
    __PTX(u32, popc_##T, __popc##ll(a), T a) __PTX(u32, clz_##T, __clz##ll(a), T a)                     \
    __PTX(Half, low_##T, a, T a) __PTX(Half, high_##T, a >> 8 * sizeof(Half), T a)                      \
    __PTX(T, join_##T, T(b) << 8 * sizeof(Half) | a, Half a, Half b)
__PTX_BITS(b32, , b16) __PTX_BITS(b64, ll, b32)
__PTX(u32, bfind_u32, 31 - __clz(a), u32 a)
__PTX(b32, shf_l_wrap_b32, __funnelshift_l(a, b, c), b32 a, b32 b, u32 c)
__PTX(b32, shf_r_wrap_b32, __funnelshift_r(a, b, c), b32 a, b32 b, u32 c)
// A shift by the width or more gives zero in a translation, as it does on a GPU.
__PTX(u32, bfe_u32, a >> (start & 255) & ~(~0u << (length & 255)), u32 a, u32 start, u32 length)
__PTX(u64, bfe_u64, a >> (start & 255) & ~(~0ull << (length & 255)), u64 a, u32 start, u32 length)
__device__ inline b32 __ptx_bfi_b32(b32 field, b32 base, u32 start, u32 length) {
    b32 mask = ~(~0u << (length & 255)) << (start & 255);
    return base & ~mask | field << (start & 255) & mask;
}
__device__ inline b32 __ptx_lop3_b32(b32 a, b32 b, b32 c, u32 table) {
    b32 result = 0;
    for (int row = 0; row < 8; row++)
        if (table >> row & 1) result |= (row & 4 ? a : ~a) & (row & 2 ? b : ~b) & (row & 1 ? c : ~c);
    return result;
}
// The top bit of a selector fills the byte with its sign.
__device__ inline b32 __ptx_prmt_b32(b32 a, b32 b, b32 selectors) {
    b32 bytes = __byte_perm(a, b, selectors), signs = (bytes >> 7 & 0x01010101) * 255;
    b32 filled = __byte_perm(0xff00, 0, selectors >> 3 & 0x1111);
    return bytes & ~filled | signs & filled;
}

// Threads.
#define __PTX_AXES(name, variable)                                                                  \
    __PTX(u32, special_##name##_x, variable.x) __PTX(u32, special_##name##_y, variable.y)           \
    __PTX(u32, special_##name##_z, variable.z)
__PTX_AXES(tid, threadIdx) __PTX_AXES(ntid, blockDim) __PTX_AXES(ctaid, blockIdx) __PTX_AXES(nctaid, gridDim)
__PTX(u32, special_laneid, __lane_id()) __PTX(u32, special_lanemask_eq, 1u << __lane_id())
__PTX(u32, special_lanemask_lt, (1u << __lane_id()) - 1) __PTX(u32, special_lanemask_ge, ~0u << __lane_id())
__PTX(u32, special_lanemask_le, (2u << __lane_id()) - 1) __PTX(u32, special_lanemask_gt, ~1u << __lane_id())
__PTX(b32, activemask_b32, __activemask()) __PTX(void, bar_warp_sync, __syncwarp(mask), b32 mask)
__PTX(void, bar_sync, __syncthreads(), u32) __PTX(void, barrier_sync, __syncthreads(), u32)
__PTX(void, membar_cta, __threadfence_block()) __PTX(void, membar_gl, __threadfence())
__PTX(void, membar_sys, __threadfence_system()) __PTX(void, trap, __trap())
__PTX(void, griddepcontrol_wait, ) __PTX(void, griddepcontrol_launch_dependents, )
__PTX(b32, vote_sync_ballot_b32, __ballot_sync(mask, a), bool a, b32 mask)
__PTX(bool, vote_sync_all_pred, __all_sync(mask, a), bool a, b32 mask)
__PTX(bool, vote_sync_any_pred, __any_sync(mask, a), bool a, b32 mask)

// The high byte of `bounds` marks the bits that name a lane's segment, and the low one limits the source in it.
struct __shuffled { b32 value; bool is_in_range; };
#define __PTX_SHUFFLE(name, from, comparison)                                                       \
    __device__ inline __shuffled __ptx_shfl_sync_##name##_b32(b32 a, s32 b, s32 bounds, b32 mask) { \
        s32 lane = __lane_id(), segment = bounds >> 8 & 31, step = b & 31, source = from;           \
        bool is_in_range = source comparison (lane & segment | bounds & 31 & ~segment);             \
        return {__shfl_sync(mask, a, is_in_range ? source : lane), is_in_range};                    \
    }
__PTX_SHUFFLE(up, lane - step, >=) __PTX_SHUFFLE(down, lane + step, <=)
__PTX_SHUFFLE(bfly, lane ^ step, <=) __PTX_SHUFFLE(idx, lane & segment | step & ~segment, <=)
}

#include "ptx_memory.h"
