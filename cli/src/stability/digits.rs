//! Turns the differences between runs into significant decimal digits.

use std::f64::consts::LOG10_2;

/// A type of float.
#[derive(Debug, PartialEq)]
pub struct Format {
    pub name: &'static str,
    /// The bits of its significand.
    precision: u32,
    /// That of its least normal number.
    least_exponent: i32,
}

static FORMATS: [Format; 6] = [
    Format { name: "f64", precision: 53, least_exponent: -1022 },
    Format { name: "f32", precision: 24, least_exponent: -126 },
    Format { name: "f16", precision: 11, least_exponent: -14 },
    Format { name: "bf16", precision: 8, least_exponent: -126 },
    Format { name: "f8e4m3", precision: 4, least_exponent: -6 },
    Format { name: "f8e5m2", precision: 3, least_exponent: -14 },
];

/// No deviation counts for more. It keeps a sum of squares finite, and still leaves no digit if only
/// one run in a thousand has it.
const GREATEST_DEVIATION: f64 = 32.0;

impl Format {
    pub fn named(name: &str) -> Option<&'static Self> {
        FORMATS.iter().find(|format| format.name == name)
    }

    /// All that it can hold.
    pub fn all_digits(&self) -> f64 {
        f64::from(self.precision) * LOG10_2
    }

    /// How far `other` is from `plain`, as a fraction of `plain`.
    ///
    /// Below the least normal number the spacing stays the same, and so does the scale. So a result
    /// that underflows to zero in one run and to the least subnormal in another has lost one ulp.
    pub fn deviation(&self, plain: f64, other: f64) -> f64 {
        if plain == other || plain.is_nan() && other.is_nan() {
            return 0.0;
        }
        let least_normal = f64::from_bits(((self.least_exponent + 1023) as u64) << 52);
        // `min` also turns a NaN into the limit.
        ((other - plain).abs() / plain.abs().max(least_normal)).min(GREATEST_DEVIATION)
    }

    /// The digits that a relative error leaves.
    pub fn digits(&self, error: f64) -> f64 {
        error.recip().log10().clamp(0.0, self.all_digits())
    }
}

#[cfg(test)]
mod tests {
    use super::Format;

    #[test]
    fn digits_follow_the_relative_deviation() {
        let single = Format::named("f32").unwrap();
        for (plain, other, expected) in [
            (-2000.0, -2002.0, 3.0),
            (1.5, 1.5, 7.22),
            (0.0, -0.0, 7.22),
            (0.0, 1.4e-45, 6.92),
            (0.0, 1e-30, 0.0),
            (1.0, f64::NAN, 0.0),
            (f64::INFINITY, 1.0, 0.0),
            (f64::INFINITY, f64::INFINITY, 7.22),
        ] {
            let digits = single.digits(single.deviation(plain, other));
            assert!((digits - expected).abs() < 0.01, "{plain} and {other} have {digits}");
        }
    }
}
