// CUB's collectives that move items between the threads of a block. Their results do not depend on the method.
#pragma once

#include "collectives.h"

namespace cub {
struct NullType {};

#define __CUB_STORAGE(name, ...)                        \
    struct TempStorage { __VA_ARGS__; };                \
    TempStorage* storage;                               \
    __device__ name(TempStorage& given) : storage(&given) {} \
    __device__ name() {                                 \
        __shared__ TempStorage own;                     \
        storage = &own;                                 \
    }

// Gives each item to the place `to` in the tile. A thread then holds consecutive places, or every `threads`-th.
template <int threads, int items, class T>
__device__ void __move_items(T* tile, int rank, T (&values)[items], const int (&to)[items], bool is_striped) {
    for (int i = 0; i < items; i++) tile[to[i]] = values[i];
    __syncthreads();
    for (int i = 0; i < items; i++) values[i] = tile[is_striped ? i * threads + rank : rank * items + i];
}

template <class T, int x, int items, bool = false, int y = 1, int z = 1> struct BlockExchange {
    __CUB_STORAGE(BlockExchange, T tile[x * y * z * items])
    __device__ void __exchange(T (&in)[items], T (&out)[items], bool to_striped) {
        int rank = __rank<y, z>(), to[items];
        for (int i = 0; i < items; i++) out[i] = in[i], to[i] = to_striped ? rank * items + i : i * x * y * z + rank;
        __move_items<x * y * z>(storage->tile, rank, out, to, to_striped);
    }
    __device__ void BlockedToStriped(T (&in)[items], T (&out)[items]) { __exchange(in, out, true); }
    __device__ void StripedToBlocked(T (&in)[items], T (&out)[items]) { __exchange(in, out, false); }
    __device__ void BlockedToStriped(T (&both)[items]) { __exchange(both, both, true); }
    __device__ void StripedToBlocked(T (&both)[items]) { __exchange(both, both, false); }
};

template <class T, int x, int y = 1, int z = 1> struct BlockAdjacentDifference {
    __CUB_STORAGE(BlockAdjacentDifference, T edges[x * y * z])
    template <int items, class U, class Op> __device__ void SubtractLeft(T (&in)[items], U (&out)[items], Op subtract) {
        int rank = __rank<y, z>();
        storage->edges[rank] = in[items - 1];
        __syncthreads();
        for (int i = items - 1; i > 0; i--) out[i] = subtract(in[i], in[i - 1]);
        out[0] = rank == 0 ? U(in[0]) : U(subtract(in[0], storage->edges[rank - 1]));
    }
    template <int items, class U, class Op> __device__ void SubtractRight(T (&in)[items], U (&out)[items], Op subtract) {
        int rank = __rank<y, z>();
        storage->edges[rank] = in[0];
        __syncthreads();
        for (int i = 0; i < items - 1; i++) out[i] = subtract(in[i], in[i + 1]);
        out[items - 1] = rank == x * y * z - 1 ? U(in[items - 1]) : U(subtract(in[items - 1], storage->edges[rank + 1]));
    }
};

// A key's bits, changed so that their order is the key's. The two zeros of a float are one key.
template <class T> __device__ std::enable_if_t<std::is_integral<T>::value, unsigned long long> __ordered(T key) {
    return (unsigned long long)key ^ (unsigned long long)std::is_signed<T>::value << 8 * sizeof(T) - 1;
}
__device__ inline unsigned __ordered(float key) {
    int bits = __float_as_int(key);
    return bits == INT_MIN || bits >= 0 ? bits | INT_MIN : ~bits;
}
__device__ inline unsigned long long __ordered(double key) {
    long long bits = __double_as_longlong(key);
    return bits == LLONG_MIN || bits >= 0 ? bits | LLONG_MIN : ~bits;
}

// A stable sort by two bits at a time. The four counts of a round each have 16 bits of one sum.
template <class Key, int x, int items, class Value = NullType> struct BlockRadixSort {
    typedef BlockScan<unsigned long long, x> Scan;
    __CUB_STORAGE(BlockRadixSort, typename Scan::TempStorage sums; union { Key keys[x * items]; Value values[x * items]; })
    __device__ void __sort(Key (&keys)[items], Value (&values)[items], int first, int end, bool descends, bool ends_striped) {
        if (x * items > 65535) __refuse("a sort of more than 65,535 items in a block is not supported");
        for (int bit = first; bit == first || bit < end; bit += 2) {
            int to[items], digits[items];
            unsigned long long before = 0, total;
            for (int i = 0; i < items; i++) {
                digits[i] = (descends ? ~__ordered(keys[i]) : __ordered(keys[i])) >> bit & (1 << min(end - bit, 2)) - 1;
                before += 1ull << 16 * digits[i];
            }
            Scan(storage->sums).ExclusiveSum(before, before, total);
            before += total * 0x0001000100010000;
            for (int i = 0; i < items; i++) {
                to[i] = before >> 16 * digits[i] & 0xffff;
                before += 1ull << 16 * digits[i];
            }
            bool is_striped = ends_striped && bit + 2 >= end;
            __move_items<x>(storage->keys, threadIdx.x, keys, to, is_striped);
            if (!std::is_same<Value, NullType>::value) {
                __syncthreads();
                __move_items<x>(storage->values, threadIdx.x, values, to, is_striped);
            }
        }
    }
#define __CUB_SORT(name, descends, ends_striped)                                                                    \
    __device__ void name(Key (&keys)[items], Value (&values)[items], int first = 0, int end = 8 * sizeof(Key)) {    \
        __sort(keys, values, first, end, descends, ends_striped);                                                   \
    }                                                                                                               \
    __device__ void name(Key (&keys)[items], int first = 0, int end = 8 * sizeof(Key)) {                            \
        Value values[items] = {};                                                                                   \
        __sort(keys, values, first, end, descends, ends_striped);                                                   \
    }
    __CUB_SORT(Sort, false, false) __CUB_SORT(SortBlockedToStriped, false, true)
    __CUB_SORT(SortDescending, true, false) __CUB_SORT(SortDescendingBlockedToStriped, true, true)
};
}
