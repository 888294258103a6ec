//! Unannotated Rust that an `rn` kernel calls gives the CPU's result.

use std::fmt::Write;
use std::hint::black_box;

use gpu_math::prelude::*;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: plain_arithmetic_matches_the_host, integer_casts_match_the_host, calls_may_recurse_and_go_through_pointers, precompiled_core_is_linked;
    kernels: arithmetic, integer_casts, indirect, text, greet
}

fn plain(x: f64, y: f64) -> [f64; 8] {
    let (a, b) = (x as f32, y as f32);
    let wide = ((x as u128) << 40) / (y as u128 + 3);
    [
        x % y,
        (a % b).into(),
        x * y - x,
        (a * b - a).into(),
        x.abs().sqrt(),
        (a / b).round().into(),
        (x as i16).into(),
        wide as u64 as f64,
    ]
}

#[kernel]
fn arithmetic(pairs: &[[f64; 2]], out: &mut Disjoint<[f64; 8]>) {
    out.owned().for_each(|(i, out)| *out = plain(pairs[i][0], pairs[i][1]));
}

fn plain_arithmetic_matches_the_host(device: &Device) -> Outcome {
    let pairs = [
        [1e10, 3.0],
        [-7.5, 2.0],
        [1.0 + 1e-7, 1.0 + 3e-7],
        [1e-40, 3e-41],
        [8_388_609.0, 1.0],
        [0.499_999_97, 1.0],
    ];
    let mut out = device.zeros(pairs.len())?;
    arithmetic::launch(device, Grid::cover(pairs.len()), &device.upload(&pairs)?, &mut out)?;
    let out = out.to_vec()?;
    assert_eq!(out[0][..2], [1.0, 1.0]);
    assert_eq!(out, pairs.map(|[x, y]| plain(x, y)));
    Ok(())
}

fn casts(bits: u128) -> [u128; 16] {
    let (single, double) = (f32::from_bits(bits as u32), f64::from_bits((bits >> 64) as u64));
    let singles = [bits as f32, bits as i128 as f32].map(|x| x.to_bits().into());
    let doubles = [bits as f64, bits as i128 as f64].map(|x| x.to_bits().into());
    macro_rules! all {
        ($($integer:ty),*) => {
            [singles[0], singles[1], doubles[0], doubles[1], $(single as $integer as u128, double as $integer as u128),*]
        };
    }
    all!(u32, i32, u64, i64, u128, i128)
}

#[kernel]
fn integer_casts(inputs: &[u128], out: &mut Disjoint<[u128; 16]>) {
    out.owned().for_each(|(i, out)| *out = casts(inputs[i]));
}

fn integer_casts_match_the_host(device: &Device) -> Outcome {
    let ties =
        (0..128).flat_map(|k| [0, 1 << 24 | 1, 1 << 53 | 1, u128::MAX].map(|top: u128| top << k));
    let powers = (-3..130)
        .flat_map(|k| [1.0, -1.0, 1.999_999_9].map(|x: f64| x * 2f64.powi(k)))
        .chain([f64::NAN, -f64::NAN, f64::INFINITY, f64::NEG_INFINITY]);
    let powers = powers.map(|x| u128::from(x.to_bits()) << 64 | u128::from((x as f32).to_bits()));
    let inputs =
        Vec::from_iter(ties.flat_map(|n| [n, n.wrapping_add(1), n.wrapping_sub(1)]).chain(powers));
    let mut out = device.zeros(inputs.len())?;
    integer_casts::launch(device, Grid::cover(inputs.len()), &device.upload(&inputs)?, &mut out)?;
    for (bits, found) in inputs.into_iter().zip(out.to_vec()?) {
        assert_eq!(found, casts(bits), "{bits:#x}");
    }
    Ok(())
}

fn fibonacci(n: u32) -> u32 {
    if n < 2 { n } else { fibonacci(n - 1) + fibonacci(n - 2) }
}

#[kernel]
fn indirect(out: &mut Disjoint<u32>) {
    let table: [fn(u32) -> u32; 2] = [fibonacci, u32::count_ones];
    for (i, out) in out.owned() {
        let add = |x| x + i as u32;
        let object = black_box::<&dyn Fn(u32) -> u32>(&add);
        *out = object(table[i % 2](7));
    }
}

fn calls_may_recurse_and_go_through_pointers(device: &Device) -> Outcome {
    let mut out = device.zeros(3)?;
    indirect::launch(device, Grid::cover(3), &mut out)?;
    assert_eq!(out.to_vec()?, [13, 4, 15]);
    Ok(())
}

struct Line([u8; 32], usize);

impl Write for Line {
    fn write_str(&mut self, text: &str) -> std::fmt::Result {
        self.0[self.1..][..text.len()].copy_from_slice(text.as_bytes());
        self.1 += text.len();
        Ok(())
    }
}

#[kernel]
fn text(x: f32, expected: &[u8], out: &Scatter<[u8; 32]>) {
    let mut line = Line([0; 32], 0);
    write!(line, "{x} {x:.1e} {:#x}", x as u32).unwrap();
    line.0[31] = u8::from(line.0[..line.1] == *expected);
    out.set(0, line.0);
}

#[kernel]
fn greet(x: f32) {
    gpu_math::println!("thread {} has {x}, 100%", thread::index());
}

fn precompiled_core_is_linked(device: &Device) -> Outcome {
    let (expected, mut out) = (b"255.25 2.6e2 0xff", device.zeros(1)?);
    text::launch(device, Grid::new(1, 1), 255.25, &device.upload(expected)?, &mut out)?;
    let line = out.to_vec()?[0];
    assert_eq!((&line[..expected.len()], line[31]), (&expected[..], 1));
    // `core` comes with lines of its own, whatever the profile.
    let mut files = text::PTX.lines().filter(|line| line.contains(".file\t"));
    assert!(files.all(|line| line.ends_with("plain_rust.rs\"")));
    Ok(())
}

/// A GPU prints through the C library, so only another process can see it.
fn prints(test: &str, device: fn() -> Result<Device, gpu_math::Error>) -> Outcome {
    if std::env::var_os("GREET").is_some() {
        let device = device()?;
        greet::launch(&device, Grid::new(1, 2), 0.5)?;
        return Ok(device.synchronize()?);
    }
    let mut child = std::process::Command::new(std::env::current_exe()?);
    let output =
        child.args([test, "--include-ignored", "--nocapture"]).env("GREET", "1").output()?;
    let text = String::from_utf8(output.stdout)?;
    assert!(
        text.contains("thread 0 has 0.5, 100%\n") && text.contains("thread 1 has 0.5, 100%\n"),
        "{text}"
    );
    Ok(())
}

#[test]
fn the_cpu_prints() -> Outcome {
    prints("the_cpu_prints", || Ok(Device::cpu()))
}

#[test]
#[ignore = "needs a GPU"]
fn needs_gpu_to_print() -> Outcome {
    prints("needs_gpu_to_print", || Device::cuda(0))
}
