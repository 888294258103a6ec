//! A panic in annotated code has the message and the line that it had.

use std::cell::Cell;
use std::hint::black_box;
use std::panic::{self, UnwindSafe};
use std::sync::Once;

use gpu_math::prelude::*;

fn line_of_panic<T>(task: impl FnOnce() -> T + UnwindSafe) -> u32 {
    thread_local!(static LINE: Cell<u32> = const { Cell::new(0) });
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            LINE.set(info.location().unwrap().line());
            report(info);
        }));
    });
    assert!(panic::catch_unwind(task).is_err());
    LINE.get()
}

/// A `line!()` in a macro's body would give the line of the call, so the cases come as arguments.
macro_rules! under_each_policy {
    ($($body:tt)*) => {
        #[test]
        #[gpu_math]
        fn faults_name_their_line_under_rn() { $($body)* }
        #[test]
        #[gpu_math(contract)]
        fn faults_name_their_line_under_contract() { $($body)* }
        #[test]
        #[gpu_math(rounding = "rz", ftz, contract)]
        fn faults_name_their_line_under_every_option() { $($body)* }
    };
}

under_each_policy! {
    let (one, zero, least) = black_box((1i8, 0i8, i8::MIN));
    assert_eq!(line_of_panic(|| one / zero), line!());
    assert_eq!(line_of_panic(|| one.max(one) / zero.min(one)), line!());
    assert_eq!(line_of_panic(|| [one][one as usize].max(zero)), line!());
    assert_eq!(line_of_panic(|| [one][0] /= zero), line!());
    assert_eq!(line_of_panic(|| [one][black_box(0)] /= zero.min(one)), line!());
    assert_eq!(line!(), line_of_panic(|| one
        / one
        / zero));
    if cfg!(debug_assertions) {
        assert_eq!(line!(), line_of_panic(|| least * one
            - one));
        assert_eq!(line_of_panic(|| least * one - 1), line!());
        assert_eq!(line_of_panic(|| least * one - one), line!());
        assert_eq!(line_of_panic(|| -(least * one) + zero), line!());
        assert_eq!(line_of_panic(|| -least.min(one)), line!());
        assert_eq!(line_of_panic(|| [least][0] -= one * one), line!());
        assert_eq!(line_of_panic(|| [least][black_box(0)] -= one * black_box(one)), line!());
        assert_eq!(line_of_panic(|| (least.min(one) as u8).pow(1) * 2), line!());
    }
}

#[test]
fn declared_operands_name_their_line() {
    #[rustfmt::skip]
    #[gpu_math(rounding = "rz")]
    fn check(one: i8, zero: i8) {
        let lines = [line!(), line_of_panic(|| one
            / one
            / zero)];
        assert!(lines[0] == lines[1]);
    }
    check(1, 0);
}

#[test]
fn track_caller_reaches_through_operators() {
    #[gpu_math(rounding = "rz")]
    #[track_caller]
    fn ratio(a: u8, b: u8) -> u8 {
        a / b
    }
    assert_eq!(line_of_panic(|| ratio(1, 0)), line!());
}

#[test]
#[should_panic = "assertion failed: x * x < x"]
#[gpu_math(rounding = "rz", ftz)]
fn assertions_quote_the_source() {
    let x = black_box(2f32);
    assert!(x * x < x);
}

#[test]
#[should_panic = "min > max"]
#[gpu_math(ftz)]
fn clamp_checks_its_bounds() {
    black_box(1f32.clamp(black_box(2.0), 0.0));
}
