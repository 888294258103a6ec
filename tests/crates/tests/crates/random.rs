//! `rand` and its generators. The two ChaCha crates choose their SIMD code at run time: `rand_chacha` with
//! std's macro, and `StdRng` with `cpufeatures`.

use gpu_math::ops;
use gpu_math::prelude::*;
use rand::distr::{Open01, OpenClosed01};
use rand::{Rng, RngExt, SeedableRng};
use rand_philox::Philox;

use crate::check::doubles;

gpu_math_test_support::on_both_backends! {
    tests: generators_give_the_hosts_streams, distributions_use_our_functions, deep_reaches_distributions, plain_lets_a_constant_through;
    kernels: chacha, standard, normal, uniform, weibull_up, gamma_up
}

#[kernel]
fn chacha(x: &mut Disjoint<f64>) {
    for (i, x) in x.owned() {
        *x = rand_chacha::ChaCha8Rng::seed_from_u64(i as u64).random();
    }
}

#[kernel]
fn standard(x: &mut Disjoint<f64>) {
    for (i, x) in x.owned() {
        *x = rand::rngs::StdRng::seed_from_u64(i as u64).random();
    }
}

/// The top 53 bits, as a fraction.
fn fraction(mut generator: impl Rng) -> [f64; 1] {
    [(generator.next_u64() >> 11) as f64 / (1u64 << 53) as f64]
}

fn generators_give_the_hosts_streams(device: &Device) {
    check!(
        device,
        chacha,
        doubles::<1>(),
        indexed | i,
        _ | { fraction(rand_chacha::ChaCha8Rng::seed_from_u64(i)) }
    );
    check!(
        device,
        standard,
        doubles::<1>(),
        indexed | i,
        _ | { fraction(rand::rngs::StdRng::seed_from_u64(i)) }
    );
}

#[kernel]
fn normal(x: &mut Disjoint<f64>) {
    for (i, x) in x.owned() {
        *x = Philox::from_u64_seed_stream(1, i as u64).sample(rand_distr::StandardNormal);
    }
}

/// The ziggurat's tables are private, but only its tail has a result that comes from a math function.
fn distributions_use_our_functions(device: &Device) {
    const TAIL: f64 = 3.654_152_885_361_009;
    let tails = std::cell::Cell::new(0);
    check!(
        device,
        normal,
        vec![[0.0]; 50_000],
        indexed | i,
        _ | {
            let mut generator = Philox::from_u64_seed_stream(1, i);
            let on_the_host: f64 = generator.clone().sample(rand_distr::StandardNormal);
            // The low byte of a draw picks the layer. Any sample that ends in the tail has picked layer 0.
            if on_the_host.abs() <= TAIL {
                return [on_the_host];
            }
            while generator.next_u64() & 0xff != 0 {}
            tails.set(tails.get() + 1);
            loop {
                let [x, y] = [(); 2].map(|()| math::log::<Rn>(generator.sample(Open01)));
                if -2.0 * y >= (x / TAIL) * (x / TAIL) {
                    return [(TAIL - x / TAIL).copysign(on_the_host)];
                }
            }
        }
    );
    assert!(tails.get() > 0);
}

#[kernel]
#[gpu_math(rounding = "rz", deep)]
fn uniform(x: &mut Disjoint<f64>) {
    for (i, x) in x.owned() {
        *x = Philox::from_u64_seed_stream(1, i as u64).random();
    }
}

#[kernel]
#[gpu_math(rounding = "ru", deep)]
fn weibull_up(x: &mut Disjoint<f64>) {
    for (i, x) in x.owned() {
        let weibull = rand_distr::Weibull::new(0.7, 3.0).unwrap();
        *x = Philox::from_u64_seed_stream(2, i as u64).sample(weibull);
    }
}

fn deep_reaches_distributions(device: &Device) {
    check!(
        device,
        uniform,
        doubles::<1>(),
        indexed | i,
        _ | fraction(Philox::from_u64_seed_stream(1, i))
    );
    check!(
        device,
        weibull_up,
        doubles::<1>(),
        indexed | i,
        _ | {
            let uniform = Philox::from_u64_seed_stream(2, i).sample(OpenClosed01);
            let power = math::pow::<Ru>(-math::log::<Ru>(uniform), ops::div::<Ru, f64>(1.0, 3.0));
            [ops::mul::<Ru, f64>(0.7, power)]
        }
    );
}

/// `Gamma` divides 1 by 3, which rustc has already done to nearest. So `deep` alone refuses it.
#[kernel]
#[gpu_math(rounding = "ru", deep)]
fn gamma_up(x: &mut Disjoint<f64>) {
    for (_, x) in x.owned() {
        *x = f64::from(plain!(rand_distr::Gamma::new(*x, 1.0)).is_ok());
    }
}

fn plain_lets_a_constant_through(device: &Device) {
    check!(device, gamma_up, doubles(), |[shape]: [f64; 1]| [f64::from(shape > 0.0)]);
}
