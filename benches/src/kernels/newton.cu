// For bounded ranges, and coefficients that do not overflow.

struct Interval { double lo, hi; };
struct alignas(16) Problem { double a, b, c, d; Interval range; };

__device__ Interval mul_add(Interval x, double y, double z) {
    return {__fma_rd(y < 0 ? x.hi : x.lo, y, z), __fma_ru(y < 0 ? x.lo : x.hi, y, z)};
}

__device__ Interval mul_add(Interval x, Interval y, Interval z) {
    auto by = [&](double y) -> Interval {
        return {__fma_rd(y < 0 ? x.hi : x.lo, y, z.lo), __fma_ru(y < 0 ? x.lo : x.hi, y, z.hi)};
    };
    Interval left = by(y.lo), right = by(y.hi);
    return {fmin(left.lo, right.lo), fmax(left.hi, right.hi)};
}

// `y` does not hold zero.
__device__ Interval divide(Interval x, Interval y) {
    if (y.lo < 0) x = {-x.hi, -x.lo}, y = {-y.hi, -y.lo};
    return {__ddiv_rd(x.lo, x.lo < 0 ? y.lo : y.hi), __ddiv_ru(x.hi, x.hi > 0 ? y.lo : y.hi)};
}

extern "C" __global__ void twin(const Problem* __restrict__ problems, double2* __restrict__ roots, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    auto [a, b, c, d, x] = problems[i];
    Interval thrice_a = {__dadd_rd(a + a, a), __dadd_ru(a + a, a)};
    for (int step = 0; step < 100; step++) {
        Interval slope = mul_add(mul_add(thrice_a, x, {b + b, b + b}), x, {c, c});
        if (!(slope.lo > 0 || slope.hi < 0)) break;
        double middle = (x.lo + x.hi) / 2;
        Interval move = divide(mul_add(mul_add(mul_add({a, a}, middle, b), middle, c), middle, d), slope);
        Interval next = {fmax(x.lo, __dsub_rd(middle, move.hi)), fmin(x.hi, __dsub_ru(middle, move.lo))};
        if (next.lo > next.hi) next = {NAN, NAN};
        if (next.lo == x.lo && next.hi == x.hi) break;
        x = next;
    }
    roots[i] = {x.lo, x.hi};
}
