//! The marker traits of ndarray. `LinalgScalar` follows from those of `num-traits`.

use crate::policy::Policy;
use crate::{Float, Rounded};

impl<F: Float, P: Policy> ndarray::ScalarOperand for Rounded<F, P> {}
impl<F: Float, P: Policy> ndarray::NdFloat for Rounded<F, P> {}
