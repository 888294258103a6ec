//! What a kernel can take.

use bytemuck::{Pod, Zeroable};
use gpu_math::prelude::*;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: values_arrive_whole, instances_have_their_own_policy, vectors_move_four_at_once,
        raw_pointers_reach_buffers, tables_are_read;
    kernels: mixed, nothing, third::low, third::high, double, offset, look_up
}

/// The host's calling convention would pass these 12 bytes as 16.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Point {
    x: f32,
    y: f32,
    z: f32,
}

#[kernel]
#[allow(clippy::too_many_arguments)]
fn mixed(
    a: u8,
    point: Point,
    b: i16,
    (): (),
    list: [u16; 5],
    wide: u128,
    flag: bool,
    c: f64,
    out: &Scatter<f64>,
) {
    let values = [
        a.into(),
        point.x.into(),
        point.y.into(),
        point.z.into(),
        b.into(),
        list[usize::from(a)].into(),
        (wide >> 100) as f64,
        u8::from(flag).into(),
        c,
    ];
    values.into_iter().enumerate().for_each(|(i, value)| out.set(i, value));
}

#[kernel]
fn nothing() {}

fn values_arrive_whole(device: &Device) -> Outcome {
    let (point, mut out) = (Point { x: 1.5, y: 2.5, z: 3.5 }, device.zeros(9)?);
    mixed::launch(
        device,
        Grid::new(1, 1),
        4,
        point,
        -7,
        (),
        [0, 0, 0, 0, 9],
        5 << 100,
        true,
        0.1,
        &mut out,
    )?;
    nothing::launch(device, Grid::new(1, 1))?;
    assert_eq!(out.to_vec()?, [4.0, 1.5, 2.5, 3.5, -7.0, 9.0, 5.0, 1.0, 0.1]);
    Ok(())
}

#[kernel(instances(low = <Rd>, high = <Ru>))]
#[gpu_math(policy = P)]
fn third<P: Policy>(x: f32, out: &Scatter<f32>) {
    out.set(0, x / 3.0);
}

fn instances_have_their_own_policy(device: &Device) -> Outcome {
    let mut out = device.zeros(2)?;
    third::low::launch(device, Grid::new(1, 1), 1.0, &mut out.view_mut(..1)?)?;
    third::high::launch(device, Grid::new(1, 1), 1.0, &mut out.view_mut(1..)?)?;
    assert_eq!(out.to_vec()?, [0x3eaa_aaaa, 0x3eaa_aaab].map(f32::from_bits));
    Ok(())
}

#[kernel(max_threads = 256, min_blocks = 2)]
fn double(x: &[Vector<f32, 4>], y: &mut Disjoint<Vector<f32, 4>>) {
    for (i, y) in y.owned() {
        *y = Vector(x[i].0.map(|x| x * 2.0));
    }
}

fn vectors_move_four_at_once(device: &Device) -> Outcome {
    let x = device.upload(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0])?;
    let mut y = device.zeros::<f32>(8)?;
    let input = x.view(..)?.cast()?;
    double::launch(device, Grid::cover(2), &input, &mut y.view_mut(..)?.cast()?)?;
    assert_eq!(y.to_vec()?, [2.0, 4.0, 6.0, 8.0, 10.0, 12.0, 14.0, 16.0]);

    let error = double::launch(device, Grid::new(1, 257), &input, &mut y.view_mut(..)?.cast()?);
    assert!(matches!(error, Err(gpu_math::Error::LaunchLimit { limit: 256, .. })), "{error:?}");
    assert!(x.view(1..5)?.cast::<Vector<f32, 4>>().is_err());
    Ok(())
}

#[test]
fn ptx_has_wide_read_only_loads_and_launch_bounds() {
    for expected in ["ld.global.nc.v", "st.global.v", ".maxntid 256", ".minnctapersm 2"] {
        assert!(double::PTX.contains(expected), "no {expected} in\n{}", double::PTX);
    }
}

/// # Safety
/// Each pointer must be valid for an element for each thread.
#[kernel]
unsafe fn offset(from: *const i32, to: *mut i32) {
    // SAFETY: the caller's promise.
    unsafe { *to.add(thread::index()) = from.add(thread::index()).read_volatile() + 1 };
}

fn raw_pointers_reach_buffers(device: &Device) -> Outcome {
    let mut values = device.upload(&[1, 2, 3])?;
    // SAFETY: three threads, and three elements.
    unsafe { offset::launch(device, Grid::new(1, 3), values.as_ptr(), values.as_mut_ptr()) }?;
    assert_eq!(values.to_vec()?, [2, 3, 4]);
    Ok(())
}

#[kernel]
fn look_up(out: &mut Disjoint<u32>) {
    static PRIMES: [u32; 4] = [2, 3, 5, 7];
    static WORDS: [&str; 4] = ["", "a", "bc", "def"];
    for (i, out) in out.owned() {
        *out = PRIMES[i] * 1000 + WORDS[i].bytes().map(u32::from).sum::<u32>();
    }
}

fn tables_are_read(device: &Device) -> Outcome {
    let mut out = device.zeros(4)?;
    look_up::launch(device, Grid::cover(4), &mut out)?;
    assert_eq!(out.to_vec()?, [2000, 3097, 5197, 7303]);
    Ok(())
}
