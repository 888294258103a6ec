// What nvcc gives every file. A device function with no body is one that the translator knows by name.
// The overloads decide precision, so they mirror those of nvcc 13 on Linux.
#pragma once

#define CUDART_VERSION 13000
#define __CUDART_API_VERSION 13000
#define __CUDA_RUNTIME_API_H__
#define __VECTOR_TYPES_H__
#define __CUDA_RUNTIME_H__
#define __DRIVER_TYPES_H__
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
// The warning reports each use of a kernel.
#define __global__ __attribute__((global, deprecated("kernel")))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
#define __managed__ __attribute__((device))
#define __grid_constant__
#define __forceinline__ __inline__
#define __inline_hint__
#define __align__(n) __attribute__((aligned(n)))
#define __builtin_align__(n) __align__(n)
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __maxnreg__(n)
#define __assume __builtin_assume
#define __both __host__ __device__
#define __CUDA_ARCH_HAS_FEATURE__(name) __CUDA_ARCH_FEAT_##name

#include "alignment.h"
#ifndef __REAL_LIBRARY
#include "libc.h"
#include "traits.h"
#include "utilities.h"
#endif
#include "math_library.h"
#include "host_api.h"

#define __VECTORS(name, T, align2, align4)                \
    struct name##1 { T x; };                              \
    struct __align__(align2) name##2 { T x, y; };         \
    struct name##3 { T x, y, z; };                        \
    struct __align__(align4) name##4 { T x, y, z, w; };   \
    __both name##1 make_##name##1(T);                     \
    __both name##2 make_##name##2(T, T);                  \
    __both name##3 make_##name##3(T, T, T);               \
    __both name##4 make_##name##4(T, T, T, T);
__VECTORS(char, signed char, 2, 4) __VECTORS(uchar, unsigned char, 2, 4)
__VECTORS(short, short, 4, 8) __VECTORS(ushort, unsigned short, 4, 8)
__VECTORS(int, int, 8, 16) __VECTORS(uint, unsigned, 8, 16)
__VECTORS(long, long, 16, 16) __VECTORS(ulong, unsigned long, 16, 16)
__VECTORS(longlong, long long, 16, 16) __VECTORS(ulonglong, unsigned long long, 16, 16)
__VECTORS(float, float, 8, 16) __VECTORS(double, double, 16, 16)

// CUDA 13 names the alignment of its widest vectors.
#define __WIDE_VECTORS(name, T)                                                                                     \
    typedef name##4 name##4_16a;                                                                                    \
    struct __align__(32) name##4_32a { T x, y, z, w; };                                                             \
    __both inline name##4_16a make_##name##4_16a(T x, T y, T z, T w) { return {x, y, z, w}; }                       \
    __both inline name##4_32a make_##name##4_32a(T x, T y, T z, T w) { return {x, y, z, w}; }
__WIDE_VECTORS(long, long) __WIDE_VECTORS(ulong, unsigned long) __WIDE_VECTORS(double, double)
__WIDE_VECTORS(longlong, long long) __WIDE_VECTORS(ulonglong, unsigned long long)

struct dim3 {
    unsigned x, y, z;
    __both constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    __both constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    __both constexpr operator uint3() const { return uint3{x, y, z}; }
};
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
extern const __device__ int warpSize;

cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
extern "C" unsigned __cudaPushCallConfiguration(dim3, dim3, size_t = 0, void* = 0);

__device__ void __syncthreads(), __threadfence(), __threadfence_block(), __threadfence_system(), __trap();
__device__ int __syncthreads_count(int), __syncthreads_and(int), __syncthreads_or(int);
__device__ void __syncwarp(unsigned = 0xffffffff);
__device__ unsigned __activemask(), __lane_id(), __ballot_sync(unsigned, int);
__device__ int __all_sync(unsigned, int), __any_sync(unsigned, int);
#define __SHUFFLE(name, Lane) \
    template <class T> __device__ decltype(+T()) name(unsigned, T, Lane, int = 32);
__SHUFFLE(__shfl_sync, int) __SHUFFLE(__shfl_up_sync, unsigned)
__SHUFFLE(__shfl_down_sync, unsigned) __SHUFFLE(__shfl_xor_sync, int)

#define __ATOMIC(name, ...) \
    __device__ __VA_ARGS__ name(__VA_ARGS__*, __VA_ARGS__), name##_block(__VA_ARGS__*, __VA_ARGS__);
#define __INTEGER_ATOMICS(T)                                                   \
    __ATOMIC(atomicAdd, T) __ATOMIC(atomicSub, T) __ATOMIC(atomicExch, T)      \
    __ATOMIC(atomicMin, T) __ATOMIC(atomicMax, T) __ATOMIC(atomicAnd, T)       \
    __ATOMIC(atomicOr, T) __ATOMIC(atomicXor, T) __device__ T atomicCAS(T*, T, T), atomicCAS_block(T*, T, T);
__INTEGER_ATOMICS(int) __INTEGER_ATOMICS(unsigned) __INTEGER_ATOMICS(unsigned long long)
__ATOMIC(atomicMin, long long) __ATOMIC(atomicMax, long long)
__ATOMIC(atomicAdd, float) __ATOMIC(atomicAdd, double) __ATOMIC(atomicExch, float)
__ATOMIC(atomicInc, unsigned) __ATOMIC(atomicDec, unsigned)

// The hardware swaps whole words, so this starts again if only the other half has changed.
__device__ inline unsigned short atomicCAS(unsigned short* place, unsigned short expected, unsigned short value) {
    unsigned shift = (size_t)place % 4 * 8, *word = (unsigned*)(place - shift / 16), others = ~(0xffffu << shift);
    for (unsigned rest = *word & others, seen;; rest = seen & others) {
        seen = atomicCAS(word, rest | unsigned(expected) << shift, rest | unsigned(value) << shift);
        if ((seen & others) == rest || (unsigned short)(seen >> shift) != expected) return seen >> shift;
    }
}

template <class T> __device__ T __ldg(const T*);
template <class T> __device__ T __ldca(const T*);
template <class T> __device__ T __ldcs(const T*);
template <class T> __device__ T __ldlu(const T*);
template <class T> __device__ T __ldcg(const T*);
template <class T> __device__ T __ldcv(const T*);
template <class T> __device__ void __stwb(T*, typename std::enable_if<true, T>::type);
template <class T> __device__ void __stcs(T*, typename std::enable_if<true, T>::type);
template <class T> __device__ void __stcg(T*, typename std::enable_if<true, T>::type);
template <class T> __device__ void __stwt(T*, typename std::enable_if<true, T>::type);

__device__ int __popc(unsigned), __popcll(unsigned long long), __clz(int), __clzll(long long);
__device__ int __ffs(int), __ffsll(long long), __mul24(int, int), __mulhi(int, int);
__device__ int __hadd(int, int), __rhadd(int, int);
__device__ unsigned __uhadd(unsigned, unsigned), __urhadd(unsigned, unsigned);
__device__ unsigned __brev(unsigned), __umul24(unsigned, unsigned), __umulhi(unsigned, unsigned);
__device__ unsigned __sad(int, int, unsigned), __usad(unsigned, unsigned, unsigned);
__device__ unsigned __byte_perm(unsigned, unsigned, unsigned);
__device__ unsigned __funnelshift_l(unsigned, unsigned, unsigned), __funnelshift_r(unsigned, unsigned, unsigned);
__device__ unsigned long long __brevll(unsigned long long), __umul64hi(unsigned long long, unsigned long long);
__device__ long long __mul64hi(long long, long long);
__device__ int __dp4a_signed(int, int, int);
__device__ unsigned __dp4a_unsigned(unsigned, unsigned, unsigned);
// Refuses each kernel that reaches it, unless a constant condition rules the call out.
__device__ void __refuse(const char* reason);
__device__ unsigned __shared_address(const void*);
__device__ char* __from_shared_address(unsigned);
__device__ inline size_t __cvta_generic_to_shared(const void* pointer) { return __shared_address(pointer); }
__device__ inline void* __cvta_shared_to_generic(size_t address) { return __from_shared_address(address); }
__device__ inline size_t __cvta_generic_to_global(const void* pointer) { return (size_t)pointer; }
__device__ inline void* __cvta_global_to_generic(size_t address) { return (void*)address; }
__device__ long long clock64();
__device__ inline long clock() { return clock64(); }
// It may sleep for any time up to twice that which is asked for.
__device__ inline void __nanosleep(unsigned) {}
__device__ inline unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned n) { return n < 32 ? __funnelshift_l(low, high, n) : low; }
__device__ inline unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned n) { return n < 32 ? __funnelshift_r(low, high, n) : high; }

// They order a kernel only against one that was launched to overlap with it, and no translation is.
__device__ inline void cudaGridDependencySynchronize() {}
__device__ inline void cudaTriggerProgrammaticLaunchCompletion() {}

#define __REDUCE(name, T, result)                                       \
    __device__ inline T name(unsigned mask, T value) {                  \
        if (mask == 0xffffffff) {                                       \
            T all = value;                                              \
            for (int step = 16; step > 0; step /= 2) {                  \
                T next = __shfl_xor_sync(mask, all, step);              \
                all = result;                                           \
            }                                                           \
            return all;                                                 \
        }                                                               \
        T all = __shfl_sync(mask, value, __ffs(mask) - 1);              \
        for (unsigned rest = mask & mask - 1; rest; rest &= rest - 1) { \
            T next = __shfl_sync(mask, value, __ffs(rest) - 1);         \
            all = result;                                               \
        }                                                               \
        return all;                                                     \
    }
__REDUCE(__reduce_add_sync, int, all + next) __REDUCE(__reduce_add_sync, unsigned, all + next)
__REDUCE(__reduce_min_sync, int, min(all, next)) __REDUCE(__reduce_min_sync, unsigned, min(all, next))
__REDUCE(__reduce_max_sync, int, max(all, next)) __REDUCE(__reduce_max_sync, unsigned, max(all, next))
__REDUCE(__reduce_and_sync, unsigned, all & next) __REDUCE(__reduce_or_sync, unsigned, all | next)
__REDUCE(__reduce_xor_sync, unsigned, all ^ next)

// Shuffles of any type, which libraries pass word by word.
#define __ANY_SHUFFLE(name, intrinsic)                                                                            \
    template <class T> __device__ std::enable_if_t<std::is_arithmetic<T>::value, T> name(unsigned mask, T value, int lane, int width) { \
        return intrinsic(mask, value, lane, width);                                                               \
    }                                                                                                             \
    template <class T> __device__ std::enable_if_t<!std::is_arithmetic<T>::value, T> name(unsigned mask, T value, int lane, int width) { \
        unsigned words[(sizeof(T) + 3) / 4] = {};                                                                 \
        memcpy(words, &value, sizeof(T));                                                                         \
        for (unsigned i = 0; i < sizeof(words) / 4; i++) words[i] = intrinsic(mask, words[i], lane, width);       \
        memcpy(&value, words, sizeof(T));                                                                         \
        return value;                                                                                             \
    }
__ANY_SHUFFLE(__from_above, __shfl_down_sync) __ANY_SHUFFLE(__from_below, __shfl_up_sync)
__ANY_SHUFFLE(__from_lane, __shfl_sync) __ANY_SHUFFLE(__from_partner, __shfl_xor_sync)

template <class T> __device__ typename std::enable_if<std::is_integral<T>::value, unsigned>::type __match_any_sync(unsigned mask, T value) {
    unsigned same = 0;
    for (unsigned rest = mask; rest; rest &= rest - 1)
        if (__shfl_sync(mask, value, __ffs(rest) - 1) == value) same |= rest & -rest;
    return same;
}

template <class T> __device__ unsigned __match_all_sync(unsigned mask, T value, int* are_same) {
    *are_same = __match_any_sync(mask, value) == mask;
    return *are_same ? mask : 0;
}

// The names of toolkits before 11, which old code still has.
__device__ inline float int_as_float(int n) { return __int_as_float(n); }
__device__ inline int float_as_int(float x) { return __float_as_int(x); }
__device__ inline unsigned __ballot(int vote) { return __ballot_sync(__activemask(), vote); }
__device__ inline int __all(int vote) { return __all_sync(__activemask(), vote); }
__device__ inline int __any(int vote) { return __any_sync(__activemask(), vote); }
#define __OLD_SHUFFLE(name, Lane)                                                             \
    template <class T> __device__ decltype(+T()) name(T value, Lane lane, int width = 32) {   \
        return name##_sync(__activemask(), value, lane, width);                               \
    }
__OLD_SHUFFLE(__shfl, int) __OLD_SHUFFLE(__shfl_up, unsigned)
__OLD_SHUFFLE(__shfl_down, unsigned) __OLD_SHUFFLE(__shfl_xor, int)

#include "texture.h"
