// The instructions of inline PTX that use memory, under the names that `assembly/memory.rs` leaves of them.
#pragma once

namespace __ptx {
#define __PTX_ACCESS(T)                                                                                     \
    __PTX(T, ld_##T, *a, const T* a) __PTX(T, ld_volatile_##T, *(const volatile T*)a, const T* a)           \
    __PTX(T, ld_cv_##T, __ldcv(a), const T* a)                                                              \
    __PTX(void, st_##T, void(*a = b), T* a, T b) __PTX(void, st_volatile_##T, void(*(volatile T*)a = b), T* a, T b)
#define __PTX_VECTOR(T, V, n, parts, ...)                                                                   \
    __PTX(V##n, ld_v##n##_##T, *a, const V##n* a) __PTX(V##n, ld_cv_v##n##_##T, __ldcv(a), const V##n* a)   \
    __PTX(void, st_v##n##_##T, void(*a = make_##V##n parts), V##n* a, __VA_ARGS__)
#define __PTX_PAIRS(T, V)                                                                                   \
    __PTX_ACCESS(T) __PTX_VECTOR(T, V, 2, (x, y), T x, T y)                                                 \
    __device__ inline V##2 __ptx_ld_volatile_v2_##T(volatile T* a) { return {a[0], a[1]}; }                 \
    __device__ inline void __ptx_st_volatile_v2_##T(volatile T* a, T x, T y) { a[0] = x, a[1] = y; }
#define __PTX_QUADS(T, V)                                                                                   \
    __PTX_PAIRS(T, V) __PTX_VECTOR(T, V, 4, (x, y, z, w), T x, T y, T z, T w)                               \
    __device__ inline V##4 __ptx_ld_volatile_v4_##T(volatile T* a) { return {a[0], a[1], a[2], a[3]}; }     \
    __device__ inline void __ptx_st_volatile_v4_##T(volatile T* a, T x, T y, T z, T w) { a[0] = x, a[1] = y, a[2] = z, a[3] = w; }
__PTX_ACCESS(b8) __PTX_ACCESS(u8) __PTX_ACCESS(s8) __PTX_ACCESS(b16) __PTX_ACCESS(u16) __PTX_ACCESS(s16)
__PTX_QUADS(b32, uint) __PTX_QUADS(u32, uint) __PTX_QUADS(s32, int) __PTX_QUADS(f32, float)
__PTX_PAIRS(b64, ulonglong) __PTX_PAIRS(u64, ulonglong) __PTX_PAIRS(s64, longlong) __PTX_PAIRS(f64, double)

#define __PTX_ATOMIC(T, name, function) __PTX(T, atom_##name##_##T, function(a, b), T* a, T b)
#define __PTX_ATOMIC_NUMBER(T) __PTX_ATOMIC(T, add, atomicAdd) __PTX_ATOMIC(T, min, atomicMin) __PTX_ATOMIC(T, max, atomicMax)
#define __PTX_ATOMIC_BITS(T)                                                                                \
    __PTX_ATOMIC(T, and, atomicAnd) __PTX_ATOMIC(T, or, atomicOr) __PTX_ATOMIC(T, xor, atomicXor)           \
    __PTX_ATOMIC(T, exch, atomicExch) __PTX(T, atom_cas_##T, atomicCAS(a, b, c), T* a, T b, T c)
__PTX_ATOMIC_NUMBER(s32) __PTX_ATOMIC_NUMBER(u32) __PTX_ATOMIC_NUMBER(u64) __PTX_ATOMIC_BITS(b32) __PTX_ATOMIC_BITS(b64)
__PTX_ATOMIC(f32, add, atomicAdd) __PTX_ATOMIC(f64, add, atomicAdd)
__PTX_ATOMIC(u32, inc, atomicInc) __PTX_ATOMIC(u32, dec, atomicDec)

__PTX(u64, cvta_to_shared_u64, __shared_address(a), const void* a) __PTX(char*, cvta_shared_u64, __from_shared_address(a), u32 a)
__PTX(u64, cvta_to_global_u64, a, u64 a) __PTX(u64, cvta_global_u64, a, u64 a)
__PTX(void, prefetch_L1, , const void*) __PTX(void, prefetch_L2, , const void*)

// An asynchronous copy is made at once, which is one of the times at which it may end.
// It reads `given` of the bytes, and writes zeros for the others.
template <class Piece> __device__ void __copy_piece(char* to, const char* from, u32 given) {
    if (given == sizeof(Piece)) *(Piece*)to = *(const Piece*)from;
    else {
        *(Piece*)to = Piece{};
        for (u32 i = 0; i < given; i++) to[i] = from[i];
    }
}
__device__ inline void __ptx_cp_async(char* to, const char* from, u32 bytes, u32 given) {
    if (bytes == 16) __copy_piece<uint4>(to, from, given);
    else if (bytes == 8) __copy_piece<uint2>(to, from, given);
    else __copy_piece<u32>(to, from, given);
}
__PTX(void, cp_async_commit_group, ) __PTX(void, cp_async_wait_group, , u32) __PTX(void, cp_async_wait_all, )
}
