// Judges the library's f32 results. `references.cu` follows this file, and `FUNCTION` names one.
//
// A reference is an enclosure of the true value. Where both ends round alike the result must be
// that number. Where they do not, the case is a close call, and goes to the host's oracle.

#include <cmath>
#include <initializer_list>

using u32 = unsigned;
using u64 = unsigned long long;

#define DEVICE __device__ __forceinline__

// The true value is within `error` of `base + delta`. Two terms keep sin(x) apart from a tiny x.
struct Enclosure {
    double base, delta, error;
};

// Rounding.

constexpr int MODES = 8, ARGUMENTS = 4;

// `a + b`, or its odd neighbour if it is inexact, which rounds to f32 as the exact sum does.
DEVICE double sum_to_odd(double a, double b) {
    if (b == 0) return a;
    double below = __dadd_rd(a, b), above = __dadd_ru(a, b);
    return __double2loint(below) & 1 ? below : above;
}

DEVICE float narrow(double x, int direction) {
    switch (direction) {
    case 0: return __double2float_rn(x);
    case 1: return __double2float_rz(x);
    case 2: return __double2float_ru(x);
    default: return __double2float_rd(x);
    }
}

DEVICE u32 canonical(float x) { return isnan(x) ? 0x7fffffff : __float_as_uint(x); }

// Under ftz, a result is zero if it is below 2^-126 when rounded with an unbounded exponent.
DEVICE u32 rounded(double x, int mode) {
    bool is_flushed = mode >= 4 && fabsf(narrow(x * 0x1p64, mode % 4)) < 0x1p-62f;
    return canonical(is_flushed ? copysignf(0, float(x)) : narrow(x, mode % 4));
}

// Judging. The host has the same layouts.

enum Verdict : u32 { SAMPLE, CLOSE_CALL, MISROUNDED };

struct Record {
    float arguments[ARGUMENTS], results[MODES];
    u32 verdict;
};

struct Tally {
    u64 records, misrounded, digest, cuda_misrounded, cuda_worst_ulps;
};

struct Batch {
    const float *arguments, *results;
    Tally *tally;
    Record *records;
    u64 first, count, capacity;
};

DEVICE u64 mix(u64 x) {
    x = (x ^ x >> 31) * 0x9e3779b97f4a7c15;
    return (x ^ x >> 29) * 0xbf58476d1ce4e5b9;
}

template <class Reference, class Cuda>
DEVICE void judge_with(Batch batch, bool may_flush, Reference reference, Cuda cuda) {
    u64 digest = 0, cuda_misrounded = 0;
    double cuda_worst = 0;
    for (u64 i = blockIdx.x * blockDim.x + threadIdx.x; i < batch.count; i += gridDim.x * blockDim.x) {
        Record record;
        for (int k = 0; k < ARGUMENTS; k++) record.arguments[k] = batch.arguments[ARGUMENTS * i + k];
        for (int k = 0; k < MODES; k++) record.results[k] = batch.results[MODES * i + k];
        const float *v = record.arguments;
        bool is_close = false, is_wrong = false;
        Enclosure truth;
#pragma unroll 1
        for (int ftz = 0; ftz < 2; ftz++) {
            double read[ARGUMENTS];
            // The neighbours of zero depend on ftz, so a zero is judged anew.
            bool flushes = ftz && may_flush, is_new = !ftz || v[0] == 0;
            for (int k = 0; k < ARGUMENTS; k++) {
                read[k] = flushes && fabsf(v[k]) < 0x1p-126f ? copysign(0.0, double(v[k])) : v[k];
                is_new |= read[k] == 0 && v[k] != 0;
            }
            if (is_new) truth = reference(read[0], read[1], read[2], read[3], flushes);
            double below = sum_to_odd(truth.base, truth.delta - truth.error);
            double above = sum_to_odd(truth.base, truth.delta + truth.error);
            for (int direction = 0; direction < 4; direction++) {
                u32 expected = rounded(below, 4 * flushes + direction);
                bool is_certain = expected == rounded(above, 4 * flushes + direction);
                float actual = ftz ? record.results[4 + direction] : record.results[direction];
                is_close |= !is_certain;
                is_wrong |= is_certain && expected != canonical(actual);
                if (!ftz && direction == 0 && is_certain) {
                    float theirs = cuda(v[0], v[1], v[2], v[3]);
                    cuda_misrounded += canonical(theirs) != expected;
                    double ulps = ldexp(fabs(theirs - below), 23 - max(ilogb(below), -126));
                    if (isfinite(ulps) && fabs(below) < 0x1p128) cuda_worst = fmax(cuda_worst, ulps);
                }
            }
        }
        u64 index = batch.first + i;
        digest += mix(index << 32 | canonical(record.results[0]));
        bool is_example = is_wrong && atomicAdd(&batch.tally->misrounded, 1) < 16;
        bool is_sampled = mix(index) >> 50 == 0;
        if (is_close || is_sampled || is_example) {
            record.verdict = is_wrong ? MISROUNDED : is_close ? CLOSE_CALL : SAMPLE;
            u64 place = atomicAdd(&batch.tally->records, 1);
            if (place < batch.capacity) batch.records[place] = record;
        }
    }
    atomicAdd(&batch.tally->digest, digest);
    atomicAdd(&batch.tally->cuda_misrounded, cuda_misrounded);
    atomicMax(&batch.tally->cuda_worst_ulps, u64(__double_as_longlong(cuda_worst)));
}

// The name, CUDA's own f32 function, and the reference.
#define JUDGE(name, ...) DEFINE_JUDGE(name, true, __VA_ARGS__)
// The same, for a function that ignores ftz.
#define UNFLUSHED_JUDGE(name, ...) DEFINE_JUDGE(name, false, __VA_ARGS__)

#define DEFINE_JUDGE(name, may_flush, cuda, ...)                                                 \
    DEVICE void judge_##name(Batch batch) {                                                      \
        judge_with(batch, may_flush,                                                             \
                   [](double x, double y, double z, double w, bool ftz) { return __VA_ARGS__; }, \
                   [](float x, float y, float z, float w) { return cuda; });                     \
    }

DEVICE void FUNCTION(Batch);

extern "C" __global__ void judge(const float *arguments, const float *results, Tally *tally,
                                 Record *records, u64 first, u64 count, u64 capacity) {
    FUNCTION({arguments, results, tally, records, first, count, capacity});
}

// Flips the last bit of one result, to show that the judge notices.
extern "C" __global__ void plant(u32 *results, u64 place) {
    if (blockIdx.x == 0 && threadIdx.x == 0) results[place] ^= 1;
}
