//! The GPU backend: the calls to NVIDIA's driver, which `cudarc` loads at run time.
//!
//! `cudarc` panics when a symbol is missing, so this uses only calls that CUDA 10 drivers have.

pub mod allocation;
pub mod context;
pub mod event;
pub mod function;
mod panics;
pub mod queue;
pub mod tuning;

use cudarc::driver::DriverError;
use cudarc::driver::sys::CUresult;

use crate::Error;

trait Attempt<T> {
    /// Says what was being done, as in "the NVIDIA driver failed to `action`".
    fn to(self, action: &'static str) -> Result<T, Error>;
}

impl<T> Attempt<T> for Result<T, DriverError> {
    #[inline]
    fn to(self, action: &'static str) -> Result<T, Error> {
        self.map_err(|error| describe(error, action))
    }
}

impl Attempt<()> for CUresult {
    #[inline]
    fn to(self, action: &'static str) -> Result<(), Error> {
        self.result().to(action)
    }
}

#[cold]
fn describe(error: DriverError, action: &'static str) -> Error {
    let description =
        error.error_string().unwrap_or(c"unknown error").to_string_lossy().into_owned();
    Error::Driver { action, code: error.0 as u32, description }
}
