//! Reductions, scans and selections over whole buffers, with the same bits on every device.
//!
//! An operation is a closure or a function, and has the policy of the place where it is written. It
//! may capture plain data with `move`. The build compiles a kernel for each one that the program uses.
//!
//! ```
//! use gpu_math::{algorithms, prelude::*};
//!
//! let device = Device::cpu();
//! let x = device.upload(&[1.0f32, 1e-9, -3.0, 4.0])?;
//! let above = algorithms::reduce(&device, &x, |a, b| round!(ru, a + b))?;
//! assert_eq!(above, Some(2f32.next_up()));
//! assert_eq!(algorithms::min(&device, &x)?, Some((2, -3.0)));
//!
//! let (limit, mut kept) = (0.5, device.zeros(4)?);
//! let count = algorithms::select(&device, &x, &mut kept, move |value| value > limit)?;
//! assert_eq!(kept.view(..count)?.to_vec()?, [1.0, 4.0]);
//! # Ok::<(), gpu_math::Error>(())
//! ```

mod extremes;
mod fill;
mod lookback;
mod reduce;
mod scan;
mod select;
mod tile;
mod tree;

pub use extremes::{Ordered, max, min};
pub use fill::fill;
pub use reduce::{map_reduce, reduce};
pub use scan::{exclusive_scan, scan};
pub use select::select;

/// A closure or a function that can be copied to a device. It may capture plain data, with `move`.
///
/// A GPU cannot follow a reference or a function pointer, so one that captures these does not compile.
///
/// ```compile_fail,E0080
/// # use gpu_math::{algorithms, prelude::*};
/// # let (device, weights): (_, &'static [u32]) = (Device::cpu(), &[1, 2]);
/// # let x = device.upload(&[0u32]).unwrap();
/// algorithms::reduce(&device, &x, move |a, b| a + weights[b as usize]);
/// ```
pub trait Operation: Copy + Send + Sync + 'static {}

impl<T: Copy + Send + Sync + 'static> Operation for T {}

/// Fails the build if the operation may hold a pointer. Every reference and function pointer has a
/// value that it cannot take, which `Option` uses in place of a tag.
fn check_captures<Op: Operation>() {
    const {
        assert!(
            align_of::<Op>() < align_of::<usize>() || size_of::<Option<Op>>() > size_of::<Op>(),
            "an operation for a device may capture only plain numbers, and no reference or function \
             pointer; name a function or a static inside it, and capture a `bool` or an enum as an integer"
        )
    }
}
