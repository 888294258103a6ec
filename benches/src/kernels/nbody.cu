constexpr int THREADS = 256;

extern "C" __global__ void __launch_bounds__(THREADS)
twin(float softening, const float4* __restrict__ bodies, float4* __restrict__ accelerations, int n) {
    __shared__ float4 tile[THREADS];
    auto body = [&](int i) { return i < n ? bodies[i] : float4{}; };
    int i = blockIdx.x * THREADS + threadIdx.x;
    float4 own = body(i), sum = {};
    for (int start = 0; start < n; start += THREADS) {
        tile[threadIdx.x] = body(start + threadIdx.x);
        __syncthreads();
#pragma unroll 8
        for (int j = 0; j < THREADS; j++) {
            float4 other = tile[j];
            float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
            float inverse = __frsqrt_rn(fmaf(dz, dz, fmaf(dy, dy, fmaf(dx, dx, softening))));
            float pull = other.w * inverse * (inverse * inverse);
            sum = {fmaf(dx, pull, sum.x), fmaf(dy, pull, sum.y), fmaf(dz, pull, sum.z), 0};
        }
        __syncthreads();
    }
    if (i < n) accelerations[i] = sum;
}
