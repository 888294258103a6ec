// cuRAND, CUB, cuComplex, libcu++ and cooperative groups.

#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/scan.h>
#include <cuComplex.h>
#include <cub/cub.cuh>
#include <cuda/atomic>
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

// The first eight values are read, and the three after them are totals.
__global__ void tally(int* values) {
    namespace cg = cooperative_groups;
    __shared__ alignas(128) int copy[8];
    auto block = cg::this_thread_block();
    auto tile = cg::tiled_partition<4>(block);
    cg::memcpy_async(block, copy, values, sizeof(copy));
    cg::wait(block);
    int2 both = tile.shfl_xor(make_int2(copy[threadIdx.x], 1), 1);
    values[threadIdx.x] = cg::inclusive_scan(tile, both.x) + both.y;
    cuda::atomic_ref<int, cuda::thread_scope_device>(values[8]).fetch_sub(both.x);
    atomicMax_system(&values[9], both.x);
    if (threadIdx.x % 2 == 1) {
        auto odd = cg::coalesced_threads();
        if (odd.thread_rank() == 0) __nv_atomic_add(&values[10], odd.size(), __NV_ATOMIC_RELAXED);
    }
}
