//! The driver, and each GPU's primary context.

use core::ptr;
use std::boxed::Box;
use std::string::String;
use std::sync::{Mutex, OnceLock};
use std::vec::Vec;

use cudarc::driver::sys::CUdevice_attribute::CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN as MAX_SHARED;
use cudarc::driver::sys::{self, CUcontext, CUresult};
use cudarc::driver::{DriverError, result};
use libloading::Library;

use super::Attempt;
use crate::Error;
use crate::host::lock;

/// The context that the CUDA runtime and other libraries share. It lasts as long as the process.
pub struct Context {
    pub ordinal: usize,
    pub name: String,
    pub max_shared_bytes: u32,
    handle: CUcontext,
}

// SAFETY: any thread may use a context.
unsafe impl Send for Context {}
// SAFETY: as above.
unsafe impl Sync for Context {}

/// `cudarc` panics if this is missing, and its own test for it depends on a user's features.
pub fn driver() -> Result<&'static Library, Error> {
    static DRIVER: OnceLock<Option<Library>> = OnceLock::new();
    let name = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };
    // SAFETY: it is NVIDIA's driver, whose initialisers may run on any thread.
    DRIVER.get_or_init(|| unsafe { Library::new(name) }.ok()).as_ref().ok_or(Error::NoDriver)
}

pub fn device_count() -> Result<usize, Error> {
    static COUNT: OnceLock<Result<usize, Error>> = OnceLock::new();
    let start = || {
        driver()?;
        match result::init() {
            Err(DriverError(CUresult::CUDA_ERROR_NO_DEVICE)) => return Ok(0),
            // The toolkit has a stand-in for the driver, to link against.
            Err(DriverError(CUresult::CUDA_ERROR_STUB_LIBRARY)) => return Err(Error::NoDriver),
            started => started.to("start")?,
        }
        Ok(result::device::get_count().to("count the GPUs")? as usize)
    };
    COUNT.get_or_init(start).clone()
}

pub fn driver_version() -> Result<(u32, u32), Error> {
    device_count()?;
    let mut version = 0;
    // SAFETY: the driver is loaded, and the pointer is valid.
    unsafe { sys::cuDriverGetVersion(&raw mut version) }.to("give its version")?;
    Ok((version as u32 / 1000, version as u32 % 1000 / 10))
}

impl Context {
    pub fn get(ordinal: usize) -> Result<&'static Self, Error> {
        static OPEN: Mutex<Vec<&'static Context>> = Mutex::new(Vec::new());
        let count = device_count()?;
        if ordinal >= count {
            return Err(Error::NoSuchDevice { ordinal, count });
        }
        let mut open = lock(&OPEN);
        if let Some(context) = open.iter().find(|context| context.ordinal == ordinal) {
            return Ok(context);
        }
        let context = Box::leak(Box::new(Self::open(ordinal).to("open the GPU")?));
        open.push(context);
        Ok(context)
    }

    fn open(ordinal: usize) -> Result<Self, DriverError> {
        let device = result::device::get(ordinal as i32)?;
        let name = result::device::get_name(device)?;
        // SAFETY: the driver has just named this device.
        let (max_shared_bytes, handle) = unsafe {
            (
                result::device::get_attribute(device, MAX_SHARED)?,
                result::primary_ctx::retain(device)?,
            )
        };
        Ok(Self { ordinal, name, max_shared_bytes: max_shared_bytes as u32, handle })
    }

    /// Gives each GPU thread at least this much stack. The context must be current.
    pub fn reserve_stack(&self, bytes: usize) -> Result<(), Error> {
        static CHANGING: Mutex<()> = Mutex::new(());
        let (_guard, limit) = (lock(&CHANGING), sys::CUlimit::CU_LIMIT_STACK_SIZE);
        if result::ctx::get_limit(limit).to("read the stack limit")? < bytes {
            result::ctx::set_limit(limit, bytes).to("reserve a kernel's stack")?;
        }
        Ok(())
    }

    /// Makes this the thread's context. If it had another, that comes back when the guard drops.
    #[inline]
    pub fn enter(&self) -> Result<Current, Error> {
        let mut previous = ptr::null_mut();
        // SAFETY: the pointer is valid, and the context is never released.
        unsafe {
            sys::cuCtxGetCurrent(&raw mut previous).to("find the current context")?;
            if previous == self.handle {
                return Ok(Current { previous: ptr::null_mut() });
            }
            sys::cuCtxSetCurrent(self.handle).to("select the GPU")?;
        }
        Ok(Current { previous })
    }
}

pub struct Current {
    previous: CUcontext,
}

impl Drop for Current {
    #[inline]
    fn drop(&mut self) {
        if !self.previous.is_null() {
            // SAFETY: the driver gave this context. If it has failed since, its owner will find out.
            let _ = unsafe { sys::cuCtxSetCurrent(self.previous) };
        }
    }
}
