//! What the host calls: devices, buffers and launches.

pub mod argument;
pub mod buffer;
pub mod code;
pub mod demand;
pub mod device;
pub mod direct;
pub mod error;
#[cfg(any(feature = "cudarc", feature = "cust"))]
mod foreign;
pub mod grid;
pub mod instance;
pub mod kernel;
#[cfg(not(any(gpu_math_device, gpu_math_cpu_build)))]
mod launch;
mod loan;
pub mod memory;
pub mod pinned;
pub mod scratch;
pub mod stream;
pub mod users;
pub mod view;

use std::sync::{Mutex, MutexGuard, PoisonError};

gpu_math_protocol::anchor!(HOST);

/// No lock here guards an invariant that a panic could break.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
