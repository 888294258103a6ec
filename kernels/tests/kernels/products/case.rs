//! One product: its matrices in memory, and what must be there afterwards.

use std::ops::Range;

use anyhow::Result;
use gpu_math::matmul::Dense;
use gpu_math::{Device, Error, View, ViewMut};

use super::oracle::Element;

/// A way to multiply. The last argument says whether it adds to `c`.
pub type Multiply<T> =
    fn(&Device, [Dense<&View<'_, T>>; 2], Dense<&mut ViewMut<'_, T>>, bool) -> Result<(), Error>;

#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// The rows, the terms and the columns.
    pub shape: [usize; 3],
    /// Bits 0, 1 and 2 make `a`, `b` and `c` column-major.
    pub orders: u8,
    /// Whether each row or column starts at a multiple of 16 bytes. If not, the first one does not.
    pub is_aligned: bool,
    pub adds: bool,
}

struct Matrix<T> {
    memory: Vec<T>,
    shape: [usize; 2],
    start: usize,
    leading: usize,
    is_column_major: bool,
}

impl<T: Element> Matrix<T> {
    /// All that is not an element is NaN, which would show in any sum that read it.
    fn new(
        case: Case,
        which: u8,
        shape: [usize; 2],
        mut draw: impl FnMut(usize, usize) -> T,
    ) -> Self {
        let is_column_major = case.orders >> which & 1 == 1;
        let [lines, length] = if is_column_major { [shape[1], shape[0]] } else { shape };
        let (start, leading) = match case.is_aligned {
            true => (0, length.next_multiple_of(4)),
            false => (1, length + usize::from(which)),
        };
        // The memory ends with the last element, so that a sanitizer sees any access past that.
        let len = if lines * length == 0 { 0 } else { (lines - 1) * leading + length };
        let memory = vec![T::drawn(f64::NAN, f64::NAN); start + len];
        let mut matrix = Self { memory, shape, start, leading, is_column_major };
        for (row, column) in places(shape) {
            let index = matrix.index(row, column);
            matrix.memory[index] = draw(row, column);
        }
        matrix
    }

    fn index(&self, row: usize, column: usize) -> usize {
        let (line, place) = if self.is_column_major { (column, row) } else { (row, column) };
        self.start + line * self.leading + place
    }

    fn at(&self, row: usize, column: usize) -> T {
        self.memory[self.index(row, column)]
    }

    fn dense<B>(&self, elements: B) -> Dense<B> {
        let new = if self.is_column_major { Dense::column_major } else { Dense::row_major };
        new(elements, self.shape[0], self.shape[1]).leading_dimension(self.leading)
    }
}

fn places([rows, columns]: [usize; 2]) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
}

/// Numbers of one sort for each `line`, so that a product has sums of every pair of sorts.
fn number<T: Element>(rng: &mut fastrand::Rng, line: usize) -> T {
    let top = if std::any::type_name::<T>().contains("f32") { 127 } else { 1023 };
    let mut draw = || {
        let (sign, rare) = (if rng.bool() { 1.0 } else { -1.0 }, rng.usize(..60));
        let mut scaled = |exponents: Range<i32>| {
            let exponent = rng.i32(exponents);
            sign * (1.0 + rng.f64()) * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2)
        };
        match line % 11 {
            1 => 0.0,
            2 => -0.0,
            3 => sign,
            4 => scaled(-top / 2 - 4..-top / 2 + 3),
            5 => scaled(top / 2 - 3..top / 2 + 2),
            6 => scaled(-top - 3..-top + 3),
            7 if rare < 4 => [f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 0.0][rare],
            _ => scaled(-6..6),
        }
    };
    T::drawn(draw(), draw())
}

impl Case {
    /// Each way must give the same bits, which are those of `step` at a sample of places, or at all
    /// of a small product's. Each must leave the rest of the memory alone.
    pub fn check<T: Element>(
        self,
        step: fn(T, T, T) -> T,
        ways: &[(&Device, Multiply<T>)],
    ) -> Result<()> {
        let [rows, terms, columns] = self.shape;
        let mut rng = fastrand::Rng::with_seed((rows + 7 * terms + 61 * columns) as u64);
        // A product with few lines starts at any sort. One in two has no infinity in its factors.
        let first = rng.usize(..11);
        let sort = |line: usize| {
            Some((first + line) % 11)
                .filter(|&it| it != 7 || self.orders.is_multiple_of(2))
                .unwrap_or(0)
        };
        let a = Matrix::new(self, 0, [rows, terms], |row, _| number(&mut rng, sort(row)));
        let b = Matrix::new(self, 1, [terms, columns], |_, column| number(&mut rng, sort(column)));
        let c = Matrix::new(self, 2, [rows, columns], |row, column| {
            number(&mut rng, row / 11 + column / 11 + row)
        });

        let mut results = Vec::new();
        for (device, multiply) in ways {
            let [x, y, mut z] =
                [device.upload(&a.memory)?, device.upload(&b.memory)?, device.upload(&c.memory)?];
            let factors = [x.view(a.start..)?, y.view(b.start..)?];
            multiply(
                device,
                [a.dense(&factors[0]), b.dense(&factors[1])],
                c.dense(&mut z.view_mut(c.start..)?),
                self.adds,
            )?;
            results.push(z.to_vec()?);
        }

        let mut expected = c.memory.clone();
        let one_in = (rows * columns * terms).div_ceil(4000).max(1);
        for (row, column) in places(c.shape) {
            let index = c.index(row, column);
            expected[index] = if rng.usize(..one_in) == 0 {
                let start = if self.adds { c.at(row, column) } else { T::zeroed() };
                (0..terms).fold(start, |sum, term| step(a.at(row, term), b.at(term, column), sum))
            } else {
                results[0][index]
            };
        }
        for (way, result) in results.iter().enumerate() {
            if let Some(index) =
                (0..result.len()).find(|&index| !result[index].is_same(expected[index]))
            {
                let (found, expected, element) =
                    (result[index], expected[index], std::any::type_name::<T>());
                panic!(
                    "way {way} gives {found:?} at {index}, not {expected:?}, for {element} in {self:?}"
                );
            }
        }
        Ok(())
    }
}
