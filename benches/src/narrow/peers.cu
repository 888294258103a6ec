// The CUDA C side of kernels.rs.

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

template <class T, int N> struct alignas(N * sizeof(T)) Pack { T at[N]; };

#define EACH(name, Input, Output, ...)                                       \
    extern "C" __global__ void name(const Input* operands, Output* results) { \
        unsigned i = blockIdx.x * blockDim.x + threadIdx.x;                  \
        Input input = operands[i];                                           \
        results[i] = __VA_ARGS__;                                            \
    }

template <class T, int N, class Step> __device__ Pack<T, N> chain(Pack<T, N> x, Step step) {
    Pack<T, N> y = x;
    for (int count = 0; count < 1024; count++)
        for (int k = 0; k < N; k++) y.at[k] = step(y.at[k], x.at[k]);
    return y;
}

#define CHAIN(name, T, N, ...)   \
    using name##_t = Pack<T, N>; \
    EACH(name, name##_t, name##_t, chain(input, [](T y, T x) { return __VA_ARGS__; }))

CHAIN(f16_fma, __half, 1, __hfma(y, x, x))
CHAIN(f16_add_mul, __half, 1, __hmul_rn(__hadd_rn(y, x), x))
CHAIN(f16_fma2, __half2, 4, __hfma2(y, x, x))
CHAIN(f16_add_mul2, __half2, 4, __hmul2_rn(__hadd2_rn(y, x), x))
CHAIN(bf16_fma, __nv_bfloat16, 1, __hfma(y, x, x))
CHAIN(bf16_fma2, __nv_bfloat162, 4, __hfma2(y, x, x))

using Floats = Pack<float2, 2>;
using Halves = Pack<__half2, 2>;
using Brains = Pack<__nv_bfloat162, 2>;

EACH(to_f16, Floats, Halves, {{__float22half2_rn(input.at[0]), __float22half2_rn(input.at[1])}})
EACH(to_bf16, Floats, Brains, {{__float22bfloat162_rn(input.at[0]), __float22bfloat162_rn(input.at[1])}})
EACH(to_e4m3, float4, __nv_fp8x4_e4m3, __nv_fp8x4_e4m3(input))
EACH(to_e5m2, float4, __nv_fp8x4_e5m2, __nv_fp8x4_e5m2(input))

EACH(from_f16, Halves, Floats, {{__half22float2(input.at[0]), __half22float2(input.at[1])}})
EACH(from_bf16, Brains, Floats, {{__bfloat1622float2(input.at[0]), __bfloat1622float2(input.at[1])}})
EACH(from_e4m3, __nv_fp8x4_e4m3, float4, float4(input))
EACH(from_e5m2, __nv_fp8x4_e5m2, float4, float4(input))
