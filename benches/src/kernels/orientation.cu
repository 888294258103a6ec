__device__ int exact_sign(float2 a, float2 b, float2 c) {
    double parts[] = {(double)a.x * b.y, -(double)a.y * b.x, (double)b.x * c.y,
                      -(double)b.y * c.x, (double)c.x * a.y, -(double)c.y * a.x};
    double largest = 0;
#pragma unroll
    for (int next = 1; next < 6; next++) {
#pragma unroll
        for (int old = 0; old < next; old++) {
            double sum = parts[next] + parts[old], share = sum - parts[next];
            parts[old] = (parts[next] - (sum - share)) + (parts[old] - share);
            parts[next] = sum;
        }
    }
#pragma unroll
    for (double part : parts) largest = part == 0 ? largest : part;
    return (largest > 0) - (largest < 0);
}

extern "C" __global__ void twin(const float2* __restrict__ points, const uint3* __restrict__ triangles, signed char* __restrict__ signs, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    uint3 corners = triangles[i];
    float2 a = points[corners.x], b = points[corners.y], c = points[corners.z];
    float left = (b.x - a.x) * (c.y - a.y), right = (b.y - a.y) * (c.x - a.x);
    float error = __fmaf_ru(__fadd_ru(fabsf(left), fabsf(right)), 0x1p-22f, 0x1p-126f);
    signs[i] = fabsf(left - right) > error ? left > right ? 1 : -1 : exact_sign(a, b, c);
}
