//! Finds NVIDIA's driver, and binds the calls that we make.
//!
//! `cudarc` gives only the types. Its loader takes the first `libcuda.so`, which may be the stub
//! that the toolkit has for linking, and it panics when a symbol is missing.

#![allow(non_snake_case, clippy::too_many_arguments, reason = "they are the driver's signatures")]

use core::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::vec::Vec;
use std::{env, fs};

use cudarc::driver::sys::{
    CUcontext, CUdevice, CUdevice_attribute, CUdeviceptr, CUevent, CUevent_flags, CUfunction,
    CUfunction_attribute, CUjit_option, CUlimit, CUmodule, CUpointer_attribute, CUstream,
    CUstream_flags, CUstreamCaptureMode,
};
use libloading::Library;

use crate::Error;

const NAME: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

/// The driver, and what its `cuInit` said.
static DRIVER: OnceLock<Option<(Driver, Status)>> = OnceLock::new();

/// A `CUresult`. It is no enum, since a newer driver has more codes.
#[derive(Clone, Copy, PartialEq)]
#[must_use]
#[repr(transparent)]
pub struct Status(c_uint);

impl Status {
    pub const SUCCESS: Self = Self(0);
    pub const OUT_OF_MEMORY: Self = Self(2);
    const STUB_LIBRARY: Self = Self(34);
    pub const NO_DEVICE: Self = Self(100);
    pub const UNSUPPORTED_PTX_VERSION: Self = Self(222);
    const NOT_FOUND: Self = Self(500);

    /// Says what was being done, as in "the NVIDIA driver failed to `action`".
    #[inline]
    pub fn to(self, action: &'static str) -> Result<(), Error> {
        if self == Self::SUCCESS { Ok(()) } else { Err(self.describe(action)) }
    }

    #[cold]
    fn describe(self, action: &'static str) -> Error {
        let mut text = core::ptr::null();
        // SAFETY: the pointer is valid, and the driver gives a static string or none.
        let text = unsafe {
            let _ = cuGetErrorString(self, &raw mut text);
            if text.is_null() { c"unknown error" } else { CStr::from_ptr(text) }
        };
        Error::Driver { action, code: self.0, description: text.to_string_lossy().into_owned() }
    }
}

/// Loads the driver, and gives the status with which it started.
pub fn start() -> Result<Status, Error> {
    let is_real = |(_, status): &(Driver, Status)| *status != Status::STUB_LIBRARY;
    let find = || {
        let first = Driver::start(Path::new(NAME))?;
        if is_real(&first) {
            return Some(first);
        }
        drop(first);
        places().iter().filter_map(|path| Driver::start(path)).find(is_real)
    };
    DRIVER.get_or_init(find).as_ref().map(|&(_, status)| status).ok_or(Error::NoDriver)
}

/// Where the system's loader would have gone on to look, had a stub not borne the driver's name.
fn places() -> Vec<PathBuf> {
    let folders = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    // The loader's cache holds each path as a C string.
    let cache = fs::read("/etc/ld.so.cache").unwrap_or_default();
    let cached = cache.split(|&byte| byte == 0).filter_map(|path| str::from_utf8(path).ok());
    let cached =
        cached.map(PathBuf::from).filter(|path| path.is_absolute() && path.ends_with(NAME));
    env::split_paths(&folders).map(|folder| folder.join(NAME)).chain(cached).collect()
}

macro_rules! calls {
    ($($name:ident($($parameter:ident: $type:ty),*);)*) => {
        struct Driver {
            $($name: Option<unsafe extern "C" fn($($type),*) -> Status>,)*
            _library: Library,
        }

        impl Driver {
            fn start(path: &Path) -> Option<(Self, Status)> {
                // SAFETY: the driver's initialisers may run on any thread, each type is that of
                // `cuda.h`, and the library lasts as long as the pointers into it.
                unsafe {
                    let library = Library::new(path).ok()?;
                    let status = library.get::<unsafe extern "C" fn(c_uint) -> Status>(c"cuInit").ok()?(0);
                    $(let $name = library.get(stringify!($name)).ok().map(|symbol| *symbol);)*
                    Some((Self { $($name,)* _library: library }, status))
                }
            }
        }

        $(
            /// # Safety
            /// The arguments must be as NVIDIA's manual requires.
            #[inline]
            pub unsafe fn $name($($parameter: $type),*) -> Status {
                let call = DRIVER.get().and_then(|found| found.as_ref()?.0.$name);
                // SAFETY: the caller's promise.
                call.map_or(Status::NOT_FOUND, |call| unsafe { call($($parameter),*) })
            }
        )*
    };
}

// CUDA 10.0 has all of these but `cuThreadExchangeStreamCaptureMode`.
calls! {
    cuGetErrorString(status: Status, text: *mut *const c_char);
    cuDriverGetVersion(version: *mut c_int);
    cuDeviceGetCount(count: *mut c_int);
    cuDeviceGet(device: *mut CUdevice, ordinal: c_int);
    cuDeviceGetName(name: *mut c_char, len: c_int, device: CUdevice);
    cuDeviceGetAttribute(value: *mut c_int, attribute: CUdevice_attribute, device: CUdevice);
    cuDevicePrimaryCtxRetain(context: *mut CUcontext, device: CUdevice);
    cuCtxGetCurrent(context: *mut CUcontext);
    cuCtxSetCurrent(context: CUcontext);
    cuCtxGetLimit(value: *mut usize, limit: CUlimit);
    cuCtxSetLimit(limit: CUlimit, value: usize);

    cuMemAlloc_v2(start: *mut CUdeviceptr, bytes: usize);
    cuMemFree_v2(start: CUdeviceptr);
    cuMemHostAlloc(start: *mut *mut c_void, bytes: usize, flags: c_uint);
    cuMemFreeHost(start: *mut c_void);
    cuPointerGetAttribute(value: *mut c_void, attribute: CUpointer_attribute, address: CUdeviceptr);
    cuMemcpyAsync(to: CUdeviceptr, from: CUdeviceptr, bytes: usize, stream: CUstream);
    cuMemsetD8Async(start: CUdeviceptr, value: u8, bytes: usize, stream: CUstream);

    cuStreamCreate(stream: *mut CUstream, flags: CUstream_flags);
    cuStreamDestroy_v2(stream: CUstream);
    cuStreamQuery(stream: CUstream);
    cuStreamSynchronize(stream: CUstream);
    cuStreamWaitEvent(stream: CUstream, event: CUevent, flags: c_uint);
    cuStreamIsCapturing(stream: CUstream, state: *mut c_uint);
    cuThreadExchangeStreamCaptureMode(mode: *mut CUstreamCaptureMode);

    cuEventCreate(event: *mut CUevent, flags: CUevent_flags);
    cuEventDestroy_v2(event: CUevent);
    cuEventRecord(event: CUevent, stream: CUstream);
    cuEventSynchronize(event: CUevent);
    cuEventElapsedTime(milliseconds: *mut f32, start: CUevent, end: CUevent);

    cuModuleLoadDataEx(module: *mut CUmodule, image: *const c_void, count: c_uint, options: *mut CUjit_option, values: *mut *mut c_void);
    cuModuleUnload(module: CUmodule);
    cuModuleGetFunction(function: *mut CUfunction, module: CUmodule, name: *const c_char);
    cuModuleGetGlobal_v2(address: *mut CUdeviceptr, bytes: *mut usize, module: CUmodule, name: *const c_char);
    cuFuncGetAttribute(value: *mut c_int, attribute: CUfunction_attribute, function: CUfunction);
    cuFuncSetAttribute(function: CUfunction, attribute: CUfunction_attribute, value: c_int);
    cuLaunchKernel(
        function: CUfunction, blocks_x: c_uint, blocks_y: c_uint, blocks_z: c_uint,
        threads_x: c_uint, threads_y: c_uint, threads_z: c_uint, shared_bytes: c_uint,
        stream: CUstream, arguments: *mut *mut c_void, extra: *mut *mut c_void
    );
}
