//! Outputs in which each element belongs to one thread.
//!
//! The layout is part of the type, because two layouts on one buffer would race: by rows thread 0
//! has element 1, and by elements thread 1 has it.

use core::marker::PhantomData;
use core::{array, fmt, iter, slice};

use bytemuck::Pod;

use super::{block, hardware, thread};
use crate::Grid;
use crate::host::argument::{Span, Thread};

gpu_math_protocol::anchor!(OWNED_ITEMS, unless_covered);
gpu_math_protocol::anchor!(OWNED_COLUMNS, strided);

/// A buffer that a kernel writes, with each element lent to exactly one thread by `owned()`.
///
/// That holds for any launch shape: with too few threads each gets several elements, and with too
/// many some get none. A kernel takes `&mut Disjoint<T>`, and its launch a `&mut Buffer<T>`. For
/// the layouts of a matrix, the launch takes [`&mut buffer.matrix(columns)?`](crate::Buffer::matrix).
///
/// ```
/// use gpu_math::prelude::*;
///
/// #[kernel]
/// fn squares(out: &mut Disjoint<usize>) {
///     for (i, element) in out.owned() {
///         *element = i * i;
///     }
/// }
///
/// let device = Device::cpu();
/// let mut x = device.zeros(4)?;
/// squares::launch(&device, Grid::cover(4), &mut x)?;
/// assert_eq!(x.to_vec()?, [0, 1, 4, 9]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
pub struct Disjoint<T, L = Elements> {
    start: *mut T,
    rows: usize,
    columns: usize,
    thread: Thread,
    layout: PhantomData<L>,
}

/// How a [`Disjoint`] deals out its elements.
///
/// ```
/// use gpu_math::{Disjoint, disjoint::Layout};
///
/// fn bytes<L: Layout>(output: &Disjoint<f32, L>) -> usize {
///     output.len() * size_of::<f32>()
/// }
/// ```
pub trait Layout: sealed::Sealed {
    /// [`Elements`], or [`TwoDimensional`] if the launch must say how long a row is.
    type Shape;
    #[doc(hidden)]
    const IS_MATRIX: bool;
    /// Whether `owned()` gives no thread a second item.
    #[doc(hidden)]
    fn covers(grid: Grid, rows: usize, columns: usize) -> bool;
}

mod sealed {
    pub trait Sealed {}
}

/// Thread `t` of `n` owns the elements `t`, `t + n` and so on.
///
/// ```
/// use gpu_math::{disjoint::Elements, prelude::*};
///
/// #[kernel]
/// fn owners(out: &mut Disjoint<usize, Elements>) {
///     out.owned().for_each(|(_, element)| *element = thread::index());
/// }
///
/// let device = Device::cpu();
/// let mut x = device.zeros(5)?;
/// owners::launch(&device, Grid::new(1, 2), &mut x)?;
/// assert_eq!(x.to_vec()?, [0, 1, 0, 1, 0]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Debug)]
pub enum Elements {}

/// Thread `t` of `n` owns the rows `t`, `t + n` and so on.
///
/// ```
/// use gpu_math::prelude::*;
///
/// #[kernel]
/// fn owners(out: &mut Disjoint<usize, Rows>) {
///     out.owned().for_each(|(_, row)| row.fill(thread::index()));
/// }
///
/// let device = Device::cpu();
/// let mut x = device.zeros(6)?;
/// owners::launch(&device, Grid::new(1, 2), &mut x.matrix(2)?)?;
/// assert_eq!(x.to_vec()?, [0, 0, 1, 1, 0, 0]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Debug)]
pub enum Rows {}

/// Block `b` of `n` owns the rows `b`, `b + n` and so on, and its threads take the columns in turn.
///
/// ```
/// use gpu_math::prelude::*;
///
/// #[kernel]
/// fn owners(out: &mut Disjoint<usize, BlockRows>) {
///     for (_, mut row) in out.owned() {
///         row.owned().for_each(|(_, element)| *element = thread::index());
///     }
/// }
///
/// let device = Device::cpu();
/// let mut x = device.zeros(6)?;
/// owners::launch(&device, Grid::new(2, 2), &mut x.matrix(3)?)?;
/// assert_eq!(x.to_vec()?, [0, 1, 0, 2, 3, 2]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Debug)]
pub enum BlockRows {}

/// The matrix is cut into tiles of `HEIGHT` by `WIDTH` elements. The thread at (x, y) in the grid
/// owns the tile in column x and row y, and those a whole grid further. Threads past z = 0 own none.
///
/// ```
/// use gpu_math::prelude::*;
///
/// #[kernel]
/// fn owners(out: &mut Disjoint<usize, Tiles<1, 2>>) {
///     for mut tile in out.owned() {
///         if let Some([row]) = tile.whole_mut() {
///             row.fill(thread::index());
///         }
///     }
/// }
///
/// let device = Device::cpu();
/// let mut x = device.zeros(8)?;
/// owners::launch(&device, Grid::new(1, (2, 2)), &mut x.matrix(4)?)?;
/// assert_eq!(x.to_vec()?, [0, 0, 1, 1, 2, 2, 3, 3]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Debug)]
pub enum Tiles<const HEIGHT: usize = 1, const WIDTH: usize = 1> {}

/// The shape of the layouts that have rows.
///
/// ```
/// use gpu_math::Disjoint;
/// use gpu_math::disjoint::{Layout, TwoDimensional};
///
/// fn is_square(matrix: &Disjoint<f32, impl Layout<Shape = TwoDimensional>>) -> bool {
///     matrix.rows() == matrix.columns()
/// }
/// ```
#[derive(Debug)]
pub enum TwoDimensional {}

macro_rules! layouts {
    ($([$($generics:tt)*] $layout:ty: $shape:ty, $is_matrix:literal, $covers:expr;)*) => {$(
        impl<$($generics)*> sealed::Sealed for $layout {}

        impl<$($generics)*> Layout for $layout {
            type Shape = $shape;
            const IS_MATRIX: bool = $is_matrix;

            fn covers(grid: Grid, rows: usize, columns: usize) -> bool {
                $covers(grid, rows, columns)
            }
        }
    )*};
}

layouts! {
    [] Elements: Elements, false, has_thread_each;
    [] Rows: TwoDimensional, true, has_thread_each;
    [] BlockRows: TwoDimensional, true, has_block_each;
    [const HEIGHT: usize, const WIDTH: usize] Tiles<HEIGHT, WIDTH>: TwoDimensional, true, has_tile_each::<HEIGHT, WIDTH>;
}

fn has_thread_each(grid: Grid, rows: usize, _: usize) -> bool {
    rows as u128 <= grid.blocks.wide_volume().saturating_mul(grid.threads.wide_volume())
}

fn has_block_each(grid: Grid, rows: usize, _: usize) -> bool {
    rows as u128 <= grid.blocks.wide_volume()
}

fn has_tile_each<const HEIGHT: usize, const WIDTH: usize>(
    grid: Grid,
    rows: usize,
    columns: usize,
) -> bool {
    let reach = |blocks: u32, threads: u32, side: usize| {
        u128::from(blocks) * u128::from(threads) * side as u128
    };
    rows as u128 <= reach(grid.blocks.y, grid.threads.y, HEIGHT)
        && columns as u128 <= reach(grid.blocks.x, grid.threads.x, WIDTH)
}

/// Ends after one item where the launch is known to have no more, so that the loop folds away.
#[inline]
fn unless_covered<T>(mut items: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    let mut is_done = false;
    iter::from_fn(move || {
        let item = if is_done { None } else { items.next() }?;
        is_done = hardware::is_covered();
        Some(item)
    })
}

/// `first`, `first + step` and so on, below `end`. All three are below 2^63, so no sum wraps.
#[inline]
fn strided(first: usize, step: usize, end: usize) -> impl Iterator<Item = usize> + Clone {
    let mut next = first;
    iter::from_fn(move || {
        let index = next;
        (index < end).then(|| {
            next += step;
            index
        })
    })
}

impl<T, L: Layout> Disjoint<T, L> {
    /// # Safety
    /// `span` must be valid for `T`, and the launch's threads, each with its own `thread` and this
    /// layout, must be its only users.
    #[inline]
    pub(crate) unsafe fn new(span: Span, thread: Thread) -> Self {
        let columns = if L::IS_MATRIX { span.columns } else { 1 };
        Self { start: span.start.cast(), rows: span.rows, columns, thread, layout: PhantomData }
    }

    /// The number of elements, those of other threads included.
    #[inline]
    pub fn len(&self) -> usize {
        self.rows * self.columns
    }

    /// Whether there are no elements.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The address of the first element.
    #[inline]
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.start
    }
}

impl<T, L> fmt::Debug for Disjoint<T, L> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Disjoint")
            .field("rows", &self.rows)
            .field("columns", &self.columns)
            .finish_non_exhaustive()
    }
}

impl<T, L: Layout<Shape = TwoDimensional>> Disjoint<T, L> {
    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The length of a row.
    #[inline]
    pub fn columns(&self) -> usize {
        self.columns
    }
}

impl<T: Pod> Disjoint<T, Elements> {
    /// This thread's elements, each with its index.
    #[inline]
    pub fn owned(&mut self) -> impl Iterator<Item = (usize, &mut T)> {
        let (start, Thread { index, count, owns_one }) = (self.start, self.thread);
        let (step, end) = if owns_one { (1, index + 1) } else { (count, self.rows) };
        unless_covered(strided(index, step, end))
            // SAFETY: the index is in bounds, and no other thread or step has it.
            .map(move |index| (index, unsafe { &mut *start.add(index) }))
            .inspect(|(_, element)| hardware::read_early::<T>(element))
    }
}

impl<T> Disjoint<T, Rows> {
    /// This thread's rows, each with its index.
    #[inline]
    pub fn owned(&mut self) -> impl Iterator<Item = (usize, &mut [T])> {
        let Self { start, rows, columns, thread, .. } = *self;
        unless_covered(strided(thread.index, thread.count, rows)).map(move |row| {
            // SAFETY: the row is in bounds, and no other thread or step has it.
            (row, unsafe { slice::from_raw_parts_mut(start.add(row * columns), columns) })
        })
    }
}

impl<T> Disjoint<T, BlockRows> {
    /// This block's rows, each with its index. All its threads see the same rows, so the loop may
    /// hold barriers.
    #[inline]
    pub fn owned(&mut self) -> impl Iterator<Item = (usize, BlockRow<'_, T>)> {
        let Self { start, rows, columns, .. } = *self;
        unless_covered(strided(block::index(), block::count(), rows)).map(move |row| {
            // SAFETY: the row is in bounds.
            let start = unsafe { start.add(row * columns) };
            (row, BlockRow { start, columns, borrow: PhantomData })
        })
    }
}

/// One thread's share of a row that its block owns.
///
/// ```
/// use gpu_math::prelude::*;
///
/// /// Divides each row by its sum.
/// #[kernel]
/// fn normalise(matrix: &mut Disjoint<f32, BlockRows>) {
///     for (_, mut row) in matrix.owned() {
///         let sum = block::reduce(row.owned().map(|(_, x)| *x).sum(), |a: f32, b| a + b);
///         row.owned().for_each(|(_, x)| *x /= sum);
///     }
/// }
/// ```
pub struct BlockRow<'a, T> {
    start: *mut T,
    columns: usize,
    borrow: PhantomData<&'a mut T>,
}

impl<T> fmt::Debug for BlockRow<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("BlockRow").field("columns", &self.columns).finish_non_exhaustive()
    }
}

impl<T> BlockRow<'_, T> {
    /// This thread's elements, each with its column.
    #[inline]
    pub fn owned(&mut self) -> impl Iterator<Item = (usize, &mut T)> {
        let start = self.start;
        strided(thread::index_in_block(), block::size(), self.columns)
            // SAFETY: the column is in bounds, and no other thread or step has it.
            .map(move |column| (column, unsafe { &mut *start.add(column) }))
    }
}

impl<T, const HEIGHT: usize, const WIDTH: usize> Disjoint<T, Tiles<HEIGHT, WIDTH>> {
    /// This thread's tiles.
    #[inline]
    pub fn owned(&mut self) -> impl Iterator<Item = Tile<'_, T, HEIGHT, WIDTH>> {
        const {
            assert!(HEIGHT > 0 && WIDTH > 0, "a tile needs at least one element");
            assert!(HEIGHT < 1 << 20 && WIDTH < 1 << 20, "a tile's sides must be below 2^20");
        }
        let Self { start, rows, columns, .. } = *self;
        let (block, grid) = (thread::block_idx(), thread::grid_dim());
        let (own, size) = (thread::thread_idx(), thread::block_dim());
        let along = |blocks: u32, size: u32, threads: u32, side: usize| {
            (blocks as usize * size as usize + threads as usize) * side
        };
        let first_column = along(block.x, size.x, own.x, WIDTH);
        let has_tiles = (block.z | own.z == 0) & (first_column < columns);
        let mut row = if has_tiles { along(block.y, size.y, own.y, HEIGHT) } else { rows };
        let mut column = first_column;
        unless_covered(iter::from_fn(move || {
            let tile = (row < rows).then_some(Tile {
                start,
                rows,
                columns,
                row,
                column,
                borrow: PhantomData,
            })?;
            column += along(grid.x, size.x, 0, WIDTH);
            if column >= columns {
                (row, column) = (row + along(grid.y, size.y, 0, HEIGHT), first_column);
            }
            Some(tile)
        }))
    }
}

/// A tile that one thread owns. It may overhang the matrix.
///
/// ```
/// use gpu_math::prelude::*;
///
/// #[kernel]
/// fn identity(matrix: &mut Disjoint<f32, Tiles>) {
///     for mut tile in matrix.owned() {
///         let (row, column) = tile.origin();
///         if let Some(element) = tile.get_mut(0, 0) {
///             *element = if row == column { 1.0 } else { 0.0 };
///         }
///     }
/// }
/// ```
pub struct Tile<'a, T, const HEIGHT: usize, const WIDTH: usize> {
    start: *mut T,
    rows: usize,
    columns: usize,
    row: usize,
    column: usize,
    borrow: PhantomData<&'a mut T>,
}

impl<T, const HEIGHT: usize, const WIDTH: usize> fmt::Debug for Tile<'_, T, HEIGHT, WIDTH> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Tile")
            .field("row", &self.row)
            .field("column", &self.column)
            .finish_non_exhaustive()
    }
}

impl<T, const HEIGHT: usize, const WIDTH: usize> Tile<'_, T, HEIGHT, WIDTH> {
    /// The row and column of its first element in the matrix.
    #[inline]
    pub fn origin(&self) -> (usize, usize) {
        (self.row, self.column)
    }

    /// All its rows, unless it overhangs the matrix. One check then covers every element.
    #[inline]
    pub fn whole_mut(&mut self) -> Option<[&mut [T; WIDTH]; HEIGHT]> {
        let Self { start, rows, columns, row, column, .. } = *self;
        (row + HEIGHT <= rows && column + WIDTH <= columns).then(|| {
            // SAFETY: each row of the tile is in the matrix, apart from the others and from other tiles.
            array::from_fn(|line| unsafe {
                &mut *start.add((row + line) * columns + column).cast()
            })
        })
    }

    /// The element at this row and column of the tile, unless that is outside it or the matrix.
    #[inline]
    pub fn get_mut(&mut self, row: usize, column: usize) -> Option<&mut T> {
        if row >= HEIGHT || column >= WIDTH {
            return None;
        }
        let (row, column) = (self.row + row, self.column + column);
        (row < self.rows && column < self.columns)
            // SAFETY: the element is in the matrix, and in no other tile.
            .then(|| unsafe { &mut *self.start.add(row * self.columns + column) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_covers_up_to_its_last_owner() {
        let grid = Grid::new((3, 2, 2), (5, 4));
        assert!(Elements::covers(grid, 240, 1) && !Elements::covers(grid, 241, 1));
        assert!(Rows::covers(grid, 240, 999) && !Rows::covers(grid, 241, 1));
        assert!(BlockRows::covers(grid, 12, 999) && !BlockRows::covers(grid, 13, 1));
        let tiles = |rows, columns| Tiles::<2, 7>::covers(grid, rows, columns);
        assert!(tiles(16, 105) && !tiles(17, 105) && !tiles(16, 106));
    }
}
