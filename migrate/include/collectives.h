// CUB's reductions, scans, loads and stores for a warp and for a block. Floats are combined in CUB's
// order. Where that order depends on CUB's version or tuning, only integers are accepted.
#pragma once

#include <functional>

#define CUB_VERSION 300001

namespace cub {
enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
enum BlockLoadAlgorithm {
    BLOCK_LOAD_DIRECT, BLOCK_LOAD_STRIPED, BLOCK_LOAD_VECTORIZE, BLOCK_LOAD_TRANSPOSE, BLOCK_LOAD_WARP_TRANSPOSE,
    BLOCK_LOAD_WARP_TRANSPOSE_TIMESLICED
};
enum BlockStoreAlgorithm {
    BLOCK_STORE_DIRECT, BLOCK_STORE_STRIPED, BLOCK_STORE_VECTORIZE, BLOCK_STORE_TRANSPOSE, BLOCK_STORE_WARP_TRANSPOSE,
    BLOCK_STORE_WARP_TRANSPOSE_TIMESLICED
};

template <class K, class V> struct KeyValuePair {
    typedef K Key;
    typedef V Value;
    K key;
    V value;
    KeyValuePair() = default;
    __both KeyValuePair(K key, V value) : key(key), value(value) {}
};
#define __CUB_OPERATOR(name, result) \
    struct name { template <class T> __both T operator()(T a, T b) const { return result; } };
__CUB_OPERATOR(Sum, a + b) __CUB_OPERATOR(Max, b > a ? b : a) __CUB_OPERATOR(Min, b < a ? b : a)
__CUB_OPERATOR(ArgMax, b.value > a.value || a.value == b.value && b.key < a.key ? b : a)
__CUB_OPERATOR(ArgMin, b.value < a.value || a.value == b.value && b.key < a.key ? b : a)

// A pair may have padding, which is no part of its value.
#define __CUB_SHUFFLE(name)                                                                                       \
    using ::name;                                                                                                 \
    template <class K, class V> __device__ KeyValuePair<K, V> name(unsigned mask, KeyValuePair<K, V> pair, int lane, int width) { \
        return {name(mask, pair.key, lane, width), name(mask, pair.value, lane, width)};                          \
    }
__CUB_SHUFFLE(__from_above) __CUB_SHUFFLE(__from_below) __CUB_SHUFFLE(__from_lane)

template <int lanes> __device__ unsigned __group_mask() {
    if (lanes > 32 || lanes & lanes - 1) __refuse("a warp of CUB's is supported only if its size is a power of two");
    return lanes == 32 ? 0xffffffff : (1u << lanes % 32) - 1 << __lane_id() / lanes * lanes;
}
template <int y, int z> __device__ int __rank() {
    return (z > 1 ? threadIdx.z * blockDim.y * blockDim.x : 0) + (y > 1 ? threadIdx.y * blockDim.x : 0) + threadIdx.x;
}
template <class T> __device__ void __needs_any_order() {
    if (!std::is_integral<T>::value) __refuse("this form of CUB's collective is supported only on integers");
}

template <class T, int lanes = 32> struct WarpReduce {
    struct TempStorage {};
    __device__ WarpReduce(TempStorage&) {}
    template <class Op> static __device__ T Reduce(T value, Op combine, int valid = lanes) {
        for (int step = 1; step < lanes; step *= 2) {
            T above = __from_above(__group_mask<lanes>(), value, step, lanes);
            if (int(__lane_id() % lanes) + step < valid) value = combine(value, above);
        }
        return value;
    }
    static __device__ T Sum(T value, int valid = lanes) { return Reduce(value, cub::Sum(), valid); }
};

template <class T, int lanes = 32> struct WarpScan {
    struct TempStorage {};
    __device__ WarpScan(TempStorage&) {}
    static __device__ T Broadcast(T value, unsigned lane) { return __from_lane(__group_mask<lanes>(), value, lane, lanes); }
    template <class Op> static __device__ void InclusiveScan(T value, T& out, Op combine) {
        for (int step = 1; step < lanes; step *= 2) {
            T below = __from_below(__group_mask<lanes>(), value, step, lanes);
            if (int(__lane_id() % lanes) >= step) value = combine(below, value);
        }
        out = value;
    }
    template <class Op> static __device__ void InclusiveScan(T value, T& out, Op combine, T& total) {
        InclusiveScan(value, out, combine);
        total = Broadcast(out, lanes - 1);
    }
    template <class Op> static __device__ void ExclusiveScan(T value, T& out, T first, Op combine, T& total) {
        InclusiveScan(value, value, combine, total);
        T below = __from_below(__group_mask<lanes>(), T(combine(first, value)), 1, lanes);
        out = __lane_id() % lanes == 0 ? first : below;
    }
    template <class Op> static __device__ void ExclusiveScan(T value, T& out, T first, Op combine) {
        T total;
        ExclusiveScan(value, out, first, combine, total);
    }
    static __device__ void InclusiveSum(T value, T& out) { InclusiveScan(value, out, cub::Sum()); }
    static __device__ void InclusiveSum(T value, T& out, T& total) { InclusiveScan(value, out, cub::Sum(), total); }
    static __device__ void ExclusiveSum(T value, T& out) { ExclusiveScan(value, out, T(), cub::Sum()); }
    static __device__ void ExclusiveSum(T value, T& out, T& total) { ExclusiveScan(value, out, T(), cub::Sum(), total); }
};

// The members that both of a block's collectives start with.
#define __CUB_BLOCK(name)                                                                                    \
    static constexpr int threads = x * y * z, lanes = threads < 32 ? threads : 32, warps = (threads + 31) / 32; \
    struct TempStorage { T totals[warps]; };                                                                 \
    T* totals;                                                                                               \
    __device__ name(TempStorage& storage) : totals(storage.totals) {}                                        \
    __device__ name() {                                                                                      \
        __shared__ TempStorage storage;                                                                      \
        totals = storage.totals;                                                                             \
    }

template <class T, int x, BlockReduceAlgorithm algorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int y = 1, int z = 1>
struct BlockReduce {
    __CUB_BLOCK(BlockReduce)
    template <class Op> __device__ T Reduce(T value, Op combine, int valid = threads) {
        if (threads % lanes != 0) __refuse("a block of CUB's is supported only if it has whole warps");
        if (algorithm != BLOCK_REDUCE_WARP_REDUCTIONS) __needs_any_order<T>();
        int rank = __rank<y, z>(), warp = rank / lanes;
        value = WarpReduce<T, lanes>::Reduce(value, combine, min(valid - warp * lanes, lanes));
        if (rank % lanes == 0) totals[warp] = value;
        __syncthreads();
        if (rank == 0)
            for (int next = 1; next < warps; next++)
                if (next * lanes < valid) value = combine(value, totals[next]);
        return value;
    }
    template <int items, class Op> __device__ T Reduce(T (&values)[items], Op combine) {
        if (items > 2) __needs_any_order<T>();
        T own = values[0];
        for (int i = 1; i < items; i++) own = combine(own, values[i]);
        return Reduce(own, combine);
    }
    __device__ T Sum(T value, int valid = threads) { return Reduce(value, cub::Sum(), valid); }
    template <int items> __device__ T Sum(T (&values)[items]) { return Reduce(values, cub::Sum()); }
};

template <class T, int x, BlockScanAlgorithm algorithm = BLOCK_SCAN_RAKING, int y = 1, int z = 1>
struct BlockScan {
    __CUB_BLOCK(BlockScan)
    // Combines the values of the threads before this one. Thread 0 has none, and gets any value.
    template <class Op> __device__ T __before(T value, Op combine, T& total) {
        if (threads % lanes != 0) __refuse("a block of CUB's is supported only if it has whole warps");
        __needs_any_order<T>();
        int rank = __rank<y, z>(), warp = rank / lanes;
        WarpScan<T, lanes>::InclusiveScan(value, value, combine);
        if (rank % lanes == lanes - 1) totals[warp] = value;
        T before = __from_below(__group_mask<lanes>(), value, 1, lanes);
        __syncthreads();
        T sum = totals[0];
        for (int next = 1; next < warps; next++) {
            if (next == warp) before = rank % lanes == 0 ? sum : T(combine(sum, before));
            sum = combine(sum, totals[next]);
        }
        total = sum;
        return before;
    }
    template <int items, class Op> __device__ void InclusiveScan(T (&in)[items], T (&out)[items], Op combine, T& total) {
        T own = in[0];
        for (int i = 1; i < items; i++) own = combine(own, in[i]);
        T running = __before(own, combine, total);
        for (int i = 0; i < items; i++) out[i] = running = i == 0 && __rank<y, z>() == 0 ? in[0] : T(combine(running, in[i]));
    }
    template <int items, class Op> __device__ void ExclusiveScan(T (&in)[items], T (&out)[items], T first, Op combine, T& total) {
        T own = in[0];
        for (int i = 1; i < items; i++) own = combine(own, in[i]);
        T before = __before(own, combine, total), running = __rank<y, z>() == 0 ? first : T(combine(first, before));
        for (int i = 0; i < items; i++) {
            T item = in[i];
            out[i] = running;
            running = combine(running, item);
        }
    }
    template <class Op> __device__ void InclusiveScan(T value, T& out, Op combine, T& total) {
        T before = __before(value, combine, total);
        out = __rank<y, z>() == 0 ? value : T(combine(before, value));
    }
    template <class Op> __device__ void ExclusiveScan(T value, T& out, T first, Op combine, T& total) {
        T before = __before(value, combine, total);
        out = __rank<y, z>() == 0 ? first : T(combine(first, before));
    }
#define __CUB_SCANS(IN, OUT, ...)                                                                                     \
    template <__VA_ARGS__ class Op> __device__ void InclusiveScan(IN, OUT, Op combine) { T total; InclusiveScan(in, out, combine, total); } \
    template <__VA_ARGS__ class Op> __device__ void ExclusiveScan(IN, OUT, T first, Op combine) { T total; ExclusiveScan(in, out, first, combine, total); } \
    template <__VA_ARGS__ class Op = cub::Sum> __device__ void InclusiveSum(IN, OUT) { InclusiveScan(in, out, Op()); }  \
    template <__VA_ARGS__ class Op = cub::Sum> __device__ void InclusiveSum(IN, OUT, T& total) { InclusiveScan(in, out, Op(), total); } \
    template <__VA_ARGS__ class Op = cub::Sum> __device__ void ExclusiveSum(IN, OUT) { ExclusiveScan(in, out, T(), Op()); } \
    template <__VA_ARGS__ class Op = cub::Sum> __device__ void ExclusiveSum(IN, OUT, T& total) { ExclusiveScan(in, out, T(), Op(), total); }
    __CUB_SCANS(T in, T& out, ) __CUB_SCANS(T (&in)[items], T (&out)[items], int items, )
};

// Every algorithm but the striped one gives a thread consecutive items. Those that pass them through
// shared memory have a barrier in them, which code may rely on.
#define __CUB_TILE(name, striped, transposed)                                                               \
    struct TempStorage {};                                                                                  \
    __device__ name() {}                                                                                    \
    __device__ name(TempStorage&) {}                                                                        \
    static __device__ int __place(int item) {                                                               \
        return algorithm == striped ? item * x * y * z + __rank<y, z>() : __rank<y, z>() * items + item;    \
    }                                                                                                       \
    static __device__ void __exchange() { if (algorithm == transposed) __syncthreads(); }

template <class T, int x, int items, BlockLoadAlgorithm algorithm = BLOCK_LOAD_DIRECT, int y = 1, int z = 1>
struct BlockLoad {
    __CUB_TILE(BlockLoad, BLOCK_LOAD_STRIPED, BLOCK_LOAD_TRANSPOSE)
    template <class From> static __device__ void Load(From tile, T (&out)[items], int valid = x * y * z * items) {
        for (int i = 0; i < items; i++)
            if (__place(i) < valid) out[i] = tile[__place(i)];
        __exchange();
    }
    template <class From, class U> static __device__ void Load(From tile, T (&out)[items], int valid, U filler) {
        for (int i = 0; i < items; i++) out[i] = filler;
        Load(tile, out, valid);
    }
};

template <class T, int x, int items, BlockStoreAlgorithm algorithm = BLOCK_STORE_DIRECT, int y = 1, int z = 1>
struct BlockStore {
    __CUB_TILE(BlockStore, BLOCK_STORE_STRIPED, BLOCK_STORE_TRANSPOSE)
    template <class To> static __device__ void Store(To tile, T (&in)[items], int valid = x * y * z * items) {
        __exchange();
        for (int i = 0; i < items; i++)
            if (__place(i) < valid) tile[__place(i)] = in[i];
    }
};
}
