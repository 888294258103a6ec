#pragma once

__device__ inline float multiply_down(float a, float b) { return __fmul_rd(a, b); }
__device__ inline float multiply_up(float a, float b) { return __fmul_ru(a, b); }

// An interval of positive numbers.
template <typename T>
class Bounds {
    T low, high;

public:
    __device__ Bounds(T low, T high) : low(low), high(high) {}
    __device__ const T& lower() const { return low; }
    __device__ const T& upper() const { return high; }

    __device__ Bounds operator*(const Bounds& other) const {
        return Bounds(multiply_down(low, other.low), multiply_up(high, other.high));
    }
};

template <typename T>
__device__ Bounds<T> operator-(const Bounds<T>& a, const Bounds<T>& b) {
    return Bounds<T>(__fsub_rd(a.lower(), b.upper()), __fsub_ru(a.upper(), b.lower()));
}
