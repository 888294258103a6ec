//! The public functions. Each checks its matrices, and picks a backend and a kernel.

use super::chain::{Floats, Intervals};
use super::plan::Product;
use super::{Dense, cpu, gpu};
use crate::policy::Policy;
use crate::{Device, Error, Float, Input, Interval, Output};

gpu_math_protocol::anchor!(PRODUCTS);

macro_rules! products {
    ($($(#[$doc:meta])* fn $name:ident<$($policy:ident)?>($element:ty) = $run:expr, $adds:literal;)*) => {$(
        $(#[$doc])*
        ///
        /// On a GPU it returns before the product is done, as a launch does.
        ///
        /// # Errors
        /// If the shapes do not make a product, a leading dimension is too small, or a matrix reaches
        /// past its memory or is on another device. Then `c` is unchanged.
        pub fn $name<$($policy: Policy,)? F: Float>(
            device: &Device,
            a: Dense<&impl Input<$element>>,
            b: Dense<&impl Input<$element>>,
            c: Dense<&mut impl Output<$element>>,
        ) -> Result<(), Error> {
            $run(Product::new(device, a, b, c, $adds)?)
        }
    )*};
}

products! {
    /// `c = a * b`, with each step rounded under `P`. Each sum starts from +0.
    ///
    /// In annotated code, `gpu_math::matmul(..)` takes the surrounding policy.
    fn matmul<P>(F) = of_floats::<P, F>, false;

    /// `c += a * b`, with each step rounded under `P`. Each sum starts from its element of `c`.
    ///
    /// In annotated code, `gpu_math::matmul_add(..)` takes the surrounding policy.
    fn matmul_add<P>(F) = of_floats::<P, F>, true;

    /// `c = a * b`, where each element is a chain of [`Interval::mul_add`] from zero.
    ///
    /// It holds the product of any matrices within `a` and `b`, and only rounding makes it wider.
    fn interval_matmul<>(Interval<F>) = of_intervals::<F>, false;

    /// `c += a * b`, where each element is a chain of [`Interval::mul_add`] from that of `c`.
    fn interval_matmul_add<>(Interval<F>) = of_intervals::<F>, true;
}

/// Whether large f64 products under `P` run on this device's tensor cores.
///
/// They do on a GPU that has f64 tensor cores, if those give the bits of the chain of fmas. The first
/// call for each GPU and rounding mode finds that out, and so does the first such product.
///
/// # Errors
/// If the driver fails.
pub fn uses_tensor_cores<P: Policy>(device: &Device) -> Result<bool, Error> {
    gpu::trial::uses_tensor_cores::<P::WithoutFtz>(device)
}

fn of_floats<P: Policy, F: Float>(product: Product<'_, F>) -> Result<(), Error> {
    // This gives the same bits as the CPU's assembly and the tensor cores, and can be perturbed.
    if const { cfg!(gpu_math_stability) } {
        return gpu::with_fmas::<Floats<P, F>>(product);
    }
    let is_small = gpu::is_small(&product.plan);
    // The test of the float's size is a constant, so that a program gets only the kernels that it can reach.
    if !product.device.runs_gpu_kernels() {
        cpu::multiply::<Floats<P, F>>(product)
    } else if const { size_of::<F>() == 4 } {
        match is_small {
            true => gpu::with_small_squares::<Floats<P, F>>(product),
            false => gpu::with_fmas::<Floats<P, F>>(product),
        }
    } else if !is_small && uses_tensor_cores::<P>(product.device)? {
        gpu::with_tensor_cores::<P::WithoutFtz, F>(product)
    } else {
        gpu::with_fmas::<Floats<P::WithoutFtz, F>>(product)
    }
}

fn of_intervals<F: Float>(product: Product<'_, Interval<F>>) -> Result<(), Error> {
    match product.device.runs_gpu_kernels() {
        true => gpu::with_fmas::<Intervals<F>>(product),
        false => cpu::multiply::<Intervals<F>>(product),
    }
}
