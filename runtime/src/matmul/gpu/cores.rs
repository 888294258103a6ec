//! The two ways in which a block's threads share the multiplying of a pair of panels.

use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use crate::kernel::fragments;
use crate::kernel::hardware;
use crate::matmul::chain::{Chain, Floats};
use crate::policy::Policy;
use crate::{Float, Vector};

/// `RUN` elements take 16 bytes.
pub trait Core<const RUN: usize>: 'static {
    type Element: Pod;
    type Chain: Chain<Element = Self::Element>;
    /// What a thread needs of `SLICE_DEPTH` terms of both panels.
    type Slice;
    /// A thread's share of the square.
    type Sums: Zeroable;

    const THREADS: usize;
    /// The blocks that must fit in a multiprocessor's registers.
    #[allow(dead_code, reason = "only the device build reads it")]
    const BLOCKS: usize;
    /// The lines and the terms of a panel.
    const SIDE: usize;
    const DEPTH: usize;
    const SLICE_DEPTH: usize;
    /// A panel's elements in shared memory, with the gaps.
    const PANEL_LEN: usize;

    /// Where a panel holds this term of its first line. The other lines follow. Gaps between the terms
    /// keep the lanes of a warp in different banks, whichever way their runs go.
    fn start_of(term: usize) -> usize;

    /// # Safety
    /// Both panels must be aligned to 16 bytes and filled, and have the slice that starts at `term`.
    unsafe fn read_slice(panels: [*mut Self::Element; 2], own: usize, term: usize) -> Self::Slice;

    fn multiply(slice: &Self::Slice, sums: &mut Self::Sums);

    /// Whether this thread copies the next pair of panels near the start of a step, and not at its end.
    #[inline(always)]
    fn copies_early(_own: usize) -> bool {
        false
    }

    /// The row and column in the square of a thread's first sum.
    fn corner(own: usize) -> [usize; 2];

    /// Visits each sum with its row and column, counted from the first.
    fn each_sum(sums: &mut Self::Sums, visit: impl FnMut(usize, usize, &mut Self::Element));
}

/// # Safety
/// There must be an aligned run at `first`, and another after each `apart` elements.
#[inline(always)]
unsafe fn read_runs<T: Pod, const RUN: usize, const COUNT: usize>(
    first: *const T,
    apart: usize,
) -> [Vector<T, RUN>; COUNT] {
    // SAFETY: the caller's promise.
    core::array::from_fn(|index| unsafe { *first.add(index * apart).cast() })
}

/// The threads stand in 16 rows of 8. Each has `ROWS` runs of rows and twice as many `COLUMNS`.
/// With the usual numbers it makes 128 fmas of f32 from 6 loads.
pub struct Fmas<C, const ROWS: usize = 2, const COLUMNS: usize = 4>(PhantomData<C>);

impl<C: Chain, const RUN: usize, const ROWS: usize, const COLUMNS: usize> Core<RUN>
    for Fmas<C, ROWS, COLUMNS>
{
    type Element = C::Element;
    type Chain = C;
    type Slice = ([Vector<C::Element, RUN>; ROWS], [Vector<C::Element, RUN>; COLUMNS]);
    type Sums = [[[[C::Element; RUN]; COLUMNS]; RUN]; ROWS];

    const THREADS: usize = 128;
    const BLOCKS: usize = 2;
    const SIDE: usize = 16 * ROWS * RUN;
    const DEPTH: usize = 8;
    const SLICE_DEPTH: usize = 1;
    const PANEL_LEN: usize = 8 * (16 * ROWS + 1) * RUN;

    #[inline(always)]
    fn start_of(term: usize) -> usize {
        term * (16 * ROWS + 1) * RUN
    }

    #[inline(always)]
    unsafe fn read_slice([a, b]: [*mut C::Element; 2], own: usize, term: usize) -> Self::Slice {
        let ([row, column], start) =
            (<Self as Core<RUN>>::corner(own), <Self as Core<RUN>>::start_of(term));
        // SAFETY: the caller's promise.
        unsafe {
            (read_runs(a.add(start + row), 16 * RUN), read_runs(b.add(start + column), 8 * RUN))
        }
    }

    #[cfg_attr(gpu_math_device, inline(always))]
    fn multiply((a, b): &Self::Slice, sums: &mut Self::Sums) {
        for row in 0..ROWS * RUN {
            for column in 0..COLUMNS * RUN {
                let sum = &mut sums[row / RUN][row % RUN][column / RUN][column % RUN];
                *sum = C::step(a[row / RUN].0[row % RUN], b[column / RUN].0[column % RUN], *sum);
            }
        }
    }

    /// Bit 0 of `own` picks a column, and bit 1 a row. So in each load, two lanes of every four read
    /// the same run, which halves the work of shared memory.
    #[inline(always)]
    fn corner(own: usize) -> [usize; 2] {
        [(own >> 1 & 1 | own >> 3 & 14) * RUN, (own & 1 | own >> 1 & 6) * RUN]
    }

    #[inline(always)]
    fn each_sum(sums: &mut Self::Sums, mut visit: impl FnMut(usize, usize, &mut C::Element)) {
        for row in 0..ROWS * RUN {
            for column in 0..COLUMNS * RUN {
                visit(
                    row / RUN * 16 * RUN + row % RUN,
                    column / RUN * 8 * RUN + column % RUN,
                    &mut sums[row / RUN][row % RUN][column / RUN][column % RUN],
                );
            }
        }
    }
}

/// The warps stand in 2 rows of 4. Each has 64 by 32 sums, and so makes 16 tensor instructions from
/// 6 loads. `F` is f64.
///
/// The instruction does not care which rows and columns it is given. So that one load serves two, a
/// lane's two rows are adjacent, and so are its columns in two instructions.
pub struct TensorCores<P, F>(PhantomData<(P, F)>);

/// The first row and column of a thread's warp, and its `g` and `t` as in [`crate::warp::mma`].
#[inline(always)]
fn tensor_place(own: usize) -> [usize; 4] {
    [own / 32 % 2 * 64, own / 64 * 32, own % 32 / 4, own % 4]
}

impl<P: Policy, F: Float> Core<2> for TensorCores<P, F> {
    type Element = F;
    type Chain = Floats<P, F>;
    type Slice = ([Vector<F, 2>; 4], [Vector<F, 2>; 2]);
    type Sums = [[[[F; 2]; 2]; 4]; 4];

    const THREADS: usize = 256;
    const BLOCKS: usize = 1;
    const SIDE: usize = 128;
    const DEPTH: usize = 16;
    const SLICE_DEPTH: usize = 4;
    const PANEL_LEN: usize = 16 * 133;

    #[inline(always)]
    fn start_of(term: usize) -> usize {
        term * 132 + term / 4 * 2
    }

    #[inline(always)]
    unsafe fn read_slice([a, b]: [*mut F; 2], own: usize, term: usize) -> Self::Slice {
        let [top, left, g, t] = tensor_place(own);
        let start = Self::start_of(term) + Self::start_of(t) + 2 * g;
        // SAFETY: the caller's promise.
        unsafe { (read_runs(a.add(start + top), 16), read_runs(b.add(start + left), 16)) }
    }

    #[cfg_attr(gpu_math_device, inline(always))]
    fn multiply((a, b): &Self::Slice, sums: &mut Self::Sums) {
        for i in 0..4 {
            for j in 0..4 {
                let (a, b) = (bytemuck::cast(a[i].0), bytemuck::cast(b[j / 2].0[j % 2]));
                let before: fragments::Sums = bytemuck::cast(sums[i][j]);
                sums[i][j] = bytemuck::cast(hardware::mma::<P>(a, b, before));
            }
        }
    }

    /// Two warps share each tensor core. They take turns to copy, so that one always keeps it busy.
    #[inline(always)]
    fn copies_early(own: usize) -> bool {
        own < 128
    }

    #[inline(always)]
    fn corner(own: usize) -> [usize; 2] {
        let [top, left, g, t] = tensor_place(own);
        [top + 2 * g, left + 4 * t]
    }

    #[inline(always)]
    fn each_sum(sums: &mut Self::Sums, mut visit: impl FnMut(usize, usize, &mut F)) {
        for row in 0..8 {
            for column in 0..8 {
                visit(
                    row / 2 * 16 + row % 2,
                    column / 4 * 16 + column % 4,
                    &mut sums[row / 2][column / 4 * 2 + column % 2][row % 2][column / 2 % 2],
                );
            }
        }
    }
}
