// Fills and compares buffers where they lie, since copying them would take longer than the benchmarks.

typedef unsigned long long u64;

__device__ u64 mix(u64 x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

// Groups of four values take turns between two ranges.
template <class F> __device__ void fill(F* values, u64 count, u64 seed, double2 even, double2 odd) {
    for (u64 i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        double2 range = i & 4 ? odd : even;
        double share = (mix(i + mix(seed)) >> 11) * 0x1p-53;
        values[i] = range.x == range.y ? range.x : range.x + (range.y - range.x) * share;
    }
}

extern "C" __global__ void fill_4(float* values, u64 count, u64 seed, double a, double b, double c, double d) {
    fill(values, count, seed, {a, b}, {c, d});
}

extern "C" __global__ void fill_8(double* values, u64 count, u64 seed, double a, double b, double c, double d) {
    fill(values, count, seed, {a, b}, {c, d});
}

extern "C" __global__ void differences(const unsigned* left, const unsigned* right, u64 count, u64* total) {
    u64 sum = 0;
    for (u64 i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
        sum += left[i] != right[i];
    atomicAdd(total, sum);
}
