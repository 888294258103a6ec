// Floats of 16 and 8 bits.

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

template <class T> __global__ void functions(float given, float* out) {
    T x = given;
    T results[] = {T(1) / x, hexp(x), hlog2(x), hsqrt(x), hrsqrt(x), hexp10(-x), hsin(x), hrint(x / T(2))};
    for (int i = 0; i < 8; i++) out[i] = results[i];
}
template __global__ void functions<half>(float, float*);
template __global__ void functions<nv_bfloat16>(float, float*);

// Two lanes swap pairs, and add them to one `half` each.
__global__ void pairs(half* sums, unsigned* out) {
    half2 own = __floats2half2_rn(threadIdx.x + 1, NAN), other = __shfl_xor_sync(3, own, 1);
    atomicAdd(&sums[threadIdx.x], __low2half(other));
    out[threadIdx.x] = __hltu2_mask(own, other);
}

__global__ void conversions(long long n, float x, unsigned* out) {
    out[0] = __bfloat16_as_ushort(n);
    out[1] = __half_raw(__int2half_rd(-2049)).x;
    out[2] = __half2short_rn(half(40000.f));
    out[3] = __nv_fp8x4_e4m3(make_float4(x, -1000, NAN, 0x1p-9f)).__x;
    out[4] = __nv_cvt_float_to_fp8(1e6f, __NV_NOSAT, __NV_E5M2);
    out[5] = float(__nv_fp8_e5m2(x));
}
