// Structs, classes and templates.

#include "bounds.cuh"

struct Padded {
    char tag;
    double weight;
    short counts[3];
};

struct __align__(16) Aligned { int value; };

union Pun {
    float number;
    unsigned bits;
};

__global__ void layout(Padded one, const Padded* many, unsigned* out) {
    out[0] = sizeof(Padded);
    out[1] = sizeof(Aligned);
    out[2] = (const char*)&many[1].counts[2] - (const char*)many;
    out[3] = one.tag + one.counts[1] + many[1].weight;
    Pun pun;
    pun.number = 1.0f;
    out[4] = pun.bits;
    float4 quad = make_float4(1, 2, 3, 4);
    out[5] = reinterpret_cast<float*>(&quad)[2];
}

// Evaluates x * x - x over an interval.
template <typename T>
__global__ void parabola(T low, T high, T* out) {
    Bounds<T> x(low, high);
    Bounds<T> y = x * x - x;
    out[0] = y.lower();
    out[1] = y.upper();
}

template __global__ void parabola<float>(float, float, float*);

struct Counter {
    int total = 100;
    __device__ Counter& add(int amount) {
        total += amount;
        return *this;
    }
};

struct Scaled : Counter {
    int factor;
    __device__ explicit Scaled(int factor) : factor(factor) {}
    __device__ operator int() const { return total * factor; }
};

__device__ void add_twice(int& sum, const int& amount) {
    sum += amount;
    sum += amount;
}

template <int N, typename F>
__device__ void repeat(F step) {
    for (int i = 0; i < N; i++) step(i);
}

__global__ void classes(int n, int* out) {
    Scaled scaled(n);
    scaled.add(1).add(2);
    out[0] = scaled;

    // Both references name one variable.
    int both = n;
    add_twice(both, both);
    out[1] = both;

    int sum = 0;
    repeat<4>([&sum, n](int i) { sum += i * n; });
    out[2] = sum;
}
