// A whole program that checks its own results.

#include <cstdio>

__constant__ int weights[2];
static __constant__ int bias;
__device__ unsigned launches;

static __global__ void weigh(const int* __restrict__ x, int scale, int* y) {
    y[threadIdx.x] = x[threadIdx.x] * weights[threadIdx.x] * scale + bias;
}

namespace {
template <class T> __global__ void count(T* y) { y[threadIdx.x] += atomicAdd(&launches, 0) + 1; }
}

int main() {
    int host[4] = {3, 4}, *device, five = 5;
    const int given[2] = {10, 100};
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cudaMalloc(&device, sizeof host);
    cudaMemcpyAsync(device, host, sizeof host, cudaMemcpyHostToDevice, stream);
    cudaMemcpyToSymbolAsync(weights, given, sizeof given, 0, cudaMemcpyHostToDevice, stream);
    cudaMemcpyToSymbolAsync(bias, &five, sizeof five, 0, cudaMemcpyHostToDevice, stream);
    weigh<<<1, 2, 0, stream>>>(device, 2, device + 2);
    count<int><<<1, 2, 0, stream>>>(device + 2);
    cudaMemcpyAsync(host, device, sizeof host, cudaMemcpyDeviceToHost, stream);
    cudaStreamSynchronize(stream);
    printf("%d %d\n", host[2], host[3]);
    return cudaGetLastError() != cudaSuccess || host[2] != 66 || host[3] != 806;
}
