//! What `cargo gpu-math stability`, the compiler and an instrumented program agree on.
//!
//! The tool gives each run a folder. It writes [`Order`]s there, and the program leaves its
//! [`Entry`]s and the values that were asked for.

mod lines;

use core::ops::Range;

pub use lines::{Entry, Exception, Order, Sighting};

use crate::ptx::Variable;

/// Set for cargo, it makes the build an instrumented one.
pub const BUILD_VARIABLE: &str = "GPU_MATH_STABILITY";
/// The `cfg` that the runtime's build script then gives the runtime.
pub const CFG: &str = "gpu_math_stability";
/// Set for an instrumented program, it names the folder of the run.
pub const RUN_VARIABLE: &str = "GPU_MATH_STABILITY_RUN";

/// The files in the folder of a run.
pub mod files {
    /// One [`Order`](super::Order) on each line.
    pub const ORDERS: &str = "orders";
    /// One [`Entry`](super::Entry) on each line. The program writes it as it exits.
    pub const JOURNAL: &str = "journal";
    /// Little-endian 64-bit words. The first launch creates it.
    pub const VALUES: &str = "values";
    /// Why the run cannot be used, if the program found that it cannot.
    pub const FAULT: &str = "fault";
}

/// The variable in constant memory that tells a kernel's operations how to round.
pub const CONTROL: Variable = Variable(c"gpu_math_control");
/// The most sites that one kernel may have. A site is one operation at one place in the source.
pub const MAX_SITES: usize = 1 << 14;
/// The size of [`CONTROL`]: a head, and a bit for each site.
pub const CONTROL_BYTES: usize = 32 + MAX_SITES / 8;
/// Starts the comments that list a kernel's sites at the end of its PTX, in the order of their numbers.
pub const SITE_COMMENT: &str = "// site ";

/// Flipping this bit of a seed reverses each choice between rounding up and down.
pub const MIRROR: u32 = 1 << 31;

/// A range of elements, cut into blocks of nearly one length. One element stands for each block.
#[derive(Clone, Debug, PartialEq)]
pub struct Blocks {
    elements: Range<u64>,
    count: u64,
}

impl Blocks {
    /// What a buffer of `len` elements has of `wanted`, in `most` blocks at most.
    pub fn new(wanted: Range<u64>, most: u64, len: u64) -> Self {
        let elements = wanted.start.min(len)..wanted.end.min(len);
        Self { count: most.min(elements.end.saturating_sub(elements.start)), elements }
    }

    /// The number of blocks.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Whether any block has more than one element.
    pub fn is_sampled(&self) -> bool {
        self.elements.start + self.count < self.elements.end
    }

    /// The elements of all blocks.
    pub fn elements(&self) -> Range<u64> {
        self.elements.clone()
    }

    /// The elements of one block.
    pub fn block(&self, number: u64) -> Range<u64> {
        let Range { start, end } = self.elements;
        let edge = |it: u64| u128::from(it) * u128::from(end - start) / u128::from(self.count);
        start + edge(number) as u64..start + edge(number + 1) as u64
    }

    /// The element that stands for a block. A fixed offset would meet only some columns of a matrix.
    pub fn sample(&self, number: u64) -> u64 {
        let Range { start, end } = self.block(number);
        start + (number.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 24) % (end - start)
    }
}

#[cfg(test)]
mod tests {
    use super::Blocks;

    #[test]
    fn blocks_tile_what_the_buffer_has() {
        for (wanted, most, len, count, end) in
            [(3..99, 7, 50, 7, 50), (3..9, 100, 50, 6, 9), (0..u64::MAX, 5, 1 << 62, 5, 1 << 62)]
        {
            let (blocks, mut next) = (Blocks::new(wanted.clone(), most, len), wanted.start);
            assert_eq!((blocks.count(), blocks.is_sampled()), (count, count == most));
            for number in 0..count {
                assert_eq!(blocks.block(number).start, next);
                assert!(blocks.block(number).contains(&blocks.sample(number)));
                next = blocks.block(number).end;
            }
            assert_eq!(next, end);
        }
        assert_eq!(Blocks::new(60..70, 4, 50).count(), 0);
    }
}
