// Small containers, class hierarchies, and CUB's rearrangements.
#include <cstddef>
#include <cub/cub.cuh>
#include <cuda/std/optional>
#include <cuda/std/span>
#include <cuda/std/tuple>
#include <thrust/complex.h>

__device__ cuda::std::tuple<int, short, int> divided(int a, int b) { return {a / b, short(a % b), b}; }

__device__ cuda::std::optional<int> find(cuda::std::span<const int> all, int wanted) {
    for (size_t i = 0; i < all.size(); i++)
        if (all[i] == wanted) return int(i);
    return cuda::std::nullopt;
}

__global__ void containers(int n, int* out) {
    auto [quotient, rest, divisor] = divided(n, 5);
    int a, b, c;
    cuda::std::tie(a, b, c) = divided(100, n);
    cuda::std::span<int> all(out, 4);
    out[0] = find(all.subspan(1), n).value_or(-1) * 10 + find(all, 1234).has_value();
    out[1] = quotient * 100 + rest * 10 + divisor;
    out[2] = a * 100 + b + c;
    out[3] = cuda::std::get<1>(cuda::std::make_tuple(1, n)) + "abc"[n % 3];
}

__global__ void rotated(thrust::complex<float>* z) {
    z[0] *= z[1];
    z[1] = 2.0f - thrust::conj(z[1]) / 4.0f;
}

template <class Shape> struct Measured {
    __device__ int doubled() const { return 2 * static_cast<const Shape*>(this)->area(); }
};
template <class Shape> struct Placed {
    double x;
    int floor;
    __device__ Shape& self() { return static_cast<Shape&>(*this); }
};
struct Square : Measured<Square>, Placed<Square> {
    int side;
    __device__ int area() const { return side * side; }
};

typedef float __attribute__((aligned(16))) aligned_float;
typedef aligned_float real;
struct Spaced { char tag; real value; };

__global__ void classes(int n, int* out) {
    Square square;
    square.side = n;
    square.self().side++;
    out[0] = square.doubled();
    out[1] = sizeof(Square) * 10000 + sizeof(Spaced) * 100 + offsetof(Spaced, value);
    while (int left = n / 2) n = left, out[2]++;
    switch (int twice = 2 * square.side; twice) {
        case 9: break;
        case 18: out[3] = twice;
    }
    out[4] = __viaddmin_s16x2_relu(0x7fff0005, 0x00010001, 0x00090009) + __vimax3_s32(n, -3, 70);
}

__global__ void sorted(float* keys, int* places) {
    typedef cub::BlockRadixSort<float, 64, 2, int> Sort;
    __shared__ Sort::TempStorage storage;
    int first = 2 * threadIdx.x, own_places[2] = {first, first + 1};
    float own[2] = {keys[first], keys[first + 1]};
    Sort(storage).SortDescendingBlockedToStriped(own, own_places);
    for (int i = 0; i < 2; i++) keys[i * 64 + threadIdx.x] = own[i], places[i * 64 + threadIdx.x] = own_places[i];
}

struct Minus { __device__ int operator()(int a, int b) const { return a - b; } };

// The gaps between the values, once they are sorted by their low three bits.
__global__ void gaps(int* values) {
    int own[2] = {values[threadIdx.x], values[32 + threadIdx.x]};
    cub::BlockExchange<int, 32, 2>().StripedToBlocked(own, own);
    cub::BlockRadixSort<int, 32, 2>().Sort(own, 0, 3);
    cub::BlockAdjacentDifference<int, 32>().SubtractLeft(own, own, Minus());
    values[2 * threadIdx.x] = own[0], values[2 * threadIdx.x + 1] = own[1];
}
