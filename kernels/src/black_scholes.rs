//! Prices of European options. With correctly rounded functions they are the same on every machine.

use bytemuck::{Pod, Zeroable};
use gpu_math::prelude::*;

/// The terms of an option, and the market for its stock.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(16))]
pub struct Contract {
    /// The stock's price now.
    pub spot: f32,
    /// The price at which it may be bought or sold.
    pub strike: f32,
    /// The time to expiry.
    pub years: f32,
    /// The standard deviation of a year's log return.
    pub volatility: f32,
}

/// What the two rights are worth.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(8))]
pub struct Prices {
    /// The right to buy.
    pub call: f32,
    /// The right to sell.
    pub put: f32,
}

/// Prices each contract, at a continuously compounded interest `rate`. Any grid will do.
#[kernel]
pub fn black_scholes(rate: f32, contracts: &[Contract], prices: &mut Disjoint<Prices>) {
    for (i, prices) in prices.owned() {
        let Contract { spot, strike, years, volatility } = contracts[i];
        let spread = volatility * years.sqrt();
        let drift = (rate + 0.5 * volatility * volatility) * years;
        let d1 = ((spot / strike).ln() + drift) / spread;
        let (n1, n2) = (math::normcdff(d1), math::normcdff(d1 - spread));
        let discounted = strike * (-rate * years).exp();
        let call = spot * n1 - discounted * n2;
        *prices = Prices { call, put: discounted * (1.0 - n2) - spot * (1.0 - n1) };
    }
}
