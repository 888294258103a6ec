//! Other libraries' buffers as kernel arguments. The launch is ordered with the owner's stream.

use core::ptr;

use bytemuck::Pod;
use cudarc::driver::sys::CUstream;
use cudarc::driver::{CudaSlice, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, SyncOnDrop};

use super::argument::{Input, Loan, Output, Owner, Span};

fn loan<T>(address: u64, len: usize, stream: CUstream, guard: Option<SyncOnDrop<'_>>) -> Loan<'_> {
    // An empty one may be null, which a slice may not.
    let start = if len == 0 { ptr::dangling_mut::<T>().cast() } else { address as *mut u8 };
    Loan { span: Span::flat(start, len), owner: Owner::Foreign { stream, _guard: guard } }
}

macro_rules! cudarc_slices {
    (read $($input:ty),*; write $($output:ty),*) => {
        $(
            // SAFETY: it is borrowed, and its stream has waited for its writers.
            unsafe impl<T: Pod> Input<T> for $input {
                fn lend(&self) -> Loan<'_> {
                    let stream = cudarc::driver::DeviceSlice::stream(self);
                    let (address, guard) = self.device_ptr(stream);
                    loan::<T>(address, self.len(), stream.cu_stream(), Some(guard))
                }
            }
        )*
        $(
            // SAFETY: it is borrowed exclusively, and its stream has waited for its users.
            unsafe impl<T: Pod> Output<T> for $output {
                fn lend_mut(&mut self) -> Loan<'_> {
                    let stream = std::sync::Arc::as_ptr(cudarc::driver::DeviceSlice::stream(self));
                    // SAFETY: the slice keeps its stream alive, and the borrow does not cover it.
                    let (stream, len) = (unsafe { &*stream }, self.len());
                    let (address, guard) = self.device_ptr_mut(stream);
                    loan::<T>(address, len, stream.cu_stream(), Some(guard))
                }
            }
        )*
    };
}

cudarc_slices! {
    read CudaSlice<T>, CudaView<'_, T>, CudaViewMut<'_, T>;
    write CudaSlice<T>, CudaViewMut<'_, T>
}
