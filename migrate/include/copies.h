// Asynchronous copies to shared memory. Each is made at once, which is one of the times at which it may end.
#pragma once

#include "cooperative_groups.h"

// CUDA copies pieces of 4, 8 or 16 bytes, which are aligned to their size.
__device__ inline void __pipeline_memcpy_async(void* to, const void* from, size_t bytes, size_t zeros = 0) {
    if (zeros == 0 && bytes == 16) *(uint4*)to = *(const uint4*)from;
    else if (zeros == 0 && bytes == 8) *(uint2*)to = *(const uint2*)from;
    else if (zeros == 0 && bytes == 4) *(unsigned*)to = *(const unsigned*)from;
    else {
        memcpy(to, from, bytes - zeros);
        memset((char*)to + bytes - zeros, 0, zeros);
    }
}
__device__ inline void __pipeline_commit() {}
__device__ inline void __pipeline_wait_prior(size_t) {}

namespace cooperative_groups {
template <class Group, class T> __device__ void memcpy_async(Group group, T* to, const T* from, size_t bytes) {
    size_t count = bytes / sizeof(T);
    for (size_t i = group.thread_rank(); i < count; i += group.size()) to[i] = from[i];
    if (group.thread_rank() == 0) memcpy(to + count, from + count, bytes % sizeof(T));
}
template <class Group> __device__ void wait(Group group) { group.sync(); }
template <unsigned stage, class Group> __device__ void wait_prior(Group group) { group.sync(); }
}

#include "scopes.h"

namespace cuda {
template <size_t alignment> struct aligned_size_t {
    size_t value;
    __both explicit constexpr aligned_size_t(size_t value) : value(value) {}
    __both constexpr operator size_t() const { return value; }
};

// Only one thread's own pipeline has a definition.
template <thread_scope> struct pipeline;
template <> struct pipeline<thread_scope_thread> {
    static __device__ void producer_acquire() {}
    static __device__ void producer_commit() {}
    static __device__ void consumer_wait() {}
    static __device__ void consumer_release() {}
};
__device__ inline pipeline<thread_scope_thread> make_pipeline() { return {}; }
template <unsigned char prior> __device__ void pipeline_consumer_wait_prior(pipeline<thread_scope_thread>) {}
__device__ inline void memcpy_async(void* to, const void* from, size_t bytes, pipeline<thread_scope_thread>) { memcpy(to, from, bytes); }
}
