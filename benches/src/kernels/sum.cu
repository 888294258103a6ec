constexpr int THREADS = 256, TERMS = 32, CHUNK = THREADS * TERMS;

extern "C" __global__ void __launch_bounds__(THREADS) twin(const float* __restrict__ x, size_t n, float* __restrict__ sums) {
    size_t start = (size_t)blockIdx.x * CHUNK;
    float sum = -0.0f;
    if (start + CHUNK <= n) {
#pragma unroll
        for (int term = 0; term < TERMS; term++) sum = __fadd_ru(sum, x[start + term * THREADS + threadIdx.x]);
    } else {
        for (size_t i = start + threadIdx.x; i < n; i += THREADS) sum = __fadd_ru(sum, x[i]);
    }
    sum = block_reduce<THREADS>(sum, [](float a, float b) { return __fadd_ru(a, b); });
    if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}
