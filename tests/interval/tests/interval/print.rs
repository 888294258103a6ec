//! Printed intervals, against exact integer arithmetic.

use std::cmp::Ordering;

use dashu_int::IBig;
use gpu_math::{Float, Interval};

/// `digits` * 10^`place`, where `place` is that of the last digit that was written.
#[derive(Clone, Debug)]
struct Printed {
    digits: IBig,
    place: i32,
}

impl Printed {
    fn parse(text: &str) -> Self {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let decimals = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let place = exponent.parse::<i32>().unwrap() - decimals as i32;
        Self { digits: mantissa.replace('.', "").parse().unwrap(), place }
    }

    fn compare(&self, x: f64) -> Ordering {
        let (mut integer, mut twos) = (x, 0);
        while integer.fract() != 0.0 {
            (integer, twos) = (integer * 2.0, twos + 1);
        }
        let ten_to = |power: i32| IBig::from(10).pow(power.max(0) as usize);
        let printed = (&self.digits * ten_to(self.place)) << twos;
        printed.cmp(&(IBig::try_from(integer).unwrap() * ten_to(-self.place)))
    }

    /// One unit in the last place further in `direction`.
    fn step(&self, direction: Ordering) -> Self {
        Self { digits: &self.digits + direction as i8, ..*self }
    }

    fn without_last_zeros(mut self) -> Self {
        while !self.digits.is_zero() && &self.digits % 10 == 0 {
            self = Self { digits: self.digits / 10, place: self.place + 1 };
        }
        self
    }
}

/// Each end's text, and the side of the float that it must be on.
fn ends(text: &str) -> [(&str, Ordering); 2] {
    let (lo, hi) = text[1..text.len() - 1].split_once(", ").unwrap();
    [(lo, Ordering::Less), (hi, Ordering::Greater)]
}

fn check<F: Float + Into<f64> + std::str::FromStr>(x: F, precision: usize) {
    let (point, exact) = (Interval::point(x), x.into());
    let reads_back = |text: &str| text.parse::<F>().is_ok_and(|read| read == x);
    for text in [format!("{point}"), format!("{point:?}"), format!("{point:e}")] {
        for (end, outward) in ends(&text) {
            let printed = Printed::parse(end).without_last_zeros();
            assert!(printed.compare(exact) != outward.reverse(), "{text} excludes {x:?}");
            assert!(reads_back(end), "{text} is not {x:?}");
            if printed.digits.to_string().trim_start_matches('-').len() > 1 {
                let cut = Printed { digits: &printed.digits / 10, place: printed.place + 1 };
                let shorter =
                    if cut.compare(exact) == outward.reverse() { cut.step(outward) } else { cut };
                let shorter = format!("{}e{}", shorter.digits, shorter.place);
                assert!(!reads_back(&shorter), "{text} could have {shorter}");
            }
        }
    }
    for text in [
        format!("{point:.precision$}"),
        format!("{point:.precision$?}"),
        format!("{point:.precision$e}"),
        format!("{point:.precision$E}"),
    ] {
        for (end, outward) in ends(&text) {
            let fraction = end.split(['.', 'e', 'E']).nth(1).filter(|_| end.contains('.'));
            assert_eq!(fraction.map_or(0, str::len), precision, "{text}");
            let printed = Printed::parse(end);
            assert!(printed.compare(exact) != outward.reverse(), "{text} excludes {x:?}");
            let inner = printed.step(outward.reverse());
            assert!(inner.compare(exact) == outward.reverse(), "{text} is wide for {x:?}");
        }
    }
}

#[test]
fn each_end_is_the_nearest_outward_text() {
    let mut rng = fastrand::Rng::with_seed(0);
    let mut doubles = vec![0.0, f64::MAX, 0.5, 0.999, 9.5, 99.999, 1e-4, 1e16, 1e22, 1e23];
    doubles.extend((-1074..1024).step_by(19).map(|power| 2f64.powf(power.into())));
    doubles.extend((-149..128).map(|power| 2f64.powi(power)));
    doubles.extend([f64::MIN_POSITIVE, 2.0 * f64::MIN_POSITIVE, f32::MAX.into()]);
    doubles.extend((1..1000).step_by(7).map(|n| f64::from(n).sqrt()));
    doubles.extend((0..200).map(|_| f64::from_bits(rng.u64(..))));
    doubles.extend((0..300).map(|_| f64::from(f32::from_bits(rng.u32(..)))));
    for x in doubles {
        let mut precision = || [rng.usize(..4), rng.usize(..25), rng.usize(..1100)][rng.usize(..3)];
        for x in [x, -x.next_up(), x.next_down()].into_iter().filter(|x| x.is_finite()) {
            check(x, precision());
        }
        let x = x as f32;
        for x in [-x, x.next_up(), x.next_down()].into_iter().filter(|x| x.is_finite()) {
            check(x, precision());
        }
    }
}

#[test]
fn printed_roots_hold_the_true_ones() {
    for n in 1..1000u16 {
        let roots = [
            Interval::point(f32::from(n)).sqrt().to_string(),
            Interval::point(f64::from(n)).sqrt().to_string(),
        ];
        for (end, outward) in roots.iter().flat_map(|text| ends(text)) {
            let Printed { digits, place } = Printed::parse(end);
            let square = Printed { digits: digits.pow(2), place: 2 * place };
            assert_ne!(square.compare(n.into()), outward.reverse(), "{end} for the root of {n}");
        }
    }
}

#[test]
fn options_are_honoured() {
    let (ninth, span) = (Interval::<f32>::ONE / 9.0, Interval::new(-0.004, 999.96));
    for (text, expected) in [
        (format!("{ninth:x}"), "[0x1.c71c7p-4, 0x1.c71c72p-4]"),
        (format!("{ninth}"), "[0.111111104, 0.111111112]"),
        (format!("{:?}", Interval::new(-0.0, 2.0)), "[-0.0, 2.0]"),
        (format!("{}", Interval::new(0.5f64.powi(14), 1e16)), "[6.103515625e-5, 1e16]"),
        (format!("{:.2}", Interval::<f64>::PI), "[3.14, 3.15]"),
        (
            format!("{span:.1} {span:.0?} {span:.2e}"),
            "[-0.1, 1000.0] [-1, 1000] [-4.01e-3, 1.00e3]",
        ),
        (format!("{:.1E}", Interval::new(0.0, 1250.0)), "[0.0E0, 1.3E3]"),
        (format!("{ninth:15.2}|{ninth:<14.2}|"), "   [0.11, 0.12]|[0.11, 0.12]  |"),
        (format!("{ninth:·^+17.2}|{ninth:3.1}"), "·[+0.11, +0.12]··|[0.1, 0.2]"),
        (format!("{:9.2}|{0:e}", Interval::<f32>::EMPTY), "  [empty]|[empty]"),
        (format!("{:.3e}", Interval::<f64>::ENTIRE), "[-inf, inf]"),
    ] {
        assert_eq!(text, expected);
    }
}
