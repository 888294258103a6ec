// References built on CUDA's f64 functions, which share nothing with the library.

// CUDA documents at most 10 ulp for the functions used here, and this is 32 or more.
constexpr double TOLERANCE = 0x1p-47;
// Below this, the first two terms of a Taylor series are a reference.
constexpr double TINY = 0x1p-16;
constexpr double PI = 3.141592653589793;

DEVICE Enclosure exact(double value) { return {value, 0, 0}; }

DEVICE Enclosure near(double value, double absolute = 0) {
    return {value, 0, isfinite(value) ? fabs(value) * TOLERANCE + absolute : 0};
}

DEVICE Enclosure offset(double base, double delta, double tolerance = TOLERANCE) {
    return {base, delta, fabs(delta) * tolerance};
}

// Keeps a finite argument to where f64 neither overflows nor underflows, though f32 has.
DEVICE double clamped(double x, double limit) {
    return isfinite(x) && fabs(x) > limit ? copysign(limit, x) : x;
}

// A result that is known to be finite and nonzero, though f64 may have lost it.
DEVICE double in_range(double value) { return copysign(fmin(fmax(fabs(value), 1e-200), 1e200), value); }

DEVICE bool is_ordinary(double x) { return x != 0 && isfinite(x); }

// A function that begins x + c x^3.
DEVICE Enclosure odd(double x, double c, double value) {
    return fabs(x) < TINY ? offset(x, c * x * x * x, 0x1p-28) : near(value);
}

// A function that begins 1 + c x^2.
DEVICE Enclosure even(double x, double c, double value) {
    return fabs(x) < TINY ? offset(1, c * x * x, 0x1p-28) : near(value);
}

// A function that begins x + c x^2 + d x^3.
DEVICE Enclosure skew(double x, double c, double d, double value) {
    return fabs(x) < TINY ? offset(x, (c + d * x) * x * x, 0x1p-28) : near(value);
}

// A function that is e^t.
DEVICE Enclosure exponential(double t, double value) {
    return fabs(t) < TINY ? offset(1, expm1(t)) : near(value);
}

// sin(pi x) or cos(pi x), which are exact at multiples of 1/2.
DEVICE Enclosure half_turns(double x, Enclosure value, double zero) {
    if (2 * x != rint(2 * x)) return value;
    return exact(value.base == 0 ? zero : value.base);
}

DEVICE Enclosure sine(double x) { return odd(x, -1.0 / 6, sin(x)); }

DEVICE Enclosure cosine(double x) { return even(x, -0.5, cos(x)); }

DEVICE Enclosure sine_of_half_turns(double x) { return half_turns(x, near(sinpi(x)), copysign(0.0, x)); }

DEVICE Enclosure cosine_of_half_turns(double x) { return half_turns(x, even(x, -PI * PI / 2, cospi(x)), 0); }

DEVICE Enclosure complementary(double z, double weight, double value) {
    if (fabs(z) < TINY) return offset(weight, -weight * erf(z));
    // An error in z is magnified 2 z^2 times.
    return z < -1 ? offset(2 * weight, -weight * erfc(-z), 0x1p-36) : near(value);
}

DEVICE Enclosure gamma_reference(double x) {
    if (!is_ordinary(x) || (x < 0 && x == rint(x))) return exact(tgamma(x));
    return near(x < -60 ? copysign(1e-200, sinpi(x)) : tgamma(fmin(x, 60.0)));
}

// CUDA bounds only the absolute error of its Bessel functions above 8, so from 16 up this sums
// Hankel's expansion. `turns` counts the right angles by which the wave lags that of J0.
DEVICE Enclosure bessel(int order, int turns, double x, double value) {
    double size = fabs(x);
    if (!(size >= 16 && is_ordinary(x)) || isnan(value)) {
        return near(value, isinf(x) || size < 0.5 ? 0 : size <= 8 ? 0x1p-50 : 5e-12);
    }
    double c = cos(size) + sin(size), s = sin(size) - cos(size), term = 1, sum = 0;
    for (int k = 0; k < turns; k++) {
        double turned = s;
        s = -c, c = turned;
    }
    for (int k = 1; k <= 32 && fabs(term) > 0x1p-56; k++) {
        sum += term * c;
        term *= (4 * order - (2 * k - 1) * (2 * k - 1)) / (8 * k * size);
        double turned = -s;
        s = c, c = turned;
    }
    double amplitude = rsqrt(PI * size);
    return near((x < 0 && order == 1 ? -sum : sum) * amplitude, (0x1p-49 + 2 * fabs(term)) * amplitude);
}

// Miller's downward recurrence, normalised by J0 + 2 J2 + 2 J4 + ... = 1, for 1 <= x <= 64.
DEVICE Enclosure first_kind(int n, double x) {
    double low = 1e-280, high = 0, sum = 0, value = 0;
    for (int k = 140; k > 0; k--) {
        if (k == n) value = low;
        if (k % 2 == 0) sum += 2 * low;
        double lower = 2 * k / x * low - high;
        high = low, low = lower;
    }
    value = (n == 0 ? low : value) / (sum + low);
    return near(value, 0x1p-47 * (n > x ? fabs(value) : 0.25));
}

// Neumann's series for Y0 and its derivative, on the same recurrence, and then upward.
DEVICE Enclosure second_kind(int n, double x) {
    double low = 1e-280, high = 0, sum = 0, even = 0, odd = 0;
    for (int k = 140; k > 0; k--) {
        double lower = 2 * k / x * low - high, weight = (k % 4 == 0 ? 4.0 : -4.0) / k;
        if (k % 2 == 0) sum += 2 * low, even += weight * low, odd += weight * (lower - high) / 2;
        high = low, low = lower;
    }
    double logarithm = log(x / 2) + 0.5772156649015329, scale = 2 / PI / (sum + low);
    double y = (logarithm * low - even) * scale, next = (logarithm * high - low / x + odd) * scale;
    double size = fmax(fabs(y), fabs(next));
    for (int k = 1; k <= n; k++) {
        double higher = 2 * k / x * next - y;
        y = next, next = higher;
    }
    return near(y, 0x1p-45 * fmax(fabs(y), size));
}

DEVICE Enclosure power(double x, double y) {
    double value = pow(x, y);
    if (!is_ordinary(x) || !is_ordinary(y) || fabs(x) == 1 || isnan(value)) return exact(value);
    if (y == 1 || y == 2) return exact(y == 1 ? x : x * x);
    return value > 0 ? exponential(y * log(fabs(x)), in_range(value)) : near(in_range(value));
}

DEVICE Enclosure angle(double y, double x) {
    bool is_shallow = is_ordinary(x) && is_ordinary(y) && fabs(y) < x * 0x1p-30;
    double slope = y / x;
    bool is_exact = is_shallow && fma(slope, x, -y) == 0;
    return is_exact ? odd(slope, -1.0 / 3, slope) : near(atan2(y, x));
}

// The largest component, plus what the others add to it.
DEVICE Enclosure length(double x, double y, double z, double w) {
    double largest = 0, rest = 0;
    for (double component : {x, y, z, w}) {
        double size = fabs(component), lesser = size < largest ? size : largest;
        if (isinf(size)) return exact(size);
        largest = size < largest ? largest : size;
        rest += lesser * lesser;
    }
    if (rest == 0 || isnan(x + y + z + w)) return exact(largest + 0 * (x + y + z + w));
    return offset(largest, rest / (largest + sqrt(largest * largest + rest)));
}

DEVICE Enclosure reciprocal(Enclosure length) {
    double base = 1 / length.base, sum = length.base + length.delta;
    if (!is_ordinary(length.base)) return exact(base);
    return fma(base, length.base, -1.0) == 0 ? offset(base, -base * length.delta / sum) : near(1 / sum);
}

DEVICE Enclosure root(double x) {
    double value = sqrt(x);
    return value * value == x && value == float(value) ? exact(value) : near(value);
}

DEVICE Enclosure positive_difference(double x, double y) {
    return x > y && isfinite(x - y) ? Enclosure{x, -y, 0} : exact(fdim(x, y));
}

// A conversion to an integer below `limit` in size, as it reads after rounding to f32.
DEVICE Enclosure integer(double x, double limit) { return exact(fmin(fmax(x, -limit), limit) + 0); }

DEVICE int low_quotient(double x, double y) {
    int quotient;
    return isnan(remquo(x, y, &quotient)) ? 0 : quotient % 8;
}

DEVICE int exponent(double x) { return is_ordinary(x) ? ilogb(x) + 1 : 0; }

DEVICE double significand_of(double x) { return ldexp(x, -exponent(x)); }

// Below 2^53 the truncated quotient is exact. Above, it is on the true one's side of every f32 boundary.
DEVICE double euclidean_quotient(double x, double y) {
    double truncated = trunc(__ddiv_rz(x, y));
    return fmod(x, y) < 0 ? truncated - copysign(1.0, y) : truncated;
}

// The sign of a sum that cancels depends on the mode, so that is made a close call.
DEVICE Enclosure mean(double x, double y) {
    return x == -y && isfinite(x) ? near(0, 1e-200) : Enclosure{x / 2, y / 2, 0};
}

DEVICE double neighbour(double x, double y, bool ftz) {
    if (x == y || isnan(y)) return y;
    return ftz && x == 0 ? copysign(0x1p-126, y) : double(nextafterf(x, y));
}

DEVICE int classes(double x) { return isnan(x) ? 2 : (isinf(x) ? 4 : 8) + (copysign(1.0, x) < 0); }

JUDGE(sin, sinf(x), sine(x))
JUDGE(cos, cosf(x), cosine(x))
JUDGE(tan, tanf(x), odd(x, 1.0 / 3, tan(x)))
JUDGE(sinpi, sinpif(x), sine_of_half_turns(x))
JUDGE(cospi, cospif(x), cosine_of_half_turns(x))
JUDGE(to_degrees, x * float(180 / PI), near(x * (180 / PI)))
JUDGE(to_radians, x * float(PI / 180), near(x * (PI / 180)))
JUDGE(asin, asinf(x), odd(x, 1.0 / 6, asin(x)))
JUDGE(acos, acosf(x), near(acos(x)))
JUDGE(atan, atanf(x), odd(x, -1.0 / 3, atan(x)))
JUDGE(exp, expf(x), exponential(x, exp(clamped(x, 200))))
JUDGE(exp2, exp2f(x), exponential(x * log(2.0), exp2(clamped(x, 200.5))))
JUDGE(exp10, exp10f(x), exponential(x * log(10.0), exp10(clamped(x, 200))))
JUDGE(expm1, expm1f(x),
      x < -1 ? offset(-1, exp(clamped(x, 200))) : skew(x, 0.5, 1.0 / 6, expm1(clamped(x, 200))))
JUDGE(sinh, sinhf(x), odd(x, 1.0 / 6, sinh(clamped(x, 200))))
JUDGE(cosh, coshf(x), even(x, 0.5, cosh(clamped(x, 200))))
JUDGE(tanh, tanhf(x),
      fabs(x) > 1 ? offset(copysign(1.0, x), -copysign(2.0, x) / (exp(2 * fabs(clamped(x, 200))) + 1))
                  : odd(x, -1.0 / 3, tanh(x)))
JUDGE(log, logf(x), near(log(x)))
JUDGE(log2, log2f(x), near(log2(x)))
JUDGE(log10, log10f(x), near(log10(x)))
JUDGE(log1p, log1pf(x), skew(x, -0.5, 1.0 / 3, log1p(x)))
JUDGE(asinh, asinhf(x), odd(x, -1.0 / 6, asinh(x)))
JUDGE(acosh, acoshf(x), near(acosh(x)))
JUDGE(atanh, atanhf(x), odd(x, 1.0 / 3, atanh(x)))
JUDGE(sqrt, sqrtf(x), root(x))
JUDGE(rsqrt, rsqrtf(x), near(1 / sqrt(x)))
JUDGE(cbrt, cbrtf(x), near(cbrt(x)))
JUDGE(rcbrt, rcbrtf(x), near(rcbrt(x)))
JUDGE(erf, erff(x),
      fabs(x) > 1 ? offset(copysign(1.0, x), -copysign(erfc(fabs(clamped(x, 20))), x)) : near(erf(x)))
JUDGE(erfc, erfcf(x), complementary(clamped(x, 20), 1, erfc(clamped(x, 20))))
JUDGE(erfcx, erfcxf(x),
      fabs(x) < TINY ? offset(1, expm1(x * x) * erfc(x) - erf(x))
                     : near(erfcx(x < 0 ? clamped(x, 20) : x)))
JUDGE(erfinv, erfinvf(x), near(erfinv(x)))
JUDGE(erfcinv, erfcinvf(x), x == 1 ? exact(0) : near(erfcinv(x)))
JUDGE(normcdf, normcdff(x), complementary(-clamped(x, 20) / sqrt(2.0), 0.5, normcdf(clamped(x, 20))))
JUDGE(normcdfinv, normcdfinvf(x), x == 0.5 ? exact(0) : near(normcdfinv(x)))
JUDGE(tgamma, tgammaf(x), gamma_reference(x))
JUDGE(lgamma, lgammaf(x), near(lgamma(x), x > -24 && x < -2 ? 0x1p-47 : 0))
JUDGE(j0, j0f(x), fabs(x) < TINY ? even(x, -0.25, 1) : bessel(0, 0, x, j0(x)))
JUDGE(j1, j1f(x),
      fabs(x) < TINY ? odd(x / 2, -0.5, x) : isinf(x) ? exact(1 / x) : bessel(1, 1, x, j1(x)))
JUDGE(y0, y0f(x), bessel(0, 1, x, y0(x)))
JUDGE(y1, y1f(x), bessel(1, 2, x, y1(x)))
JUDGE(cyl_bessel_i0, cyl_bessel_i0f(x),
      isinf(x) ? exact(fabs(x)) : even(x, 0.25, cyl_bessel_i0(clamped(x, 200))))
JUDGE(cyl_bessel_i1, cyl_bessel_i1f(x),
      isinf(x) ? exact(x) : odd(x / 2, 0.5, cyl_bessel_i1(clamped(x, 200))))
JUDGE(floor, floorf(x), exact(floor(x)))
JUDGE(ceil, ceilf(x), exact(ceil(x)))
JUDGE(trunc, truncf(x), exact(trunc(x)))
JUDGE(round, roundf(x), exact(round(x)))
JUDGE(rint, rintf(x), exact(rint(x)))
JUDGE(logb, logbf(x), exact(logb(x)))
JUDGE(nearbyint, nearbyintf(x), exact(rint(x)))
JUDGE(lrint, float(lrintf(x)), integer(rint(x), 0x1p63))
JUDGE(lround, float(lroundf(x)), integer(round(x), 0x1p63))
JUDGE(ilogb, float(ilogbf(x)), integer(logb(x), 0x1p31))
JUDGE(modf, modff(x, &y), exact(modf(x, &y)))
JUDGE(frexp, frexpf(x, reinterpret_cast<int *>(&y)), exact(significand_of(x)))
JUDGE(frexp_exponent, float(exponent(x)), exact(exponent(x)))
JUDGE(classes, float(classes(x)), exact(classes(x)))
JUDGE(fract, x - truncf(x), exact(x - trunc(x)))

JUDGE(atan2, atan2f(x, y), angle(x, y))
JUDGE(pow, powf(x, y), power(x, y))
JUDGE(powi, powf(x, y), power(x, y))
JUDGE(log_base, logf(x) / logf(y), x == y ? exact(log(x) / log(y)) : near(log(x) / log(y)))
JUDGE(hypot, hypotf(x, y), length(x, y, 0, 0))
JUDGE(rhypot, rhypotf(x, y), reciprocal(length(x, y, 0, 0)))
JUDGE(norm3d, norm3df(x, y, z), length(x, y, z, 0))
JUDGE(rnorm3d, rnorm3df(x, y, z), reciprocal(length(x, y, z, 0)))
JUDGE(norm4d, norm4df(x, y, z, w), length(x, y, z, w))
JUDGE(rnorm4d, rnorm4df(x, y, z, w), reciprocal(length(x, y, z, w)))
JUDGE(norm, normf(4, std::initializer_list<float>{x, y, z, w}.begin()), length(x, y, z, w))
JUDGE(rnorm, rnormf(4, std::initializer_list<float>{x, y, z, w}.begin()), reciprocal(length(x, y, z, w)))
JUDGE(jn, jnf(x, y), first_kind(x, y))
JUDGE(yn, ynf(x, y), second_kind(x, y))
JUDGE(fmod, fmodf(x, y), exact(fmod(x, y)))
JUDGE(remainder, remainderf(x, y), exact(remainder(x, y)))
JUDGE(remquo, float(low_quotient(x, y)), exact(low_quotient(x, y)))
JUDGE(rem_euclid, fmodf(x, y) < 0 ? fmodf(x, y) + fabsf(y) : fmodf(x, y),
      Enclosure{fmod(x, y), fmod(x, y) < 0 ? fabs(y) : 0, 0})
JUDGE(div_euclid, truncf(x / y) - (fmodf(x, y) < 0 ? copysignf(1, y) : 0), exact(euclidean_quotient(x, y)))
JUDGE(midpoint, (x + y) / 2, mean(x, y))
JUDGE(sincos, y == 0 ? sinf(x) : cosf(x), y == 0 ? sine(x) : cosine(x))
JUDGE(sincospi, y == 0 ? sinpif(x) : cospif(x), y == 0 ? sine_of_half_turns(x) : cosine_of_half_turns(x))
JUDGE(nextafter, nextafterf(x, y), exact(neighbour(x, y, ftz)))
UNFLUSHED_JUDGE(copysign, isnan(y) ? x : copysignf(x, y), exact(isnan(y) ? x : copysign(x, y)))
JUDGE(fmax, fmaxf(x, y), exact(fmax(x, y)))
JUDGE(fmin, fminf(x, y), exact(fmin(x, y)))
JUDGE(fdim, fdimf(x, y), positive_difference(x, y))
JUDGE(ldexp, ldexpf(x, y), exact(ldexp(x, int(clamped(y, 400)))))
