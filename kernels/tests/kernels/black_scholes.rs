use std::f64::consts::TAU;

use gpu_math_kernels::black_scholes::{Contract, Prices, black_scholes};

use super::*;

on_both_backends! {
    runner: crate::with_same_bits; tests: check;
    kernels: black_scholes
}

const RATE: f32 = 0.03;

/// The discounted mean payoffs of a call and a put, by integrating over the normal distribution.
fn by_quadrature(contract: Contract) -> [f64; 2] {
    let [spot, strike, years, volatility] = bytemuck::cast::<_, [f32; 4]>(contract).map(f64::from);
    let (rate, spread, step) = (f64::from(RATE), volatility * years.sqrt(), 1.0 / 256.0);
    [1.0, -1.0].map(|side| {
        let weighted = |z: f64| {
            let price = spot * (rate * years - spread * spread / 2.0 + spread * z).exp();
            (side * (price - strike)).max(0.0) * (-z * z / 2.0).exp() / TAU.sqrt()
        };
        let mean: f64 = (-2048..2048).map(|i| weighted(f64::from(i) * step) * step).sum();
        mean * (-rate * years).exp()
    })
}

fn check(device: &Device, outputs: &mut Outputs) -> Result<()> {
    for length in [0, 1, 301] {
        let [spots, strikes] = [1, 2].map(|seed| uniform(seed, length, 5.0, 30.0));
        let (years, volatilities) = (uniform(3, length, 0.25, 5.0), uniform(4, length, 0.1, 0.5));
        let contract = |i: usize| bytemuck::cast([spots[i], strikes[i], years[i], volatilities[i]]);
        let contracts: Vec<Contract> = (0..length).map(contract).collect();

        let (input, blank) = (device.upload(&contracts)?, Prices { call: f32::NAN, put: f32::NAN });
        let launch =
            |grid, prices: &mut _| black_scholes::launch(device, grid, RATE, &input, prices);
        let prices = outputs.of_every_grid(device, grids(length), &vec![blank; length], launch)?;
        for (&contract, Prices { call, put }) in contracts.iter().zip(prices) {
            for (ours, expected) in [call, put].into_iter().zip(by_quadrature(contract)) {
                assert!(
                    (f64::from(ours) - expected).abs() < 5e-5,
                    "{contract:?}: {ours} {expected}"
                );
            }
        }
    }
    Ok(())
}
