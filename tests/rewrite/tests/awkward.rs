//! Bodies that trip a rewriter. Each must compile, and give the same value plain and annotated,
//! but for its rounding.

#![allow(warnings, clippy::all, reason = "the code is meant to be awkward")]

use std::cell::RefCell;
use std::panic::{self, UnwindSafe};
use std::sync::Once;

use gpu_math::prelude::*;

/// The texts after a body are its value: to nearest, then under `rz` and under `ftz` if they differ.
macro_rules! cases {
    ($($name:ident { $($body:tt)* } => $($expected:literal),+;)*) => {$(
        #[test]
        fn $name() {
            fn plain() -> String { text({ $($body)* }) }
            #[gpu_math]
            fn nearest() -> String { text({ $($body)* }) }
            #[gpu_math(rounding = "rz")]
            fn toward_zero() -> String { text({ $($body)* }) }
            #[gpu_math(rounding = "rz", ftz, contract)]
            fn everything() -> String { text({ $($body)* }) }

            let expected = [$($expected),+];
            let expected = [0, 0, 1, 2].map(|index: usize| expected[index.min(expected.len() - 1)]);
            assert_eq!([plain(), nearest(), toward_zero(), everything()], expected);
        }
    )*};
}

fn text(value: impl std::fmt::Debug) -> String {
    format!("{value:?}")
}

/// How many lines below its caller's `task` panics, and the message.
#[track_caller]
fn panic_of<T>(task: impl FnOnce() -> T + UnwindSafe) -> (u32, String) {
    thread_local!(static LAST: RefCell<(u32, String)> = RefCell::default());
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            LAST.set((info.location().unwrap().line(), info.payload_as_str().unwrap().to_owned()));
            report(info);
        }));
    });
    assert!(panic::catch_unwind(task).is_err());
    let (line, message) = LAST.take();
    (line - panic::Location::caller().line(), message)
}

#[derive(Debug, Clone, Copy)]
struct C(i32);
impl C {
    fn sin(&mut self) {
        self.0 += 1
    }
    fn sum(&mut self) -> i32 {
        self.0 += 1;
        self.0
    }
}

#[derive(Debug)]
struct V(Vec<i32>);
impl V {
    fn sin(&self) -> usize {
        self.0.len()
    }
    fn max(&mut self, k: i32) {
        self.0.push(k)
    }
    fn sum(&self) -> i32 {
        7
    }
    fn abs(&self) -> &[i32] {
        &self.0
    }
    fn exp(self) -> usize {
        3
    }
    fn min(&self, f: impl Fn(&str) -> usize) -> usize {
        f("ab")
    }
}

macro_rules! sq {
    ($x:expr) => {
        $x * $x
    };
}

cases! {
    literals {
        let v = [1f32, 2.];
        let mut s = 0.0;
        for x in v {
            s += x * 2.0
        }
        let mut t = 0.0;
        t = t + 1.5;
        let u: f32 = t;
        ((2.0 * v[0]).sqrt(), s, u, 1.0 / 3.0)
    } => "(1.4142135, 6.0, 1.5, 0.3333333333333333)";
    indices {
        let mut a = vec![1f32, 2.];
        let (i, j) = (0, 1);
        a[i] += a[j];
        let mut x = 1f32;
        x += x * 2.0;
        (a, x)
    } => "([3.0, 2.0], 3.0)";
    references {
        let v = [1f32, 2.];
        let mut s = 0f32;
        for x in &v {
            s += x;
            s = s + x * x + x.sin() + -x
        }
        v.iter().filter(|x| x.abs() > 0.5).count()
    } => "2";
    method_of_self {
        struct S {
            n: usize,
        }
        impl S {
            fn len(&self) -> usize {
                2
            }
            fn f(&mut self) {
                self.n += self.len()
            }
        }
        let mut s = S { n: 1 };
        s.f();
        s.n
    } => "3";
    constants {
        const T: f32 = 1.0 / 3.0;
        const N: usize = 2;
        const fn h(x: f32, n: usize) -> f32 {
            let _m = n + n;
            x / 3.0
        }
        let a = [0u8; N * N];
        (T.to_bits(), h(1.0, 1).to_bits(), a.len(), const { N + N })
    } => "(1051372203, 1051372203, 4, 4)", "(1051372202, 1051372202, 4, 4)";
    promoted_integers {
        let r: &'static i32 = &(1 + 2);
        let q: &'static [f32] = &[-1.0, 2.0];
        (r, q)
    } => "(3, [-1.0, 2.0])";
    promoted_constant {
        const N: i32 = 1;
        let r: &'static i32 = &(N + N);
        r
    } => "2";
    promoted_float {
        let r: &'static f32 = &(1.0 / 3.0);
        r
    } => "0.33333334", "0.3333333";
    promoted_block {
        let r: &'static f32 = &const { 1.0 / 3.0 };
        r.to_bits()
    } => "1051372203", "1051372202";
    control_flow {
        fn g(x: Option<f32>) -> Option<f32> {
            let mut s = 0.0;
            for i in 0..3 {
                s += x? * if i == 2 { break } else { 2.0 }
                    + match i {
                        9 => return None,
                        _ => 1.0,
                    }
            }
            Some(s + x?.sin().max(x?))
        }
        g(Some(1.))
    } => "Some(7.0)";
    temporaries {
        let c = std::cell::RefCell::new(vec![1f32]);
        let x = c.borrow()[0] + c.borrow()[0];
        *c.borrow_mut().last_mut().unwrap() += 1.0;
        let s = String::from("a") + &String::from("b") + String::from("c").as_str();
        let r = &(x + x);
        (*r, s, String::from("a").as_str() == "a")
    } => r#"(4.0, "abc", true)"#;
    cell_guards {
        let c = std::cell::RefCell::new(1f32);
        let d = std::cell::RefCell::new(1f32);
        *c.borrow_mut() += *d.borrow();
        let x = *c.borrow();
        x
    } => "2.0";
    copy_receiver {
        let mut c = C(0);
        c.sin();
        c.sum();
        c
    } => "C(2)";
    own_methods {
        let mut v = V(vec![1]);
        v.max(3);
        let n = v.sin() + v.sin();
        (n, v.sum(), v.abs().len(), v.exp())
    } => "(4, 7, 2, 3)";
    borrow_of_a_temporary {
        V(vec![1]).abs().len()
    } => "1";
    closure_argument {
        let v = V(vec![]);
        v.min(|s| s.len())
    } => "2";
    side_effects {
        let mut n = 0;
        let a = [1f32, 2.];
        let mut nx = || {
            n += 1;
            0
        };
        let y = a[nx()].sin();
        let mut b = [C(0)];
        b[nx()].sin();
        (y, n, b)
    } => "(0.84147096, 2, [C(1)])";
    generic {
        fn g<T: num_traits::Float + std::iter::Sum>(v: &[T]) -> T {
            let s: T = v.iter().map(|&x| x * x).sum();
            T::sqrt(s) + (-s).sin().max(s)
        }
        g(&[1f32, 2.])
    } => "7.236068";
    paths {
        let v = [1f32];
        let f: fn(f32) -> f32 = f32::cos;
        (f32::sin(v[0]), v.map(f32::sin), v.iter().copied().fold(0.0, f32::max), f(1.))
    } => "(0.84147096, [0.84147096], 1.0, 0.5403023)";
    sum {
        let v = [1f32, 2.];
        let it = v.iter();
        let a: f32 = it.sum();
        let mut j = v.iter();
        let b = j.by_ref().sum::<f32>();
        (a, b, [1, 2].iter().sum::<i32>(), [1, 2].iter().max().copied(), 3.max(4))
    } => "(3.0, 3.0, 3, Some(2), 4)";
    sum_of_options {
        [Some(1f32), Some(2.)].into_iter().sum::<Option<f32>>()
    } => "Some(3.0)";
    macros {
        let x = 3f32;
        let v = vec![x * x; 2];
        assert!(x + x > x);
        (format!("{} {y}", x / x, y = x - x), v)
    } => r#"("1 0", [9.0, 9.0])"#;
    macro_body {
        let x = 3f32;
        sq!(x)
    } => "9.0";
    negative_literals {
        let a: i8 = -128;
        let b = -2147483648;
        (a, b, matches!(a, -128))
    } => "(-128, -2147483648, true)";
    casts_of_literals {
        (3_000_000_000 as u64, 0xFFFF_FFFF_FF as u64, 65 as char)
    } => "(3000000000, 1099511627775, 'A')";
    casts_to_pointers {
        let mut x = 1u8;
        let r = &mut x;
        let p = r as *mut u8;
        *r = 2;
        let b = Box::new(1) as Box<dyn std::fmt::Debug>;
        (p.is_null(), b)
    } => "(false, 1)";
    casts_to_floats {
        type R = f32;
        let n = 16777217;
        let d = 0.1f64;
        let q: f32 = d as _;
        (n as f32, d as R, q, (d as f32).sin(), (n as f32 * 2.0).sqrt())
    } => "(16777216.0, 0.1, 0.1, 0.09983342, 5792.6187)",
        "(16777216.0, 0.099999994, 0.099999994, 0.09983341, 5792.6187)";
    casts_to_aliases {
        type I = u64;
        let x = 2.5f32;
        (3_000_000_000 as I, x as I)
    } => "(3000000000, 2)";
    comparisons {
        let s = String::from("a");
        let o: Option<f32> = None;
        let v: Vec<u8> = vec![];
        let z = 1f32;
        (
            s == "a",
            *"a" == *s,
            o == None,
            v == [],
            z == Default::default(),
            z < 2.0,
            s.len() < 2,
            std::ptr::null::<u8>() == std::ptr::null(),
        )
    } => "(true, true, true, true, false, true, true, true)";
    comparisons_that_coerce {
        fn a() {}
        let p: fn() = a;
        let mut x = 1;
        let m: *mut i32 = &mut x;
        let c: *const i32 = m;
        (p == a, c == m)
    } => "(true, true)";
    comparisons_inside_types {
        let x = 1e-40f32;
        (Some(x) == Some(0.0), [x] == [0.0], x.partial_cmp(&0.0), matches!(x, 0.0))
    } => "(false, false, Some(Greater), false)",
        "(false, false, Some(Greater), false)",
        "(false, false, Some(Equal), false)";
    packed {
        #[repr(C, packed)]
        struct P {
            a: u8,
            x: f32,
        }
        let mut p = P { a: 0, x: 1. };
        p.x += 1.0;
        let y = p.x;
        y
    } => "2.0";
    method_of_a_packed_field {
        #[repr(C, packed)]
        struct P {
            a: u8,
            x: f32,
        }
        let p = P { a: 0, x: 1. };
        p.x.sin()
    } => "0.84147096";
    mutable_static {
        static mut S: f32 = 0.;
        unsafe {
            S += 1.0;
            S
        }
    } => "1.0";
    boxed {
        let b = Box::new(1f32);
        let c = std::cell::RefCell::new(1f32);
        let y = c.borrow().sin();
        (b.sin(), y)
    } => "(0.84147096, 0.84147096)";
    operator_functions {
        use std::ops::Add;
        let x = 1f32;
        (x.add(x), [x, x].into_iter().reduce(Add::add))
    } => "(2.0, Some(2.0))";
    own_trait {
        trait Act {
            fn exp(self) -> Self;
        }
        impl Act for f32 {
            fn exp(self) -> f32 {
                42.
            }
        }
        fn g<T: Act>(x: T) -> T {
            x.exp()
        }
        struct M;
        impl M {
            fn sin(x: f32) -> f32 {
                42.
            }
        }
        (g(1f32), M::sin(1.0))
    } => "(42.0, 42.0)";
    order {
        struct W(i32);
        impl std::ops::AddAssign<i32> for W {
            fn add_assign(&mut self, r: i32) {
                self.0 = r
            }
        }
        let mut n = 0;
        let mut nx = || {
            n += 1;
            n
        };
        let mut a = [W(0), W(0), W(0)];
        a[nx() as usize] += nx();
        a.map(|w| w.0)
    } => "[0, 2, 0]";
    assignment_to_a_slice {
        struct S([i32]);
        impl std::ops::AddAssign<f32> for S {
            fn add_assign(&mut self, _: f32) {}
        }
        fn g(s: &mut S) {
            *s += 1.0
        }
        0
    } => "0";
    into {
        let x = 1f64;
        let mut y = x;
        y += f64::from(1u8);
        let n: u64 = 2;
        let m = n * Into::<u64>::into(3u8);
        let d = std::time::Duration::from_secs(1) * 2;
        (y, m, d)
    } => "(2.0, 6, 2s)";
    late_inference {
        let mut v = Vec::new();
        for i in 0..2 {
            if i > 0 {
                let s = v[0] + v[0];
                v.push(s)
            } else {
                v.push(1f32)
            }
        }
        let f = |a, b| a + b;
        (v, f(1f32, 2f32))
    } => "([1.0, 2.0], 3.0)";
    negations {
        let x = 2;
        let y: i64 = -x;
        let z = (-y).pow(2);
        let w = -(1 + 2) as f32;
        (z, w)
    } => "(4, -3.0)";
    future_stays_send {
        async fn g(x: f32) -> f32 {
            let mut s = x;
            s += async { x }.await * x.max(async { x }.await);
            s
        }
        fn send<T: Send>(_: T) {}
        send(g(1.));
        0
    } => "0";
    overflow_names_its_line {
        let a = std::hint::black_box(255u8);
        panic_of(|| {
            a
                + a
        })
    } => r#"(1, "attempt to add with overflow")"#;
    overflow_in_a_tracked_function {
        panic_of(|| {
            #[track_caller]
            fn twice(a: u8) -> u8 {
                a + a
            }
            twice(255)
        })
    } => r#"(5, "attempt to add with overflow")"#;
    assertion_quotes_the_source {
        let x = 1f32;
        panic_of(|| assert!(x + x < x))
    } => r#"(0, "assertion failed: x + x < x")"#;
}
