//! Where kernels run.

use core::fmt;
use std::sync::Arc;

use crate::Error;
use crate::cuda::context::{self, Context};
use crate::cuda::queue::Queue;
use crate::cuda::suspect::Interest;

/// A GPU or the CPU. It is cheap to clone, and any thread may use it.
///
/// On a GPU, work runs in the order that it was given, on the default stream of the primary
/// context, and a launch returns before it ends. On the CPU a launch returns when it is done.
///
/// ```
/// use gpu_math::prelude::*;
///
/// let device = Device::best()?; // a GPU if there is one, else the CPU
/// let x = device.upload(&[1.0f32, 2.0])?;
/// assert_eq!(x.to_vec()?, [1.0, 2.0]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Clone)]
pub struct Device {
    /// `None` on the CPU.
    queue: Option<Arc<Queue>>,
    /// Whether the library's algorithms take the kernels that are written for a GPU.
    runs_gpu_kernels: bool,
}

impl Device {
    /// The first GPU, or the CPU if there is none.
    ///
    /// # Errors
    /// If a GPU is present and does not work. That is never hidden by running on the CPU.
    pub fn best() -> Result<Self, Error> {
        // Elsewhere the toolchain has no shared LLVM, so no kernel has PTX.
        if cfg!(target_os = "linux") && Self::cuda_count()? > 0 {
            return Self::cuda(0);
        }
        Ok(Self::cpu())
    }

    /// The CPU. Kernels give the same bits here as on a GPU.
    pub fn cpu() -> Self {
        Self { queue: None, runs_gpu_kernels: false }
    }

    /// The CPU, on which the library's algorithms run a GPU's kernels, slowly. It is for their tests.
    #[doc(hidden)]
    pub fn cpu_with_gpu_kernels() -> Self {
        Self { queue: None, runs_gpu_kernels: true }
    }

    /// The GPU with this number.
    ///
    /// # Errors
    /// If there is no driver or no such GPU, or the driver cannot start it.
    pub fn cuda(ordinal: usize) -> Result<Self, Error> {
        Ok(Self::on(Queue::default_of(Context::get(ordinal)?)))
    }

    /// The number of GPUs, which is 0 without a driver.
    ///
    /// # Errors
    /// If the driver is present and does not work.
    pub fn cuda_count() -> Result<usize, Error> {
        match context::device_count() {
            Err(Error::NoDriver) => Ok(0),
            count => count,
        }
    }

    /// The newest CUDA that the driver supports, as its major and minor numbers.
    ///
    /// # Errors
    /// If there is no driver, or it does not work.
    pub fn driver_version() -> Result<(u32, u32), Error> {
        context::driver_version()
    }

    /// The GPU's number, or `None` on the CPU.
    pub fn ordinal(&self) -> Option<usize> {
        Some(self.queue()?.context.ordinal)
    }

    /// Whether this is a GPU.
    pub fn is_gpu(&self) -> bool {
        self.queue.is_some()
    }

    /// The GPU's model, or `CPU`.
    pub fn name(&self) -> &str {
        self.queue().map_or("CPU", |queue| &queue.context.name)
    }

    /// Waits for the work that was given to this device.
    ///
    /// # Errors
    /// If a kernel panicked that this thread launched, or that no thread has been told of. A thread
    /// is told once, here or when it reads a result, and the device stays usable.
    pub fn synchronize(&self) -> Result<(), Error> {
        self.queue().map_or(Ok(()), |queue| queue.synchronize(Interest::AllLaunches))
    }

    pub(crate) fn on(queue: Queue) -> Self {
        Self { queue: Some(Arc::new(queue)), runs_gpu_kernels: true }
    }

    pub(crate) fn runs_gpu_kernels(&self) -> bool {
        self.runs_gpu_kernels
    }

    pub(crate) fn queue(&self) -> Option<&Arc<Queue>> {
        self.queue.as_ref()
    }
}

impl fmt::Display for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.ordinal() {
            Some(ordinal) => write!(formatter, "GPU {ordinal} ({})", self.name()),
            None => formatter.write_str("the CPU"),
        }
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Device({self})")
    }
}
