// Opens the reading that finds launches. It takes each real header that this machine has.
#pragma once

#include "alignment.h"

#if __has_include(<exception>)
#define __REAL_LIBRARY
#endif

#if defined(__REAL_TOOLKIT) && defined(__REAL_LIBRARY)
#include <__clang_cuda_runtime_wrapper.h>
#undef __global__
#define __global__ __attribute__((global, deprecated("kernel")))
cudaError_t cudaConfigureCall(dim3, dim3, size_t = 0, cudaStream_t = 0);
// nvcc gives host code these too, and clang's wrapper does not.
#define __both __host__
#include "min_max.h"
#else
#ifdef __REAL_LIBRARY
// clang's wrappers of the C++ library expect these.
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#include <cassert>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <type_traits>
#include <vector>
#endif
#include "cuda.h"
#endif

// What a name from a missing library is declared as. It fits wherever no type is deduced from it.
struct __unknown {
    template <class... A> __host__ __device__ __unknown(const A&...);
    template <class... A> __host__ __device__ __unknown operator()(const A&...) const;
    template <class T> __host__ __device__ operator T() const;
    template <class T> __host__ __device__ bool operator==(const T&) const;
    template <class T> __host__ __device__ bool operator!=(const T&) const;
};
