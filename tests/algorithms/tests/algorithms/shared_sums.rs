//! Accumulators and float minima in users' kernels, on grids of several shapes.

use anyhow::Result;
use fastrand::Rng;
use gpu_math::exact::{self, Accumulator, Summand};
use gpu_math::prelude::*;
use gpu_math_test_support::on_both_backends;

use crate::oracle::Truth;
use crate::{is_fast, terms};

on_both_backends! {
    tests: a_scatter_add_has_the_same_words_on_any_grid, blocks_merge, float_minima_and_maxima;
    kernels: scatter::single, scatter::double, dot, extremes
}

fn own_indices(len: usize) -> impl Iterator<Item = usize> {
    (thread::index()..len).step_by(thread::count())
}

/// The policy must not change what is added.
#[kernel(instances(single = <f32>, double = <f64>))]
#[gpu_math(rounding = "rz", ftz)]
fn scatter<F: Summand>(bins: &[u32], x: &[F], totals: &Scatter<Accumulator<F>>) {
    for i in own_indices(x.len()) {
        exact::atomic_add(totals, bins[i] as usize, x[i]);
        exact::atomic_add_product(totals, totals.len() - 1, x[i], x[0]);
    }
}

fn grids() -> [Grid; 3] {
    [Grid::new(1, 1), Grid::new(3, 70), Grid::new(40, 256)]
}

macro_rules! check_scatter {
    ($device:expr, $float:ty, $instance:ident) => {{
        let rng = &mut Rng::with_seed(6);
        let mut parts = terms::constructed::<$float>();
        parts.truncate(28);
        // Enough terms of one sign in one bin that carries race with additions.
        parts.insert(0, vec![1.999_999_9; if is_fast($device) { 300_000 } else { 3000 }]);
        parts.extend([terms::seeded(rng, 500), terms::seeded(rng, 500)]);
        let mut pairs = Vec::from_iter(
            (0u32..).zip(&parts).flat_map(|(bin, part)| part.iter().map(move |&x| (bin, x))),
        );
        let mut first = None;
        for grid in grids() {
            rng.shuffle(&mut pairs[1..]);
            let (bins, x): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
            let mut totals = $device.zeros(parts.len() + 1)?;
            scatter::$instance::launch(
                $device,
                grid,
                &$device.upload(&bins)?,
                &$device.upload(&x)?,
                &mut totals,
            )?;
            let totals = totals.to_vec()?;
            let words = Vec::from(bytemuck::cast_slice::<_, i64>(&totals));
            if first.is_none() {
                parts
                    .iter()
                    .zip(&totals)
                    .for_each(|(part, total)| Truth::of_sum(part).check(total));
                let mut products = Accumulator::new();
                x.iter().for_each(|&term| products.add_product(term, x[0]));
                assert_eq!(totals[parts.len()].words(), products.words());
            }
            assert!(*first.get_or_insert(words.clone()) == words, "{grid:?} changes the words");
        }
    }};
}

fn a_scatter_add_has_the_same_words_on_any_grid(device: &Device) -> Result<()> {
    check_scatter!(device, f32, single);
    check_scatter!(device, f64, double);
    Ok(())
}

/// Each thread also rounds its block's total.
#[kernel]
#[gpu_math(rounding = "ru")]
fn dot(x: &[f32], y: &[f32], total: &Scatter<Accumulator<f32>>, rounded: &Scatter<f32>) {
    let mut own = Accumulator::new();
    own_indices(x.len()).for_each(|i| own.add_product(x[i], y[i]));
    let of_block = exact::block_sum(&own);
    rounded.set(thread::index(), of_block.round::<Ru>());
    if thread::index_in_block() == 0 {
        exact::atomic_merge(total, 0, &of_block);
    }
}

fn blocks_merge(device: &Device) -> Result<()> {
    let rng = &mut Rng::with_seed(7);
    let specials = terms::constructed::<f32>().into_iter().take(28).step_by(3);
    for x in specials.chain([terms::seeded(rng, 900), terms::seeded(rng, 900)]) {
        let y = Vec::from_iter(terms::seeded::<f32>(rng, x.len()).into_iter().map(f32::abs));
        let truth = Truth::of_dot(&x, &y);
        for (blocks, threads) in [(1, 1), (1, 35), (2, 33)] {
            let (mut total, mut rounded) =
                (device.zeros(1)?, device.zeros((blocks * threads) as usize)?);
            let grid = Grid::new(blocks, threads);
            dot::launch(
                device,
                grid,
                &device.upload(&x)?,
                &device.upload(&y)?,
                &mut total,
                &mut rounded,
            )?;
            truth.check(&total.to_vec()?[0]);
            let of_one_block = rounded.to_vec()?.into_iter().filter(|_| blocks == 1);
            of_one_block.for_each(|sum| truth.check_one("ru", sum));
        }
    }
    Ok(())
}

#[kernel]
#[gpu_math(ftz)]
fn extremes(x: &[f32], single: &Scatter<f32>, double: &Scatter<f64>) {
    for i in own_indices(x.len()) {
        atomic::fetch_min(single, 0, x[i]);
        atomic::fetch_max(single, 1, x[i]);
        atomic::fetch_min(double, 0, gpu_math::ops::widen::<Rn>(x[i]));
    }
}

fn float_minima_and_maxima(device: &Device) -> Result<()> {
    let spread = Vec::from_iter((0..2000).map(|i| (i * 37 % 2000 - 700) as f32));
    let cases: [(&[f32], _); 4] = [
        (&spread, [-700.0, 1299.0]),
        (&[0.0, f32::NAN, -0.0, 0.0], [-0.0, 0.0]),
        (&[1e-45, 3e-45, -f32::NAN], [1e-45, 3e-45]),
        (&[f32::INFINITY, f32::NEG_INFINITY], [f32::NEG_INFINITY, f32::INFINITY]),
    ];
    for ((x, expected), grid) in cases.into_iter().flat_map(|case| grids().map(|grid| (case, grid)))
    {
        let (mut single, mut double) =
            (device.upload(&[f32::NAN; 2])?, device.upload(&[f64::NAN])?);
        extremes::launch(device, grid, &device.upload(x)?, &mut single, &mut double)?;
        assert_eq!(bytemuck::cast_slice::<_, u32>(&single.to_vec()?), expected.map(f32::to_bits));
        assert_eq!(double.to_vec()?[0].to_bits(), f64::from(expected[0]).to_bits());
    }
    Ok(())
}
