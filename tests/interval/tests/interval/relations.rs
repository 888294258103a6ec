//! Relations, against their definitions in terms of members.

use gpu_math::Overlap::{self, *};
use gpu_math::{Decorated, Decoration, Interval, interval};

use crate::enclosure::with_ends;

type Real = Interval<f64>;

fn pairs() -> Vec<(Real, Real)> {
    let all = with_ends(&[f64::NEG_INFINITY, -2.0, -0.0, 0.0, 2.0, 4.0, f64::INFINITY]);
    all.iter().flat_map(|&x| all.iter().map(move |&y| (x, y))).collect()
}

/// The integers of `x` up to this size stand for all its members.
fn members(x: Real, size: i8) -> impl Iterator<Item = f64> {
    (-size..=size).map(f64::from).filter(move |&it| x.lo() <= it && it <= x.hi())
}

/// Whether each member of `x` has one of `y` that passes the test.
fn each_has_one(x: Real, y: Real, test: fn(&f64, &f64) -> bool) -> bool {
    members(x, 5).all(|a| members(y, 6).any(|b| test(&a, &b)))
}

fn some_pair(x: Real, y: Real, test: impl Fn(&f64, &f64) -> bool) -> bool {
    members(x, 5).any(|a| members(y, 5).any(|b| test(&a, &b)))
}

/// Checks a method of both types.
macro_rules! check {
    ($x:ident.$method:ident($($y:ident)?), $expected:expr) => {
        let case = (stringify!($method), $x $(, $y)?);
        assert_eq!($x.$method($($y)?), $expected, "{case:?}");
        assert_eq!($x.decorated().$method($($y.decorated())?), $expected, "{case:?}");
        assert!(!Decorated::<f64>::NAI.$method($($y.decorated())?), "{case:?}");
        $(assert!(!$y.decorated().$method(Decorated::NAI), "{case:?}");)?
    };
}

#[test]
fn set_relations() {
    for (x, y) in pairs() {
        let count = members(x, 5).count();
        check!(x.is_empty(), count == 0);
        check!(x.is_point(), count == 1);
        check!(x.is_entire(), count == 11);
        check!(x.is_common(), count > 0 && count == members(x, 6).count());
        check!(x.is_subset(y), each_has_one(x, y, f64::eq));
        check!(x.is_interior(y), each_has_one(x, y, f64::lt) && each_has_one(x, y, f64::gt));
        check!(x.is_less(y), each_has_one(x, y, f64::le) && each_has_one(y, x, f64::ge));
        check!(x.is_strictly_less(y), each_has_one(x, y, f64::lt) && each_has_one(y, x, f64::gt));
        check!(x.is_disjoint(y), !some_pair(x, y, f64::eq));
        check!(x.precedes(y), !some_pair(x, y, f64::gt));
        check!(x.strictly_precedes(y), !some_pair(x, y, f64::ge));
        let is_same = members(x, 5).eq(members(y, 5));
        assert_eq!([x == y, x.decorated() == y.decorated()], [is_same; 2]);
        for a in members(Real::ENTIRE, 5) {
            assert_eq!(x.intersection(y).contains(a), x.contains(a) && y.contains(a));
        }
        assert_eq!([x.hull(y).lo(), x.hull(y).hi()], [x.lo().min(y.lo()), x.hi().max(y.hi())]);
    }
    assert_ne!(Decorated::<f64>::NAI, Decorated::NAI);
}

#[test]
fn certain_and_possible_comparisons() {
    macro_rules! comparisons {
        ($x:ident, $y:ident: $($operator:ident $certainly:ident $possibly:ident),*) => {$(
            let possibly = some_pair($x, $y, f64::$operator);
            check!($x.$possibly($y), possibly);
            check!($x.$certainly($y), possibly && !some_pair($x, $y, |a, b| !a.$operator(b)));
            let doubtful = Decorated::with_decoration($x, Decoration::Trv);
            assert!(!doubtful.$certainly($y) && !$y.$certainly(doubtful));
            assert_eq!(doubtful.$possibly($y), possibly);
        )*};
    }
    for (x, y) in pairs() {
        comparisons!(x, y: lt certainly_lt possibly_lt, le certainly_le possibly_le);
        comparisons!(x, y: gt certainly_gt possibly_gt, ge certainly_ge possibly_ge);
        comparisons!(x, y: eq certainly_eq possibly_eq, ne certainly_ne possibly_ne);
    }
    let x = interval!(1, 2);
    assert!(x.certainly_lt(f64::INFINITY) && x.certainly_ge(1.0) && !x.possibly_lt(f64::NAN));
}

#[test]
fn an_operator_gives_the_one_answer_that_all_members_have() {
    type Operator = (fn(&Real, &Real) -> bool, fn(&f64, &f64) -> bool);
    let operators: [Operator; 4] =
        [(Real::lt, f64::lt), (Real::le, f64::le), (Real::gt, f64::gt), (Real::ge, f64::ge)];
    for ((x, y), (ours, theirs)) in pairs().into_iter().flat_map(|it| operators.map(|op| (it, op)))
    {
        let (may_hold, may_fail) = (some_pair(x, y, theirs), some_pair(x, y, |a, b| !theirs(a, b)));
        let answer = std::panic::catch_unwind(|| ours(&x, &y)).ok();
        assert_eq!(answer, (!(may_hold && may_fail)).then_some(may_hold), "{x} and {y}");
    }
}

#[test]
#[should_panic = "no one answer"]
fn a_branch_on_what_may_be_undefined_is_refused() {
    let _ = Decorated::new(-1.0, 4.0).sqrt() < Decorated::point(3.0);
}

#[test]
fn each_pair_is_in_one_state_of_overlap() {
    for (x, y) in pairs() {
        let [a, b, c, d] = [x.lo(), x.hi(), y.lo(), y.hi()];
        let states: &[(Overlap, bool)] = match (a > b, c > d) {
            (true, true) => &[(BothEmpty, true)],
            (true, false) => &[(FirstEmpty, true)],
            (false, true) => &[(SecondEmpty, true)],
            (false, false) => &[
                (Before, b < c),
                (Meets, a < b && b == c && c < d),
                (Overlaps, a < c && c < b && b < d),
                (Starts, a == c && b < d),
                (ContainedBy, c < a && b < d),
                (Finishes, c < a && b == d),
                (Equals, a == c && b == d),
                (FinishedBy, a < c && b == d),
                (Contains, a < c && d < b),
                (StartedBy, a == c && d < b),
                (OverlappedBy, c < a && a < d && d < b),
                (MetBy, c < d && d == a && a < b),
                (After, d < a),
            ],
        };
        let holding = Vec::from_iter(states.iter().filter(|it| it.1).map(|it| it.0));
        assert_eq!(holding, [x.overlap(y)], "{x} and {y}");
        assert_eq!(x.decorated().overlap(y.decorated()), Some(holding[0]));
        assert_eq!(x.decorated().overlap(Decorated::NAI), None);
    }
}
