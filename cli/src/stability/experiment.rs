//! The runs that together estimate the error which some operations cause.
//!
//! Random rounding shows most errors. But it cannot show a sum that stagnates, such as `t += dt` with
//! `dt` below half an ulp of `t`: equal operands always round the same way, so `t` stays stuck. The
//! rungs of a ladder measure that. On each, a sum moves a whole ulp if it drops more than some fraction
//! of one, and the deviation is then scaled back by about that fraction.

use gpu_math_compiler::Site;
use gpu_math_protocol::stability::{MIRROR, Order};

use super::journal::{Journal, Kernel};

/// Each rung's fraction of an ulp is 2 to the minus this, and the first shows all that any would.
pub const RUNGS: [u32; 4] = [17, 13, 9, 5];

/// One run.
pub struct Experiment {
    pub orders: Vec<Order>,
    /// What its squared deviations count for, in the square of the error.
    pub weight: f64,
}

/// An operation of a kernel.
#[derive(Clone, Copy)]
pub struct Operation<'a> {
    kernel: u64,
    number: u32,
    pub site: &'a Site,
}

impl<'a> Operation<'a> {
    pub fn all_in(journal: &'a Journal) -> Vec<Self> {
        let in_kernel = |&Kernel { id, ref sites, .. }: &'a Kernel| {
            (0..).zip(sites).map(move |(number, site)| Self { kernel: id, number, site })
        };
        journal.kernels.iter().flat_map(in_kernel).collect()
    }

    fn order(&self) -> Order {
        Order::Perturb { kernel: self.kernel, site: self.number }
    }
}

impl Experiment {
    /// `count` runs with random rounding, which also have the `extra` orders. Each odd run mirrors the
    /// one before, so that a rounding which both reach with the same operands is tried both ways.
    pub fn random(
        seed: u32,
        count: u32,
        operations: &[Operation<'_>],
        extra: &[Order],
    ) -> Vec<Self> {
        let run = |number: u32| {
            let pair = u64::from(seed) << 32 | u64::from(number / 2);
            let mixed = (pair.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 33) as u32;
            let seed = Order::Seed { seed: if number % 2 == 1 { mixed | MIRROR } else { mixed } };
            let orders = operations.iter().map(Operation::order).chain(extra.iter().copied());
            Self { orders: orders.chain([seed]).collect(), weight: f64::from(count).recip() }
        };
        (0..count).map(run).collect()
    }

    /// One of the [`RUNGS`]. The terms that it is the last to move are from 1 to 16 times its fraction,
    /// so it takes them for 4 times that.
    pub fn rung(bits: u32, operations: &[Operation<'_>]) -> Self {
        let sums = operations.iter().filter(|it| it.site.is_sum()).map(Operation::order);
        let scale = 4.0 / f64::from(1 << bits);
        Self { orders: sums.chain([Order::Exaggerate { bits }]).collect(), weight: scale * scale }
    }
}
