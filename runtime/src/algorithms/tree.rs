//! The order in which elements are combined, which only their number decides.
//!
//! A *node* is a run of 2^k elements that starts at a multiple of 2^k, and its value combines those
//! of its two halves. The elements before index `n` are one node for each bit that is set in `n`.
//! A reduction combines these from the right, and a prefix of a scan from the left. Any tile whose
//! size is a power of two is a node, so each device may choose its own.

use bytemuck::Pod;

use crate::warp::{self, ALL_LANES, WARP_SIZE};

/// The most elements that a thread holds at once.
pub const LONGEST_RUN: usize = 32;

/// The elements of a run on the CPU.
pub const RUN: usize = 16;

/// Consecutive elements. `len` is a power of two, and only the first `count` exist.
#[derive(Clone, Copy)]
pub struct Run<T> {
    pub values: [T; LONGEST_RUN],
    pub len: usize,
    pub count: usize,
}

/// The lowest bit that is set in `n`: the size of the last node before index `n`.
#[inline(always)]
pub fn last_node(n: usize) -> usize {
    n & n.wrapping_neg()
}

impl<T: Pod> Run<T> {
    #[inline(always)]
    pub fn new(len: usize, count: usize, element: impl Fn(usize) -> T) -> Self {
        let value = |index| if index < len && index < count { element(index) } else { T::zeroed() };
        Self { values: core::array::from_fn(value), len, count }
    }

    /// Combines all that exist, of which there must be one.
    #[inline(always)]
    pub fn total(mut self, combine: impl Fn(T, T) -> T) -> T {
        // Each node is kept at its start.
        for level in 0..LONGEST_RUN.ilog2() {
            for pair in 0..LONGEST_RUN / 2 {
                let (left, right) = ((2 * pair) << level, (2 * pair + 1) << level);
                if right < self.len && right < self.count {
                    self.values[left] = combine(self.values[left], self.values[right]);
                }
            }
        }
        self.values[0]
    }

    /// The last node that ends with each element. If the run is full, the last of them is its total.
    #[inline(always)]
    pub fn nodes(mut self, combine: impl Fn(T, T) -> T) -> Self {
        for level in 0..LONGEST_RUN.ilog2() {
            for pair in 0..LONGEST_RUN / 2 {
                let (left, right) = (((2 * pair + 1) << level) - 1, ((2 * pair + 2) << level) - 1);
                if right < self.len && right < self.count {
                    self.values[right] = combine(self.values[left], self.values[right]);
                }
            }
        }
        self
    }

    /// The results of a scan, given the run's `nodes` and the `prefix` of all before it.
    #[inline(always)]
    pub fn scanned(
        self,
        nodes: Self,
        prefix: T,
        is_inclusive: bool,
        combine: impl Fn(T, T) -> T,
    ) -> Self {
        let mut results = [prefix; LONGEST_RUN];
        for index in 1..LONGEST_RUN {
            if index < self.len && index < self.count {
                results[index] =
                    combine(results[index - last_node(index)], nodes.values[index - 1]);
            }
        }
        let result = |index: usize| match is_inclusive {
            true => combine(results[index], self.values[index]),
            false => results[index],
        };
        Self::new(self.len, self.count, result)
    }
}

/// Calls `work` with the start and the elements of each run. A full one has a constant length.
#[inline(always)]
pub fn for_each_run<T>(elements: &[T], mut work: impl FnMut(usize, &[T])) {
    let (runs, rest) = elements.as_chunks::<RUN>();
    for (number, run) in runs.iter().enumerate() {
        work(number * RUN, run);
    }
    if !rest.is_empty() {
        work(runs.len() * RUN, rest);
    }
}

/// The nodes over the runs that one thread has seen, which it takes in order.
pub struct Counter<T> {
    /// One for each bit that is set in `count`.
    nodes: [T; Counter::<()>::LEVELS],
    count: usize,
}

impl<T> Counter<T> {
    pub const LEVELS: usize = 11;
}

/// The elements that one thread takes on the CPU, which a [`Counter`] has room for.
pub const CHUNK: usize = RUN << (Counter::<()>::LEVELS - 1);

impl<T: Pod> Counter<T> {
    #[inline(always)]
    pub fn new() -> Self {
        Self { nodes: [T::zeroed(); _], count: 0 }
    }

    /// Takes a run's total, and gives the largest node that it ends, with that node's level.
    #[inline(always)]
    pub fn push(&mut self, total: T, combine: impl Fn(T, T) -> T) -> (usize, T) {
        self.count += 1;
        let level = self.count.trailing_zeros() as usize;
        let node = self.nodes[..level].iter().fold(total, |right, &left| combine(left, right));
        self.nodes[level] = node;
        (level, node)
    }

    /// Combines all the runs, of which there must be one.
    #[inline(always)]
    pub fn total(&self, combine: impl Fn(T, T) -> T) -> T {
        let first = self.count.trailing_zeros() as usize;
        let others = (first + 1..Self::LEVELS).filter(|level| self.count >> level & 1 == 1);
        others.fold(self.nodes[first], |right, level| combine(self.nodes[level], right))
    }
}

/// One value from each of the first `count` of `width` lanes. Every lane of the warp must make each call.
#[derive(Clone, Copy)]
pub struct Lanes<T> {
    pub value: T,
    pub width: u32,
    pub count: u32,
}

impl<T: Pod> Lanes<T> {
    /// As [`Run::total`], in the first lane.
    #[inline(always)]
    pub fn total(mut self, combine: impl Fn(T, T) -> T) -> T {
        for step in (0..self.width.ilog2()).map(|level| 1 << level) {
            let right = warp::warp_shuffle_down(ALL_LANES, self.value, step, WARP_SIZE);
            if warp::lane_id().is_multiple_of(2 * step) && warp::lane_id() + step < self.count {
                self.value = combine(self.value, right);
            }
        }
        self.value
    }

    /// As [`Run::nodes`].
    #[inline(always)]
    pub fn nodes(mut self, combine: impl Fn(T, T) -> T) -> Self {
        for step in (0..self.width.ilog2()).map(|level| 1 << level) {
            let left = warp::warp_shuffle_up(ALL_LANES, self.value, step, WARP_SIZE);
            if (warp::lane_id() + 1).is_multiple_of(2 * step) && warp::lane_id() < self.count {
                self.value = combine(left, self.value);
            }
        }
        self
    }

    /// The last lane's value.
    #[inline(always)]
    pub fn last(self) -> T {
        warp::warp_shuffle_idx(ALL_LANES, self.value, self.width - 1, WARP_SIZE)
    }

    /// Extends `prefix` by the first `end` lanes, given their nodes. Past `count` it combines nothing.
    #[inline(always)]
    pub fn prefix(self, mut prefix: T, end: u32, combine: impl Fn(T, T) -> T) -> T {
        for size in (0..self.width.ilog2()).rev().map(|level| 1 << level) {
            let source = (end & !(size - 1)).wrapping_sub(1) % WARP_SIZE;
            let node = warp::warp_shuffle_idx(ALL_LANES, self.value, source, WARP_SIZE);
            if end & size != 0 && end <= self.count {
                prefix = combine(prefix, node);
            }
        }
        prefix
    }
}
