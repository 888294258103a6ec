//! Tries the whole tensor kernel on each GPU, once in each mode, before it computes a user's product.

use std::sync::Mutex;
use std::vec::Vec;

use super::{with_fmas, with_tensor_cores};
use crate::cuda::capture::OutsideGraph;
use crate::host::lock;
use crate::matmul::chain::Floats;
use crate::matmul::plan::Product;
use crate::matmul::{Dense, cases};
use crate::policy::{Policy, Rounding};
use crate::{Device, Error};

/// The outcome for each GPU's number and each mode that has been tried.
static OUTCOMES: Mutex<Vec<((usize, Rounding), bool)>> = Mutex::new(Vec::new());

pub fn uses_tensor_cores<P: Policy>(device: &Device) -> Result<bool, Error> {
    let Some(queue) = device.queue() else { return Ok(false) };
    let (key, mut outcomes) = ((queue.context.ordinal, P::ROUNDING), lock(&OUTCOMES));
    if let Some(&(_, outcome)) = outcomes.iter().find(|(known, _)| *known == key) {
        return Ok(outcome);
    }
    // With a stream of its own, the trial stays out of any graph that is being captured.
    let _outside = OutsideGraph::enter();
    let outcome = queue.context.mma()?.is_some() && agrees_with_fmas::<P, P>(&*device.stream()?)?;
    outcomes.push((key, outcome));
    Ok(outcome)
}

/// Whether the tensor kernel under `P` gives the bits of the fma kernel under `Reference`.
#[cold]
pub fn agrees_with_fmas<P: Policy, Reference: Policy>(device: &Device) -> Result<bool, Error> {
    // A whole square and a part of one, and a whole panel of terms and a part of one.
    let (rows, terms, columns) = (128, 22, 130);
    let matrix = |rows: usize, columns: usize, element: fn(usize, usize) -> f64| {
        device.upload(&Vec::from_iter(
            (0..rows * columns).map(|at| element(at / columns, at % columns)),
        ))
    };
    let (a, b) = (matrix(rows, terms, cases::left)?, matrix(terms, columns, cases::right)?);
    let (a, b) = (Dense::row_major(&a, rows, terms), Dense::row_major(&b, terms, columns));
    let result = |multiply: fn(Product<'_, f64>) -> Result<(), Error>| {
        let mut c = matrix(rows, columns, cases::addend)?;
        multiply(Product::new(device, a, b, Dense::row_major(&mut c, rows, columns), true)?)?;
        c.to_vec()
    };
    let expected = result(with_fmas::<Floats<Reference, f64>>)?;
    Ok(cases::are_same(&result(with_tensor_cores::<P, f64>)?, &expected))
}
