// <math.h> and CUDA's floating-point intrinsics.
#pragma once

#ifdef __REAL_LIBRARY
// The real library has the host's functions, which these then overload.
#undef __both
#define __both __device__
#else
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
#define MAXFLOAT __FLT_MAX__
#define M_Ef 2.718281828459045f
#define M_LOG2Ef 1.4426950408889634f
#define M_LOG10Ef 0.4342944819032518f
#define M_LN2f 0.6931471805599453f
#define M_LN10f 2.302585092994046f
#define M_PIf 3.141592653589793f
#define M_PI_2f 1.5707963267948966f
#define M_PI_4f 0.7853981633974483f
#define M_1_PIf 0.3183098861837907f
#define M_2_PIf 0.6366197723675814f
#define M_2_SQRTPIf 1.1283791670955126f
#define M_SQRT2f 1.4142135623730951f
#define M_SQRT1_2f 0.7071067811865476f
#endif

template <class A, class B = A, class C = A>
using __if_arithmetic = std::enable_if_t<__is_arithmetic(A) && __is_arithmetic(B) && __is_arithmetic(C), int>;

// The translator writes this from the library's list of functions.
#include "math_declarations.h"

__both int abs(int);
__both long abs(long), labs(long);
__both long long abs(long long), llabs(long long);
__both float abs(float);
__both double abs(double);
namespace std { using ::abs, ::labs, ::llabs; }

#undef __both
#define __both __host__ __device__

#include "min_max.h"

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

// The GPU's approximate instructions, under their names in `gpu_math::fast`.
__device__ float __approximate_exp2(float), __approximate_log2(float), __approximate_sin(float), __approximate_cos(float);
__device__ float __approximate_recip(float), __approximate_sqrt(float);
__device__ float __approximate_div(float, float), __approximate_div_full(float, float);
