// Compares our results with nvcc's intrinsics. gpu.rs appends a TWIN for each operation.

#include <cuda_bf16.h>
#include <cuda_fp16.h>

typedef unsigned long long u64;

// What the catalog names in the intrinsics' style. The "plain" ones rely on --use_fast_math.
#define __fmin fminf
#define __fmax fmaxf
#define __dmin fmin
#define __dmax fmax
#define __fintegral_rn rintf
#define __fintegral_rz truncf
#define __fintegral_ru ceilf
#define __fintegral_rd floorf
#define __dintegral_rn rint
#define __dintegral_rz trunc
#define __dintegral_ru ceil
#define __dintegral_rd floor
#define __float2double(x) ((double)(x))
#define __plain_exp2f exp2f
#define __plain_recip(x) (1.0f / (x))
#define __plain_sqrtf sqrtf
// What `/` is under -prec-div=false alone.
__device__ float __div_full(float a, float b) {
    asm("div.full" FTZ ".f32 %0, %0, %1;" : "+f"(a) : "f"(b));
    return a;
}
__device__ float __sincosf_sin(float x) { float s, c; __sincosf(x, &s, &c); return s; }
__device__ float __sincosf_cos(float x) { float s, c; __sincosf(x, &s, &c); return c; }

#define F16(word) __ushort_as_half((unsigned short)(word))
#define Bf16(word) __ushort_as_bfloat16((unsigned short)(word))
#define F32(word) __uint_as_float((unsigned)(word))
#define F64(word) __longlong_as_double((long long)(word))
#define I32(word) ((int)(word))
#define U32(word) ((unsigned)(word))
#define I64(word) ((long long)(word))
#define U64(word) (word)

__device__ u64 float_word(u64 bits, u64 magnitude, u64 infinity) {
    return (bits & magnitude) > infinity ? ~0ull : bits;
}
__device__ u64 word(__half x) { return float_word(__half_as_ushort(x), 0x7fff, 0x7c00); }
__device__ u64 word(__nv_bfloat16 x) { return float_word(__bfloat16_as_ushort(x), 0x7fff, 0x7f80); }
__device__ u64 word(float x) { return float_word(__float_as_uint(x), 0x7fffffff, 0x7f800000); }
__device__ u64 word(double x) { return float_word(__double_as_longlong(x), ~0ull >> 1, 0x7ffull << 52); }
__device__ u64 word(int n) { return (unsigned)n; }
__device__ u64 word(unsigned n) { return n; }
__device__ u64 word(long long n) { return n; }
__device__ u64 word(u64 n) { return n; }

struct Tally {
    u64 digest, differs, index, ours, theirs;
};

template <class Function>
__device__ void compare(u64 first, unsigned count, const u64* results, Tally* tally, Function twin) {
    u64 digest = 0;
#pragma unroll 1
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        u64 index = first + i, ours = results[i], theirs = twin(i);
        digest += (theirs ^ theirs >> 32) * (index * 0x9e3779b97f4a7c16 | 1);
        if (ours != theirs && !*(volatile u64*)&tally->differs && !atomicExch(&tally->differs, 1)) {
            tally->index = index;
            tally->ours = ours;
            tally->theirs = theirs;
        }
    }
    for (int lanes = 16; lanes > 0; lanes /= 2) digest += __shfl_xor_sync(~0u, digest, lanes);
    if (threadIdx.x % 32 == 0) atomicAdd(&tally->digest, digest);
}

#define TWIN(name, Operand, call)                                                                   \
    extern "C" __global__ void twin_##name(u64 first, unsigned count, const u64* operands,          \
                                           const u64* results, Tally* tally) {                      \
        compare(first, count, results, tally, [=](unsigned i) {                                     \
            [[maybe_unused]] auto a = Operand(operands[i]), b = Operand(operands[count + i]),       \
                                  c = Operand(operands[2 * count + i]);                             \
            return word(call);                                                                      \
        });                                                                                         \
    }
