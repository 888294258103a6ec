//! `Grid::cover` and a kernel's launch bounds.

use gpu_math::Error;
use gpu_math::prelude::*;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: a_cover_suits_any_limit_on_threads, a_size_that_is_given_is_never_changed;
    kernels: places::one, places::odd, places::half, places::large
}

#[kernel(instances(one = <1>, odd = <100>, half = <128>, large = <512>), max_threads = LIMIT)]
fn places<const LIMIT: u32>(out: &mut Disjoint<[usize; 3]>) {
    let place = [thread::index(), block::size(), shared::dynamic::<u8>().len()];
    out.owned().for_each(|(_, out)| *out = place);
}

fn a_cover_suits_any_limit_on_threads(device: &Device) -> Outcome {
    let (grid, mut out) = (Grid::cover(1001).shared_bytes(48), device.zeros(1001)?);
    let expected = |size| Vec::from_iter((0..1001).map(|index| [index, size, 48]));
    places::one::launch(device, grid, &mut out)?;
    assert_eq!(out.to_vec()?, expected(1));
    places::odd::launch(device, grid, &mut out)?;
    assert_eq!(out.to_vec()?, expected(100));
    places::half::launch(device, grid, &mut out)?;
    assert_eq!(out.to_vec()?, expected(128));
    places::large::launch(device, grid, &mut out)?;
    assert_eq!(out.to_vec()?, expected(256));
    Ok(())
}

fn a_size_that_is_given_is_never_changed(device: &Device) -> Outcome {
    let result = places::half::launch(device, Grid::new(1, 256), &mut device.zeros(1)?);
    assert!(matches!(result, Err(Error::LaunchLimit { requested: 256, limit: 128, .. })));
    Ok(())
}
