// The tight operations of IEEE 1788, for any operands. The empty interval has NaN at both ends.
// This follows throughput.cu, which has `bits` and `flip`.

template <class F> struct Interval { F lo, hi; };

#define DIRECTED(name, mode)                                                            \
    __device__ float name##_##mode(float x, float y) { return __f##name##_##mode(x, y); } \
    __device__ double name##_##mode(double x, double y) { return __d##name##_##mode(x, y); }

DIRECTED(add, rd) DIRECTED(add, ru) DIRECTED(mul, rd) DIRECTED(mul, ru) DIRECTED(div, rd) DIRECTED(div, ru)

#define OPERATION(name) template <class F> __device__ Interval<F> name(Interval<F> x, Interval<F> y)

OPERATION(add) { return {add_rd(x.lo, y.lo), add_ru(x.hi, y.hi)}; }

template <class F> __device__ Interval<F> hull(Interval<F> a, Interval<F> b) {
    return {fmin(a.lo, b.lo), fmax(a.hi, b.hi)};
}

// Zero times the whole line is NaN at every corner.
template <class F> __device__ Interval<F> mended(Interval<F> product, Interval<F> x, Interval<F> y) {
    return isnan(product.lo) & !(isnan(x.lo) | isnan(y.lo)) ? Interval<F>{0, 0} : product;
}

// Eight products.
OPERATION(corners) {
    auto at = [](F a, F b) { return Interval<F>{mul_rd(a, b), mul_ru(a, b)}; };
    return mended(hull(hull(at(x.lo, y.lo), at(x.lo, y.hi)), hull(at(x.hi, y.lo), at(x.hi, y.hi))), x, y);
}

template <class F> __device__ Interval<F> scaled(Interval<F> x, F y, bool is_negative) {
    return {mul_rd(is_negative ? x.hi : x.lo, y), mul_ru(is_negative ? x.lo : x.hi, y)};
}

// Four products, with no branch.
OPERATION(by_signs) { return mended(hull(scaled(x, y.lo, y.lo < 0), scaled(x, y.hi, y.hi <= 0)), x, y); }

// The same, with `fmin` and `fmax` only after a NaN.
OPERATION(by_comparisons) {
    Interval<F> a = scaled(x, y.lo, y.lo < 0), b = scaled(x, y.hi, y.hi <= 0);
    Interval<F> product = {a.lo < b.lo ? a.lo : b.lo, a.hi > b.hi ? a.hi : b.hi};
    return __builtin_expect(product.lo <= product.hi, 1) ? product : mended(hull(a, b), x, y);
}

// The table of nine cases by signs: two products, unless both operands are around zero.
OPERATION(nine_cases) {
    bool x_has_negative = x.lo < 0, x_has_positive = x.hi > 0, y_has_positive = y.hi > 0;
    F for_lo = !x_has_negative | x_has_positive & !y_has_positive ? y.lo : y.hi;
    F for_hi = !x_has_positive | x_has_negative & !y_has_positive ? y.lo : y.hi;
    Interval<F> product = {scaled(x, for_lo, for_lo < 0).lo, scaled(x, for_hi, for_hi < 0).hi};
    bool are_around_zero = x_has_negative & x_has_positive & y_has_positive & y.lo < 0;
    return __builtin_expect(!are_around_zero & product.lo <= product.hi, 1) ? product : by_signs(x, y);
}

OPERATION(divide) {
    if (__builtin_expect(!(y.lo > 0 || y.hi < 0), 0)) {
        if (isnan(x.lo) || isnan(y.lo) || y.lo == y.hi) return {NAN, NAN};
        if (x.lo == 0 && x.hi == 0) return x;
        if (y.lo < 0 && y.hi > 0) return {-INFINITY, INFINITY};
        // One end is zero, and the quotients by it are unbounded unless the dividend's end is zero too.
        F far = y.lo < 0 ? -y.lo : y.hi;
        if (y.lo < 0) x = {-x.hi, -x.lo};
        return {x.lo < 0 ? (F)-INFINITY : div_rd(x.lo, far), x.hi > 0 ? (F)INFINITY : div_ru(x.hi, far)};
    }
    F lo = y.lo > 0 ? x.lo : x.hi, hi = y.lo > 0 ? x.hi : x.lo;
    return {div_rd(lo, lo < 0 ? y.lo : y.hi), div_ru(hi, hi < 0 ? y.hi : y.lo)};
}

template <class F> struct Pairs { Interval<F> at[4][2]; };

template <class F, Interval<F> operation(Interval<F>, Interval<F>)>
__device__ void apply(unsigned stride, const Pairs<F>* operands, u64* sums) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    Pairs<F> pairs = operands[i];
    decltype(bits(F())) sum = 0;
    for (unsigned step = 0, mask = 0; step < 256; step++, mask += stride) {
        auto operand = [=](Interval<F> x) { return Interval<F>{flip(x.lo, mask), flip(x.hi, mask)}; };
#pragma unroll
        for (int k = 0; k < 4; k++) {
            Interval<F> result = operation(operand(pairs.at[k][0]), operand(pairs.at[k][1]));
            sum ^= bits(result.lo) ^ bits(result.hi);
        }
    }
    sums[i] = sum;
}

#define KERNEL(name, F, suffix)                                                                   \
    extern "C" __global__ void name##_##suffix(unsigned stride, const Pairs<F>* operands, u64* sums) { \
        apply<F, name<F>>(stride, operands, sums);                                                \
    }
#define KERNELS(name) KERNEL(name, float, f32) KERNEL(name, double, f64)

KERNELS(add) KERNELS(corners) KERNELS(by_signs) KERNELS(by_comparisons) KERNELS(nine_cases) KERNELS(divide)
