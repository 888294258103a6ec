//! What can go wrong on the host.

use std::string::String;

use gpu_math_protocol::symbols::without_modules;

/// Why a device, a buffer or a launch failed.
///
/// ```
/// use gpu_math::{Device, Error};
///
/// let device = Device::cpu();
/// let x = device.upload(&[1u32, 2])?;
/// assert_eq!(x.view(1..5).unwrap_err(), Error::OutOfBounds { start: 1, end: 5, len: 2 });
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message explains its fields")]
pub enum Error {
    /// A GPU was asked for, and the machine has no driver, or only the toolkit's stub.
    #[error("no NVIDIA driver was found; install one, or use `Device::cpu()`")]
    NoDriver,

    /// [`Device::cuda`](crate::Device::cuda) was given a number that is not below the count of GPUs.
    #[error("there is no GPU number {ordinal}; the driver sees {count}")]
    NoSuchDevice { ordinal: usize, count: usize },

    /// The driver does not know the version of PTX that the kernel was built with.
    #[error(
        "the NVIDIA driver is too old for the PTX of `{kernel}`; update it, or build for an older `arch`"
    )]
    DriverTooOld { kernel: &'static str },

    /// The driver refused the PTX, as it does if the build's `arch` is newer than the GPU.
    #[error("the NVIDIA driver cannot compile `{kernel}` for this GPU: {log}")]
    Rejected { kernel: &'static str, log: String },

    /// The build made no PTX for this kernel, usually since no build script calls `gpu_math::build()`.
    #[error("`{kernel}` cannot run on a GPU, because {reason}; `Device::cpu()` can run it")]
    NoPtx { kernel: &'static str, reason: &'static str },

    /// A generic kernel was launched with arguments that no [`instances!`](crate::instances) names.
    #[error(
        "the program has no instance `{kernel}`; add `gpu_math::instances!({});` to a crate that calls `gpu_math::build()`",
        String::from_iter(without_modules(kernel))
    )]
    NoInstance { kernel: &'static str },

    /// An element or a closure that was given to an algorithm depends on `cfg(gpu_math_device)`.
    #[error(
        "a parameter of `{kernel}` has one layout on the host and another on the GPU; its type must not depend on `cfg(gpu_math_device)`"
    )]
    DeviceLayout { kernel: &'static str },

    /// The device or the host could not allocate a buffer.
    #[error("out of memory: cannot allocate {bytes} bytes")]
    OutOfMemory { bytes: u128 },

    /// The grid, the block or the shared memory is larger than the device or the kernel allows.
    #[error("cannot launch `{kernel}`: {quantity} is {requested}, and the limit is {limit}")]
    LaunchLimit { kernel: &'static str, quantity: &'static str, requested: u128, limit: u128 },

    /// A buffer is on another device than the launch or the copy that was given it.
    #[error("`{argument}` is on {found}, but the work is on {expected}; copy it there first")]
    WrongDevice { argument: &'static str, found: String, expected: String },

    /// The two sides of a copy differ in length.
    #[error("cannot copy {from} elements into {to}; the lengths must be equal")]
    LengthMismatch { from: usize, to: usize },

    /// The arguments of an algorithm do not fit each other.
    #[error("`{argument}` has {len} elements, and needs {expected}")]
    WrongLength { argument: &'static str, len: usize, expected: usize },

    /// The offsets of [`sum_segments`](crate::exact::sum_segments) are not in order, or not in bounds.
    #[error("segment {index} ends before it starts, or past the {len} elements")]
    BadSegment { index: usize, len: usize },

    /// An algorithm that gives the host a result was called on a stream that is being captured.
    #[error("cannot wait for a result while the stream is being captured into a graph")]
    WaitInCapture,

    /// A view's range is reversed, or ends past its buffer.
    #[error("the range {start}..{end} is not within a buffer of {len} elements")]
    OutOfBounds { start: usize, end: usize, len: usize },

    /// A buffer's length is not a multiple of the length of a row.
    #[error("{len} elements are not a whole number of rows of {columns}")]
    NotAMatrix { len: usize, columns: usize },

    /// A view cannot be cast to another type of element.
    #[error(
        "cannot view these {bytes} bytes as `{target}`: they must be aligned for it, and a whole number of them"
    )]
    Cast { bytes: usize, target: &'static str },

    /// The shapes of a matrix product do not fit each other. Each is rows, then columns.
    #[error(
        "cannot multiply {} by {} and {} by {} matrices into a {} by {} one; they must be m by k, k by n, and m by n",
        a[0], a[1], b[0], b[1], c[0], c[1]
    )]
    ProductShapes { a: [usize; 2], b: [usize; 2], c: [usize; 2] },

    /// The rows of a row-major matrix, or the columns of a column-major one, would overlap.
    #[error("the leading dimension of `{matrix}` is {leading}, and must be at least {length}")]
    LeadingDimension { matrix: &'static str, leading: usize, length: usize },

    /// A matrix's last element is past the end of its buffer or view.
    #[error(
        "the shape and leading dimension of `{matrix}` need {needed} elements, and it has {len}"
    )]
    MatrixOutOfBounds { matrix: &'static str, needed: u128, len: usize },

    /// Something that only CUDA has, such as another library's stream, was asked of the CPU.
    #[error("{what} needs a GPU, and this device is the CPU")]
    NeedsGpu { what: &'static str },

    /// A thread panicked, failed a bounds check or missed a barrier. The launch's outputs are
    /// unspecified, and the device stays usable.
    #[error("kernel `{kernel}` panicked at {file}:{line}: {message}")]
    KernelPanic { kernel: &'static str, message: String, file: String, line: u32 },

    /// A thread of a CPU launch recursed too deeply, or had too much in local variables.
    #[error(
        "kernel `{kernel}` overflowed its stack of {bytes} bytes on the CPU; recurse less deeply, or keep large arrays in a buffer"
    )]
    StackOverflow { kernel: &'static str, bytes: usize },

    /// A host thread that was to run blocks of a CPU launch is not in Rust's floating-point mode.
    #[error("cannot run `{kernel}` on the CPU: {mode}")]
    ForeignMode { kernel: &'static str, mode: crate::ForeignMode },

    /// Any other failure of the driver. `code` is its `CUresult`.
    #[error("the NVIDIA driver failed to {action}: {description} (error {code})")]
    Driver { action: &'static str, code: u32, description: String },
}
