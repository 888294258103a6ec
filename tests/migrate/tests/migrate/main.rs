//! `src/` is the translation of `cuda/`. It is checked in, so that running it needs no clang.

/// The buffer after one thread has run the kernel, which takes the buffer last.
macro_rules! alone {
    ($device:ident, $start:expr, $module:ident::$kernel:ident($($argument:expr),*)) => {
        // SAFETY: the buffers are as long as the kernel needs.
        crate::output($device, &$start, |out| unsafe { $module::$kernel::launch($device, Grid::new(1, 1), $($argument,)* out) })
    };
}

/// The same for a safe kernel.
macro_rules! safely {
    ($device:ident, $start:expr, $module:ident::$kernel:ident($($argument:expr),*)) => {{
        let mut out = $device.upload(&$start).unwrap();
        $module::$kernel::launch($device, Grid::new(1, 1), $($argument,)* &mut out).unwrap();
        out.to_vec().unwrap()
    }};
}

mod assembly;
mod checked;
mod containers;
mod current;
mod dialects;
mod glue;
mod gpu;
mod headers;
mod lanes;
mod libraries;
mod modern;
mod narrow;
mod order;
mod pointers;
mod python;
mod templates;
mod values;

use gpu_math::bytemuck::Pod;
use gpu_math::{Device, Error};

/// Gives `launch` a pointer to a buffer that starts as `start`, and returns what it ends as.
fn output<T: Pod>(
    device: &Device,
    start: &[T],
    launch: impl FnOnce(*mut T) -> Result<(), Error>,
) -> Vec<T> {
    let mut buffer = device.upload(start).unwrap();
    launch(buffer.as_mut_ptr()).unwrap();
    device.synchronize().unwrap();
    buffer.to_vec().unwrap()
}
