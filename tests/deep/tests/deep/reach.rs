//! Which policy holds in a helper, by the way that it is reached.

use std::cell::Cell;
use std::fmt::Write;
use std::hint::black_box;

use gpu_math::Error;
use gpu_math::prelude::*;
use gpu_math_deep_tests::{
    Divider, Formatted, Thirds, in_lanes, thirds, thirds_toward_zero, to_unit_interval,
};

gpu_math_test_support::on_both_backends! {
    tests: each_call_has_its_policy, core_passes_the_policy_on, our_own_code_is_left_alone, exact_constants_are_kept;
    kernels: calls, formats, our_types, unit
}

/// The mode that gave these. A third is 1.0101.. * 2^-2, so the 24 bits that end in 0xaa are below it.
fn mode_of([up, down]: Thirds) -> &'static str {
    match [up.to_bits(), down.to_bits()] {
        [0x3eaa_aaab, 0xbeaa_aaab] => "rn",
        [0x3eaa_aaaa, 0xbeaa_aaaa] => "rz",
        [0x3eaa_aaab, 0xbeaa_aaaa] => "ru",
        [0x3eaa_aaaa, 0xbeaa_aaab] => "rd",
        _ => panic!("{up} and {down} are no thirds"),
    }
}

macro_rules! in_a_macro {
    ($one:expr) => {
        [$one / 3.0, -$one / 3.0]
    };
}

#[gpu_math]
fn to_nearest(one: f32) -> Thirds {
    thirds(one)
}

#[gpu_math(rounding = "ru", deep)]
fn upward(divider: &dyn Divider) -> Thirds {
    divider.thirds()
}

#[inline(never)]
fn recursive(one: f32, depth: u32) -> Thirds {
    if depth == 0 { thirds(one) } else { black_box(recursive(one, depth - 1)) }
}

fn exempting(one: f32) -> [Thirds; 2] {
    [plain!(thirds(one)), thirds(one)]
}

struct Late<'a>(f32, &'a mut Thirds);

impl Drop for Late<'_> {
    fn drop(&mut self) {
        *self.1 = thirds(self.0);
    }
}

fn first<T>(value: T, _: f32) -> T {
    value
}

static TABLE: [fn(f32) -> Thirds; 2] = [thirds, in_lanes];

const EXPECTED: [&str; 20] = [
    "rd", "ru", "rn", "rn", "rn", "rz", "rd", "rd", "rd", "rd", "ru", "rd", "rn", "ru", "rd", "rd",
    "rn", "rd", "rd", "ru",
];

#[kernel]
#[gpu_math(rounding = "rd", deep)]
fn calls(one: f32, index: u32, out: &mut Disjoint<[Thirds; 20]>) {
    for (_, out) in out.owned() {
        let dividers: [&dyn Divider; 2] = [&one, &1u8];
        let (pointer, divider) = (TABLE[index as usize], dividers[index as usize]);
        let (mut dropped, [exempt, after_it]) = ([0.0; 2], exempting(one));
        drop(Late(one, &mut dropped));
        let after_a_jump = |leaves_early: bool| {
            for _ in 0..index {
                black_box(round!(ru, if leaves_early { break } else { one }));
            }
            thirds(one)
        };
        *out = [
            thirds(one),
            round!(ru, thirds(one)),
            round!(rn, thirds(one)),
            plain!(thirds(one)),
            to_nearest(one),
            thirds_toward_zero(one),
            in_a_macro!(one),
            in_lanes(one),
            recursive(one, index),
            pointer(one),
            round!(ru, pointer(one)),
            divider.thirds(),
            plain!(divider.thirds()),
            upward(divider),
            dropped,
            [one].map(thirds)[0],
            exempt,
            after_it,
            after_a_jump(index == 1),
            round!(ru, first(thirds(one), round!(rz, one))),
        ];
    }
}

fn each_call_has_its_policy(device: &Device) -> Result<(), Error> {
    for index in [0, 1] {
        let mut out = device.upload(&[[[0.0; 2]; 20]])?;
        calls::launch(device, Grid::cover(1), 1.0, index, &mut out)?;
        assert_eq!(out.to_vec()?[0].map(mode_of), EXPECTED);
    }
    Ok(())
}

struct Discard;

impl Write for Discard {
    fn write_str(&mut self, _: &str) -> std::fmt::Result {
        Ok(())
    }
}

#[kernel]
#[gpu_math(rounding = "rd", deep)]
fn formats(one: f32, out: &Scatter<Thirds>) {
    let result = Cell::new([0.0; 2]);
    let _ = write!(Discard, "{}", Formatted(one, &result));
    out.set(0, result.get());
}

fn core_passes_the_policy_on(device: &Device) -> Result<(), Error> {
    let mut out = device.upload(&[[0.0; 2]])?;
    formats::launch(device, Grid::new(1, 1), 1.0, &mut out)?;
    assert_eq!(mode_of(out.to_vec()?[0]), "rd");
    Ok(())
}

fn bounds(one: f32) -> [Thirds; 3] {
    let (interval, rounded) = (Interval::point(one) / 3.0, Rounded::<f32, Rz>::new(one));
    let three = Rounded::new(3.0);
    [
        [interval.hi(), -interval.lo()],
        [rounded / three, -rounded / three].map(Rounded::get),
        thirds(one),
    ]
}

#[kernel]
#[gpu_math(rounding = "rd", ftz, deep)]
fn our_types(one: f32, out: &Scatter<[Thirds; 3]>) {
    let results = bounds(one);
    thread::sync_threads();
    if one > 1.0 {
        gpu_math::println!("{one:?}");
    }
    out.set(0, results);
}

fn our_own_code_is_left_alone(device: &Device) -> Result<(), Error> {
    let mut out = device.upload(&[[[0.0; 2]; 3]])?;
    our_types::launch(device, Grid::new(1, 2), 1.0, &mut out)?;
    assert_eq!(out.to_vec()?[0].map(mode_of), ["ru", "rz", "rd"]);
    Ok(())
}

#[kernel]
#[gpu_math(rounding = "rz", deep)]
fn unit(x: &mut Disjoint<f32>) {
    for (_, x) in x.owned() {
        *x = to_unit_interval(x.to_bits());
    }
}

fn exact_constants_are_kept(device: &Device) -> Result<(), Error> {
    let mut x = device.upload(&[f32::from_bits(1 << 30)])?;
    unit::launch(device, Grid::cover(1), &mut x)?;
    assert_eq!(x.to_vec()?, [std::f32::consts::FRAC_PI_2]);
    Ok(())
}
