// The sine that is rounded toward zero comes from f64. Compile with -ftz=true.
extern "C" __global__ void twin(float a, const float* __restrict__ x, float* __restrict__ y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float old = y[i];
    y[i] = __fadd_rz(__fmul_rz(a, __double2float_rz(sin((double)x[i]))), old);
}

extern "C" __global__ void inexact(float a, const float* __restrict__ x, float* __restrict__ y, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float old = y[i];
    y[i] = __fadd_rz(__fmul_rz(a, sinf(x[i])), old);
}
