// <cuda_fp16.h> and <cuda_bf16.h>.
#pragma once

// A function of pairs, from that of their parts.
#define __PAIR1(T, pair, one) __device__ inline T##2 pair(T##2 a) { return {one(a.x), one(a.y)}; }
#define __PAIR2(T, pair, one) __device__ inline T##2 pair(T##2 a, T##2 b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define __PAIR3(T, pair, one) \
    __device__ inline T##2 pair(T##2 a, T##2 b, T##2 c) { return {one(a.x, b.x, c.x), one(a.y, b.y, c.y)}; }

#define __HALF_OPERATOR(T, op, name)                                              \
    __device__ inline T operator op(T a, T b) { return name(a, b); }              \
    __device__ inline T& operator op##=(T& a, T b) { return a = name(a, b); }
#define __HALF_ARITHMETIC(T, op, name)                                            \
    __device__ T name(T, T);                                                      \
    __device__ inline T name##_rn(T a, T b) { return name(a, b); }                \
    __device__ inline T name##_sat(T a, T b) { return __hsaturate(name(a, b)); }  \
    __PAIR2(T, name##2, name) __PAIR2(T, name##2_rn, name) __PAIR2(T, name##2_sat, name##_sat) \
    __HALF_OPERATOR(T, op, name) __HALF_OPERATOR(T##2, op, name##2)

#define __HALF_TEST(T, name, result)                                                                      \
    __device__ inline bool __h##name(T left, T right) { float a = left, b = right; return result; }       \
    __device__ inline T##2 __h##name##2(T##2 a, T##2 b) { return {int(__h##name(a.x, b.x)), int(__h##name(a.y, b.y))}; } \
    __device__ inline bool __hb##name##2(T##2 a, T##2 b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); } \
    __device__ inline unsigned __h##name##2_mask(T##2 a, T##2 b) {                                        \
        return __h##name(a.x, b.x) * 0xffffu | __h##name(a.y, b.y) * 0xffff0000u;                         \
    }
// With a NaN, the plain test is false and the one that ends in `u` is true.
#define __HALF_TESTS(T, name, result) __HALF_TEST(T, name, result) __HALF_TEST(T, name##u, a != a || b != b || (result))
#define __HALF_COMPARISON(T, op, name)                                                  \
    __device__ inline bool operator op(T a, T b) { return float(a) op float(b); }       \
    __device__ inline bool operator op(T##2 a, T##2 b) { return __hb##name##2(a, b); }

// Two roundings in one direction are as one.
#define __HALF_DIRECTED(T, name, I, integer, wide, mode) \
    __both inline T __##integer##2##name##mode(I n) { return __float2##name##mode(__##wide##2float##mode(n)); }
#define __HALF_FROM(T, name, I, integer, wide)                                                          \
    __both inline T __##integer##2##name##_rn(I n) { return n; }                                        \
    __HALF_DIRECTED(T, name, I, integer, wide, _rz) __HALF_DIRECTED(T, name, I, integer, wide, _ru)     \
    __HALF_DIRECTED(T, name, I, integer, wide, _rd)
#define __HALF_TO(T, name, mode)                                                                                    \
    __both inline int __##name##2int##mode(T x) { return __float2int##mode(x); }                                    \
    __both inline unsigned __##name##2uint##mode(T x) { return __float2uint##mode(x); }                             \
    __both inline long long __##name##2ll##mode(T x) { return __float2ll##mode(x); }                                \
    __both inline unsigned long long __##name##2ull##mode(T x) { return __float2ull##mode(x); }                     \
    __both inline short __##name##2short##mode(T x) { return max(-32768, min(__float2int##mode(x), 32767)); }       \
    __both inline unsigned short __##name##2ushort##mode(T x) { return min(__float2uint##mode(x), 65535u); }

#define __HALF_SHUFFLE(T, name, Lane)                                                   \
    __device__ inline T##2 name(unsigned mask, T##2 pair, Lane lane, int width = 32) {  \
        return T##2::__from_word(name(mask, pair.__word(), lane, width));               \
    }

#define __HALF(T, name)                                                                               \
    struct T##_raw { unsigned short x; };                                                             \
    struct __align__(4) T##2_raw { unsigned short x, y; };                                            \
    struct T;                                                                                         \
    __both T __ushort_as_##name(unsigned short);                                                      \
    __both unsigned short __##name##_as_ushort(T);                                                    \
    struct T {                                                                                        \
        unsigned short bits;                                                                          \
        T() = default;                                                                                \
        __both T(float); __both T(double); __both T(int); __both T(unsigned); __both T(T##_raw);      \
        __both T(long); __both T(unsigned long); __both T(long long); __both T(unsigned long long);   \
        __both operator float() const;                                                                \
        __both operator T##_raw() const;                                                              \
    };                                                                                                \
    struct __align__(4) T##2 {                                                                        \
        T x, y;                                                                                       \
        T##2() = default;                                                                             \
        __both T##2(T x, T y) : x(x), y(y) {}                                                         \
        __both T##2(T##2_raw raw) : x(__ushort_as_##name(raw.x)), y(__ushort_as_##name(raw.y)) {}     \
        __both operator T##2_raw() const { return {__##name##_as_ushort(x), __##name##_as_ushort(y)}; } \
        __both unsigned __word() const { return __##name##_as_ushort(x) | unsigned(__##name##_as_ushort(y)) << 16; } \
        static __both T##2 __from_word(unsigned word) { return {__ushort_as_##name(word), __ushort_as_##name(word >> 16)}; } \
    };                                                                                                \
    __MODES(T, __float2##name, float)                                                                 \
    __both T __float2##name(float), __double2##name(double);                                          \
    __both float __##name##2float(T);                                                                 \
    __both inline T __short_as_##name(short bits) { return __ushort_as_##name(bits); }                \
    __both inline short __##name##_as_short(T x) { return __##name##_as_ushort(x); }                  \
    __HALF_FROM(T, name, int, int, int) __HALF_FROM(T, name, unsigned, uint, uint)                    \
    __HALF_FROM(T, name, short, short, int) __HALF_FROM(T, name, unsigned short, ushort, int)         \
    __HALF_FROM(T, name, long long, ll, ll) __HALF_FROM(T, name, unsigned long long, ull, ull)        \
    __HALF_TO(T, name, _rn) __HALF_TO(T, name, _rz) __HALF_TO(T, name, _ru) __HALF_TO(T, name, _rd)   \
                                                                                                      \
    __device__ T __hneg(T), __hfma(T, T, T), __hdiv(T, T), __habs(T), __hmax(T, T), __hmin(T, T);     \
    __device__ inline bool __hisnan(T x) { return isnan(float(x)); }                                  \
    __device__ inline int __hisinf(T x) { return !isinf(float(x)) ? 0 : float(x) < 0 ? -1 : 1; }      \
    __device__ inline T __hsaturate(T x) { return __saturatef(x); }                                   \
    __device__ inline T __hfma_sat(T a, T b, T c) { return __hsaturate(__hfma(a, b, c)); }            \
    __device__ inline T __hmax_nan(T a, T b) { return __hisnan(a) || __hisnan(b) ? __ushort_as_##name(0x7fff) : __hmax(a, b); } \
    __device__ inline T __hmin_nan(T a, T b) { return __hisnan(a) || __hisnan(b) ? __ushort_as_##name(0x7fff) : __hmin(a, b); } \
    __device__ inline T __hfma_relu(T a, T b, T c) { return __hmax_nan(__hfma(a, b, c), 0); }         \
    __device__ inline T##2 __hisnan2(T##2 a) { return {int(__hisnan(a.x)), int(__hisnan(a.y))}; }     \
    __PAIR1(T, __hneg2, __hneg) __PAIR1(T, __habs2, __habs) __PAIR2(T, __h2div, __hdiv)               \
    __PAIR2(T, __hmax2, __hmax) __PAIR2(T, __hmin2, __hmin)                                           \
    __PAIR2(T, __hmax2_nan, __hmax_nan) __PAIR2(T, __hmin2_nan, __hmin_nan)                           \
    __PAIR3(T, __hfma2, __hfma) __PAIR3(T, __hfma2_sat, __hfma_sat) __PAIR3(T, __hfma2_relu, __hfma_relu) \
    __HALF_ARITHMETIC(T, +, __hadd) __HALF_ARITHMETIC(T, -, __hsub) __HALF_ARITHMETIC(T, *, __hmul)   \
    __HALF_OPERATOR(T, /, __hdiv) __HALF_OPERATOR(T##2, /, __h2div)                                   \
    __device__ inline T operator+(T a) { return a; }                                                  \
    __device__ inline T operator-(T a) { return __hneg(a); }                                          \
    __device__ inline T##2 operator-(T##2 a) { return __hneg2(a); }                                   \
    __device__ inline T& operator++(T& a) { return a += T(1); }                                       \
    __device__ inline T& operator--(T& a) { return a -= T(1); }                                       \
    __device__ inline T operator++(T& a, int) { T old = a; ++a; return old; }                         \
    __device__ inline T operator--(T& a, int) { T old = a; --a; return old; }                         \
    __HALF_TESTS(T, eq, a == b) __HALF_TESTS(T, ne, a < b || a > b) __HALF_TESTS(T, lt, a < b)        \
    __HALF_TESTS(T, le, a <= b) __HALF_TESTS(T, gt, a > b) __HALF_TESTS(T, ge, a >= b)                \
    __HALF_COMPARISON(T, ==, eq) __HALF_COMPARISON(T, !=, neu) __HALF_COMPARISON(T, <, lt)            \
    __HALF_COMPARISON(T, <=, le) __HALF_COMPARISON(T, >, gt) __HALF_COMPARISON(T, >=, ge)             \
                                                                                                      \
    __device__ T hsqrt(T), hrcp(T), hexp(T), hexp2(T), hexp10(T), hlog(T), hlog2(T), hlog10(T), hsin(T), hcos(T); \
    __device__ T htanh(T), hceil(T), hfloor(T), hrint(T), htrunc(T), hrsqrt(T);                       \
    __PAIR1(T, h2sqrt, hsqrt) __PAIR1(T, h2rsqrt, hrsqrt) __PAIR1(T, h2rcp, hrcp) __PAIR1(T, h2exp, hexp) \
    __PAIR1(T, h2exp2, hexp2) __PAIR1(T, h2exp10, hexp10) __PAIR1(T, h2log, hlog) __PAIR1(T, h2log2, hlog2) \
    __PAIR1(T, h2log10, hlog10) __PAIR1(T, h2sin, hsin) __PAIR1(T, h2cos, hcos) __PAIR1(T, h2tanh, htanh) \
    __PAIR1(T, h2ceil, hceil) __PAIR1(T, h2floor, hfloor) __PAIR1(T, h2rint, hrint) __PAIR1(T, h2trunc, htrunc) \
                                                                                                      \
    __HALF_SHUFFLE(T, __shfl_sync, int) __HALF_SHUFFLE(T, __shfl_xor_sync, int)                       \
    __HALF_SHUFFLE(T, __shfl_up_sync, unsigned) __HALF_SHUFFLE(T, __shfl_down_sync, unsigned)         \
    __device__ inline T##2 atomicAdd(T##2* place, T##2 value) {                                       \
        for (unsigned *word = (unsigned*)place, old = *word, seen;; old = seen) {                     \
            seen = atomicCAS(word, old, (T##2::__from_word(old) + value).__word());                   \
            if (seen == old) return T##2::__from_word(old);                                           \
        }                                                                                             \
    }                                                                                                 \
    __device__ inline T atomicAdd(T* place, T value) {                                                \
        for (unsigned short old = __##name##_as_ushort(*place), seen;; old = seen) {                  \
            seen = atomicCAS((unsigned short*)place, old, __##name##_as_ushort(__ushort_as_##name(old) + value)); \
            if (seen == old) return __ushort_as_##name(old);                                          \
        }                                                                                             \
    }                                                                                                 \
    __both inline T##2 __halves2##name##2(T x, T y) { return {x, y}; }                                \
    __both inline T##2 make_##name##2(T x, T y) { return {x, y}; }                                    \
    __both inline T##2 __##name##2##name##2(T x) { return {x, x}; }                                   \
    __both inline T##2 __float2##name##2_rn(float x) { return {x, x}; }                               \
    __both inline T##2 __floats2##name##2_rn(float x, float y) { return {x, y}; }                     \
    __both inline T##2 __float22##name##2_rn(float2 v) { return {v.x, v.y}; }                         \
    __both inline float2 __##name##22float2(T##2 v) { return {v.x, v.y}; }                            \
    __both inline T __low2##name(T##2 v) { return v.x; }                                              \
    __both inline T __high2##name(T##2 v) { return v.y; }                                             \
    __both inline T##2 __low2##name##2(T##2 v) { return {v.x, v.x}; }                                 \
    __both inline T##2 __high2##name##2(T##2 v) { return {v.y, v.y}; }                                \
    __both inline T##2 __lows2##name##2(T##2 a, T##2 b) { return {a.x, b.x}; }                        \
    __both inline T##2 __highs2##name##2(T##2 a, T##2 b) { return {a.y, b.y}; }                       \
    __both inline T##2 __lowhigh2highlow(T##2 v) { return {v.y, v.x}; }                               \
    __both inline float __low2float(T##2 v) { return v.x; }                                           \
    __both inline float __high2float(T##2 v) { return v.y; }

__HALF(__half, half) __HALF(__nv_bfloat16, bfloat16)
typedef __half half, nv_half, __nv_half;
typedef __half2 half2, nv_half2, __nv_half2;
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;

#define __HALF_CONSTANT(name, bits) __ushort_as_##name((unsigned short)bits)
#define CUDART_ZERO_FP16 __HALF_CONSTANT(half, 0)
#define CUDART_ONE_FP16 __HALF_CONSTANT(half, 0x3c00)
#define CUDART_INF_FP16 __HALF_CONSTANT(half, 0x7c00)
#define CUDART_NAN_FP16 __HALF_CONSTANT(half, 0x7fff)
#define CUDART_MAX_NORMAL_FP16 __HALF_CONSTANT(half, 0x7bff)
#define CUDART_ZERO_BF16 __HALF_CONSTANT(bfloat16, 0)
#define CUDART_ONE_BF16 __HALF_CONSTANT(bfloat16, 0x3f80)
#define CUDART_INF_BF16 __HALF_CONSTANT(bfloat16, 0x7f80)
#define CUDART_NAN_BF16 __HALF_CONSTANT(bfloat16, 0x7fff)
#define CUDART_MAX_NORMAL_BF16 __HALF_CONSTANT(bfloat16, 0x7f7f)

#ifdef __PTX_ANY
#include "ptx_half.h"
#endif

#ifdef __CUDA_MATH
#include "half_math.h"
#else
// A double has so many more bits that rounding twice changes nothing.
__device__ inline half hrsqrt(half x) { return rsqrt(double(x)); }
__device__ inline nv_bfloat16 hrsqrt(nv_bfloat16 x) { return rsqrt(double(x)); }
#endif
