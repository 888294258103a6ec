//! Memory from the driver.

use cudarc::driver::sys::CUpointer_attribute::CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
use cudarc::driver::sys::{CU_MEMHOSTALLOC_DEVICEMAP, CU_MEMHOSTALLOC_PORTABLE};

use super::capture::OutsideGraph;
use super::context::Context;
use super::driver::{self, Status};
use crate::Error;

fn allocated(status: Status, bytes: usize) -> Result<(), Error> {
    match status {
        Status::OUT_OF_MEMORY => Err(Error::OutOfMemory { bytes: bytes as u128 }),
        status => status.to("allocate memory"),
    }
}

pub fn on_gpu(context: &Context, bytes: usize) -> Result<*mut u8, Error> {
    let (_current, _outside, mut start) = (context.enter()?, OutsideGraph::enter(), 0);
    // SAFETY: the pointer is valid.
    allocated(unsafe { driver::cuMemAlloc_v2(&raw mut start, bytes) }, bytes)?;
    Ok(start as *mut u8)
}

/// Host memory that every GPU reaches at the same address.
pub fn pinned(context: &Context, bytes: usize) -> Result<*mut u8, Error> {
    let (_current, _outside) = (context.enter()?, OutsideGraph::enter());
    let (mut start, flags) =
        (core::ptr::null_mut(), CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP);
    // SAFETY: the pointer is valid.
    allocated(unsafe { driver::cuMemHostAlloc(&raw mut start, bytes, flags) }, bytes)?;
    Ok(start.cast())
}

/// Errors are dropped: only a failed context has them, and its next use reports that.
///
/// # Safety
/// `start` must come from [`on_gpu`], and have no other user.
pub unsafe fn free_on_gpu(context: &Context, start: *mut u8) {
    let (_current, _outside) = (context.enter(), OutsideGraph::enter());
    // SAFETY: the caller's promise.
    let _ = unsafe { driver::cuMemFree_v2(start as u64) };
}

/// # Safety
/// `start` must come from [`pinned`], and have no other user.
pub unsafe fn free_pinned(context: &Context, start: *mut u8) {
    let (_current, _outside) = (context.enter(), OutsideGraph::enter());
    // SAFETY: the caller's promise.
    let _ = unsafe { driver::cuMemFreeHost(start.cast()) };
}

/// The number of the GPU that holds `address`.
pub fn ordinal_of(context: &Context, address: *const u8) -> Result<usize, Error> {
    let _current = context.enter()?;
    let mut ordinal = 0i32;
    let attribute = CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL;
    // SAFETY: this attribute is an `int`, and the address is only looked up.
    unsafe { driver::cuPointerGetAttribute((&raw mut ordinal).cast(), attribute, address as u64) }
        .to("find a buffer's GPU")?;
    Ok(ordinal as usize)
}
