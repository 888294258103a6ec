extern "C" __global__ void twin(float a, const float4* __restrict__ x, float4* __restrict__ y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float4 u = x[i], v = y[i];
    y[i] = {__fmaf_rz(a, u.x, v.x), __fmaf_rz(a, u.y, v.y), __fmaf_rz(a, u.z, v.z), __fmaf_rz(a, u.w, v.w)};
}
