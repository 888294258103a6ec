// Instances that differ only in types and constants share one text.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class T> __device__ T halve_all(const T* values, int count) {
    T sum = 0;
    for (int i = 0; i < count; i++) sum += values[i] / 2;
    return sum;
}

template <class T, int N, bool negates> __global__ void halves(T* y) {
    __shared__ T tile[N + 1];
    for (int i = 0; i <= N; i++) tile[i] = y[0] + i;
    // This comment has a brace }, a $sign and an f32 in it.
    T sum = halve_all(tile, N + 1);
    if (negates) sum = -sum;
    y[0] = sum;
    y[1] = sizeof tile;
}

template __global__ void halves<int, 2, false>(int*);
template __global__ void halves<int, 3, false>(int*);
template __global__ void halves<int, 4, false>(int*);
template __global__ void halves<short, 4, true>(short*);
template __global__ void halves<float, 1, false>(float*);
template __global__ void halves<float, 3, false>(float*);
template __global__ void halves<double, 2, false>(double*);

// A literal is rounded for each type, and the launch bound is a parameter.
template <class T, int THREADS> __global__ void __launch_bounds__(THREADS) roots(T* y) {
    y[0] = sqrt(y[0]) * T(0.1);
    y[1] = -y[1] + THREADS;
}

template __global__ void roots<float, 32>(float*);
template __global__ void roots<double, 64>(double*);

// Each instance has shared memory of its own, so no generic function can stand for them.
template <int ID> __device__ int remember(int value) {
    __shared__ int last;
    int old = last;
    last = value + ID;
    return old;
}

__global__ void memories(int* y) {
    remember<1>(10), remember<2>(20), remember<3>(30);
    y[0] = remember<1>(0) * 10000 + remember<2>(0) * 100 + remember<3>(0);
}

// The types decide which of the two conversions there are, and whether `x` may alias `y`.
template <class In, class Out> __global__ void tripled(const In* x, Out* y) { y[0] = 3.0f * float(x[0]); }

template __global__ void tripled(const float*, float*);
template __global__ void tripled(const half*, float*);
template __global__ void tripled(const float*, nv_bfloat16*);
template __global__ void tripled(const nv_bfloat16*, half*);

// With `SIZE` as small as 1, the dead branch would divide by zero and index past the array.
template <int SIZE> struct Ring {
    static constexpr int LAST = SIZE - 1;
    int slots[SIZE];

    __device__ int spread() const {
        int total = slots[0];
        if (LAST > 0) total += slots[1] + 60 / LAST;
        return total;
    }
};

template <int SIZE> __global__ void rings(int* y) {
    Ring<SIZE> ring;
    for (int i = 0; i < SIZE; i++) ring.slots[i] = y[0] + i;
    y[0] = ring.spread();
}

template __global__ void rings<1>(int*);
template __global__ void rings<2>(int*);
template __global__ void rings<4>(int*);
