// <cuComplex.h>, but for division and magnitudes, which it computes with scaling.
#pragma once

#define __COMPLEX(C, T, f)                                                         \
    typedef T##2 C;                                                                \
    __both inline C make_##C(T real, T imaginary) { return {real, imaginary}; }    \
    __both inline T cuCreal##f(C z) { return z.x; }                                \
    __both inline T cuCimag##f(C z) { return z.y; }                                \
    __both inline C cuConj##f(C z) { return {z.x, -z.y}; }                         \
    __both inline C cuCadd##f(C a, C b) { return {a.x + b.x, a.y + b.y}; }         \
    __both inline C cuCsub##f(C a, C b) { return {a.x - b.x, a.y - b.y}; }         \
    __both inline C cuCmul##f(C a, C b) { return {a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x}; }
__COMPLEX(cuFloatComplex, float, f) __COMPLEX(cuDoubleComplex, double, )

typedef float2 cuComplex, cufftComplex;
typedef double2 cufftDoubleComplex;
typedef float cufftReal;
typedef double cufftDoubleReal;
__both inline cuComplex make_cuComplex(float real, float imaginary) { return {real, imaginary}; }
