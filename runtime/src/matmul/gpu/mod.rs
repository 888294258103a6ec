//! Products on a GPU: one tiled kernel, with a core for fmas and a core for the tensor instruction.

mod copier;
mod cores;
mod tiled;
pub mod trial;

use super::chain::Chain;
use super::plan::{Plan, Product};
use crate::policy::Policy;
use crate::{Error, Float};
use cores::{Core, Fmas, TensorCores};

pub fn with_fmas<C: Chain>(product: Product<'_, C::Element>) -> Result<(), Error> {
    if const { size_of::<C::Element>() == 4 } {
        launch::<Fmas<C>, 4>(product)
    } else if const { size_of::<C::Element>() == 8 } {
        launch::<Fmas<C>, 2>(product)
    } else {
        launch::<Fmas<C>, 1>(product)
    }
}

/// Whether the usual squares of 128 would leave three quarters of a large GPU idle.
pub fn is_small(plan: &Plan) -> bool {
    plan.grid(128, 1).blocks.x <= 33
}

/// For f32, with the squares of 64 that [`with_fmas`] has for f64.
pub fn with_small_squares<C: Chain>(product: Product<'_, C::Element>) -> Result<(), Error> {
    launch::<Fmas<C, 1, 2>, 4>(product)
}

/// `F` must be f64. On a GPU the results are right only if [`trial::uses_tensor_cores`].
pub fn with_tensor_cores<P: Policy, F: Float>(product: Product<'_, F>) -> Result<(), Error> {
    launch::<TensorCores<P, F>, 2>(product)
}

fn launch<K: Core<RUN>, const RUN: usize>(product: Product<'_, K::Element>) -> Result<(), Error> {
    let Product { device, plan, a, b, c } = product;
    let shared_bytes = tiled::PANELS * K::PANEL_LEN * size_of::<K::Element>();
    let grid = plan.grid(K::SIDE, K::THREADS).shared_bytes(shared_bytes as u32);
    // SAFETY: the memory holds what the plan names, and this is the grid that the kernel needs.
    unsafe { tiled::tiled::launch::<K, RUN>(device, grid, plan, a, b, c) }
}

/// For our tests: each kernel for floats, whichever the device and the size would choose.
#[allow(missing_docs)]
pub mod testing {
    pub use gpu_math_protocol::mma::Form;

    use super::Product;
    pub use super::trial::agrees_with_fmas;
    pub use crate::cuda::mma::{enable, trial_ptx};
    use crate::matmul::Dense;
    use crate::matmul::chain::Floats;
    use crate::policy::Policy;
    use crate::{Device, Error, Float, View, ViewMut};

    pub fn with_fmas<P: Policy, F: Float>(
        device: &Device,
        [a, b]: [Dense<&View<'_, F>>; 2],
        c: Dense<&mut ViewMut<'_, F>>,
        adds: bool,
    ) -> Result<(), Error> {
        super::with_fmas::<Floats<P, F>>(Product::new(device, a, b, c, adds)?)
    }

    pub fn with_tensor_cores<P: Policy>(
        device: &Device,
        [a, b]: [Dense<&View<'_, f64>>; 2],
        c: Dense<&mut ViewMut<'_, f64>>,
        adds: bool,
    ) -> Result<(), Error> {
        super::with_tensor_cores::<P, f64>(Product::new(device, a, b, c, adds)?)
    }
}
