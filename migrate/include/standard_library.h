// The parts of the C++ library that kernels use.
#pragma once

#ifndef __REAL_LIBRARY
namespace std {
template <class T> constexpr const T& clamp(const T& x, const T& low, const T& high) {
    return x < low ? low : high < x ? high : x;
}
template <class To, class From> constexpr To bit_cast(const From& x) { return __builtin_bit_cast(To, x); }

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
    constexpr bool empty() const { return n == 0; }
    constexpr const T* data() const { return elements; }
    constexpr T& front() { return elements[0]; }
    constexpr T& back() { return elements[n - 1]; }
    constexpr const T& front() const { return elements[0]; }
    constexpr const T& back() const { return elements[n - 1]; }
    constexpr void fill(T value) { for (size_t i = 0; i < n; i++) elements[i] = value; }
    typedef T value_type;
    typedef size_t size_type;
};
#if __cplusplus >= 201703L
template <class T, class... More> array(T, More...) -> array<T, 1 + sizeof...(More)>;
#endif

// What `auto [a, b] = array` looks for.
template <class> struct tuple_size;
template <size_t, class> struct tuple_element;
template <class T, size_t n> struct tuple_size<array<T, n>> : integral_constant<size_t, n> {};
template <class T, size_t n> struct tuple_size<const array<T, n>> : integral_constant<size_t, n> {};
template <size_t i, class T, size_t n> struct tuple_element<i, array<T, n>> { typedef T type; };
template <size_t i, class T, size_t n> struct tuple_element<i, const array<T, n>> { typedef const T type; };
template <size_t i, class T, size_t n> constexpr T& get(array<T, n>& all) { return all.elements[i]; }
template <size_t i, class T, size_t n> constexpr T&& get(array<T, n>&& all) { return static_cast<T&&>(all.elements[i]); }
template <size_t i, class T, size_t n> constexpr const T& get(const array<T, n>& all) { return all.elements[i]; }

#define __FUNCTOR(name, result)                                                                                  \
    template <class T = void> struct name { constexpr T operator()(T a, T b) const { return result; } }; \
    template <> struct name<void> { template <class A, class B> constexpr auto operator()(A a, B b) const { return result; } };
__FUNCTOR(plus, a + b) __FUNCTOR(minus, a - b) __FUNCTOR(multiplies, a * b) __FUNCTOR(divides, a / b)
template <class T> struct less { constexpr bool operator()(T a, T b) const { return a < b; } };
template <class T> struct greater { constexpr bool operator()(T a, T b) const { return a > b; } };
__FUNCTOR(bit_and, a & b) __FUNCTOR(bit_or, a | b) __FUNCTOR(bit_xor, a ^ b)

#if __cplusplus >= 202002L
struct partial_ordering;
template <class T> __device__ int popcount(T x) { return __popcll(x); }
template <class T> __device__ int bit_width(T x) { return 64 - __clzll(x); }
template <class T> __device__ int countl_zero(T x) { return 8 * sizeof(T) - bit_width(x); }
template <class T> __device__ int countr_zero(T x) { return x ? __ffsll(x) - 1 : 8 * sizeof(T); }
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
#endif

namespace cuda {
namespace std { using namespace ::std; }
#define __EXTREME(name, result)                                                                          \
    template <class T = void> struct name { constexpr T operator()(T a, T b) const { return result; } }; \
    template <> struct name<void> { template <class T> constexpr T operator()(T a, T b) const { return result; } };
__EXTREME(maximum, a < b ? b : a) __EXTREME(minimum, a < b ? a : b)
}

#ifndef __REAL_LIBRARY
namespace thrust {
using std::pair, std::make_pair, std::min, std::max, std::swap, std::plus, std::minus, std::multiplies, std::less, std::greater;
using cuda::maximum, cuda::minimum;
}
#endif

#include "host_library.h"
