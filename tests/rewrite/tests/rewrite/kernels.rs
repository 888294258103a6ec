//! The policy reaches the kernel primitives that round or take expressions.

use gpu_math::prelude::*;

#[kernel(instances(lo = <Rd>, hi = <Ru>))]
#[gpu_math(policy = P)]
fn accumulate<P: Policy>(total: &Scatter<f32>, count: &Scatter<u32>) {
    atomic::fetch_add(total, 0, 1e-30);
    gpu_math::atomic::fetch_add(count, 0, 1);
}

#[test]
fn fetch_add_takes_the_policy() -> Result<(), gpu_math::Error> {
    let device = Device::cpu();
    let (mut total, mut count) = (device.upload(&[1f32])?, device.zeros(1)?);
    accumulate::lo::launch(&device, Grid::new(2, 3), &mut total, &mut count)?;
    assert_eq!(total.to_vec()?, [1.0]);
    accumulate::hi::launch(&device, Grid::new(2, 3), &mut total, &mut count)?;
    assert_eq!((total.to_vec()?, count.to_vec()?), (vec![1.0 + 6.0 * f32::EPSILON], vec![12]));
    Ok(())
}

#[test]
#[gpu_math(rounding = "rd")]
fn println_rewrites_its_arguments() {
    let (one, mut seen) = (1f32, Vec::new());
    let mut record = |x: f32| {
        seen.push(x);
        x
    };
    gpu_math::println!("{one} {} {named:e}", record(one / 3.0), named = record(one - 1e-30));
    assert_eq!(seen, [0.333_333_3, one.next_down()]);
}
