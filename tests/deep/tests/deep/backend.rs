//! The programming model in the machine code that the build generates for the CPU.
//!
//! Every result here passes through [`third`], which rounds down only in that code.

use std::hint::black_box;

use gpu_math::Error;
use gpu_math::prelude::*;
use gpu_math::warp::ALL_LANES;

gpu_math_test_support::on_both_backends! {
    tests: every_thread_knows_its_place, threads_work_together, each_instance_has_its_own_code;
    kernels: places, together, signed::down, signed::up
}

/// A third, rounded down. The nearest f32 is the next one.
const THIRD: u32 = 0x3eaa_aaaa;

fn third(one: f32) -> u32 {
    (one / 3.0).to_bits()
}

#[kernel]
#[gpu_math(rounding = "rd", deep)]
fn places(one: f32, out: &mut Disjoint<[u32; 5]>) {
    for (_, out) in out.owned() {
        let (thread, block) = (thread::thread_idx(), thread::block_idx());
        *out = [third(one), thread.x, thread.y, block.x, block.y];
    }
}

fn every_thread_knows_its_place(device: &Device) -> Result<(), Error> {
    // A thread owns one element at most, and then several.
    for len in [1000, 1200, 3000] {
        let mut out = device.zeros(len)?;
        places::launch(device, Grid::new((20, 4), (5, 3)), 1.0, &mut out)?;
        let place = |i: u32| [THIRD, i % 5, i / 5 % 3, i / 15 % 20, i / 300 % 4];
        assert_eq!(out.to_vec()?, Vec::from_iter((0..len as u32).map(place)));
    }
    Ok(())
}

#[kernel]
#[gpu_math(rounding = "rd", deep)]
fn together(one: f32, counts: &Scatter<u32>, out: &mut Disjoint<[u32; 5]>) {
    let (named, other, dynamic) = (shared!(u32; 64), shared!(u32; 64), shared::dynamic::<u32>());
    let own = thread::index_in_block();
    named.set(own, thread::index() as u32);
    other.set(own, third(one));
    dynamic.set(own, 2 * own as u32);
    thread::sync_threads();
    let neighbour = warp::warp_shuffle_xor(ALL_LANES, thread::index() as u32, 1, 32);
    // The first warp spins until the block's last thread has run.
    if own == 63 {
        atomic::fetch_add(counts, block::index(), 1);
    }
    while own < 32 && atomic::load(counts, block::index()) == 0 {}
    for (_, out) in out.owned() {
        let far = 63 - thread::index_in_block();
        *out =
            [other.get(far), named.get(far), dynamic.get(far), neighbour, thread::index() as u32];
    }
}

fn threads_work_together(device: &Device) -> Result<(), Error> {
    let (mut counts, mut out) = (device.zeros(3)?, device.zeros(192)?);
    together::launch(device, Grid::new(3, 64).shared_bytes(256), 1.0, &mut counts, &mut out)?;
    let expected = (0..192).map(|i| [THIRD, i ^ 63, 2 * (63 - i % 64), i ^ 1, i]);
    assert_eq!(out.to_vec()?, Vec::from_iter(expected));
    assert_eq!(counts.to_vec()?, [1; 3]);
    Ok(())
}

#[kernel(instances(down = <Rd>, up = <Ru>))]
#[gpu_math(policy = P, deep)]
#[allow(clippy::extra_unused_type_parameters, reason = "only the attribute uses `P`")]
fn signed<P: Policy>(one: f32, out: &Scatter<u32>) {
    out.set(0, third(one));
}

fn each_instance_has_its_own_code(device: &Device) -> Result<(), Error> {
    let (mut down, mut up) = (device.zeros(1)?, device.zeros(1)?);
    signed::down::launch(device, Grid::cover(1), -1.0, &mut down)?;
    signed::up::launch(device, Grid::cover(1), -1.0, &mut up)?;
    assert_eq!([down.to_vec()?, up.to_vec()?], [[0xbeaa_aaab], [0xbeaa_aaaa]]);
    Ok(())
}

fn descend(depth: u32) -> u32 {
    if depth == 0 { 0 } else { black_box(descend(depth - 1)) + 1 }
}

#[inline(never)]
fn use_a_huge_frame(value: u32) -> u32 {
    black_box([value; 5 << 20])[value as usize]
}

/// Its `Debug` uses the heap, which a GPU never asks of it.
struct Fault(u32);

impl std::fmt::Debug for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.0.to_string().repeat(2))
    }
}

fn fail(case: u32, x: &[u32]) -> u32 {
    match case {
        0 => x[x.len()],
        1 => 7 / x[0],
        2 => panic!("case {case:>4} at {}", f32::from_bits(THIRD + x[0])),
        3 => black_box(Err(Fault(case))).unwrap(),
        4 => descend(u32::MAX),
        5 => use_a_huge_frame(x[0]),
        6 if thread::index() < 10 => thread::sync_threads_count(true),
        // The threads that wait must not wait for the one that has gone.
        7 => (assert_ne!(thread::index(), 40), block::reduce(1, |a, b| a + b)).1,
        _ => 0,
    }
}

#[kernel]
fn native(case: u32, x: &[u32], out: &Scatter<u32>) {
    out.set(0, fail(case, x));
}

#[kernel]
#[gpu_math(rounding = "rd", deep)]
fn generated(case: u32, x: &[u32], out: &Scatter<u32>) {
    out.set(0, fail(case, x) + third(black_box(1.0)));
}

#[test]
#[cfg(target_os = "linux")]
fn a_failure_is_the_error_that_native_code_gives() -> Result<(), Error> {
    let (device, grid) = (&Device::cpu(), Grid::new(1, 64));
    let (x, mut out) = (device.zeros(2)?, device.zeros(1)?);
    let causes = ["the len is 2", "by zero", "case    2 at 0.3333333", "value: 33"];
    let causes = causes.into_iter().chain(["stack", "stack", "only 10 of the 64", "left: 40"]);
    for (case, cause) in (0..).zip(causes) {
        let expected = native::launch(device, grid, case, &x, &mut out).unwrap_err().to_string();
        assert!(expected.contains(cause), "{expected}");
        let found = generated::launch(device, grid, case, &x, &mut out).unwrap_err().to_string();
        assert_eq!(found, expected.replace("`native`", "`generated`"));
        assert!(!std::thread::panicking());
    }
    generated::launch(device, grid, 8, &x, &mut out)?;
    assert_eq!(out.to_vec()?, [THIRD]);
    Ok(())
}
