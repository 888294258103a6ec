// The inexact functions of 16-bit floats under `--math cuda`: the instructions that nvcc 13 gives them.
// Its sine and cosine of a `half` are correctly rounded, so they need no definition here.
#pragma once

#define __THROUGH_FLOAT(T, name, result) __device__ inline T name(T given) { float x = given; return result; }
#define __ROOTS(T)                                                                              \
    __THROUGH_FLOAT(T, hsqrt, __approximate_sqrt(x)) __THROUGH_FLOAT(T, hrsqrt, rsqrtf(x))      \
    __THROUGH_FLOAT(T, hrcp, __approximate_recip(x))
__ROOTS(half) __ROOTS(nv_bfloat16)

// Adds `step` to the result for one input, for which the approximate instruction rounds the wrong way.
__device__ inline half __hnudge(half result, half input, unsigned short bits, unsigned short step) {
    return __half_as_ushort(input) == bits ? result + __ushort_as_half(step) : result;
}
__device__ inline half hexp(half x) {
    half y = __approximate_exp2(__fmul_rn(x, 0x1.715476p0f));
    y = __hnudge(__hnudge(y, x, 0x1f79, 0x9400), x, 0x25cf, 0x9400);
    return __hnudge(__hnudge(y, x, 0xc13b, 0x0400), x, 0xc1ef, 0x0200);
}
__device__ inline half hexp2(half x) {
    float y = __approximate_exp2(x);
    return __fmaf_rn(y, 0x1p-24f, y);
}
__device__ inline half hexp10(half x) {
    half y = __hnudge(__approximate_exp2(__fmul_rn(x, 0x1.a934fp1f)), x, 0x34de, 0x9800);
    y = __hnudge(__hnudge(y, x, 0x9766, 0x9000), x, 0x9972, 0x1000);
    return __hnudge(__hnudge(y, x, 0xa5c4, 0x1000), x, 0xbf0a, 0x8100);
}
__device__ inline half hlog(half x) {
    half y = __fmul_rn(__approximate_log2(x), 0x1.62e43p-1f);
    y = __hnudge(__hnudge(y, x, 0x160d, 0x9c00), x, 0x3bfe, 0x8010);
    return __hnudge(__hnudge(y, x, 0x3c0b, 0x8080), x, 0x6051, 0x1c00);
}
// This one tests its result, and not its input.
__device__ inline half hlog2(half x) {
    half y = __approximate_log2(x);
    y = __hnudge(y, y, 0xa2e2, 0x8080);
    return __hnudge(y, y, 0xbf46, 0x9400);
}
__device__ inline half hlog10(half x) {
    half y = __fmul_rn(__approximate_log2(x), 0x1.344136p-2f);
    y = __hnudge(__hnudge(y, x, 0x338f, 0x1000), x, 0x33f8, 0x9000);
    return __hnudge(__hnudge(y, x, 0x57e1, 0x9800), x, 0x719d, 0x9c00);
}
__THROUGH_FLOAT(half, htanh, tanhf(x))
// The least subnormal quotients get one step of Newton's method.
__device__ inline half __hdiv(half a, half b) {
    float inverse = __approximate_recip(b), quotient = __fmul_rn(a, inverse);
    unsigned magnitude = __half_as_ushort(quotient) & 0x7fff;
    if (magnitude == 0 || magnitude >= 143) return quotient;
    return __fmaf_rn(inverse, __fmaf_rn(-float(b), quotient, a), quotient);
}

__THROUGH_FLOAT(nv_bfloat16, hexp, __approximate_exp2(__fmul_rn(x, 0x1.715478p0f)))
__THROUGH_FLOAT(nv_bfloat16, hexp2, __approximate_exp2(x))
__THROUGH_FLOAT(nv_bfloat16, hlog, __fmul_rn(__approximate_log2(x), 0x1.62e43p-1f))
__THROUGH_FLOAT(nv_bfloat16, hlog2, __approximate_log2(x))
__THROUGH_FLOAT(nv_bfloat16, hlog10, __fmul_rn(__approximate_log2(x), 0x1.344136p-2f))
__THROUGH_FLOAT(nv_bfloat16, hsin, sinf(x)) __THROUGH_FLOAT(nv_bfloat16, hcos, cosf(x))
__device__ inline nv_bfloat16 hexp10(nv_bfloat16 x) {
    if (__bfloat16_as_ushort(x) == 0xbc95) return __ushort_as_bfloat16(0x3f75);
    return __approximate_exp2(__fmul_rn(x, 0x1.a934fp1f));
}
__device__ inline nv_bfloat16 htanh(nv_bfloat16 x) {
    __refuse("`htanh` of a `bfloat16` is supported only without `--math cuda`");
    return x;
}
// The instruction gives zero for a divisor of 2^126 or more.
__device__ inline nv_bfloat16 __hdiv(nv_bfloat16 a, nv_bfloat16 b) {
    if (fabsf(b) >= 0x1p126f) return __fmul_rn(__approximate_div(a, __fmul_rn(b, 0.25f)), 0.25f);
    return __approximate_div(a, b);
}
