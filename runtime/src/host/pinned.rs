//! Host memory that a GPU can reach.

use core::slice;

use bytemuck::Pod;

use super::argument::{Input, Loan, Output};
use super::users::Usage;
use crate::{Buffer, Device, Error};

/// Page-locked host memory, so that [`Device::copy`] can overlap with other work.
///
/// ```
/// use gpu_math::prelude::*;
///
/// let device = Device::cpu();
/// let (mut host, mut x) = (device.pinned::<f32>(2)?, device.zeros(2)?);
/// host.as_mut_slice()?.fill(0.5);
/// device.copy(&host, &mut x)?; // on a GPU, this returns at once
/// assert_eq!(x.to_vec()?, [0.5; 2]);
/// # Ok::<(), gpu_math::Error>(())
/// ```
#[derive(Debug)]
pub struct Pinned<T>(Buffer<T>);

impl Device {
    /// `len` zeros in page-locked host memory.
    ///
    /// # Errors
    /// If the host cannot lock that much.
    pub fn pinned<T: Pod>(&self, len: usize) -> Result<Pinned<T>, Error> {
        let buffer = Buffer::<T>::allocate(self, len, true)?;
        // SAFETY: it is new host memory of this length.
        unsafe { buffer.as_ptr().cast_mut().write_bytes(0, len) };
        Ok(Pinned(buffer))
    }
}

impl<T: Pod> Pinned<T> {
    /// Waits for the work that writes the elements.
    ///
    /// # Errors
    /// If a kernel that came before panicked.
    pub fn as_slice(&self) -> Result<&[T], Error> {
        self.0.memory.settle(Usage::Read)?;
        // SAFETY: it is host memory that nothing is writing, and new writes need `&mut self`.
        Ok(unsafe { slice::from_raw_parts(self.0.as_ptr(), self.0.len()) })
    }

    /// Waits for the work that uses the elements.
    ///
    /// # Errors
    /// If a kernel that came before panicked.
    pub fn as_mut_slice(&mut self) -> Result<&mut [T], Error> {
        self.0.memory.settle(Usage::Write)?;
        // SAFETY: it is host memory that nothing is using, and new uses must borrow `self`.
        Ok(unsafe { slice::from_raw_parts_mut(self.0.as_ptr().cast_mut(), self.0.len()) })
    }
}

// SAFETY: it is a buffer.
unsafe impl<T: Pod> Input<T> for Pinned<T> {
    fn lend(&self) -> Loan<'_> {
        self.0.lend()
    }
}

// SAFETY: it is a buffer.
unsafe impl<T: Pod> Output<T> for Pinned<T> {
    fn lend_mut(&mut self) -> Loan<'_> {
        self.0.lend_mut()
    }
}
