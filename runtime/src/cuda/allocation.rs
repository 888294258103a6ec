//! Memory from the driver.

use cudarc::driver::sys::CUpointer_attribute::CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
use cudarc::driver::sys::{self, CUresult};
use cudarc::driver::{DriverError, result};

use super::Attempt;
use super::context::Context;
use crate::Error;

fn allocated<T>(result: Result<T, DriverError>, bytes: usize) -> Result<T, Error> {
    match result {
        Err(DriverError(CUresult::CUDA_ERROR_OUT_OF_MEMORY)) => {
            Err(Error::OutOfMemory { bytes: bytes as u128 })
        }
        result => result.to("allocate memory"),
    }
}

pub fn on_gpu(context: &Context, bytes: usize) -> Result<*mut u8, Error> {
    let _current = context.enter()?;
    // SAFETY: the caller gets only a pointer to the new memory.
    Ok(allocated(unsafe { result::malloc_sync(bytes) }, bytes)? as *mut u8)
}

/// Host memory that every GPU reaches at the same address.
pub fn pinned(context: &Context, bytes: usize) -> Result<*mut u8, Error> {
    let _current = context.enter()?;
    let flags = sys::CU_MEMHOSTALLOC_PORTABLE | sys::CU_MEMHOSTALLOC_DEVICEMAP;
    // SAFETY: the caller gets only a pointer to the new memory.
    Ok(allocated(unsafe { result::malloc_host(bytes, flags) }, bytes)?.cast())
}

/// Errors are dropped: only a failed context has them, and its next use reports that.
///
/// # Safety
/// `start` must come from [`on_gpu`], and have no other user.
pub unsafe fn free_on_gpu(context: &Context, start: *mut u8) {
    let _current = context.enter();
    // SAFETY: the caller's promise.
    let _ = unsafe { result::free_sync(start as u64) };
}

/// # Safety
/// `start` must come from [`pinned`], and have no other user.
pub unsafe fn free_pinned(context: &Context, start: *mut u8) {
    let _current = context.enter();
    // SAFETY: the caller's promise.
    let _ = unsafe { result::free_host(start.cast()) };
}

/// The number of the GPU that holds `address`.
pub fn ordinal_of(context: &Context, address: *const u8) -> Result<usize, Error> {
    let _current = context.enter()?;
    let mut ordinal = 0i32;
    let attribute = CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
    // SAFETY: this attribute is an `int`, and the address is only looked up.
    unsafe { sys::cuPointerGetAttribute((&raw mut ordinal).cast(), attribute, address as u64) }
        .to("find a buffer's GPU")?;
    Ok(ordinal as usize)
}
