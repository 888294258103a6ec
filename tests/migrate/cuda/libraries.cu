// cuRAND, CUB and cuComplex.

#include <cuComplex.h>
#include <cub/cub.cuh>
#include <curand_kernel.h>

template <class State>
__global__ void draw(unsigned long long sequence, unsigned long long offset, double* out) {
    State state;
    curand_init(0x123456789abcdef, sequence, offset, &state);
    out[0] = curand(&state);
    out[1] = curand_uniform(&state);
    out[2] = curand_uniform_double(&state);
    out[3] = curand_normal(&state);
    out[4] = curand_normal(&state);
    out[5] = curand(&state);
}
template __global__ void draw<curandState>(unsigned long long, unsigned long long, double*);
template __global__ void draw<curandStatePhilox4_32_10_t>(unsigned long long, unsigned long long, double*);

__global__ void total(int valid, float* values) {
    typedef cub::BlockReduce<float, 96> Reduce;
    __shared__ Reduce::TempStorage storage;
    float sum = Reduce(storage).Sum(values[threadIdx.x], valid);
    if (threadIdx.x == 0) values[0] = sum;
}

__global__ void offsets(int* values) {
    using Scan = cub::BlockScan<int, 64>;
    __shared__ typename Scan::TempStorage storage;
    int own[2], all;
    cub::BlockLoad<int, 64, 2>().Load(values, own);
    Scan(storage).ExclusiveSum(own, own, all);
    cub::BlockStore<int, 64, 2>().Store(values, own);
    if (threadIdx.x == 0) values[128] = all;
}

// The squares of these parts would overflow.
__global__ void quotient(float* out) {
    cuComplex a = make_cuComplex(0x3p100f, 0x4p100f), q = cuCdivf(a, make_cuComplex(0x1p100f, 0x1p100f));
    out[0] = cuCrealf(q);
    out[1] = cuCimagf(q);
    out[2] = cuCabsf(a) * 0x1p-100f;
}
