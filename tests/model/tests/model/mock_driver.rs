//! A stand-in for NVIDIA's driver, which `driver.rs` builds as `libcuda.so`. It has two GPUs whose
//! memory is the host's, runs no kernel, and fails as `MOCK_FAULT` says.

#![allow(non_snake_case)]

use std::ffi::{c_char, c_void};
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::SeqCst};

type Handle = *mut c_void;

unsafe extern "C" {
    fn malloc(size: usize) -> Handle;
    fn free(pointer: Handle);
}

/// Allocations, streams, events and modules that have not been released.
#[unsafe(no_mangle)]
pub static LIVE: AtomicIsize = AtomicIsize::new(0);
static STATUS_WORD: AtomicUsize = AtomicUsize::new(0);
static PANIC_CODE: AtomicUsize = AtomicUsize::new(0);

/// The status that `MOCK_FAULT=function=status` gives `function`.
fn fault(function: &str) -> u32 {
    let setting = std::env::var("MOCK_FAULT").unwrap_or_default();
    setting.strip_prefix(function).and_then(|rest| rest.strip_prefix('=')?.parse().ok()).unwrap_or(0)
}

unsafe fn acquire(out: *mut Handle, size: usize) -> u32 {
    const OUT_OF_MEMORY: u32 = 2;
    if size > 1 << 30 {
        return OUT_OF_MEMORY;
    }
    LIVE.fetch_add(1, SeqCst);
    unsafe { *out = malloc(size) };
    0
}

unsafe fn release(handle: Handle) {
    LIVE.fetch_sub(1, SeqCst);
    unsafe { free(handle) };
}

macro_rules! driver {
    ($(fn $name:ident($($parameter:tt: $type:ty),*) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        #[allow(unreachable_code, unused_unsafe)]
        pub unsafe extern "C" fn $name($($parameter: $type),*) -> u32 {
            if fault(stringify!($name)) != 0 {
                return fault(stringify!($name));
            }
            unsafe { $body };
            0
        }
    )*};
}

driver! {
    fn cuInit() {}
    fn cuGetErrorString(_: u32, out: *mut *const c_char) { *out = c"a mock fault".as_ptr() }
    fn cuDeviceGetCount(out: *mut i32) { *out = 2 }
    fn cuDeviceGet(out: *mut i32, ordinal: i32) { *out = ordinal }
    fn cuDeviceGetName(out: *mut [u8; 5]) { *out = *b"Mock\0" }
    fn cuDeviceGetAttribute(out: *mut i32) { *out = 49152 }
    fn cuDevicePrimaryCtxRetain(out: *mut usize, ordinal: i32) { *out = ordinal as usize + 1 }
    fn cuCtxGetCurrent(out: *mut usize) { *out = 0 }
    fn cuCtxSetCurrent() {}
    fn cuCtxSynchronize() {}
    fn cuMemAlloc_v2(out: *mut Handle, size: usize) { return acquire(out, size) }
    fn cuMemHostAlloc(out: *mut Handle, size: usize) { return acquire(out, size) }
    fn cuMemFree_v2(handle: Handle) { release(handle) }
    fn cuMemFreeHost(handle: Handle) { release(handle) }
    fn cuMemsetD8Async(to: *mut u8, value: u8, size: usize) { to.write_bytes(value, size) }
    fn cuMemcpyAsync(to: *mut u8, from: *const u8, size: usize) { to.copy_from(from, size) }
    fn cuMemcpyHtoD_v2(to: *mut u8, from: *const u8, size: usize) { to.copy_from(from, size) }
    fn cuStreamCreate(out: *mut Handle) { return acquire(out, 1) }
    fn cuStreamDestroy_v2(handle: Handle) { release(handle) }
    fn cuStreamSynchronize() {}
    fn cuStreamQuery() {}
    fn cuStreamWaitEvent() {}
    fn cuEventCreate(out: *mut Handle) { return acquire(out, 1) }
    fn cuEventDestroy_v2(handle: Handle) { release(handle) }
    fn cuEventRecord() {}
    fn cuEventSynchronize() {}
    fn cuModuleLoadDataEx(out: *mut Handle, ptx: *const c_char) {
        let ptx = std::ffi::CStr::from_ptr(ptx).to_string_lossy();
        let code = ptx.split_once("// panic 0x").and_then(|(_, rest)| usize::from_str_radix(&rest[..8], 16).ok());
        PANIC_CODE.store(code.unwrap_or(0), SeqCst);
        return acquire(out, 1)
    }
    fn cuModuleUnload(handle: Handle) { release(handle) }
    fn cuModuleGetFunction(out: *mut usize) { *out = 1 }
    fn cuModuleGetGlobal_v2(out: *mut *mut usize) { *out = STATUS_WORD.as_ptr() }
    fn cuFuncGetAttribute(out: *mut i32) { *out = 1024 }
    fn cuFuncSetAttribute() {}
    fn cuLaunchKernel() {
        if fault("panic") != 0 {
            *(STATUS_WORD.load(SeqCst) as *mut u32) = PANIC_CODE.load(SeqCst) as u32;
        }
    }
}
