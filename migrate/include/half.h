// <cuda_fp16.h> and <cuda_bf16.h>.
#pragma once

#define __HALF_OPERATOR(T, op, name)                                              \
    __device__ T name(T, T);                                                      \
    __device__ inline T operator op(T a, T b) { return name(a, b); }              \
    __device__ inline T& operator op##=(T& a, T b) { return a = name(a, b); }
#define __PAIR_OPERATOR(T, op, name)                                                      \
    __device__ inline T name##2(T a, T b) { return {name(a.x, b.x), name(a.y, b.y)}; }    \
    __device__ inline T operator op(T a, T b) { return name##2(a, b); }                   \
    __device__ inline T& operator op##=(T& a, T b) { return a = name##2(a, b); }
#define __HALF_COMPARISON(T, op, name)                                       \
    __device__ inline bool name(T a, T b) { return float(a) op float(b); }   \
    __device__ inline bool operator op(T a, T b) { return float(a) op float(b); }

#define __HALF(T, name)                                                                               \
    struct T {                                                                                        \
        unsigned short bits;                                                                          \
        T() = default;                                                                                \
        __both T(float); __both T(double); __both T(int); __both T(unsigned);                         \
        __both operator float() const;                                                                \
    };                                                                                                \
    struct __align__(4) T##2 {                                                                        \
        T x, y;                                                                                       \
        T##2() = default;                                                                             \
        __both T##2(T x, T y) : x(x), y(y) {}                                                         \
    };                                                                                                \
    __MODES(T, __float2##name, float)                                                                 \
    __both T __float2##name(float), __double2##name(double), __ushort_as_##name(unsigned short);      \
    __both float __##name##2float(T);                                                                 \
    __both unsigned short __##name##_as_ushort(T);                                                    \
    __HALF_OPERATOR(T, +, __hadd) __HALF_OPERATOR(T, -, __hsub) __HALF_OPERATOR(T, *, __hmul)         \
    __PAIR_OPERATOR(T##2, +, __hadd) __PAIR_OPERATOR(T##2, -, __hsub) __PAIR_OPERATOR(T##2, *, __hmul) \
    __HALF_COMPARISON(T, ==, __heq) __HALF_COMPARISON(T, <, __hlt) __HALF_COMPARISON(T, <=, __hle)    \
    __HALF_COMPARISON(T, >, __hgt) __HALF_COMPARISON(T, >=, __hge)                                    \
    __device__ inline bool operator!=(T a, T b) { return float(a) != float(b); }                      \
    __device__ T __hneg(T), __hdiv(T, T), __hfma(T, T, T), operator/(T, T);                           \
    __device__ inline T##2 atomicAdd(T##2* place, T##2 value) {                                       \
        for (unsigned *word = (unsigned*)place, old = *word, seen;; old = seen) {                     \
            T##2 before = __builtin_bit_cast(T##2, old);                                              \
            seen = atomicCAS(word, old, __builtin_bit_cast(unsigned, before + value));                \
            if (seen == old) return before;                                                           \
        }                                                                                             \
    }                                                                                                 \
    __device__ inline T atomicAdd(T* place, T value) {                                                \
        unsigned shift = (size_t)place % 4 * 8, *word = (unsigned*)(place - shift / 16);              \
        for (unsigned old = *word, seen;; old = seen) {                                               \
            T before = __ushort_as_##name(old >> shift);                                              \
            unsigned sum = __##name##_as_ushort(before + value);                                      \
            seen = atomicCAS(word, old, old & ~(0xffffu << shift) | sum << shift);                    \
            if (seen == old) return before;                                                           \
        }                                                                                             \
    }                                                                                                 \
    __device__ inline T operator-(T a) { return __hneg(a); }                                          \
    __device__ inline T##2 __hfma2(T##2 a, T##2 b, T##2 c) { return {__hfma(a.x, b.x, c.x), __hfma(a.y, b.y, c.y)}; } \
    __device__ inline T __hmax(T a, T b) { return fmaxf(a, b); }                                      \
    __device__ inline T __hmin(T a, T b) { return fminf(a, b); }                                      \
    __device__ inline T __habs(T a) { return fabsf(a); }                                              \
    __device__ inline T __int2##name##_rn(int n) { return n; }                                        \
    __device__ inline T##2 __hmax2(T##2 a, T##2 b) { return {__hmax(a.x, b.x), __hmax(a.y, b.y)}; }   \
    __device__ inline T##2 __hmin2(T##2 a, T##2 b) { return {__hmin(a.x, b.x), __hmin(a.y, b.y)}; }   \
    __both inline T##2 __halves2##name##2(T x, T y) { return {x, y}; }                                \
    __both inline T##2 make_##name##2(T x, T y) { return {x, y}; }                                    \
    __both inline T##2 __##name##2##name##2(T x) { return {x, x}; }                                   \
    __both inline T##2 __float2##name##2_rn(float x) { return {x, x}; }                               \
    __both inline T##2 __floats2##name##2_rn(float x, float y) { return {x, y}; }                     \
    __both inline T##2 __float22##name##2_rn(float2 v) { return {v.x, v.y}; }                         \
    __both inline float2 __##name##22float2(T##2 v) { return {v.x, v.y}; }                            \
    __both inline T __low2##name(T##2 v) { return v.x; }                                              \
    __both inline T __high2##name(T##2 v) { return v.y; }                                             \
    __both inline float __low2float(T##2 v) { return v.x; }                                           \
    __both inline float __high2float(T##2 v) { return v.y; }

__HALF(__half, half) __HALF(__nv_bfloat16, bfloat16)
typedef __half half;
typedef __half2 half2;
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
