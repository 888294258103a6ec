// <thrust/complex.h>, as far as each part of a result has one obvious formula.
#pragma once

// The real namespace has Thrust's version in its name, for which `mangling.rs` puts a pattern.
namespace thrust { inline namespace THRUST_VERSION_NS {
template <class T> struct alignas(2 * sizeof(T)) complex {
    typedef T value_type;
    T re, im;
    complex() = default;
    __both complex(T re, T im = 0) : re(re), im(im) {}
    template <class U> __both complex(complex<U> z) : re(z.re), im(z.im) {}
    __both T real() const { return re; }
    __both T imag() const { return im; }
    __both void real(T x) { re = x; }
    __both void imag(T x) { im = x; }
#define __ASSIGNING(op) template <class U> __both complex& operator op##=(U other) { return *this = *this op other; }
    __ASSIGNING(+) __ASSIGNING(-) __ASSIGNING(*) __ASSIGNING(/)
};
#define __COMPLEX(name, ...) template <class T> __both complex<T> name(__VA_ARGS__)
__COMPLEX(operator+, complex<T> a, complex<T> b) { return {a.re + b.re, a.im + b.im}; }
__COMPLEX(operator-, complex<T> a, complex<T> b) { return {a.re - b.re, a.im - b.im}; }
__COMPLEX(operator*, complex<T> a, complex<T> b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
__COMPLEX(operator+, complex<T> a, T b) { return {a.re + b, a.im}; }
__COMPLEX(operator+, T a, complex<T> b) { return {a + b.re, b.im}; }
__COMPLEX(operator-, complex<T> a, T b) { return {a.re - b, a.im}; }
__COMPLEX(operator-, T a, complex<T> b) { return {a - b.re, -b.im}; }
__COMPLEX(operator*, complex<T> a, T b) { return {a.re * b, a.im * b}; }
__COMPLEX(operator*, T a, complex<T> b) { return {a * b.re, a * b.im}; }
__COMPLEX(operator/, complex<T> a, T b) { return {a.re / b, a.im / b}; }
__COMPLEX(operator-, complex<T> a) { return a * T(-1); }
__COMPLEX(conj, complex<T> a) { return {a.re, -a.im}; }
template <class T> __both T abs(complex<T> a) { return hypot(a.re, a.im); }
template <class T> __both T arg(complex<T> a) { return atan2(a.im, a.re); }
template <class T> __both bool operator==(complex<T> a, complex<T> b) { return a.re == b.re && a.im == b.im; }
template <class T> __both bool operator!=(complex<T> a, complex<T> b) { return !(a == b); }
}}
