//! Other libraries' buffers as kernel arguments. The launch is ordered with the owner's stream.

use core::ptr;

use super::argument::{Input, Loan, Output, Owner, Span};

fn span<T>(address: u64, len: usize) -> Span {
    // An empty one may be null, which a slice may not.
    Span::flat(if len == 0 { ptr::dangling_mut::<T>().cast() } else { address as *mut u8 }, len)
}

#[cfg(feature = "cudarc")]
mod of_cudarc {
    use bytemuck::Pod;
    use cudarc::driver::{
        CudaSlice, CudaStream, CudaView, CudaViewMut, DevicePtr, DevicePtrMut, SyncOnDrop,
    };

    use super::{Input, Loan, Output, Owner, span};

    fn loan<'a, T>(
        address: u64,
        len: usize,
        stream: &CudaStream,
        guard: SyncOnDrop<'a>,
    ) -> Loan<'a> {
        let owner = Owner::Foreign { stream: stream.cu_stream().cast(), _guard: Some(guard) };
        Loan { span: span::<T>(address, len), owner }
    }

    macro_rules! cudarc_slices {
        (read $($input:ty),*; write $($output:ty),*) => {
            $(
                // SAFETY: it is borrowed, and its stream has waited for its writers.
                unsafe impl<T: Pod> Input<T> for $input {
                    fn lend(&self) -> Loan<'_> {
                        let stream = cudarc::driver::DeviceSlice::stream(self);
                        let (address, guard) = self.device_ptr(stream);
                        loan::<T>(address, self.len(), stream, guard)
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
                        loan::<T>(address, len, stream, guard)
                    }
                }
            )*
        };
    }

    cudarc_slices! {
        read CudaSlice<T>, CudaView<'_, T>, CudaViewMut<'_, T>;
        write CudaSlice<T>, CudaViewMut<'_, T>
    }
}

/// Its `DeviceSlice` is left out: that is `Copy` and borrows nothing, so two could overlap.
#[cfg(feature = "cust")]
mod of_cust {
    use std::sync::Arc;

    use bytemuck::Pod;
    use cust::memory::{DeviceBuffer, DeviceCopy};

    use super::{Input, Loan, Output, Owner, span};
    use crate::{Device, Error, Stream};

    // SAFETY: it is borrowed. The safe copies of `cust` use the default stream, so the loan does.
    unsafe impl<T: Pod + DeviceCopy> Input<T> for DeviceBuffer<T> {
        fn lend(&self) -> Loan<'_> {
            let owner = Owner::Foreign {
                stream: core::ptr::null_mut(),
                #[cfg(feature = "cudarc")]
                _guard: None,
            };
            Loan { span: span::<T>(self.as_device_ptr().as_raw(), self.len()), owner }
        }
    }

    // SAFETY: as above, and the borrow is exclusive.
    unsafe impl<T: Pod + DeviceCopy> Output<T> for DeviceBuffer<T> {
        fn lend_mut(&mut self) -> Loan<'_> {
            self.lend()
        }
    }

    impl Device {
        /// One of `cust`'s streams on this GPU. The result keeps it alive.
        ///
        /// # Errors
        /// On the CPU.
        pub fn cust_stream(&self, stream: Arc<cust::stream::Stream>) -> Result<Stream, Error> {
            self.borrow_stream(stream.as_inner().cast(), Some(stream))
        }
    }
}
