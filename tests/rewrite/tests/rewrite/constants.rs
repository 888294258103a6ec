//! `lit!`, `consts`, and arithmetic in const contexts.

use dashu_float::round::Round;
use dashu_float::round::mode::{Down, HalfEven, Up, Zero};
use dashu_float::{DBig, FBig};
use gpu_math::prelude::*;

type Big = FBig<HalfEven>;

const PRECISION: usize = 256;

/// A normal number in rn, rz, ru and rd, as f32 and as f64.
fn roundings(truth: &Big) -> [(f32, f64); 4] {
    fn rounded<R: Round>(truth: &Big) -> (f32, f64) {
        let to =
            |bits| truth.clone().with_rounding::<R>().with_precision(bits).value().to_f64().value();
        (to(24) as f32, to(53))
    }
    [
        rounded::<HalfEven>(truth),
        rounded::<Zero>(truth),
        rounded::<Up>(truth),
        rounded::<Down>(truth),
    ]
}

/// The two expressions in rn, rz, ru and rd.
macro_rules! in_each_mode {
    ($($pair:tt)*) => {{
        #[gpu_math(policy = P)]
        const fn under<P: Policy>() -> (f32, f64) { ($($pair)*) }
        [under::<Rn>(), under::<Rz>(), under::<Ru>(), under::<Rd>()]
    }};
}

#[test]
fn consts_lie_on_the_named_side() {
    let n = |n: u32| Big::from(n).with_precision(PRECISION).value();
    // Euler's series: pi = 2 (1 + 1/3 (1 + 2/5 (1 + ..))).
    let pi = n(2) * (1..300).rev().fold(n(1), |tail, k| n(1) + n(k) / n(2 * k + 1) * tail);
    let root = |x: &Big| (x.ln() / n(2)).exp();
    let (ln_2, ln_10) = (n(2).ln(), n(10).ln());
    macro_rules! check {
        ($($name:ident = $truth:expr;)*) => {
            $(assert_eq!(in_each_mode!(consts::$name(), consts::f64::$name()), roundings(&$truth), stringify!($name));)*
            assert_eq!(consts::NAMES, [$(stringify!($name)),*]);
        };
    }
    check! {
        pi = pi;
        tau = &pi * n(2);
        frac_pi_2 = &pi / n(2);
        frac_pi_3 = &pi / n(3);
        frac_pi_4 = &pi / n(4);
        frac_pi_6 = &pi / n(6);
        frac_pi_8 = &pi / n(8);
        frac_1_pi = n(1) / &pi;
        frac_2_pi = n(2) / &pi;
        frac_2_sqrt_pi = n(2) / root(&pi);
        sqrt_2 = root(&n(2));
        frac_1_sqrt_2 = n(1) / root(&n(2));
        e = n(1).exp();
        ln_2 = ln_2;
        ln_10 = ln_10;
        log2_e = n(1) / &ln_2;
        log2_10 = &ln_10 / &ln_2;
        log10_e = n(1) / &ln_10;
        log10_2 = &ln_2 / &ln_10;
    }
}

#[test]
fn literals_round_once_in_the_mode() {
    let exactly = |text: &str| {
        let decimal: DBig = text.replace([' ', '_'], "").parse().unwrap();
        decimal.with_rounding().with_base_and_precision::<2>(PRECISION).value()
    };
    macro_rules! check {
        ($(($($literal:tt)*))*) => {$(
            let text = stringify!($($literal)*);
            assert_eq!(in_each_mode!(lit!($($literal)*), lit!($($literal)*)), roundings(&exactly(text)), "{text}");
        )*};
    }
    check! {
        (0.1) (-0.1) (0.5) (3) (16_777_217) (9007199254740993) (6.02214076e23) (1E-30) (000.2500)
        // Just past a tie of f32, by less than f64 can hold.
        (1.0000000596046447753906250000001)
        (0.99999999999999999999999999)
    }
}

#[test]
fn literals_at_the_ends_of_the_range() {
    let (least, least_wide) = (f32::from_bits(1), f64::from_bits(1));
    let tiny = [(0.0, 0.0), (0.0, 0.0), (least, least_wide), (0.0, 0.0)];
    assert_eq!(in_each_mode!(lit!(1e-50), lit!(1e-999999999999)), tiny);
    let huge = in_each_mode!(lit!(1e39), lit!(0)).map(|pair| pair.0);
    assert_eq!(huge, [f32::INFINITY, f32::MAX, f32::INFINITY, f32::MAX]);
    assert_eq!(lit!(-0.0f32).to_bits(), (-0f32).to_bits());
}

#[test]
#[gpu_math(rounding = "rd")]
fn a_bare_literal_is_a_value_and_a_cast_is_not() {
    type Real = f32;
    assert_eq!([0.1f32, lit!(0.1)].map(f32::to_bits), [0x3dcc_cccd, 0x3dcc_cccc]);
    assert_eq!([16_777_219 as f32, 16_777_219 as Real], [16_777_218.0; 2]);
}

/// The same body as a `const fn`, which computes in integers, and as an ordinary function.
macro_rules! const_agrees {
    ($($test:ident: $float:ty, $bits:ident;)*) => {$(
        #[test]
        fn $test() {
            const_agrees!(@both $float, $bits, |x, y, z| {
                let mut assigned = [x];
                assigned[0] -= y * z;
                assigned[0] /= y;
                let flags = (x < y) as u8 + 2 * (x <= y) as u8 + 4 * (x == y) as u8 + 8 * (x != y) as u8
                    + 16 * (x > y) as u8 + 32 * (x >= y) as u8;
                let ordered = if y <= z && y.is_normal() && z.is_normal() { x.clamp(y, z) } else { x };
                [
                    x + y, x - y, x * y, x / y, x % y, -x, x * y + z, z - x * y, assigned[0], flags as _,
                    x as f32 as _, x as f64 as _, x.to_bits() as _, x.to_bits().cast_signed() as _,
                    x.abs(), x.ceil(), x.floor(), x.trunc(), x.fract(), x.round(), x.signum(), ordered,
                    x.min(y), x.max(y), x.midpoint(y), x.mul_add(y, z), x.recip(), x.to_degrees(),
                    <$float>::to_radians(x),
                ]
            });
        }
    )*};
    (@both $float:ty, $bits:ident, |$x:ident, $y:ident, $z:ident| { $($body:tt)* }) => {
        #[gpu_math(policy = P, contract)]
        const fn constant<P: Policy>($x: $float, $y: $float, $z: $float) -> [$float; 29] { $($body)* }
        #[gpu_math(policy = P, contract)]
        fn ordinary<P: Policy>($x: $float, $y: $float, $z: $float) -> [$float; 29] { $($body)* }
        fn check<P: Policy>() {
            let mut random = fastrand::Rng::with_seed(3);
            let special = [0.0, 1.0, <$float>::MAX, <$float>::INFINITY, <$float>::NAN, <$float>::MIN_POSITIVE];
            let mut number = || {
                let size = match random.u8(..4) {
                    0 => special[random.usize(..special.len())],
                    1 => <$float>::from_bits(random.$bits(..) >> 11),
                    2 => <$float>::from_bits(random.$bits(..)),
                    _ => random.f64() as $float * 100.0,
                };
                if random.bool() { size } else { -size }
            };
            for _ in 0..500 {
                let (x, y, z) = (number(), number(), number());
                let show = |results: [$float; 29]| results.map(|result| format!("{result:e}"));
                assert_eq!(show(constant::<P>(x, y, z)), show(ordinary::<P>(x, y, z)), "{:?} {x:e} {y:e} {z:e}", P::default());
            }
        }
        check::<Rn>();
        check::<Rd>();
        check::<Ftz<Ru>>();
        check::<Ftz<Rz>>();
    };
}

const_agrees! {
    const_functions_agree_in_f32: f32, u32;
    const_functions_agree_in_f64: f64, u64;
}
