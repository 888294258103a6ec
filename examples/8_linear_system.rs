//! A proof that a 2,000 by 2,000 system A x = b has one solution, with an enclosure of it.
//!
//! It uses Krawczyk's test. Take any matrix R and any guess g. If R (b - A g) + (I - R A) Y lies in
//! the interior of a box Y, then A is invertible, and x - g lies in that set too. R and g need only be
//! near A's inverse and x. Everything in the test itself is bounded rigorously.

use gpu_math::Error;
use gpu_math::bytemuck::Pod;
use gpu_math::matmul::{Dense, interval_matmul, interval_matmul_add, matmul, matmul_add};
use gpu_math::prelude::*;

const N: usize = if cfg!(test) { 50 } else { 2000 };

fn square<B>(elements: B) -> Dense<B> {
    Dense::row_major(elements, N, N)
}

fn column<B>(elements: B) -> Dense<B> {
    Dense::row_major(elements, N, 1)
}

fn diagonal(value: f64) -> Vec<f64> {
    (0..N * N).map(|index| if index % (N + 1) == 0 { value } else { 0.0 }).collect()
}

fn upload_as<T: Pod>(
    device: &Device,
    values: &[f64],
    convert: fn(f64) -> T,
) -> Result<Buffer<T>, Error> {
    device.upload(&Vec::from_iter(values.iter().copied().map(convert)))
}

/// I - R A, with every step rounded under `P`.
fn defect<P: Policy>(r: &Buffer<f64>, minus_a: &Buffer<f64>) -> Result<Buffer<f64>, Error> {
    let mut defect = r.device().upload(&diagonal(1.0))?;
    matmul_add::<P, _>(r.device(), square(r), square(minus_a), square(&mut defect))?;
    Ok(defect)
}

fn main() -> Result<(), Error> {
    let device = Device::best()?;

    // A has whole numbers, and its diagonal is far too small to dominate. b is exact, and is such that
    // x[i] = (i + 1) / 3, which lets us check the proof.
    let weight = (200.0 * (N as f64).sqrt()).round();
    let noise = |index: usize| (index as u64).pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
    let mut a = diagonal(3.0 * weight);
    a.iter_mut()
        .enumerate()
        .for_each(|(index, a)| *a += 3.0 * ((noise(index) % 201) as f64 - 100.0));
    let right_side = |row: &[f64]| row.iter().zip(1..).map(|(a, i)| a / 3.0 * f64::from(i)).sum();
    let b = Vec::from_iter(a.chunks(N).map(right_side));

    // Newton's iteration for the inverse, R + (I - R A) R, squares the error each time.
    let minus_a = upload_as(&device, &a, |a| -a)?;
    let mut r = device.upload(&diagonal(1.0 / (3.0 * weight)))?;
    for _ in 0..5 {
        let mut next = device.zeros(N * N)?;
        device.copy(&r, &mut next)?;
        matmul_add::<Rn, _>(
            &device,
            square(&defect::<Rn>(&r, &minus_a)?),
            square(&r),
            square(&mut next),
        )?;
        r = next;
    }
    let mut guess = device.zeros(N)?;
    matmul::<Rn, _>(&device, square(&r), column(&device.upload(&b)?), column(&mut guess))?;
    let guess = guess.to_vec()?;

    // Two directed products enclose I - R A, at the speed of plain ones.
    let (below, above) =
        (defect::<Rd>(&r, &minus_a)?.to_vec()?, defect::<Ru>(&r, &minus_a)?.to_vec()?);
    let defect = Vec::from_iter(below.into_iter().zip(above).map(|(lo, hi)| Interval::new(lo, hi)));

    // R (b - A g).
    let points = |values: &[f64]| upload_as(&device, values, Interval::point);
    let (mut residual, mut error) = (points(&b)?, device.zeros(N)?);
    let minus_guess = upload_as(&device, &guess, |g| Interval::point(-g))?;
    interval_matmul_add(
        &device,
        square(&points(&a)?),
        column(&minus_guess),
        column(&mut residual),
    )?;
    interval_matmul(
        &device,
        square(&points(&r.to_vec()?)?),
        column(&residual),
        column(&mut error),
    )?;

    // Y is a box around that, and the test's set takes its place.
    let size = error.to_vec()?.into_iter().fold(Interval::ZERO, Interval::hull).magnitude();
    let y = Interval::new(-2.0 * size, 2.0 * size);
    let (defect, ys) = (device.upload(&defect)?, device.upload(&vec![y; N])?);
    interval_matmul_add(&device, square(&defect), column(&ys), column(&mut error))?;
    let error = error.to_vec()?;
    assert!(
        error.iter().all(|error| !error.is_empty() && error.is_interior(y)),
        "the proof failed"
    );

    let x = Vec::from_iter(guess.into_iter().zip(error).map(|(guess, error)| guess + error));
    let width = x.iter().map(|x| x.width()).fold(0.0, f64::max);
    println!("on {device}: the {N} by {N} system has one solution");
    println!("x[0] is in {}, x[{}] is in {}", x[0], N - 1, x[N - 1]);
    println!("no enclosure is wider than {width:.1e}");
    let third_of = |i: u32| Interval::point(f64::from(i)) / 3.0;
    assert!(x.iter().zip(1..).all(|(&x, i)| third_of(i).is_subset(x)) && width < 1e-8);
    Ok(())
}
