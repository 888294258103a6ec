// <cuda/atomic> and nvcc's `__nv_atomic` functions, for 32 and 64 bits: CUDA's relaxed operations, between fences.
#pragma once

#include "scopes.h"
#include "system_atomics.h"

template <class T> __device__ T __atomicLoad(T*);

namespace cuda {
namespace std {
enum memory_order {
    memory_order_relaxed, memory_order_consume, memory_order_acquire, memory_order_release, memory_order_acq_rel,
    memory_order_seq_cst
};
}
using std::memory_order, std::memory_order_relaxed, std::memory_order_consume, std::memory_order_acquire;
using std::memory_order_release, std::memory_order_acq_rel, std::memory_order_seq_cst;

__device__ inline void atomic_thread_fence(memory_order order, thread_scope scope = thread_scope_system) {
    if (order == memory_order_relaxed) return;
    if (scope == thread_scope_system) __threadfence_system();
    else if (scope == thread_scope_device) __threadfence();
    else __threadfence_block();
}

// CUDA's functions take `long long`, and never `long`.
template <class T> struct __operand { typedef T type; };
template <> struct __operand<long> { typedef long long type; };
template <> struct __operand<unsigned long> { typedef unsigned long long type; };

#define __ORDER memory_order order = memory_order_seq_cst
#define __FETCH(name, function, U, operand)                                                             \
    __device__ T name(T value, __ORDER) const {                                                         \
        atomic_thread_fence(order, scope);                                                              \
        U old = scope == thread_scope_system ? function##_system((U*)place, operand) : function((U*)place, operand); \
        atomic_thread_fence(order, scope);                                                              \
        return __builtin_bit_cast(T, old);                                                              \
    }

template <class T, thread_scope scope = thread_scope_system> struct atomic_ref {
    static_assert(sizeof(T) == 4 || sizeof(T) == 8, "an atomic is supported only with 32 or 64 bits");
    typedef __word_of<T> Word;
    typedef typename __operand<T>::type Ordered;
    typedef typename ::std::conditional<__is_floating_point(T), T, Word>::type Summand;
    T* place;
    __device__ explicit atomic_ref(T& place) : place(&place) {}

    __FETCH(exchange, atomicExch, Word, __builtin_bit_cast(Word, value))
    __FETCH(fetch_add, atomicAdd, Summand, Summand(value)) __FETCH(fetch_sub, atomicAdd, Summand, -Summand(value))
    __FETCH(fetch_and, atomicAnd, Word, value) __FETCH(fetch_or, atomicOr, Word, value) __FETCH(fetch_xor, atomicXor, Word, value)
    __FETCH(fetch_min, atomicMin, Ordered, value) __FETCH(fetch_max, atomicMax, Ordered, value)
    __device__ bool compare_exchange_strong(T& expected, T value, __ORDER, memory_order failure = memory_order_relaxed) const {
        Word hoped = __builtin_bit_cast(Word, expected), next = __builtin_bit_cast(Word, value);
        atomic_thread_fence(order, scope);
        Word old = scope == thread_scope_system ? atomicCAS_system((Word*)place, hoped, next) : atomicCAS((Word*)place, hoped, next);
        atomic_thread_fence(order == memory_order_relaxed ? failure : order, scope);
        if (old != hoped) expected = __builtin_bit_cast(T, old);
        return old == hoped;
    }
    __device__ bool compare_exchange_weak(T& expected, T value, __ORDER, memory_order failure = memory_order_relaxed) const {
        return compare_exchange_strong(expected, value, order, failure);
    }
    __device__ T load(__ORDER) const {
        if (order == memory_order_seq_cst) atomic_thread_fence(order, scope);
        Word seen = __atomicLoad((Word*)place);
        atomic_thread_fence(order, scope);
        return __builtin_bit_cast(T, seen);
    }
    __device__ void store(T value, __ORDER) const { exchange(value, order); }
    __device__ operator T() const { return load(); }
    __device__ T operator=(T value) const { store(value); return value; }
    __device__ T operator+=(T value) const { return fetch_add(value) + value; }
    __device__ T operator-=(T value) const { return fetch_sub(value) - value; }
    __device__ T operator++() const { return *this += 1; }
    __device__ T operator--() const { return *this -= 1; }
    __device__ T operator++(int) const { return fetch_add(1); }
    __device__ T operator--(int) const { return fetch_sub(1); }
};

#define __FORWARD(R, name)                                                                  \
    template <class... A> __device__ R name(A&&... arguments) const {                       \
        return atomic_ref<T, scope>(const_cast<T&>(value)).name(arguments...);              \
    }
template <class T, thread_scope scope = thread_scope_system> struct atomic {
    T value;
    atomic() = default;
    __both constexpr atomic(T value) : value(value) {}
    __FORWARD(T, load) __FORWARD(void, store) __FORWARD(T, exchange) __FORWARD(T, fetch_add) __FORWARD(T, fetch_sub)
    __FORWARD(T, fetch_and) __FORWARD(T, fetch_or) __FORWARD(T, fetch_xor) __FORWARD(T, fetch_min) __FORWARD(T, fetch_max)
    __FORWARD(bool, compare_exchange_strong) __FORWARD(bool, compare_exchange_weak)
    __device__ operator T() const { return load(); }
    __device__ T operator=(T next) { store(next); return next; }
    __device__ T operator+=(T step) { return fetch_add(step) + step; }
    __device__ T operator++(int) { return fetch_add(1); }
};

namespace std {
template <class T> using atomic = cuda::atomic<T>;
template <class T> using atomic_ref = cuda::atomic_ref<T>;
}
}

enum { __NV_ATOMIC_RELAXED, __NV_ATOMIC_CONSUME, __NV_ATOMIC_ACQUIRE, __NV_ATOMIC_RELEASE, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_SEQ_CST };
enum { __NV_THREAD_SCOPE_THREAD, __NV_THREAD_SCOPE_BLOCK, __NV_THREAD_SCOPE_CLUSTER, __NV_THREAD_SCOPE_DEVICE, __NV_THREAD_SCOPE_SYSTEM };

// The scope is the whole system, or else at least that which is asked for.
#define __IN_SCOPE(call)                                                                            \
    scope == __NV_THREAD_SCOPE_SYSTEM ? cuda::atomic_ref<T>(*const_cast<T*>(place)).call            \
                                      : cuda::atomic_ref<T, cuda::thread_scope_device>(*const_cast<T*>(place)).call
#define __NV_ATOMIC(R, name, method)                                                                \
    template <class T> __device__ R name(T* place, std::enable_if_t<true, T> value, int order, int scope = __NV_THREAD_SCOPE_SYSTEM) { \
        return R(__IN_SCOPE(method(value, cuda::memory_order(order))));                             \
    }
#define __NV_FETCH(name) __NV_ATOMIC(T, __nv_atomic_fetch_##name, fetch_##name) __NV_ATOMIC(void, __nv_atomic_##name, fetch_##name)
__NV_FETCH(add) __NV_FETCH(sub) __NV_FETCH(and) __NV_FETCH(or) __NV_FETCH(xor) __NV_FETCH(min) __NV_FETCH(max)
__NV_ATOMIC(T, __nv_atomic_exchange_n, exchange) __NV_ATOMIC(void, __nv_atomic_store_n, exchange)
template <class T> __device__ T __nv_atomic_load_n(const T* place, int order, int scope = __NV_THREAD_SCOPE_SYSTEM) {
    return __IN_SCOPE(load(cuda::memory_order(order)));
}
