// <cuda_fp8.h>: the formats E4M3 and E5M2, which CUDA only converts.
#pragma once

#include "half.h"

typedef unsigned char __nv_fp8_storage_t;
typedef unsigned short __nv_fp8x2_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
enum __nv_saturation_t { __NV_NOSAT, __NV_SATFINITE };
enum __nv_fp8_interpretation_t { __NV_E4M3, __NV_E5M2 };

// `__f8e4m3_from_f32(x)` is `f8e4m3::from_f32(x).to_bits()`, and so on.
#define __FP8_CONVERSIONS(T, rust)                                                                            \
    __both unsigned char __f8e4m3_from_##rust(T), __f8e4m3_from_##rust##_saturating(T);                             \
    __both unsigned char __f8e5m2_from_##rust(T), __f8e5m2_from_##rust##_saturating(T);                             \
    __both inline unsigned char __nv_cvt_##T##_to_fp8(T x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) { \
        if (x != x) return 0x7f;                                                                                    \
        if (format == __NV_E4M3) return saturation ? __f8e4m3_from_##rust##_saturating(x) : __f8e4m3_from_##rust(x); \
        return saturation ? __f8e5m2_from_##rust##_saturating(x) : __f8e5m2_from_##rust(x);                         \
    }
#define __FP8_PAIR(name, pair, Pair, low, high)                                                                     \
    __both inline unsigned short __nv_cvt_##pair##_to_fp8x2(Pair v, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) { \
        return __nv_cvt_##name##_to_fp8(low, saturation, format) | __nv_cvt_##name##_to_fp8(high, saturation, format) << 8; \
    }
#define __FP8_FROM_HALF(T, name)                                                                                    \
    __both inline unsigned char __nv_cvt_##name##_to_fp8(T##_raw x, __nv_saturation_t saturation, __nv_fp8_interpretation_t format) { \
        return __nv_cvt_float_to_fp8(T(x), saturation, format);                                                     \
    }                                                                                                               \
    __FP8_PAIR(name, name##2, T##2_raw, {v.x}, {v.y})
__FP8_CONVERSIONS(float, f32) __FP8_CONVERSIONS(double, f64)
__FP8_PAIR(float, float2, float2, v.x, v.y) __FP8_PAIR(double, double2, double2, v.x, v.y)
__FP8_FROM_HALF(__half, halfraw) __FP8_FROM_HALF(__nv_bfloat16, bfloat16raw)

__both float __f8e4m3_to_f32(unsigned char), __f8e5m2_to_f32(unsigned char);
__both inline __half_raw __nv_cvt_fp8_to_halfraw(unsigned char bits, __nv_fp8_interpretation_t format) {
    float x = format == __NV_E4M3 ? __f8e4m3_to_f32(bits) : __f8e5m2_to_f32(bits);
    return x != x ? CUDART_NAN_FP16 : half(x);
}
__both inline __half2_raw __nv_cvt_fp8x2_to_halfraw2(unsigned short bits, __nv_fp8_interpretation_t format) {
    return {__nv_cvt_fp8_to_halfraw(bits, format).x, __nv_cvt_fp8_to_halfraw(bits >> 8, format).x};
}

#define __FP8(name, format)                                                                                         \
    struct __nv_fp8_##name {                                                                                        \
        unsigned char __x;                                                                                          \
        __nv_fp8_##name() = default;                                                                                \
        __both explicit __nv_fp8_##name(double x) : __x(__nv_cvt_double_to_fp8(x, __NV_SATFINITE, format)) {}       \
        /* An integer that a float would round saturates, or is far from a tie. */                                  \
        template <class T, class = decltype(float(T()))>                                                            \
        __both explicit __nv_fp8_##name(T x) : __x(__nv_cvt_float_to_fp8(float(x), __NV_SATFINITE, format)) {}      \
        __both explicit operator float() const { return __f8##name##_to_f32(__x); }                                 \
        __both explicit operator double() const { return float(*this); }                                            \
        __both explicit operator int() const { return float(*this); }                                               \
        __both explicit operator bool() const { return __x & 0x7f; }                                                \
        __both explicit operator __half() const { return float(*this); }                                            \
        __both explicit operator __nv_bfloat16() const { return float(*this); }                                     \
    };                                                                                                              \
    struct __nv_fp8x2_##name {                                                                                      \
        unsigned short __x;                                                                                         \
        __nv_fp8x2_##name() = default;                                                                              \
        __both explicit __nv_fp8x2_##name(float2 v) : __x(__nv_cvt_float2_to_fp8x2(v, __NV_SATFINITE, format)) {}   \
        __both explicit __nv_fp8x2_##name(half2 v) : __nv_fp8x2_##name(__half22float2(v)) {}                        \
        __both explicit __nv_fp8x2_##name(nv_bfloat162 v) : __nv_fp8x2_##name(__bfloat1622float2(v)) {}             \
        __both explicit operator float2() const { return {__f8##name##_to_f32(__x), __f8##name##_to_f32(__x >> 8)}; } \
        __both explicit operator __half2() const { return __nv_cvt_fp8x2_to_halfraw2(__x, format); }                \
    };                                                                                                              \
    struct __nv_fp8x4_##name {                                                                                      \
        unsigned __x;                                                                                               \
        __nv_fp8x4_##name() = default;                                                                              \
        __both explicit __nv_fp8x4_##name(float4 v)                                                                 \
            : __x(__nv_fp8x2_##name(float2{v.x, v.y}).__x | unsigned(__nv_fp8x2_##name(float2{v.z, v.w}).__x) << 16) {} \
        __both explicit operator float4() const {                                                                   \
            return {__f8##name##_to_f32(__x), __f8##name##_to_f32(__x >> 8), __f8##name##_to_f32(__x >> 16), __f8##name##_to_f32(__x >> 24)}; \
        }                                                                                                           \
    };
__FP8(e4m3, __NV_E4M3) __FP8(e5m2, __NV_E5M2)

// E8M0 is a power of two, with a `bfloat16`'s exponent.
__both inline __nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw(unsigned char bits) {
    return {(unsigned short)(bits == 255 ? 0x7fff : bits == 0 ? 0x40 : bits << 7)};
}
