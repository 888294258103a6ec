// C's and GNU's older corners, and what nvcc accepts beyond the standard.
#include <algorithm>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <initializer_list>

struct Packet {
    unsigned kind : 3, : 2, length : 20;
    int offset : 9;  // does not fit in the first word
    bool is_last : 1;
    short tail;
};

struct Flags {
    unsigned char low : 4, high : 4;
    __device__ Flags(int n) : low(n), high(n >> 1) {}
};

__global__ void bit_fields(int n, Packet* packets) {
    Packet own = {5, 1000, -3, true, 9};
    own.kind += n;
    own.offset = own.offset * 100;
    packets[0] = own;
    int next = 1;
    packets[next++].length -= 2;
    packets[1].offset = packets[1].kind++ + next;
    Flags flags(n + 10);
    packets[1].tail = own.offset + flags.low + flags.high + (own.kind = 31);
}

#define LARGER(a, b) ({ int first = (a), second = (b); first > second ? first : second; })

__global__ void jumps(int n, int* out) {
    int steps = 0, first = 7;
    if (n == 1) goto again;
    steps = 100;
again:
    if (n == 1) goto done;
    steps++;
    for (int tries = 0; tries < 1; tries++)
        if (n % 2) {
            n = 3 * n + 1;
            goto again;
        }
    n /= 2;
    goto again;
done:
    out[0] = steps;
    int larger = LARGER(steps++, 4);
    out[1] = larger + steps + first;
    for (int width : {32, n + 1, 4}) out[2] = out[2] * 100 + width;
    out[3] = std::max({first, larger, 9}) - std::min({3, n});
}

template <class T> struct Scale {
    template <int times> static __device__ T by(T a, T b) { return (a + b) * times; }
};
template <class T, int times> __device__ T scaled(T x) { return Scale<T>::by<times>(x, 1); }

template <class T> struct alignas(T) Bytes { char first; };

// One name, with another meaning in each namespace.
namespace narrow { typedef short unit; __device__ unit* second(unit* all) { return all + 1; } }
namespace wide { typedef long long unit; __device__ int size(short* all) { return sizeof(*narrow::second(all)) * 10 + sizeof(unit); } }

__global__ void names(short* out) {
    out[0] = scaled<int, 3>(out[0]);
    out[1] = sizeof(Bytes<double2>) + alignof(Bytes<short>);
    out[2] = wide::size(out);
}

#define CELL(x, y) (((y) + 1) * (width + 2) + (x) + 1 + plane)

__global__ void cross(int width, int* grid) {
    for (int plane = 0; plane < 10; plane += 9)
        grid[CELL(0, 0)] = grid[CELL(-1, 0)] + 10 * grid[CELL(width, 0)] + 100 * grid[CELL(0, width - 2)];
}

namespace cg = cooperative_groups;

__device__ int position(cg::thread_group group) {
    group.sync();
    return group.size() * 100 + group.thread_rank();
}

__global__ void groups(int4* out) {
    auto block = cg::this_thread_block();
    auto third = cg::labeled_partition(cg::tiled_partition<32>(block), threadIdx.x % 3);
    int sum = cg::reduce(third, int(threadIdx.x), cg::plus<int>());
    out[threadIdx.x] = {position(block) * 1000 + position(cg::tiled_partition(block, 4)), sum,
                        int(third.ballot(threadIdx.x % 2)), int(third.shfl_down(threadIdx.x, 2))};
}

__global__ void packed(unsigned a, unsigned b, unsigned* out) {
    out[0] = __vabsss4(a), out[1] = __vneg2(a), out[2] = __vavgs4(a, b), out[3] = __vsadu4(a, b), out[4] = __vsetlts4(a, b);
}
