// The CUDA C side of throughput.rs.

typedef unsigned long long u64;

template <class F> struct alignas(16) Quad { F at[4]; };

__device__ unsigned bits(float x) { return __float_as_uint(x); }
__device__ u64 bits(double x) { return __double_as_longlong(x); }
__device__ float flip(float x, unsigned mask) {
    return __uint_as_float(bits(x) ^ mask & (bits(x) | -bits(x)));
}
__device__ double flip(double x, unsigned mask) {
    return __longlong_as_double(bits(x) ^ ((u64)mask << 32 | mask));
}

template <class F, class Function>
__device__ void in_registers(unsigned stride, const Quad<F>* operands, u64* sums, Function f) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    Quad<F> x = operands[2 * i], y = operands[2 * i + 1];
    decltype(bits(F())) sum = 0;
#pragma unroll 1
    for (unsigned step = 0, mask = 0; step < 256; step++, mask += stride) {
#pragma unroll
        for (int k = 0; k < 4; k++) sum ^= bits((F)f(flip(x.at[k], mask), flip(y.at[k], mask)));
    }
    sums[i] = sum;
}

template <class F, class Function>
__device__ void streaming(const Quad<F>* operands, Quad<F>* results, Function f) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    Quad<F> v = operands[i];
    F a = v.at[0], b = v.at[1], c = v.at[2], d = v.at[3];
    results[i] = {{(F)f(a, b), (F)f(b, c), (F)f(c, d), (F)f(d, a)}};
}

#define IN_REGISTERS(name, F, ...)                                                              \
    extern "C" __global__ void name(unsigned stride, const Quad<F>* operands, u64* sums) {      \
        in_registers(stride, operands, sums, [](F x, F y) { return __VA_ARGS__; });             \
    }

#define STREAMING(name, F, ...)                                                                 \
    extern "C" __global__ void name(unsigned, const Quad<F>* operands, Quad<F>* results) {      \
        streaming(operands, results, [](F x, F y) { return __VA_ARGS__; });                     \
    }
