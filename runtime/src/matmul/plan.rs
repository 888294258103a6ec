//! A product whose shapes have been checked, in the one form that both backends take.

use bytemuck::{Pod, Zeroable};

use super::Dense;
use crate::host::argument::Loan;
use crate::{Device, Error, Grid, Input, Output};

/// A factor as *lines* of terms: the rows of the first factor, or the columns of the second. Each
/// element of the product sums over one line of each.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Factor {
    pub lines: usize,
    /// This or `term_stride` is 1.
    pub line_stride: usize,
    pub term_stride: usize,
}

/// The result has a row for each line of `a`, and the elements of a row are adjacent.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Plan {
    pub a: Factor,
    pub b: Factor,
    pub terms: usize,
    pub row_stride: usize,
    /// 1 if each sum starts from the element that it will replace, and 0 if from zero.
    pub adds: usize,
}

// SAFETY: it has only `usize`s, and so no padding.
unsafe impl Zeroable for Plan {}
// SAFETY: as above.
unsafe impl Pod for Plan {}

/// The plan with its memory, which is on the device and holds every element that the plan names.
pub struct Product<'a, T> {
    pub device: &'a Device,
    pub plan: Plan,
    pub a: &'a dyn Input<T>,
    pub b: &'a dyn Input<T>,
    pub c: &'a mut dyn Output<T>,
}

impl<'a, T> Product<'a, T> {
    pub fn new(
        device: &'a Device,
        a: Dense<&'a impl Input<T>>,
        b: Dense<&'a impl Input<T>>,
        c: Dense<&'a mut impl Output<T>>,
        adds: bool,
    ) -> Result<Self, Error> {
        let ([rows, terms], [b_rows, columns]) = (a.shape(), b.shape());
        if b_rows != terms || c.shape() != [rows, columns] {
            return Err(Error::ProductShapes { a: a.shape(), b: b.shape(), c: c.shape() });
        }
        let len = |name, loan: Loan<'_>| loan.check_device(name, device).map(|()| loan.span.rows);
        let [a_down, a_across] = a.strides("a", len("a", a.elements.lend())?)?;
        let [b_down, b_across] = b.strides("b", len("b", b.elements.lend())?)?;
        let c_len = len("c", c.elements.lend_mut())?;
        let [c_down, c_across] = c.strides("c", c_len)?;

        let plan = Plan {
            a: Factor { lines: rows, line_stride: a_down, term_stride: a_across },
            b: Factor { lines: columns, line_stride: b_across, term_stride: b_down },
            terms,
            row_stride: c_down,
            adds: adds.into(),
        };
        let (a, b, c) = (a.elements, b.elements, c.elements);
        if c_across == 1 {
            return Ok(Self { device, plan, a, b, c });
        }
        // The transpose of AB is the product of the transposes in the other order, to the last bit.
        let plan = Plan { a: plan.b, b: plan.a, row_stride: c_across, ..plan };
        Ok(Self { device, plan, a: b, b: a, c })
    }
}

impl Plan {
    /// A block of `threads` for each square of the result that has this side.
    pub fn grid(&self, side: usize, threads: usize) -> Grid {
        let squares = self.a.lines.div_ceil(side) * self.b.lines.div_ceil(side);
        Grid::new(u32::try_from(squares).unwrap_or(u32::MAX), threads as u32)
    }
}
