// What precedes each twin.

typedef unsigned long long u64;

// In the order of gpu_math::block::reduce, with one barrier. `combine` must be commutative.
template <int THREADS, class Combine> __device__ float block_reduce(float value, Combine combine) {
    constexpr int WARPS = THREADS / 32;
    __shared__ float totals[WARPS];
#pragma unroll
    for (int lanes = 1; lanes < 32; lanes *= 2) value = combine(value, __shfl_xor_sync(~0u, value, lanes));
    if (threadIdx.x % 32 == 0) totals[threadIdx.x / 32] = value;
    __syncthreads();
    value = totals[threadIdx.x % WARPS];
#pragma unroll
    for (int lanes = 1; lanes < WARPS; lanes *= 2) value = combine(value, __shfl_xor_sync(~0u, value, lanes));
    return value;
}
