//! Matrix products in any rounding mode, and of intervals, with the same bits on every device.
//!
//! Each element is one chain of fused multiply-adds, in order of `k`:
//!
//! ```text
//! sum = fma(a[i][k], b[k][j], sum)
//! ```
//!
//! So the products under [`Rd`](crate::policy::Rd) and [`Ru`](crate::policy::Ru) enclose the exact one.
//!
//! ```
//! use gpu_math::matmul::{Dense, matmul};
//! use gpu_math::prelude::*;
//!
//! let device = Device::cpu();
//! let x = device.upload(&[0.1, 0.2, 0.3])?;
//! let (mut below, mut above) = (device.zeros::<f64>(1)?, device.zeros(1)?);
//! let row = Dense::row_major(&x, 1, 3);
//! matmul::<Rd, _>(&device, row, row.transposed(), Dense::row_major(&mut below, 1, 1))?;
//! matmul::<Ru, _>(&device, row, row.transposed(), Dense::row_major(&mut above, 1, 1))?;
//! assert!(below.to_vec()? < above.to_vec()?);
//! # Ok::<(), gpu_math::Error>(())
//! ```

pub(crate) mod cases;
mod chain;
#[cfg(not(any(gpu_math_device, gpu_math_cpu_build)))]
mod cpu;
mod dense;
mod gpu;
mod plan;
mod products;

pub use dense::Dense;
#[doc(hidden)]
pub use gpu::testing;
pub use products::{interval_matmul, interval_matmul_add, matmul, matmul_add, uses_tensor_cores};

/// The builds that make bitcode have no CPU backend.
#[cfg(any(gpu_math_device, gpu_math_cpu_build))]
mod cpu {
    use super::chain::Chain;
    use super::plan::Product;

    pub fn multiply<C: Chain>(_: Product<'_, C::Element>) -> Result<(), crate::Error> {
        unreachable!("no kernel can reach a product")
    }
}
