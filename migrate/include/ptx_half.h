// The instructions of inline PTX on 16-bit floats, whose registers hold their bits.
#pragma once

namespace __ptx {
#define __PTX_HALF_OPERATION(T, name, F, operation, function)                                                       \
    __PTX(b16, operation##_##F, __##name##_as_ushort(function(__ushort_as_##name(a), __ushort_as_##name(b))), b16 a, b16 b) \
    __PTX(b32, operation##_##F##x2, function##2(T##2::__from_word(a), T##2::__from_word(b)).__word(), b32 a, b32 b)
#define __PTX_HALF_ROUNDED(T, name, F, operation, function) \
    __PTX_HALF_OPERATION(T, name, F, operation, function) __PTX_HALF_OPERATION(T, name, F, operation##_rn, function)
// The first operand of a conversion to a pair goes to the high half.
#define __PTX_HALF_CONVERSION(name, F, mode)                                                \
    __PTX(b16, cvt##mode##_##F##_f32, __##name##_as_ushort(__float2##name##mode(a)), f32 a) \
    __PTX(b32, cvt##mode##_##F##x2_f32, __ptx_join_b32(__ptx_cvt##mode##_##F##_f32(b), __ptx_cvt##mode##_##F##_f32(a)), f32 a, f32 b)
#define __PTX_HALF(T, name, F)                                                                                      \
    __PTX_HALF_CONVERSION(name, F, _rn) __PTX_HALF_CONVERSION(name, F, _rz)                                         \
    __PTX(f32, cvt_f32_##F, __ushort_as_##name(a), b16 a)                                                           \
    __PTX_HALF_ROUNDED(T, name, F, add, __hadd) __PTX_HALF_ROUNDED(T, name, F, sub, __hsub)                         \
    __PTX_HALF_ROUNDED(T, name, F, mul, __hmul)                                                                     \
    __PTX_HALF_OPERATION(T, name, F, min, __hmin) __PTX_HALF_OPERATION(T, name, F, max, __hmax)                     \
    __PTX(b16, fma_rn_##F, __##name##_as_ushort(__hfma(__ushort_as_##name(a), __ushort_as_##name(b), __ushort_as_##name(c))), b16 a, b16 b, b16 c) \
    __PTX(b32, fma_rn_##F##x2, __hfma2(T##2::__from_word(a), T##2::__from_word(b), T##2::__from_word(c)).__word(), b32 a, b32 b, b32 c)
__PTX_HALF(__half, half, f16) __PTX_HALF(__nv_bfloat16, bfloat16, bf16)
}
