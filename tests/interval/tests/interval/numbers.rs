//! Intervals as numbers: constants, conversions, the forms of the operators, and `Scalar`.

use gpu_math::prelude::*;
use gpu_math::{Decoration, Float, Scalar};

#[test]
fn constants_are_tightest() {
    fn check<F: Float>() {
        let two = Interval::<F>::from_number(2);
        assert_eq!(Interval::<F>::PI, (-Interval::ONE).acos());
        assert_eq!([Interval::E, Interval::LN_2], [Interval::ONE.exp(), two.ln()]);
        assert_eq!(Decorated::SQRT_2, two.sqrt().decorated());
    }
    check::<f32>();
    check::<f64>();
    const RANGES: [Interval<f64>; 2] = [interval!(1.0, 2.0), Interval::new_const(1.0, 2.0)];
    assert_eq!(RANGES, [Interval::new(1.0, 2.0); 2]);
}

#[test]
#[should_panic = "ends must be in order"]
fn new_const_refuses_reversed_ends() {
    Interval::new_const(2f32, 1.0);
}

#[test]
fn conversions_enclose() {
    let (one, odd): (Interval<f64>, Interval<f32>) = (1.0.into(), 16_777_217.into());
    assert_eq!((one, odd), (Interval::ONE, Interval::new(16_777_216.0, 16_777_218.0)));
    assert_eq!(Interval::<f64>::from(u64::MAX), "18446744073709551615".parse().unwrap());
    assert_eq!(Interval::<f32>::from_number(1e300), Interval::new(f32::MAX, f32::INFINITY));
    assert_eq!(Decorated::point(1e300).cast::<f32>().decoration(), Decoration::Dac);
    assert_eq!(Decorated::<f32>::NAI.cast::<f64>().decoration(), Decoration::Ill);
}

#[test]
#[allow(clippy::op_ref)]
fn operators_take_references() {
    macro_rules! check {
        ($of:expr) => {
            let (x, y) = ($of(1.0, 2.0), $of(4.0, 8.0));
            assert_eq!([&x - y, x - &y, &x - &y, -&(y - x)], [$of(-7.0, -2.0); 4]);
            assert_eq!([&y / 4.0, 2.0 / x], [x; 2]);
            let (mut sum, mut product) = (x, x);
            sum += &y;
            product *= &y;
            assert!(sum.eq(&[x, y].iter().sum()) && product.eq(&[x, y].iter().product()));
            assert_eq!([sum, product], [$of(5.0, 10.0), $of(4.0, 16.0)]);
        };
    }
    check!(Interval::<f32>::new);
    check!(Decorated::<f64>::new);
}

#[test]
fn a_decoration_is_lowered_to_what_the_interval_can_have() {
    use Decoration::*;
    for (bare, greatest) in
        [(interval!(1, 2), Com), (Interval::<f32>::ENTIRE, Dac), (Interval::EMPTY, Trv)]
    {
        for decoration in [Ill, Trv, Def, Dac, Com] {
            let (x, expected) =
                (Decorated::with_decoration(bare, decoration), decoration.min(greatest));
            assert_eq!(x.decoration(), expected);
            let flags = [x.is_nai(), x.is_defined(), x.is_continuous()];
            assert_eq!(flags, [expected == Ill, expected >= Def, expected >= Dac]);
        }
    }
    let nai = Decorated::<f64>::NAI;
    assert!([nai.lo(), nai.hi(), nai.midpoint(), nai.width()].iter().all(|x| x.is_nan()));
    assert_eq!(format!("{:?}", Decorated::<f32>::default()), "[0.0, 0.0]_com");
    let pieces = |lo, hi| format!("{:?}", Decorated::ONE.div_extended(Decorated::new(lo, hi)));
    assert_eq!(pieces(1.0, 2.0), "([0.5, 1.0]_com, [empty]_trv)");
    assert_eq!(pieces(-1.0, 2.0), "([-inf, -1.0]_trv, [0.5, inf]_trv)");
}

/// Each method once.
#[rustfmt::skip]
macro_rules! every_method {
    ($x:ident, $y:ident) => {[
        $x.abs(), $x.recip(), $x.sqrt(), $x.cbrt(), $x.exp(), $x.exp2(), $x.exp_m1(), $x.ln(),
        $x.ln_1p(), $x.log2(), $x.log10(), $x.sin(), $x.cos(), $x.tan(), $x.asin(), $x.acos(),
        $x.atan(), $x.sinh(), $x.cosh(), $x.tanh(), $x.asinh(), $y.acosh(), $x.atanh(), $y.floor(),
        $y.ceil(), $y.trunc(), $y.round(), $y.round_ties_even(), $y.fract(), $x.to_degrees(),
        $x.to_radians(), $x.sin_cos().1, $x.mul_add($y, $x), $x.powi(-3), $x.powf($y), $x.hypot($y),
        $x.atan2($y), $x.min($y), $x.max($y), $x.exp10(), $x.rsqrt(), $x.sinpi(), $x.cospi(),
        $x.erf(), $x.erfc(), $x.normcdf(), $x.square(), T::LN_10, constant!(0.1),
    ]};
}

#[test]
fn one_function_runs_on_points_and_on_boxes() {
    fn all<T: Scalar>() -> [T; 49] {
        let (x, y) = (constant!(T, 0.375), constant!(T, 2.5));
        every_method!(x, y)
    }
    let (below, above) = (all::<Rounded<f64, Rd>>(), all::<Rounded<f64, Ru>>());
    let (points, boxes, decorated) =
        (all::<f64>(), all::<Interval<f64>>(), all::<Decorated<f64>>());
    for i in 0..points.len() {
        assert_eq!(boxes[i], Interval::new(below[i].get(), above[i].get()), "method {i}");
        assert!(boxes[i].contains(points[i]) && decorated[i].bare() == boxes[i], "method {i}");
    }
    assert_eq!(points[47..], [std::f64::consts::LN_10, 0.1]);
}

#[test]
fn annotated_code_rounds_a_scalar_under_its_policy() {
    #[gpu_math(policy = P)]
    fn growth<P: Policy, T: Scalar>(x: T) -> T {
        x.exp() / constant!(3)
    }
    let bounds = Interval::new(growth::<Rd, f32>(1.0), growth::<Ru, f32>(1.0));
    assert_eq!([growth::<Rd, _>(Interval::ONE), growth::<Ru, _>(Interval::ONE)], [bounds; 2]);
}
