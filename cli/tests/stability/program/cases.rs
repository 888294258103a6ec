//! Kernels for what is left alone, for each kind of operation and output, and for programs that misbehave.
//! The tests find lines by the names in their comments.

use gpu_math::bytemuck::{Pod, Zeroable};
use gpu_math::cuda_c::{At, global_idx_x};
use gpu_math::prelude::*;
use gpu_math::{Error, f16, intrinsics};

/// The rounding error of a sum. Any other rounding gives it other digits from the first.
fn error_of_sum(a: f32, b: f32) -> f32 {
    b - ((a + b) - a) // shared helper
}

#[gpu_math]
fn annotated_error_of_sum(a: f32, b: f32) -> f32 {
    b - ((a + b) - a)
}

#[gpu_math(rounding = "rz")]
fn error_toward_zero(a: f32, b: f32) -> f32 {
    b - ((a + b) - a)
}

/// Every float of `kept` would change if it were perturbed carelessly.
#[kernel]
fn spared(x: &[f32], kept: &mut Disjoint<[f32; 11]>, lost: &mut Disjoint<f32>) {
    for ((i, kept), (_, lost)) in kept.owned().zip(lost.owned()) {
        let (a, b) = (x[i], x[i] / 1024.0);
        let interval = Interval::from(a) / Interval::from(x[0]) + Interval::from(b);
        *kept = [
            plain!(error_of_sum(a, b)),
            plain!(annotated_error_of_sum(a, b)),
            plain!(b - ((a + b) - a)),
            error_toward_zero(a, b),
            round!(ru, a + b) - a,
            intrinsics::fadd_rd(a, b) - a,
            interval.midpoint() - interval.lo(),
            // Exact results, and equal expressions.
            (i as f32 + 3.0) * 0.25 / 2.0 - (4.0 * (i * i) as f32).sqrt() + (i as f32).exp2(),
            (a * x[0] + b) - (b + x[0] * a),
            (a - b) + (b - a),
            a.sin() + (-a).sin(),
        ];
        *lost = error_of_sum(a, b);
    }
}

/// Each input, and then what one rounding of each kind makes of it.
#[kernel]
#[gpu_math(contract)]
fn kinds(x: &[f32], out: &mut Disjoint<[f32; 12]>) {
    let through_pointer: [fn(f32) -> f32; 2] = [|x| x / 3.0, |x| x / 7.0]; // kind 0
    for (i, out) in out.owned() {
        let x = x[i];
        #[gpu_math(ftz)]
        let flushed = x * 0.7; // kind 10
        *out = [
            x,
            through_pointer[i % 2](x),
            x * x + 0.1,                              // kind 1
            x.sin_cos().1,                            // kind 2
            math::cbrtf(x),                           // kind 3
            (f64::from(x) * f64::from(x)) as f32,     // kind 4
            (x.to_bits() | 1) as f32,                 // kind 5
            f16::from_f32(x).to_f32(),                // kind 6
            (Rounded::<f32, Rn>::new(x) * 0.3).get(), // kind 7
            intrinsics::fast_expf(x),                 // kind 8
            (f16::cast(i + 1) / f16::PI).to_f32(),    // kind 9
            flushed,
        ];
    }
}

#[kernel]
pub fn drops(mut term: f32, growth: f32, out: &mut Disjoint<f32>) {
    for (_, sum) in out.owned() {
        for _ in 0..2000 {
            *sum += term; // stagnates
            term *= 1.0 + growth;
        }
    }
}

#[kernel]
#[gpu_math(rounding = "rd")]
fn lower_thirds(x: &mut Disjoint<f32>) {
    x.owned().for_each(|(_, x)| *x /= 3.0);
}

#[kernel]
fn thirds(x: &mut Disjoint<f32>) {
    for (_, x) in x.owned() {
        *x /= 3.0; // earlier launch
    }
}

/// As `cargo gpu-math migrate` writes a kernel.
#[kernel]
#[gpu_math(contract)]
unsafe fn difference(n: i32, x: &[f32], centre: f32, y: *mut f32) {
    let i = global_idx_x() as i32;
    if i < n {
        unsafe { *y.at(i) = x[i as usize] - centre }; // later launch
    }
}

#[derive(Clone, Copy, Debug)]
#[repr(C)]
struct Body {
    position: f64,
    label: u32,
    mass: f32,
}

#[derive(Clone, Copy)]
#[repr(transparent)]
struct Secret(f32);

// SAFETY: both hold only numbers, which fill them.
unsafe impl Zeroable for Body {}
unsafe impl Pod for Body {}
unsafe impl Zeroable for Secret {}
unsafe impl Pod for Secret {}

#[kernel]
fn odd(x: &[f32], bodies: &mut Disjoint<Body>, secrets: &Scatter<Secret>, count: &Scatter<f32>) {
    for (i, body) in bodies.owned() {
        let root = (x[i] - 2.0).sqrt(); // makes a NaN
        let pole = 1.0 / (x[i] - 4.0); // makes an infinity
        let tiny = x[i] * 1e-39; // has one as an operand
        let small = 1e-30 / x[i]; // makes a subnormal
        *body = Body { position: f64::from(x[i]) / 3.0, label: i as u32, mass: root + 1.0 };
        secrets.set(i, Secret(pole + tiny + small));
        atomic::fetch_add_hardware(count, 0, 1.0);
    }
}

pub const PTX: [&str; 5] = [spared::PTX, kinds::PTX, thirds::PTX, difference::PTX, odd::PTX];

pub fn run(device: &Device, name: &str) -> Result<(), Error> {
    let inputs = Vec::from_iter((0..16).map(|i| 1.1 + i as f32 / 23.0));
    let (x, grid) = (device.upload(&inputs)?, Grid::cover(16));
    // 1/3 to nearest is above the true value.
    let rounds_up = || {
        let mut one = device.upload(&[1.0])?;
        thirds::launch(device, grid, &mut one)?;
        Ok::<_, Error>(one.to_vec()? == [1.0 / 3.0])
    };
    let subtract = |inputs: &[f32]| {
        let (mut x, mut y) = (device.upload(inputs)?, device.zeros::<f32>(inputs.len())?);
        let (grid, len) = (Grid::cover(inputs.len()), inputs.len() as i32);
        thirds::launch(device, grid, &mut x)?;
        // SAFETY: both buffers have `len` elements.
        unsafe { difference::launch(device, grid, len, &x, 0.3333, y.as_mut_ptr()) }
    };
    match name {
        "spared" => {
            let mut kept = device.zeros(16)?;
            spared::launch(device, grid, &x, &mut kept, &mut device.zeros(16)?)?;
            println!("{:?}", kept.to_vec()?);
        }
        "kinds" => {
            let x = device.upload(&Vec::from_iter((0..400).map(|i| 1.01 + i as f32 / 997.0)))?;
            let mut out = device.zeros(400)?;
            kinds::launch(device, grid, &x, &mut out)?;
            println!("{:?}", out.to_vec()?);
        }
        "carried" => subtract(&[1.0])?,
        "large" => {
            let mut inputs = vec![2.0; 50_000];
            inputs[31_416] = 1.0;
            subtract(&inputs)?;
        }
        "odd" => {
            let x = device.upload(&[3.0, 3.0, 1e10, 4.0, 1.5, 4.0, 1.0])?;
            let (mut bodies, mut secrets) = (device.zeros(7)?, device.zeros(7)?);
            odd::launch(device, grid, &x, &mut bodies, &mut secrets, &mut device.zeros(1)?)?;
        }
        "directed" => lower_thirds::launch(device, grid, &mut device.upload(&inputs)?)?,
        "idle" => {}
        "fails" => panic!("there is no input"),
        "fragile" => assert!(rounds_up()?, "the bits have changed"),
        "converges" => {
            if !rounds_up()? {
                rounds_up()?;
            }
        }
        "hangs" => {
            if !rounds_up()? {
                loop {
                    std::thread::park();
                }
            }
        }
        "spawns" => {
            rounds_up()?;
            let program = std::env::current_exe().unwrap();
            std::process::Command::new(program).args(["cpu", "carried"]).status().unwrap();
        }
        "random" => subtract(&[std::process::id() as f32])?,
        _ => panic!("no case is named {name}"),
    }
    Ok(())
}
