// Conversions and rounding.

#include <cuda_fp16.h>

#define GOLDEN 0x9e3779b9u  // 2^32 over the golden ratio
#define TENTH 0.1

// Each line depends on a rule of C that Rust does not have.
__global__ void integers(int minus_seven, unsigned three, unsigned char big, int count, long long* out) {
    out[0] = minus_seven < three;  // compared as unsigned
    out[1] = minus_seven / three;
    out[2] = minus_seven % 4;
    out[3] = big + big;  // promoted to int
    out[4] = (unsigned char)(big + big);
    out[5] = three * GOLDEN;
    out[6] = three - 4;
    out[7] = ~big;
    out[8] = minus_seven >> 1;
    out[9] = 1u << count;  // the hardware gives 0 from 32 on
    out[10] = (char)big;
    out[11] = -three;
    out[12] = !minus_seven + (three && big) + (three > 2) * 4;
    short narrow = 32767;
    narrow += three;
    out[13] = narrow;
    big /= minus_seven;
    out[14] = big;
    int scaled = minus_seven;
    scaled *= 1.5f;
    out[15] = scaled;
    out[16] = sizeof(long) * minus_seven / 2;
    out[17] = min(minus_seven, three);
}

__global__ void bits(unsigned x, int y, unsigned* out) {
    out[0] = __popc(x);
    out[1] = __clz(y);
    out[2] = __ffs(x);
    out[3] = __brev(x);
    out[4] = __umulhi(x, x);
    out[5] = __mul24(y, 0x1000003);
    out[6] = __byte_perm(x, y, 0x7410);
    out[7] = __funnelshift_l(x, y, 36);
    out[8] = __sad(y, 5, 1);
    out[9] = __rhadd(y, 0);
}

// The literal makes both operations double, so the sum is rounded to float only once.
__global__ void add_tenth(int n, const float* __restrict__ x, float* y) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        y[i] += x[i] * TENTH;
}

__global__ void toward_zero(float a, float x, float y, float* out) {
    *out = __fadd_rz(__fmul_rz(a, x), y);
}

__global__ void enclose(double a, double b, double* out) {
    out[0] = __ddiv_rd(a, b);
    out[1] = __ddiv_ru(a, b);
    out[2] = __double2float_rd(a / b);
}

// nvcc fuses the first, and never an intrinsic.
__global__ void fusing(float a, float b, float c, float* out) {
    out[0] = a * b + c;
    out[1] = __fmul_rn(a, b) + c;
}

__global__ void functions(float x, double* out) {
    out[0] = sqrt(x);  // the float overload
    out[1] = sqrt((double)x);
    out[2] = pow(x, 3.0);
    out[3] = fmodf(7.5f, x);
    out[4] = (int)(x * 1e10f);  // saturates
    out[5] = rintf(x + 0.5f);
    int exponent;
    out[6] = frexpf(x * 6, &exponent);
    out[7] = exponent;
    out[8] = rsqrt(8.0 * x);
}

__global__ void double_functions(double x, float three, double* out) {
    out[0] = j0(x) + yn(2, x);
    out[1] = jn(2, three);                // the float overload
    out[2] = norm3d(three, three, three);  // it has none
    out[3] = remainder(7, x);
    int quotient;
    out[4] = remquo(three, x, &quotient);
    out[5] = quotient;
    double vector[3] = {x, three, 6};
    out[6] = norm(3, vector);
    out[7] = rnorm(1, vector + 0);
    out[8] = __dadd_ru(x, 1e-30) - erf(x * 10);
}

__global__ void halves(float x, float y, half* out) {
    half a = __float2half(x), b = y;
    out[0] = a + b;
    out[1] = a * b;
    out[2] = __hfma(a, b, -a);
    atomicAdd(out + 3, a);
}
