// The parts of the C++ library that come with <cmath>, which nvcc includes in every file.
#pragma once

namespace std {
template <class T> constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
// Only a `for` over one has a translation. `min({..})` and `max({..})` take an array instead.
template <class T> class initializer_list {
    const T* first;
    size_t length;
public:
    constexpr const T* begin() const { return first; }
    constexpr const T* end() const { return first + length; }
    constexpr size_t size() const { return length; }
};
#define __EXTREME_OF(name)                                          \
    template <class T, size_t n> constexpr T name(const T (&all)[n]) { \
        T extreme = all[0];                                         \
        for (size_t i = 1; i < n; i++) extreme = name(extreme, all[i]); \
        return extreme;                                             \
    }
__EXTREME_OF(min) __EXTREME_OF(max)
template <class T> constexpr void swap(T& a, T& b) { T old = a; a = b; b = old; }

template <class T, class U = T> constexpr T exchange(T& place, U value) { T old = place; place = value; return old; }

template <class A, class B> struct pair {
    A first;
    B second;
    pair() = default;
    constexpr pair(A first, B second) : first(first), second(second) {}
    template <class C, class D> constexpr pair(const pair<C, D>& other) : first(other.first), second(other.second) {}
};
#define __PAIR_TEST(op, result) template <class A, class B> constexpr bool operator op(pair<A, B> a, pair<A, B> b) { return result; }
__PAIR_TEST(==, a.first == b.first && a.second == b.second) __PAIR_TEST(!=, !(a == b))
__PAIR_TEST(<, a.first < b.first || !(b.first < a.first) && a.second < b.second) __PAIR_TEST(>, b < a)
template <class A, class B> constexpr pair<A, B> make_pair(A first, B second) { return {first, second}; }

enum float_denorm_style { denorm_indeterminate = -1, denorm_absent, denorm_present };
enum float_round_style { round_indeterminate = -1, round_toward_zero, round_to_nearest };
template <class T> struct numeric_limits {
    static constexpr bool is_signed = is_signed_v<T>, is_integer = is_integral_v<T>;
    // `digits` is an error for any type but an integer, whose values all these are.
    static constexpr int digits = enable_if_t<is_integer, int>(8 * sizeof(T) - is_signed);
    static constexpr bool is_specialized = digits > 0, is_exact = digits > 0, has_infinity = digits < 0, has_quiet_NaN = digits < 0;
    static constexpr T max() { return T(~0ULL >> (64 - digits)); }
    static constexpr T min() { return is_signed ? T(~0ULL << (digits & 63)) : T(0); }
    static constexpr T lowest() { return min(); }
    static constexpr T epsilon() { return 0 * digits; }
    static constexpr T infinity() { return epsilon(); }
    static constexpr T quiet_NaN() { return epsilon(); }
};
template <> struct numeric_limits<bool>;
#define __FLOAT_LIMITS(T, F, f)                                                                      \
    template <> struct numeric_limits<T> {                                                           \
        static constexpr bool is_signed = true, is_integer = false, has_infinity = true, is_iec559 = true; \
        static constexpr bool is_specialized = true, is_exact = false, has_quiet_NaN = true;         \
        static constexpr int digits10 = F##_DIG__, max_digits10 = F##_DECIMAL_DIG__;                 \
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
}
