//! The error function and its complement.
//!
//! erfc x is e^(-x^2) erfcx x. One polynomial in 1 / (x + 8) gives erfcx within 2^-178 from 0 to 28,
//! where it falls from 1 to 2^-5.7.

use super::{Final, Long};
use crate::math::tables::long::{ERF_SERIES, ERFCX_FIT};

/// erfc `x`, for 0 <= `x` <= 28, within 2^-177.9 absolutely and 2^-172.2 relatively.
#[inline(never)]
fn tail(x: f64) -> Long {
    let u = (Long::from(x) + 8.0).reciprocal() * 20.0 - 49.0 / 32.0;
    (Long::from(x) * -x).exp() * u.polynomial(&ERFCX_FIT)
}

/// From 1/8 up, erf is above 2^-2.9: 2^-175.
#[inline(never)]
pub fn erf(x: f64) -> Final {
    if x.abs() < 0.125 {
        return ((Long::from(x) * x).polynomial(&ERF_SERIES) * x).within(204);
    }
    (Long::ONE - tail(x.abs())).negated_if(x < 0.0).within(175)
}

#[inline(never)]
pub fn erfc(x: f64) -> Final {
    let tail = tail(x.abs());
    if x < 0.0 { (-tail + 2.0).within(177) } else { tail.within(172) }
}
