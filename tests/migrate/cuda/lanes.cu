// Code from before Volta, in which the lanes of a warp talk through volatile memory.

__device__ void fold(volatile int* v, int lane) {
    v[lane] += v[lane + 32];
    v[lane] += v[lane + 16];
    for (int step = 8; step > 0; step /= 2)
        if (lane < step) v[lane] += v[lane + step];
}

// Every lane of the first warp reads the sum, so none may run ahead of lane 0.
__global__ void sum(int* values) {
    __shared__ int s[64];
    int i = threadIdx.x;
    s[i] = values[i];
    __syncthreads();
    if (i < 32) {
        fold(s, i);
        values[i] = s[0];
    }
}

// Testing the pointer keeps it raw.
__global__ void running_sums(int* values) {
    if (!values) return;
    __shared__ volatile int s[64];
    int i = threadIdx.x, lane = i % 32;
    s[i] = values[i];
    for (int step = 1; step < 32; step *= 2) {
        if (lane < step) continue;
        s[i] += s[i - step];
    }
    values[i] = s[i | 31] - s[i];
}

// A lane waits for the one above it, so that one must not wait for it in turn.
__global__ void relay(volatile int* values) {
    int i = threadIdx.x, above = 0;
    if (i < 3)
        while ((above = values[i + 1]) == 0) {}
    values[i] = above + 10;
}

// `x` points one element into its buffer.
__global__ void differences(const int* __restrict__ x, int* out) {
    int i = threadIdx.x;
    out[i] = x[i] - x[i - 1];
}

// The first lanes add values from lanes that take no part. The hardware gives zero for those.
__global__ void partial_sum(int count, int* values) {
    unsigned mask = __ballot_sync(0xffffffff, threadIdx.x < count);
    if (threadIdx.x < count) {
        int sum = values[threadIdx.x];
        for (int offset = 16; offset > 0; offset /= 2) sum += __shfl_down_sync(mask, sum, offset);
        if (threadIdx.x == 0) values[0] = sum;
    }
}
