// The integer intrinsics that treat a word as four bytes or as two halves.
#pragma once

#define __DOT_PRODUCTS(T, name, Bytes, Byte, Half)                                                          \
    __device__ inline T __dp4a(T a, T b, T sum) { return __dp4a_##name(a, b, sum); }                        \
    __device__ inline T __dp4a(Bytes a, Bytes b, T sum) {                                                   \
        return __dp4a_##name(__builtin_bit_cast(T, a), __builtin_bit_cast(T, b), sum);                      \
    }                                                                                                       \
    __device__ inline T __dp2a_lo(T a, T b, T sum) { return sum + (Half)a * (Byte)b + (Half)(a >> 16) * (Byte)(b >> 8); } \
    __device__ inline T __dp2a_hi(T a, T b, T sum) { return __dp2a_lo(a, b >> 16, sum); }
__DOT_PRODUCTS(int, signed, char4, signed char, short)
__DOT_PRODUCTS(unsigned, unsigned, uchar4, unsigned char, unsigned short)

// `result` is computed from the parts `a` and `b`, each of the type `Part`.
#define __PARTS(name, Part, least, most, result)                            \
    __device__ inline unsigned name(unsigned left, unsigned right) {        \
        const int width = 8 * sizeof(Part), low = least, high = most;       \
        unsigned word = 0;                                                  \
        for (int shift = 0; shift < 32; shift += width) {                   \
            int a = (Part)(left >> shift), b = (Part)(right >> shift);      \
            word |= (unsigned(result) & (1u << width) - 1) << shift;        \
        }                                                                   \
        return word;                                                        \
    }
#define __SIGNED(name, result) __PARTS(name##4, signed char, -128, 127, result) __PARTS(name##2, short, -32768, 32767, result)
#define __UNSIGNED(name, result) __PARTS(name##4, unsigned char, 0, 255, result) __PARTS(name##2, unsigned short, 0, 65535, result)
#define __EITHER(name, result) __SIGNED(name##s, result) __UNSIGNED(name##u, result)
__UNSIGNED(__vadd, a + b) __UNSIGNED(__vsub, a - b)
__SIGNED(__vaddss, max(low, min(a + b, high))) __SIGNED(__vsubss, max(low, min(a - b, high)))
__UNSIGNED(__vaddus, min(a + b, high)) __UNSIGNED(__vsubus, max(a - b, low))
__EITHER(__vmin, min(a, b)) __EITHER(__vmax, max(a, b)) __EITHER(__vabsdiff, abs(a - b))
__EITHER(__vavg, (a + b + (a + b >= 0)) >> 1) __UNSIGNED(__vhaddu, (a + b) >> 1)
__UNSIGNED(__vseteq, a == b) __UNSIGNED(__vsetne, a != b)
__EITHER(__vsetlt, a < b) __EITHER(__vsetle, a <= b) __EITHER(__vsetgt, a > b) __EITHER(__vsetge, a >= b)
__UNSIGNED(__vcmpeq, -(a == b)) __UNSIGNED(__vcmpne, -(a != b))
__EITHER(__vcmplt, -(a < b)) __EITHER(__vcmple, -(a <= b)) __EITHER(__vcmpgt, -(a > b)) __EITHER(__vcmpge, -(a >= b))

#define __UNARY(n)                                                                                          \
    __device__ inline unsigned __vneg##n(unsigned a) { return __vsub##n(0, a); }                            \
    __device__ inline unsigned __vnegss##n(unsigned a) { return __vsubss##n(0, a); }                        \
    __device__ inline unsigned __vabs##n(unsigned a) { return __vabsdiffs##n(a, 0); }                       \
    __device__ inline unsigned __vabsss##n(unsigned a) { return __vmaxs##n(a, __vnegss##n(a)); }
__UNARY(2) __UNARY(4)

#define __SUM_OF_DIFFERENCES(sign)                                                                          \
    __device__ inline unsigned __vsad##sign##4(unsigned a, unsigned b) {                                    \
        return __dp4a_unsigned(__vabsdiff##sign##4(a, b), 0x01010101, 0);                                   \
    }                                                                                                       \
    __device__ inline unsigned __vsad##sign##2(unsigned a, unsigned b) {                                    \
        unsigned both = __vabsdiff##sign##2(a, b);                                                          \
        return (both >> 16) + (both & 0xffff);                                                              \
    }
__SUM_OF_DIFFERENCES(s) __SUM_OF_DIFFERENCES(u)

// Hopper's instructions for dynamic programming. A sum wraps, and `relu` makes a negative result zero.
#define __EXTREMES(name, T, type, pick, add)                                                                    \
    __device__ inline T __vi##name##3_##type(T a, T b, T c) { return pick(pick(a, b), c); }                     \
    __device__ inline T __viadd##name##_##type(T a, T b, T c) { return pick(T(add), c); }
#define __RELU(name, T, type, pick, larger)                                                                     \
    __device__ inline T __vi##name##_##type##_relu(T a, T b) { return larger(pick(a, b), 0); }                  \
    __device__ inline T __vi##name##3_##type##_relu(T a, T b, T c) { return larger(__vi##name##3_##type(a, b, c), 0); } \
    __device__ inline T __viadd##name##_##type##_relu(T a, T b, T c) { return larger(__viadd##name##_##type(a, b, c), 0); }
#define __DYNAMIC(name)                                                                                         \
    __EXTREMES(name, int, s32, name, unsigned(a) + b) __EXTREMES(name, unsigned, u32, name, a + b)              \
    __EXTREMES(name, unsigned, s16x2, __v##name##s2, __vadd2(a, b)) __EXTREMES(name, unsigned, u16x2, __v##name##u2, __vadd2(a, b)) \
    __RELU(name, int, s32, name, max) __RELU(name, unsigned, s16x2, __v##name##s2, __vmaxs2)
__DYNAMIC(max) __DYNAMIC(min)
