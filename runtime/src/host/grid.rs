//! The shape of a launch.

use crate::Error;

/// Three sizes or coordinates. It converts from `x`, `(x, y)` and `(x, y, z)`; a missing size is 1.
///
/// ```
/// use gpu_math::Dim3;
///
/// assert_eq!(Dim3::from((8, 4)), Dim3 { x: 8, y: 4, z: 1 });
/// ```
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[allow(missing_docs)]
#[repr(C)]
pub struct Dim3 {
    pub x: u32,
    pub y: u32,
    pub z: u32,
}

impl From<u32> for Dim3 {
    fn from(x: u32) -> Self {
        Self { x, y: 1, z: 1 }
    }
}

impl From<(u32, u32)> for Dim3 {
    fn from((x, y): (u32, u32)) -> Self {
        Self { x, y, z: 1 }
    }
}

impl From<(u32, u32, u32)> for Dim3 {
    fn from((x, y, z): (u32, u32, u32)) -> Self {
        Self { x, y, z }
    }
}

impl Dim3 {
    pub(crate) fn wide_volume(self) -> u128 {
        u128::from(self.x) * u128::from(self.y) * u128::from(self.z)
    }

    /// For a size that has passed [`Grid::check`].
    #[inline]
    pub(crate) fn volume(self) -> usize {
        self.x as usize * self.y as usize * self.z as usize
    }

    /// The coordinates of point `index` in a box of this size.
    #[inline]
    pub(crate) fn coordinates(self, index: usize) -> Self {
        let (width, height) = (self.x as usize, self.y as usize);
        if index < width {
            return Self { x: index as u32, y: 0, z: 0 };
        }
        let row = index / width;
        Self { x: (index % width) as u32, y: (row % height) as u32, z: (row / height) as u32 }
    }
}

pub(crate) const MAX_THREADS: u32 = 1024;
const MAX_BLOCKS: Dim3 = Dim3 { x: i32::MAX as u32, y: 65_535, z: 65_535 };

/// The limits that depend on the device or the kernel.
#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub threads: u32,
    pub shared_bytes: u32,
}

/// How many blocks a launch has, and how many threads each block has.
///
/// Both backends keep CUDA's limits: 1,024 threads in a block, 64 of them along z, and 2^31 - 1
/// blocks along x and 65,535 along y and z. A grid with no threads launches nothing.
///
/// ```
/// use gpu_math::Grid;
///
/// let for_a_buffer = Grid::cover(1_000_000);
/// let for_an_image = Grid::cover_2d(1920, 1080, (16, 16));
/// assert_eq!(for_an_image, Grid::new((120, 68), (16, 16)));
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[repr(C)]
pub struct Grid {
    pub(crate) blocks: Dim3,
    pub(crate) threads: Dim3,
    pub(crate) shared_bytes: u32,
    /// The elements to cover, if the launch is to choose the size of a block.
    elements: Option<usize>,
}

impl Grid {
    const ONE: Dim3 = Dim3 { x: 1, y: 1, z: 1 };
    pub(crate) const SINGLE: Self =
        Self { blocks: Self::ONE, threads: Self::ONE, shared_bytes: 0, elements: None };

    /// `blocks` blocks of `threads` threads each.
    pub fn new(blocks: impl Into<Dim3>, threads: impl Into<Dim3>) -> Self {
        Self { blocks: blocks.into(), threads: threads.into(), shared_bytes: 0, elements: None }
    }

    /// A thread for each of `count` elements, in blocks of 256, or of the kernel's `max_threads` if
    /// that is less.
    pub fn cover(count: usize) -> Self {
        Self { elements: Some(count), ..Self::new(saturate(count.div_ceil(256)), 256) }
    }

    /// This grid, for a kernel that allows at most so many threads in a block.
    #[inline]
    pub(crate) fn within(self, max_threads: u32) -> Self {
        let Some(count) = self.elements.filter(|_| max_threads < self.threads.x) else {
            return self;
        };
        let blocks = saturate(count.div_ceil(max_threads as usize));
        Self { blocks: blocks.into(), threads: max_threads.into(), ..self }
    }

    /// A thread for each point of a `width` by `height` rectangle, in blocks of `threads`.
    pub fn cover_2d(width: usize, height: usize, threads: (u32, u32)) -> Self {
        let blocks = |count: usize, threads: u32| saturate(count.div_ceil(threads.max(1) as usize));
        Self::new((blocks(width, threads.0), blocks(height, threads.1)), threads)
    }

    /// Gives each block this much [dynamic shared memory](crate::shared::dynamic).
    #[must_use]
    pub fn shared_bytes(self, bytes: u32) -> Self {
        Self { shared_bytes: bytes, ..self }
    }

    pub(crate) fn is_empty(self) -> bool {
        self.blocks.wide_volume() == 0 || self.threads.wide_volume() == 0
    }

    #[inline]
    pub(crate) fn check(self, kernel: &'static str, limits: Limits) -> Result<(), Error> {
        let Self { blocks, threads, shared_bytes, .. } = self;
        let at_most = |quantity, requested: u128, limit: u128| {
            if requested > limit {
                return Err(Error::LaunchLimit { kernel, quantity, requested, limit });
            }
            Ok(())
        };
        at_most("the number of threads in a block", threads.wide_volume(), limits.threads.into())?;
        at_most("the number of threads along z", threads.z.into(), 64)?;
        at_most("the number of blocks along x", blocks.x.into(), MAX_BLOCKS.x.into())?;
        at_most("the number of blocks along y", blocks.y.into(), MAX_BLOCKS.y.into())?;
        at_most("the number of blocks along z", blocks.z.into(), MAX_BLOCKS.z.into())?;
        at_most(
            "the size of dynamic shared memory",
            shared_bytes.into(),
            limits.shared_bytes.into(),
        )?;
        // `Disjoint` relies on this: an index plus the number of threads cannot wrap.
        let total = blocks.wide_volume() * threads.wide_volume();
        at_most("the number of threads", total, isize::MAX as u128)
    }
}

/// A count that is too large stays so, and the launch reports it.
fn saturate(count: usize) -> u32 {
    count.try_into().unwrap_or(u32::MAX)
}
