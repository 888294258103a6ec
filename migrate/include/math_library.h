// <math.h> and CUDA's floating-point intrinsics.
#pragma once

#define M_E 2.718281828459045
#define M_LOG2E 1.4426950408889634
#define M_LOG10E 0.4342944819032518
#define M_LN2 0.6931471805599453
#define M_LN10 2.302585092994046
#define M_PI 3.141592653589793
#define M_PI_2 1.5707963267948966
#define M_PI_4 0.7853981633974483
#define M_1_PI 0.3183098861837907
#define M_2_PI 0.6366197723675814
#define M_2_SQRTPI 1.1283791670955126
#define M_SQRT2 1.4142135623730951
#define M_SQRT1_2 0.7071067811865476
#define INFINITY __builtin_inff()
#define HUGE_VALF __builtin_inff()
#define HUGE_VAL __builtin_inf()
#define NAN __builtin_nanf("")

// In C++, integers and mixed operands are computed in double.
template <class R, class A, class B = A, class C = A>
using __promoted = std::enable_if_t<__is_arithmetic(A) && __is_arithmetic(B) && __is_arithmetic(C), R>;

#define __UNARY(name) __both float name##f(float), name(float); __both double name(double);
#define __STD(name) namespace std { using ::name, ::name##f; }
#define __STD_UNARY(name) \
    __UNARY(name) template <class T> __both __promoted<double, T> name(T); __STD(name)
#define __STD_BINARY(name)                                                           \
    __both float name##f(float, float), name(float, float); __both double name(double, double); \
    template <class A, class B> __both __promoted<double, A, B> name(A, B); __STD(name)
#define __TO_INTEGER(R, name) \
    __both R name##f(float), name(float), name(double); __STD(name)
#define __PREDICATE_OF(name) \
    __both bool name(float), name(double); template <class T> __both __promoted<bool, T> name(T); \
    namespace std { using ::name; }
#define __WITH(name, ...) \
    __both float name##f(float, __VA_ARGS__), name(float, __VA_ARGS__); __both double name(double, __VA_ARGS__); __STD(name)

__STD_UNARY(sin) __STD_UNARY(cos) __STD_UNARY(tan) __STD_UNARY(asin) __STD_UNARY(acos) __STD_UNARY(atan)
__STD_UNARY(sinh) __STD_UNARY(cosh) __STD_UNARY(tanh) __STD_UNARY(asinh) __STD_UNARY(acosh) __STD_UNARY(atanh)
__STD_UNARY(exp) __STD_UNARY(exp2) __STD_UNARY(expm1) __STD_UNARY(log) __STD_UNARY(log2) __STD_UNARY(log10)
__STD_UNARY(log1p) __STD_UNARY(logb) __STD_UNARY(sqrt) __STD_UNARY(cbrt) __STD_UNARY(erf) __STD_UNARY(erfc)
__STD_UNARY(tgamma) __STD_UNARY(lgamma) __STD_UNARY(floor) __STD_UNARY(ceil) __STD_UNARY(trunc)
__STD_UNARY(round) __STD_UNARY(rint) __STD_UNARY(nearbyint) __STD_UNARY(fabs)
__UNARY(rsqrt) __UNARY(rcbrt) __UNARY(exp10) __UNARY(sinpi) __UNARY(cospi) __UNARY(erfinv) __UNARY(erfcinv)
__UNARY(erfcx) __UNARY(normcdf) __UNARY(normcdfinv) __UNARY(j0) __UNARY(j1) __UNARY(y0) __UNARY(y1)
__UNARY(cyl_bessel_i0) __UNARY(cyl_bessel_i1)
__STD_BINARY(pow) __STD_BINARY(atan2) __STD_BINARY(hypot) __STD_BINARY(fmod) __STD_BINARY(remainder)
__STD_BINARY(fdim) __STD_BINARY(fmin) __STD_BINARY(fmax) __STD_BINARY(copysign) __STD_BINARY(nextafter)
__TO_INTEGER(long, lrint) __TO_INTEGER(long, lround) __TO_INTEGER(long long, llrint)
__TO_INTEGER(long long, llround) __TO_INTEGER(int, ilogb)
__PREDICATE_OF(isnan) __PREDICATE_OF(isinf) __PREDICATE_OF(isfinite) __PREDICATE_OF(signbit)
__WITH(ldexp, int) __WITH(scalbn, int) __WITH(scalbln, long) __WITH(frexp, int*)

__both float fmaf(float, float, float), fma(float, float, float), modff(float, float*), modf(float, float*);
__both double fma(double, double, double), modf(double, double*), nan(const char*);
template <class A, class B, class C> __both __promoted<double, A, B, C> fma(A, B, C);
__both void sincosf(float, float*, float*), sincos(float, float*, float*), sincos(double, double*, double*);
__both void sincospif(float, float*, float*), sincospi(float, float*, float*), sincospi(double, double*, double*);
__both float nanf(const char*), fdividef(float, float), rhypotf(float, float), remquof(float, float, int*);
__both float jnf(int, float), ynf(int, float), norm3df(float, float, float), rnorm3df(float, float, float);
__both float norm4df(float, float, float, float), rnorm4df(float, float, float, float);
__STD(fma) __STD(modf) __STD(nan)

__both int abs(int);
__both long abs(long), labs(long);
__both long long abs(long long), llabs(long long);
__both float abs(float);
__both double abs(double);
namespace std { using ::abs, ::labs, ::llabs; }

#define __MIN_MAX(R, A, B) __both R min(A, B), max(A, B);
#define __MIXED_MIN_MAX(Narrow, Wide) \
    __MIN_MAX(Narrow, Narrow, Narrow) __MIN_MAX(Wide, Wide, Wide) __MIN_MAX(Wide, Narrow, Wide) __MIN_MAX(Wide, Wide, Narrow)
__MIXED_MIN_MAX(int, unsigned) __MIXED_MIN_MAX(long, unsigned long)
__MIXED_MIN_MAX(long long, unsigned long long) __MIXED_MIN_MAX(float, double)
__both unsigned umin(unsigned, unsigned), umax(unsigned, unsigned);
__both long long llmin(long long, long long), llmax(long long, long long);
__both unsigned long long ullmin(unsigned long long, unsigned long long), ullmax(unsigned long long, unsigned long long);

#define __MODES(R, name, ...) \
    __device__ R name##_rn(__VA_ARGS__), name##_rz(__VA_ARGS__), name##_ru(__VA_ARGS__), name##_rd(__VA_ARGS__);
#define __ARITHMETIC(T, f)                                                                  \
    __MODES(T, f##add, T, T) __MODES(T, f##sub, T, T) __MODES(T, f##mul, T, T)              \
    __MODES(T, f##div, T, T) __MODES(T, f##rcp, T) __MODES(T, f##sqrt, T)
#define __CONVERSIONS(I, name)                                                              \
    __MODES(I, __float2##name, float) __MODES(I, __double2##name, double)                   \
    __MODES(float, __##name##2float, I)
__ARITHMETIC(float, __f) __ARITHMETIC(double, __d)
__MODES(float, __fmaf, float, float, float) __MODES(double, __fma, double, double, double)
__CONVERSIONS(int, int) __CONVERSIONS(unsigned, uint) __CONVERSIONS(long long, ll) __CONVERSIONS(unsigned long long, ull)
__MODES(float, __double2float, double) __MODES(double, __ll2double, long long) __MODES(double, __ull2double, unsigned long long)

__device__ float __sinf(float), __cosf(float), __tanf(float), __expf(float), __exp10f(float), __logf(float);
__device__ float __log2f(float), __log10f(float), __powf(float, float), __fdividef(float, float);
__device__ float __saturatef(float), __frsqrt_rn(float), __int_as_float(int), __uint_as_float(unsigned);
__device__ void __sincosf(float, float*, float*);
__device__ int __float_as_int(float), __double2hiint(double), __double2loint(double);
__device__ int __isnanf(float), __isinff(float), __finitef(float), __signbitf(float);
__device__ unsigned __float_as_uint(float);
__device__ long long __double_as_longlong(double);
__device__ double __longlong_as_double(long long), __hiloint2double(int, int);
__device__ double __int2double_rn(int), __uint2double_rn(unsigned);
