struct Interval { float lo, hi; };

__device__ Interval from(float start, float end) { return {__fsub_rd(end, start), __fsub_ru(end, start)}; }

__device__ Interval operator*(Interval x, Interval y) {
    return {fminf(fminf(__fmul_rd(x.lo, y.lo), __fmul_rd(x.lo, y.hi)), fminf(__fmul_rd(x.hi, y.lo), __fmul_rd(x.hi, y.hi))),
            fmaxf(fmaxf(__fmul_ru(x.lo, y.lo), __fmul_ru(x.lo, y.hi)), fmaxf(__fmul_ru(x.hi, y.lo), __fmul_ru(x.hi, y.hi)))};
}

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
    Interval left = from(a.x, b.x) * from(a.y, c.y), right = from(a.y, b.y) * from(a.x, c.x);
    int sign = (left.lo > right.hi) - (left.hi < right.lo);
    signs[i] = sign ? sign : exact_sign(a, b, c);
}
