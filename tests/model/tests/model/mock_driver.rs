//! A stand-in for NVIDIA's driver, which `driver.rs` builds as `libcuda.so`. It has two GPUs whose
//! memory is the host's, runs no kernel but the trial of the tensor cores, and fails as `MOCK_FAULT` says.

#![allow(non_snake_case)]

use std::cell::Cell;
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
/// How often the host has waited for a stream.
#[unsafe(no_mangle)]
pub static WAITS: AtomicIsize = AtomicIsize::new(0);
/// The kernels that were loaded with a tensor instruction.
#[unsafe(no_mangle)]
pub static MODULES_WITH_MMA: AtomicIsize = AtomicIsize::new(0);
/// The stream that is being captured, and the error that has spoilt its capture.
static CAPTURED: AtomicUsize = AtomicUsize::new(NO_STREAM);
static CAPTURE_ERROR: AtomicUsize = AtomicUsize::new(0);
const NO_STREAM: usize = usize::MAX;

thread_local!(static CAPTURE_MODE: Cell<u32> = const { Cell::new(0) });

/// A module is also its only function.
#[repr(C)]
pub struct Module {
    status_word: *mut u32,
    panic_code: u32,
    is_trial: bool,
}

/// An fma in the mode with this number in `Rounding::ALL`.
fn fma(mode: usize, a: f64, b: f64, c: f64) -> f64 {
    #[link(name = "m")]
    unsafe extern "C" {
        safe fn fesetround(mode: i32) -> i32;
        safe fn fma(a: f64, b: f64, c: f64) -> f64;
    }
    let modes = if cfg!(target_arch = "x86_64") { [0, 0xc00, 0x800, 0x400] } else { [0, 3 << 22, 1 << 22, 2 << 22] };
    fesetround(modes[mode]);
    let result = std::hint::black_box(fma as extern "C" fn(_, _, _) -> _)(a, b, c);
    fesetround(0);
    result
}

/// Does what `mma.m16n8k4` would for each thread of the trial.
unsafe fn run_trial(threads: usize, inputs: *const [f64; 7], results: *mut [[f64; 4]; 4]) {
    let inputs = unsafe { std::slice::from_raw_parts(inputs, threads) };
    let terms = if fault("mma_backward") == 0 { [0, 1, 2, 3] } else { [3, 2, 1, 0] };
    for thread in 0..threads {
        let (warp, lane) = (&inputs[thread / 32 * 32..], thread % 32);
        let sum = |mode, i: usize| {
            let (row, column) = (lane / 4, lane % 4 * 2 + i % 2);
            let step = |sum, k| fma(mode, warp[4 * row + k as usize][i / 2], warp[4 * column + k as usize][2], sum);
            terms.into_iter().fold(warp[lane][3 + i], step)
        };
        unsafe { *results.add(thread) = std::array::from_fn(|mode| std::array::from_fn(|i| sum(mode, i))) };
    }
}

fn spoil_capture_if(is_illegal: bool) {
    if is_illegal && CAPTURED.load(SeqCst) != NO_STREAM {
        CAPTURE_ERROR.store(901, SeqCst);
    }
}

/// For a call that a capture allows only in relaxed mode, and never on its own stream.
fn bypass_capture(stream: Option<usize>) {
    const RELAXED: u32 = 2;
    spoil_capture_if(CAPTURE_MODE.get() != RELAXED || stream == Some(CAPTURED.load(SeqCst)));
}

/// The status that `MOCK_FAULT=function=status` gives `function`.
fn fault(function: &str) -> u32 {
    const STUB_LIBRARY: u32 = 34;
    if cfg!(stub) {
        return STUB_LIBRARY;
    }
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
    fn cuDriverGetVersion(out: *mut i32) { *out = 13_000 }
    fn cuGetErrorString(_: u32, out: *mut *const c_char) { *out = c"a mock fault".as_ptr() }
    fn cuDeviceGetCount(out: *mut i32) { *out = 2 }
    fn cuDeviceGet(out: *mut i32, ordinal: i32) { *out = ordinal }
    fn cuDeviceGetName(out: *mut [u8; 5]) { *out = *b"Mock\0" }
    fn cuDeviceGetAttribute(out: *mut u32, attribute: u32) {
        *out = match (attribute, fault("major_capability")) {
            (75, 0) => 9,
            (75, major) => major,
            (76, _) => 0,
            _ => 227 << 10,
        }
    }
    fn cuDevicePrimaryCtxRetain(out: *mut usize, ordinal: i32) { *out = ordinal as usize + 1 }
    fn cuCtxGetCurrent(out: *mut usize) { *out = 0 }
    fn cuCtxSetCurrent() {}
    fn cuMemAlloc_v2(out: *mut Handle, size: usize) { bypass_capture(None); return acquire(out, size) }
    fn cuMemHostAlloc(out: *mut Handle, size: usize) { bypass_capture(None); return acquire(out, size) }
    fn cuMemFree_v2(handle: Handle) { bypass_capture(None); release(handle) }
    fn cuMemFreeHost(handle: Handle) { bypass_capture(None); release(handle) }
    fn cuMemsetD8Async(to: *mut u8, value: u8, size: usize) { to.write_bytes(value, size) }
    fn cuMemcpyAsync(to: *mut u8, from: *const u8, size: usize) { to.copy_from(from, size) }
    fn cuStreamCreate(out: *mut Handle) { return acquire(out, 1) }
    fn cuStreamDestroy_v2(handle: Handle) { release(handle) }
    fn cuStreamSynchronize(stream: usize) { bypass_capture(Some(stream)); WAITS.fetch_add(1, SeqCst) }
    fn cuStreamQuery(stream: usize) { bypass_capture(Some(stream)) }
    fn cuStreamWaitEvent(stream: usize, event: *const usize) {
        spoil_capture_if((stream == CAPTURED.load(SeqCst)) != (*event == CAPTURED.load(SeqCst)))
    }
    fn cuStreamBeginCapture_v2(stream: usize) { CAPTURED.store(stream, SeqCst) }
    fn cuStreamEndCapture() { CAPTURED.store(NO_STREAM, SeqCst); return CAPTURE_ERROR.swap(0, SeqCst) as u32 }
    fn cuStreamIsCapturing(stream: usize, out: *mut u32) { *out = (stream == CAPTURED.load(SeqCst)).into() }
    fn cuThreadExchangeStreamCaptureMode(mode: *mut u32) { *mode = CAPTURE_MODE.replace(*mode) }
    fn cuEventCreate(out: *mut Handle) { return acquire(out, size_of::<usize>()) }
    fn cuEventDestroy_v2(handle: Handle) { release(handle) }
    fn cuEventRecord(event: *mut usize, stream: usize) { *event = stream }
    fn cuEventSynchronize() {}
    fn cuModuleLoadDataEx(out: *mut Handle, ptx: *const c_char, _: u32, _: usize, options: *const *mut [u8; 10]) {
        let ptx = std::ffi::CStr::from_ptr(ptx).to_string_lossy();
        if fault("unless_specialised") != 0 && (ptx.contains("%ntid") || ptx.contains("is_covered")) {
            return fault("unless_specialised");
        }
        let is_trial = ptx.contains("gpu_math_try_mma");
        if !is_trial && ptx.lines().any(|line| line.trim().starts_with("mma.")) {
            const INVALID_PTX: u32 = 218;
            if !ptx.contains(".target sm_90") || ptx.contains(".maxntid 1024") && ptx.contains(".minnctapersm 2") {
                **options = *b"registers\0";
                return INVALID_PTX;
            }
            MODULES_WITH_MMA.fetch_add(1, SeqCst);
        }
        let code = ptx.split_once("// panic 0x").and_then(|(_, rest)| u32::from_str_radix(&rest[..8], 16).ok());
        acquire(out, size_of::<Module>());
        (*(*out).cast::<Module>()).is_trial = is_trial;
        (*(*out).cast::<Module>()).panic_code = code.unwrap_or(0)
    }
    fn cuModuleUnload(handle: Handle) { bypass_capture(None); release(handle) }
    fn cuModuleGetFunction(out: *mut Handle, module: Handle) { *out = module }
    fn cuModuleGetGlobal_v2(out: *mut Handle, _: usize, module: Handle) { *out = module }
    fn cuFuncGetAttribute(out: *mut i32) { *out = 1024 }
    fn cuFuncSetAttribute() {}
    fn cuLaunchKernel(
        module: *const Module, blocks: u32, _: u32, _: u32, threads: u32, _: u32, _: u32, _: u32, _: usize,
        arguments: *const *const u32
    ) {
        if (*module).is_trial {
            run_trial((blocks * threads) as usize, *(*arguments).cast(), *(*arguments.add(1)).cast());
        }
        if fault("panic") != 0 || fault("panic_if_first_argument") != 0 && **arguments != 0 {
            *(*module).status_word = (*module).panic_code;
        }
    }
}
