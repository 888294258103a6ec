// <cuComplex.h>, with its order of operations. Division and magnitudes are scaled against overflow.
#pragma once

#define __COMPLEX(C, T, f, largest)                                                \
    typedef T##2 C;                                                                \
    __both inline C make_##C(T real, T imaginary) { return {real, imaginary}; }    \
    __both inline T cuCreal##f(C z) { return z.x; }                                \
    __both inline T cuCimag##f(C z) { return z.y; }                                \
    __both inline C cuConj##f(C z) { return {z.x, -z.y}; }                         \
    __both inline C cuCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; }         \
    __both inline C cuCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; }         \
    __both inline C cuCmul##f(C a, C b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; } \
    __both inline C cuCfma##f(C a, C b, C c) {                                     \
        return {a.x * b.x + c.x - a.y * b.y, a.y * b.x + (a.x * b.y + c.y)};       \
    }                                                                              \
    __both inline C cuCdiv##f(C a, C b) {                                          \
        T scale = 1 / (fabs(b.x) + fabs(b.y));                                     \
        a = {a.x * scale, a.y * scale};                                            \
        b = {b.x * scale, b.y * scale};                                            \
        T inverse = 1 / (b.x * b.x + b.y * b.y);                                   \
        return {(a.x * b.x + a.y * b.y) * inverse, (a.y * b.x - a.x * b.y) * inverse}; \
    }                                                                              \
    __both inline T cuCabs##f(C z) {                                               \
        T x = fabs(z.x), y = fabs(z.y), major = x > y ? x : y, minor = x > y ? y : x; \
        if (major == 0 || major > largest || minor > largest) return major + minor; \
        T ratio = minor / major;                                                   \
        return major * sqrt(1 + ratio * ratio);                                    \
    }
__COMPLEX(cuFloatComplex, float, f, __FLT_MAX__) __COMPLEX(cuDoubleComplex, double, , __DBL_MAX__)
__both inline float2 cuComplexDoubleToFloat(double2 z) { return {float(z.x), float(z.y)}; }
__both inline double2 cuComplexFloatToDouble(float2 z) { return {z.x, z.y}; }

typedef float2 cuComplex, cufftComplex;
typedef double2 cufftDoubleComplex;
typedef float cufftReal;
typedef double cufftDoubleReal;
__both inline cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
