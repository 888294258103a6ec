//! Compares what a kernel gives with what a plain call on the CPU gives.

use bytemuck::Pod;
use fastrand::Rng;
use gpu_math::{Device, Error, Grid};
use rayon::prelude::*;

use crate::catalog::{Arguments, Function, Instances, Results, padded};
use crate::inputs;
use crate::oracle::{Width, same};

/// Calls of one function in one width.
pub struct Cases {
    function: &'static Function,
    width: Width,
    arguments: Vec<Arguments<f64>>,
}

impl Cases {
    /// These arguments, which `width` holds exactly.
    pub fn new(function: &'static Function, width: Width, arguments: &[impl AsRef<[f64]>]) -> Self {
        Self { function, width, arguments: arguments.iter().map(|x| padded(x.as_ref())).collect() }
    }

    /// The special cases, and `count` seeded ones.
    pub fn sample(function: &'static Function, width: Width, count: usize) -> Self {
        let mut rng = Rng::with_seed(3);
        let mut cases = inputs::special_cases(function.parameters, width);
        cases.extend((0..count).map(|_| inputs::random_case(function.parameters, width, &mut rng)));
        Self::new(function, width, &cases)
    }

    /// The results of plain calls.
    pub fn called(&self) -> Vec<Results<f64>> {
        self.arguments.par_iter().map(|case| self.function.results(case, self.width)).collect()
    }

    /// The results of a kernel.
    pub fn launched(&self, device: &Device) -> Result<Vec<Results<f64>>, Error> {
        match self.width {
            Width::Double => self.launch(device, &self.function.double, |x| x),
            Width::Single => self.launch(device, &self.function.single, |x| x as f32),
        }
    }

    /// Describes the cases where `results` are not those of plain calls.
    pub fn differences(&self, results: &[Results<f64>]) -> Vec<String> {
        let Function { name, parameters, .. } = self.function;
        let describe =
            |((case, actual), expected): ((&Arguments<f64>, &Results<f64>), Results<f64>)| {
                let is_same = expected.iter().zip(actual).all(|(&a, &b)| same(a, b));
                let case = &case[..parameters.len()];
                (!is_same)
                    .then(|| format!("{name}{case:?} is {expected:?} on the CPU, not {actual:?}"))
            };
        self.arguments.iter().zip(results).zip(self.called()).filter_map(describe).collect()
    }

    fn launch<F: Pod + Into<f64>>(
        &self,
        device: &Device,
        instances: &Instances<F>,
        convert: fn(f64) -> F,
    ) -> Result<Vec<Results<f64>>, Error> {
        let cases: Vec<_> = self.arguments.iter().map(|case| case.map(convert)).collect();
        let (grid, mut results) = (Grid::cover(cases.len()), device.zeros(cases.len())?);
        (instances.launch)(device, grid, &device.upload(&cases)?, &mut results)?;
        Ok(results.to_vec()?.into_iter().map(|results| results.map(F::into)).collect())
    }
}
