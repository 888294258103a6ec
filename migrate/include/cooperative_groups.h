// The groups of a block, and of tiles that fit in a warp.
#pragma once

namespace cooperative_groups {
struct thread_block {
    static __device__ void sync() { __syncthreads(); }
    static __device__ unsigned size() { return blockDim.x * blockDim.y * blockDim.z; }
    static __device__ unsigned num_threads() { return size(); }
    static __device__ unsigned thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }
    static __device__ dim3 group_index() { return blockIdx; }
    static __device__ dim3 thread_index() { return threadIdx; }
    static __device__ dim3 group_dim() { return blockDim; }
    static __device__ dim3 dim_threads() { return blockDim; }
};
__device__ inline thread_block this_thread_block() { return {}; }
// Only a tile of several warps uses this memory.
template <unsigned = 1024, unsigned = 0> struct block_tile_memory {};
template <unsigned a, unsigned b> __device__ thread_block this_thread_block(block_tile_memory<a, b>&) { return {}; }

struct grid_group {
    static __device__ unsigned long long num_blocks() { return (unsigned long long)gridDim.x * gridDim.y * gridDim.z; }
    static __device__ unsigned long long block_rank() {
        return ((unsigned long long)blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static __device__ unsigned long long size() { return num_blocks() * thread_block::size(); }
    static __device__ unsigned long long num_threads() { return size(); }
    static __device__ unsigned long long thread_rank() { return block_rank() * thread_block::size() + thread_block::thread_rank(); }
    static __device__ void sync() { __grid_sync(); }
    static __device__ void __grid_sync();
};
__device__ inline grid_group this_grid() { return {}; }

template <unsigned threads> struct __block_tile {
    static constexpr __device__ unsigned size() { return threads; }
    static constexpr __device__ unsigned num_threads() { return threads; }
    static __device__ unsigned thread_rank() { return thread_block::thread_rank() % threads; }
    static __device__ unsigned meta_group_rank() { return thread_block::thread_rank() / threads; }
    static __device__ unsigned meta_group_size() { return (thread_block::size() + threads - 1) / threads; }
    static __device__ unsigned first_lane() { return threads == 32 ? 0 : __lane_id() / threads * threads; }
    static __device__ unsigned mask() {
        if (threads > 32) __refuse("a tile of more than one warp is not supported");
        return 0xffffffff >> (32 - threads) << first_lane();
    }
    static __device__ void sync() { __syncwarp(mask()); }
    static __device__ int any(int vote) { return __any_sync(mask(), vote); }
    static __device__ int all(int vote) { return __all_sync(mask(), vote); }
    static __device__ unsigned ballot(int vote) { return (__ballot_sync(mask(), vote) & mask()) >> first_lane(); }
    template <class T> static __device__ unsigned match_any(T value) { return __match_any_sync(mask(), value) >> first_lane(); }
    template <class T> static __device__ T shfl(T value, int lane) { return __from_lane(mask(), value, lane, threads); }
    template <class T> static __device__ T shfl_up(T value, unsigned delta) { return __from_below(mask(), value, delta, threads); }
    template <class T> static __device__ T shfl_down(T value, unsigned delta) { return __from_above(mask(), value, delta, threads); }
    template <class T> static __device__ T shfl_xor(T value, unsigned bits) { return __from_partner(mask(), value, bits, threads); }
};
// Only a tile of a block has a translation, so the parent makes no difference.
template <unsigned threads, class Parent = void> using thread_block_tile = __block_tile<threads>;
template <unsigned threads> __device__ thread_block_tile<threads> tiled_partition(thread_block) { return {}; }

// The lanes that are together where it is made.
struct coalesced_group {
    unsigned lanes;
    __device__ unsigned size() const { return __popc(lanes); }
    __device__ unsigned num_threads() const { return size(); }
    __device__ unsigned thread_rank() const { return __popc(lanes & (1u << __lane_id()) - 1); }
    __device__ void sync() const { __syncwarp(lanes); }
    __device__ int any(int vote) const { return __any_sync(lanes, vote); }
    __device__ int all(int vote) const { return __all_sync(lanes, vote); }
    // Each lane's bit is at its rank.
    __device__ unsigned ballot(int vote) const { return __reduce_or_sync(lanes, unsigned(vote != 0) << thread_rank()); }
    template <class T> __device__ T shfl_down(T value, unsigned delta) const {
        return shfl(value, thread_rank() + (delta < size() - thread_rank() ? delta : 0));
    }
    template <class T> __device__ T shfl_up(T value, unsigned delta) const {
        return shfl(value, thread_rank() - (delta <= thread_rank() ? delta : 0));
    }
    template <class T> __device__ T shfl(T value, unsigned rank) const {
        unsigned rest = lanes;
        for (unsigned skipped = 0; skipped < rank; skipped++) rest &= rest - 1;
        return __from_lane(lanes, value, __ffs(rest) - 1, 32);
    }
};
__device__ inline coalesced_group coalesced_threads() { return {__activemask()}; }

template <class T> __device__ coalesced_group labeled_partition(coalesced_group group, T label) {
    return {__match_any_sync(group.lanes, label)};
}
template <unsigned threads, class T> __device__ coalesced_group labeled_partition(thread_block_tile<threads> tile, T label) {
    return {__match_any_sync(tile.mask(), label)};
}
template <class Group> __device__ coalesced_group binary_partition(Group group, bool side) { return labeled_partition(group, int(side)); }

// A block, or else some lanes of a warp.
struct thread_group {
    bool is_block;
    coalesced_group part;
    __device__ thread_group(thread_block) : is_block(true), part{0} {}
    __device__ thread_group(coalesced_group group) : is_block(false), part(group) {}
    template <unsigned threads> __device__ thread_group(thread_block_tile<threads> tile) : is_block(false), part{tile.mask()} {}
    __device__ unsigned size() const { return is_block ? thread_block::size() : part.size(); }
    __device__ unsigned num_threads() const { return size(); }
    __device__ unsigned thread_rank() const { return is_block ? thread_block::thread_rank() : part.thread_rank(); }
    __device__ void sync() const { is_block ? __syncthreads() : part.sync(); }
};
__device__ inline thread_group tiled_partition(thread_block, unsigned threads) {
    return coalesced_group{0xffffffff >> (32 - threads) << (__lane_id() & -threads)};
}

template <class Group> __device__ void sync(Group group) { group.sync(); }
template <class Group> __device__ void synchronize(Group group) { group.sync(); }

#define __COMBINER(name, result) \
    template <class T> struct name { __device__ T operator()(T a, T b) const { return result; } };
__COMBINER(plus, a + b) __COMBINER(less, b < a ? b : a) __COMBINER(greater, a < b ? b : a)
__COMBINER(bit_and, a & b) __COMBINER(bit_or, a | b) __COMBINER(bit_xor, a ^ b)

template <unsigned threads, class T, class Combine>
__device__ T reduce(thread_block_tile<threads> tile, T value, Combine combine) {
    // A butterfly from the widest step down, which is the order that CUDA rounds in.
    for (unsigned step = threads / 2; step > 0; step /= 2) value = combine(value, tile.shfl_xor(value, step));
    return value;
}

// With integers, the order does not matter.
template <class T, class Combine>
__device__ std::enable_if_t<std::is_integral<T>::value, T> reduce(coalesced_group group, T value, Combine combine) {
    T all = group.shfl(value, 0);
    for (unsigned rank = 1; rank < group.size(); rank++) all = combine(all, group.shfl(value, rank));
    return all;
}

template <unsigned threads, class T, class Combine = plus<T>>
__device__ T inclusive_scan(thread_block_tile<threads> tile, T value, Combine combine = {}) {
    for (unsigned step = 1; step < threads; step *= 2) {
        T below = tile.shfl_up(value, step);
        if (tile.thread_rank() >= step) value = combine(value, below);
    }
    return value;
}

template <unsigned threads, class T>
__device__ std::enable_if_t<std::is_integral<T>::value, T> exclusive_scan(thread_block_tile<threads> tile, T value, plus<T> = {}) {
    return inclusive_scan(tile, value) - value;
}
}
