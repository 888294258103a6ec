#include <cuda_fp16.h>

constexpr int THREADS = 128;

struct alignas(16) Eight { __half at[8]; };

// `Wide` is the type in which the exponential is evaluated.
template <class Wide> __device__ void softmax(const Eight* __restrict__ scores, Eight* __restrict__ shares, int columns) {
    extern __shared__ float powers[];
    scores += (size_t)blockIdx.x * columns, shares += (size_t)blockIdx.x * columns;
    float greatest = -INFINITY, total = 0;
    for (int column = threadIdx.x; column < columns; column += THREADS) {
        Eight eight = scores[column];
#pragma unroll
        for (__half score : eight.at) greatest = fmaxf(greatest, __half2float(score));
    }
    greatest = block_reduce<THREADS>(greatest, [](float a, float b) { return fmaxf(a, b); });
    for (int column = threadIdx.x; column < columns; column += THREADS) {
        Eight eight = scores[column];
#pragma unroll
        for (int lane = 0; lane < 8; lane++)
            total += powers[lane * columns + column] = exp((Wide)(__half2float(eight.at[lane]) - greatest));
    }
    float scale = 1 / block_reduce<THREADS>(total, [](float a, float b) { return a + b; });
    for (int column = threadIdx.x; column < columns; column += THREADS) {
        Eight eight;
#pragma unroll
        for (int lane = 0; lane < 8; lane++) eight.at[lane] = __float2half_rn(powers[lane * columns + column] * scale);
        shares[column] = eight;
    }
}

extern "C" __global__ void __launch_bounds__(THREADS) twin(const Eight* scores, Eight* shares, int columns) {
    softmax<double>(scores, shares, columns);
}

extern "C" __global__ void __launch_bounds__(THREADS) inexact(const Eight* scores, Eight* shares, int columns) {
    softmax<float>(scores, shares, columns);
}
