//! One GPU, on which our kernels and CUDA C's share buffers and a stream.

use std::ops::Range;

use anyhow::Result;
use bytemuck::Pod;
use gpu_math::{Buffer, Device, Real};
use gpu_math_test_support::{Cuda, Module};

use crate::timing;

pub struct Gpu {
    pub device: Device,
    pub cuda: Cuda,
    pub name: String,
    buffers: Module,
}

impl Gpu {
    pub fn new() -> Result<Self> {
        let (device, cuda) = (Device::cuda(0)?, Cuda::new()?);
        let buffers = cuda.compile(include_str!("buffers.cu"), &[])?;
        Ok(Self { device, name: cuda.name()?, cuda, buffers })
    }

    /// The median seconds that the GPU takes over what `launch` starts.
    pub fn seconds(&self, mut launch: impl FnMut() -> Result<()>) -> Result<f64> {
        timing::median(|| self.cuda.time(&mut launch))
    }

    /// `length` elements made of uniform `F`. Groups of four take turns between the `ranges`.
    pub fn random<F: Real, T: Pod>(
        &self,
        length: usize,
        seed: u64,
        ranges: [&Range<f64>; 2],
    ) -> Result<Buffer<T>> {
        let buffer = self.device.zeros::<T>(length)?;
        let count = (length * size_of::<T>() / size_of::<F>()) as u64;
        let [[a, b], [c, d]] = ranges.map(|range| [range.start, range.end].map(f64::to_bits));
        let fill = self.buffers.function(&format!("fill_{}", size_of::<F>()))?;
        // SAFETY: it writes `count` values of `F`, which the buffer has room for.
        unsafe { fill.launch(1024, 256, [buffer.device_ptr(), count, seed, a, b, c, d]) }?;
        Ok(buffer)
    }

    /// Fills a buffer of whole 32-bit words with zeros.
    pub fn clear<T: Pod>(&self, buffer: &mut Buffer<T>) -> Result<()> {
        let arguments =
            [buffer.device_ptr(), (buffer.len() * size_of::<T>() / 4) as u64, 0, 0, 0, 0, 0];
        // SAFETY: it writes that many words, from ranges that hold only zero.
        unsafe { self.buffers.function("fill_4")?.launch(1024, 256, arguments) }
    }

    /// A hash of a buffer's whole 32-bit words.
    pub fn checksum<T: Pod>(&self, buffer: &Buffer<T>) -> Result<u64> {
        let (total, count) = (self.device.zeros::<u64>(1)?, buffer.len() * size_of::<T>() / 4);
        let arguments = [buffer.device_ptr(), count as u64, total.device_ptr()];
        // SAFETY: it reads `count` words of the buffer, and adds to the total.
        unsafe { self.buffers.function("checksum")?.launch(1024, 256, arguments) }?;
        Ok(total.to_vec()?[0])
    }
}
