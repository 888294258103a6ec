//! Where a matrix's elements lie in memory.

use crate::Error;

/// A buffer or a view as a matrix: `Dense<&B>` to read, and `Dense<&mut B>` to write.
///
/// ```
/// use gpu_math::Device;
/// use gpu_math::matmul::Dense;
///
/// let buffer = Device::cpu().zeros::<f64>(4 * 10)?;
/// // Columns 2 to 4 of a matrix with 4 rows of 10, and their transpose.
/// let from_column_2 = buffer.view(2..)?;
/// let block = Dense::row_major(&from_column_2, 4, 3).leading_dimension(10);
/// assert_eq!(block.transposed().shape(), [3, 4]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Dense<Elements> {
    pub(super) elements: Elements,
    shape: [usize; 2],
    leading: usize,
    is_row_major: bool,
}

impl<Elements> Dense<Elements> {
    /// The rows lie one after another, as in C.
    pub fn row_major(elements: Elements, rows: usize, columns: usize) -> Self {
        Self { elements, shape: [rows, columns], leading: columns, is_row_major: true }
    }

    /// The columns lie one after another, as in Fortran and cuBLAS.
    pub fn column_major(elements: Elements, rows: usize, columns: usize) -> Self {
        Self::row_major(elements, columns, rows).transposed()
    }

    /// Each row, or each column of a column-major matrix, starts this many elements after the last
    /// one did. A product leaves the elements between them alone.
    pub fn leading_dimension(self, leading: usize) -> Self {
        Self { leading, ..self }
    }

    /// The transpose, of the same memory.
    pub fn transposed(self) -> Self {
        let [rows, columns] = self.shape;
        Self { shape: [columns, rows], is_row_major: !self.is_row_major, ..self }
    }

    /// The numbers of rows and of columns.
    pub fn shape(&self) -> [usize; 2] {
        self.shape
    }

    /// The distances from an element to the next one down, and to the next one across, if the whole
    /// matrix is within `len` elements. One of them is 1.
    pub(super) fn strides(&self, matrix: &'static str, len: usize) -> Result<[usize; 2], Error> {
        let Self { shape: [rows, columns], leading, is_row_major, .. } = *self;
        let (lines, length) = if is_row_major { (rows, columns) } else { (columns, rows) };
        if leading < length {
            return Err(Error::LeadingDimension { matrix, leading, length });
        }
        if lines != 0 && length != 0 {
            let needed = (lines as u128 - 1) * leading as u128 + length as u128;
            if needed > len as u128 {
                return Err(Error::MatrixOutOfBounds { matrix, needed, len });
            }
        }
        Ok(if is_row_major { [leading, 1] } else { [1, leading] })
    }
}
