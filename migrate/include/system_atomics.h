// Atomic operations that the host and other GPUs take part in. Each is a loop around one instruction.
#pragma once

__device__ unsigned __cas_system(unsigned*, unsigned, unsigned);
__device__ unsigned long long __cas_system(unsigned long long*, unsigned long long, unsigned long long);

template <class T> using __word_of = typename std::conditional<sizeof(T) == 4, unsigned, unsigned long long>::type;

template <class T> __device__ T atomicCAS_system(T* place, std::enable_if_t<true, T> expected, std::enable_if_t<true, T> value) {
    typedef __word_of<T> Word;
    return __builtin_bit_cast(T, __cas_system((Word*)place, __builtin_bit_cast(Word, expected), __builtin_bit_cast(Word, value)));
}

// The hardware's sum counts an f32 subnormal as zero.
template <class T> __device__ T __flushed(T x) { return x; }
__device__ inline float __flushed(float x) { return fabsf(x) < __FLT_MIN__ ? copysignf(0, x) : x; }

#define __SYSTEM_ATOMIC(name, result)                                                                   \
    template <class T> __device__ T name##_system(T* place, std::enable_if_t<true, T> value) {          \
        for (T old = T(), seen;; old = seen) {                                                          \
            seen = atomicCAS_system(place, old, T(result));                                             \
            if (__builtin_bit_cast(__word_of<T>, seen) == __builtin_bit_cast(__word_of<T>, old)) return old; \
        }                                                                                               \
    }
__SYSTEM_ATOMIC(atomicAdd, __flushed(T(__flushed(old) + __flushed(value)))) __SYSTEM_ATOMIC(atomicSub, old - value)
__SYSTEM_ATOMIC(atomicExch, value) __SYSTEM_ATOMIC(atomicMin, min(old, value)) __SYSTEM_ATOMIC(atomicMax, max(old, value))
__SYSTEM_ATOMIC(atomicAnd, old & value) __SYSTEM_ATOMIC(atomicOr, old | value) __SYSTEM_ATOMIC(atomicXor, old ^ value)
__SYSTEM_ATOMIC(atomicInc, old >= value ? 0 : old + 1) __SYSTEM_ATOMIC(atomicDec, old == 0 || old > value ? value : old - 1)
