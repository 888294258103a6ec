//! Sets every element.

use bytemuck::Pod;

use super::tree::CHUNK;
use crate::host::direct::{self, len_of_output};
use crate::{Device, Disjoint, Error, Grid, Output, kernel};

/// Sets each element of `out` to `value`. It does not wait for the device.
///
/// # Errors
/// If `out` is on another device.
pub fn fill<T: Pod + Send + Sync>(
    device: &Device,
    out: &mut (impl Output<T> + ?Sized),
    value: T,
) -> Result<(), Error> {
    if device.runs_gpu_kernels() {
        // A thread that writes less than 16 bytes costs more than its stores.
        let threads = len_of_output(out).div_ceil((16 / size_of::<T>().max(1)).max(1));
        return fill_elements::launch::<T>(device, Grid::cover(threads), value, out);
    }
    let chunks = direct::elements_mut(device, "out", out)?.chunks_mut(16 * CHUNK);
    direct::on_all_cores(chunks, |chunk| chunk.fill(value));
    Ok(())
}

#[kernel(on_demand)]
fn fill_elements<T: Pod>(value: T, out: &mut Disjoint<T>) {
    out.owned().for_each(|(_, element)| *element = value);
}
