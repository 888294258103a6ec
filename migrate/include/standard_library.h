// The parts of the C++ library that kernels use.
#pragma once

namespace std {
template <class T> constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
template <class T> constexpr const T& clamp(const T& x, const T& low, const T& high) {
    return x < low ? low : high < x ? high : x;
}
template <class T> constexpr void swap(T& a, T& b) { T old = a; a = b; b = old; }
template <class To, class From> constexpr To bit_cast(const From& x) { return __builtin_bit_cast(To, x); }

template <class A, class B> struct pair { A first; B second; };
template <class A, class B> constexpr pair<A, B> make_pair(A first, B second) { return {first, second}; }
template <class T, size_t n> struct array {
    T elements[n];
    constexpr T& operator[](size_t i) { return elements[i]; }
    constexpr const T& operator[](size_t i) const { return elements[i]; }
    constexpr T* data() { return elements; }
    constexpr T* begin() { return elements; }
    constexpr T* end() { return elements + n; }
    constexpr const T* begin() const { return elements; }
    constexpr const T* end() const { return elements + n; }
    constexpr size_t size() const { return n; }
};

enum float_denorm_style { denorm_indeterminate = -1, denorm_absent, denorm_present };
enum float_round_style { round_indeterminate = -1, round_toward_zero, round_to_nearest };
template <class T> struct numeric_limits {
    static constexpr bool is_signed = is_signed_v<T>, is_integer = is_integral_v<T>;
    static constexpr int digits = enable_if_t<is_integer, int>(8 * sizeof(T) - is_signed);
    static constexpr T max() { return T(~0ULL >> (64 - digits)); }
    static constexpr T min() { return is_signed ? T(~0ULL << (digits & 63)) : T(0); }
    static constexpr T lowest() { return min(); }
};
template <> struct numeric_limits<bool>;
#define __FLOAT_LIMITS(T, F, f)                                                                      \
    template <> struct numeric_limits<T> {                                                           \
        static constexpr bool is_signed = true, is_integer = false, has_infinity = true, is_iec559 = true; \
        static constexpr int radix = 2, digits = F##_MANT_DIG__;                                     \
        static constexpr int min_exponent = F##_MIN_EXP__, max_exponent = F##_MAX_EXP__;             \
        static constexpr T min() { return F##_MIN__; }                                               \
        static constexpr T max() { return F##_MAX__; }                                               \
        static constexpr T lowest() { return -F##_MAX__; }                                           \
        static constexpr T epsilon() { return F##_EPSILON__; }                                       \
        static constexpr T denorm_min() { return F##_DENORM_MIN__; }                                 \
        static constexpr T round_error() { return 0.5; }                                             \
        static constexpr T infinity() { return __builtin_inf##f(); }                                 \
        static constexpr T quiet_NaN() { return __builtin_nan##f(""); }                              \
    };
__FLOAT_LIMITS(float, __FLT, f) __FLOAT_LIMITS(double, __DBL, )

#if __cplusplus >= 202002L
struct partial_ordering;
namespace numbers {
#define __NUMBER(name, value) \
    template <class T> inline constexpr T name##_v = T(value); inline constexpr double name = value;
__NUMBER(e, M_E) __NUMBER(log2e, M_LOG2E) __NUMBER(log10e, M_LOG10E) __NUMBER(pi, M_PI) __NUMBER(inv_pi, M_1_PI)
__NUMBER(inv_sqrtpi, 0.5641895835477563) __NUMBER(ln2, M_LN2) __NUMBER(ln10, M_LN10) __NUMBER(sqrt2, M_SQRT2)
__NUMBER(sqrt3, 1.7320508075688772) __NUMBER(inv_sqrt3, 0.5773502691896257)
__NUMBER(egamma, 0.5772156649015329) __NUMBER(phi, 1.618033988749895)
}
#endif
}

namespace cuda { namespace std { using namespace ::std; } }

#include "host_library.h"
