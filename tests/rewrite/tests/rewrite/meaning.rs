//! Annotated code still compiles, and means what it did. No result here is rounded.

#![allow(
    unstable_name_collisions,
    clippy::pedantic,
    clippy::style,
    clippy::complexity,
    clippy::useless_vec
)]

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::{Debug, Write};
use std::ops::{Add, AddAssign, Mul};
use std::rc::Rc;
use std::time::Duration;

use gpu_math::prelude::*;

/// Each body must give the value after it: plain, and under policies that rewrite more and more.
macro_rules! keeps_meaning {
    ($($name:ident { $($body:tt)* } => $expected:expr;)*) => {$(
        #[test]
        fn $name() {
            fn plain() -> impl Debug { $($body)* }
            #[gpu_math]
            fn nearest() -> impl Debug { $($body)* }
            #[gpu_math(rounding = "rz", ftz, contract)]
            fn everything() -> impl Debug { $($body)* }

            let expected = format!("{:?}", $expected);
            assert_eq!(format!("{:?}", plain()), expected, "plain");
            assert_eq!(format!("{:?}", nearest()), expected, "rn");
            assert_eq!(format!("{:?}", everything()), expected, "rz, ftz, contract");
        }
    )*};
}

/// A `Copy` type whose methods change it, so that a call on a copy would show.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Counter(u32);

impl Counter {
    fn cos(&mut self) {
        self.0 += 1;
    }

    fn product(&mut self) -> u32 {
        self.0 += 10;
        self.0
    }

    fn log(&self, into: &mut String) {
        write!(into, "{}", self.0).unwrap();
    }
}

/// A type that cannot be copied, with float names on every kind of receiver.
struct Stack(Vec<u8>);

impl Stack {
    fn min(&mut self, item: u8) {
        self.0.push(item);
    }

    fn tan(&self) -> usize {
        self.0.len()
    }

    fn floor(&self) -> &[u8] {
        &self.0
    }

    fn y0(&self) -> &u8 {
        &self.0[0]
    }

    fn sum(&self) -> &'static str {
        "own"
    }

    fn ln(self) -> Vec<u8> {
        self.0
    }

    fn max(&self, measure: impl Fn(&[u8]) -> usize) -> usize {
        measure(&self.0)
    }

    fn add(&self, measure: Box<dyn Fn(&[u8]) -> usize>) -> usize {
        measure(&self.0)
    }
}

/// Traits that give floats a method of the same name as std's, and another meaning.
trait Activation {
    fn exp(self) -> Self;
    fn round(self) -> Self;
}

impl Activation for f32 {
    fn exp(self) -> f32 {
        -7.0
    }

    fn round(self) -> f32 {
        -8.0
    }
}

trait Colour {
    fn gamma(self) -> Self;
    fn y1(self) -> Self;
}

impl Colour for f64 {
    fn gamma(self) -> f64 {
        -9.0
    }

    fn y1(self) -> f64 {
        -10.0
    }
}

mod tropical {
    pub trait Semiring {
        fn mul(self, other: Self) -> Self;
    }

    impl Semiring for f32 {
        fn mul(self, other: f32) -> f32 {
            self + other
        }
    }
}

macro_rules! twice {
    ($x:expr) => {
        $x + $x
    };
}

macro_rules! spelled {
    ($a:ident $op:tt $b:ident) => {
        (stringify!($op), $a $op $b)
    };
}

macro_rules! zeros {
    ($element:ty; $length:expr) => {
        [<$element>::default(); $length]
    };
}

// Inference.
keeps_meaning! {
    literals_take_their_type_from_later_use {
        let (mut total, mut offset) = (0.0, 0.25);
        for x in [3f32, 5.0] { total += x * 2.0 }
        offset = offset + 0.5;
        let narrow: f32 = offset;
        ((0.5 * 8f32).sqrt(), total, size_of_val(&offset), narrow, size_of_val(&(3.0 / 4.0)))
    } => (2.0, 16.0, 4, 0.75, 8);
    types_known_only_later {
        let mut seen = Vec::new();
        for round in 0..2 { if round > 0 { seen.push(seen[0] * seen[0]) } else { seen.push(3f32) } }
        let difference = |a, b| a - b;
        let mut best = None;
        best = best.max(Some(String::from("b")));
        (seen, difference(5f64, 3f64), best, None.max(Some(1)))
    } => ([3.0, 9.0], 2.0, Some("b"), Some(1));
    open_types_learn_from_the_result {
        macro_rules! bind { ($name:ident) => { let $name = 2.0; }; }
        fn shadowed(a: f64, b: f64, c: f64, d: f64, e: f64) -> [f32; 6] {
            let _ = a + b + c + d + e;
            let (a, mut unknown) = (2.0, Default::default());
            let by_closure = |b| b * b;
            if unknown == 0.0 { unknown = 2.0 }
            let by_pattern: f32 = match Some(2.0) { Some(c) => c * c, None => 0.0 };
            let d: [_; 1] = [2.0];
            let known = [a * a, by_closure(2f32), unknown * 2.0, by_pattern, d[0] * d[0]];
            bind!(e);
            [known[0], known[1], known[2], known[3], known[4], e * e]
        }
        shadowed(0.0, 0.0, 0.0, 0.0, 0.0)
    } => [4.0; 6];
    a_literal_on_the_right_may_reach_the_result {
        struct One;
        impl<T> Mul<T> for One { type Output = T; fn mul(self, other: T) -> T { other } }
        fn scaled(one: One) -> f32 { let two = one * 2.0; two * 3.0 }
        fn shifted(n: u32) -> u64 { let bit = 1 << n; bit * bit }
        (scaled(One), shifted(20))
    } => (6.0, 1u64 << 40);
    declared_floats_may_be_shadowed {
        fn inner<T: Activation + Copy>(x: f32, y: T, (z, _): (T, f32)) -> [T; 3] {
            { let (y, z): (f32, f32) = (x, x); let y: f32 = y + z; let z = y; let _ = z; }
            let x = y;
            [x.exp(), y.exp(), z.exp()]
        }
        fn guarded(x: f32, wide: Option<f64>) -> f32 {
            match wide { Some(_) if let Some(x) = Some(2.0) => x * x, _ => x }
        }
        (inner(1.0, 1f32, (1.0, 1.0)), guarded(1.0, Some(0.0)))
    } => ([-7.0; 3], 4.0);
    a_type_may_take_the_name_of_a_float {
        #[allow(non_camel_case_types)]
        type f64 = Duration;
        trait Root { fn sqrt(self) -> u8; }
        impl Root for f64 { fn sqrt(self) -> u8 { 9 } }
        fn sum(a: f64, b: f64) -> (f64, u8) { (a + b, a.sqrt()) }
        sum(Duration::from_secs(1), Duration::from_secs(2))
    } => (Duration::from_secs(3), 9);
    own_methods_take_integer_literals {
        struct Counter;
        impl Counter { fn powi(&self, n: u64) -> u64 { n } }
        (Counter.powi(2), Counter.powi(5_000_000_000), 3f32.powi(2))
    } => (2, 5_000_000_000u64, 9.0);
    operands_get_their_expected_types {
        // Only the place of each `fold` says what its closure takes.
        fn all<T: num_traits::Float + AddAssign>(x: T, list: &[T]) -> ([T; 9], bool) {
            use num_traits::Zero;
            let (held, mut total, items) = (T::one(), x, list.iter());
            total += list.iter().fold(Zero::zero(), |most, y| most.max(*y));
            let values = [
                total,
                x.min(list.iter().fold(Zero::zero(), |most, y| most.max(*y))),
                T::min(x, list.iter().fold(Zero::zero(), |most, y| most.max(*y))),
                x.add(if true { list.iter().fold(Zero::zero(), |most, y| most.max(*y)) } else { x }),
                x - items.fold(Zero::zero(), |most, y| most.max(*y)),
                held * list.iter().fold(Zero::zero(), |most, y| most.max(*y)),
                x * x + list.iter().fold(Zero::zero(), |most, y| most.max(*y)),
                x * list.iter().fold(Zero::zero(), |most, y| most.max(*y)) + x,
                -list.iter().fold(Zero::zero(), |most, y| most.max(*y)),
            ];
            (values, x > list.iter().fold(Zero::zero(), |most, y| most.max(*y)))
        }
        all(4f32, &[1.0, 3.0])
    } => ([7.0, 3.0, 3.0, 7.0, 1.0, 3.0, 19.0, 16.0, -3.0], true);
    a_held_function_may_be_open {
        fn zero<T: Default>() -> T { T::default() }
        let held = zero;
        let _ = [held(), 1.0];
        let narrow: f32 = held() * 2.0;
        narrow
    } => 0.0;
    declared_operands_settle_the_others {
        fn mixed(x: f32, n: &u64, text: String) -> (f32, u64, String, usize) {
            let (half, two) = (0.5, 2);
            ((half * x).abs() + (x * { 1.0 }).abs(), (two * n).pow(1), text + &String::from("b"), size_of_val(&half))
        }
        mixed(2.0, &3, String::from("a"))
    } => (3.0, 6, "ab", 4);
    right_operands_are_coerced {
        let (head, tail) = (String::from("a"), &String::from("b"));
        let joined = head + tail;
        joined + &String::from("c")
    } => "abc";
    negative_literals {
        let (least, wide): (i16, _) = (-32768, -2147483648);
        (least, wide, matches!(least, -32768))
    } => (i16::MIN, i32::MIN, true);
    negations {
        let n = 3;
        let minus: i64 = -n;
        ((-minus).pow(2), -(2 + 5) as f32)
    } => (9, -7.0);
    casts_of_literals {
        type Wide = u64;
        (4_000_000_000 as u64, 0xAB_CDEF_0123 as Wide, 97 as char, 3.75f32 as Wide, 0x200_0001 as Wide)
    } => (4_000_000_000u64, 0xAB_CDEF_0123u64, 'a', 3, 0x200_0001);
    casts_to_floats {
        type Real = f32;
        let (n, quarter) = (1024, 0.25f64);
        let inferred: f32 = quarter as _;
        (n as f32, quarter as Real, inferred, (quarter as f32).sqrt(), (n as f32 * 4.0).sqrt())
    } => (1024.0, 0.25, 0.25, 0.5, 64.0);
    casts_to_pointers {
        type Raw = *mut u8;
        let mut byte = 5u8;
        let unique = &mut byte;
        let (raw, aliased) = (unique as *mut u8, unique as Raw);
        *unique = 6;
        (raw == aliased, Box::new(4) as Box<dyn Debug>)
    } => (true, 4);
    conversions {
        let mut total = 2f64;
        total += f64::from(3u8) + f64::from(0.5f32);
        (total, 5u64 * Into::<u64>::into(3u8), Duration::from_secs(2) * 3)
    } => (5.5, 15, Duration::from_secs(6));
    comparisons_of_other_types {
        let (text, none, empty, one) = (String::from("b"), None::<f32>, Vec::<u8>::new(), 1f32);
        let null = std::ptr::null::<u8>();
        [text == "b", *"b" == *text, none == None, empty == [], one != Default::default(), one < 2.0,
            text.len() < empty.len() + 2, null == std::ptr::null(), text[..1] == text[0..]]
    } => [true; 9];
    comparisons_that_coerce {
        fn nothing() {}
        let (pointer, mut n): (fn(), _) = (nothing, 1);
        let unique: *mut i32 = &mut n;
        let shared: *const i32 = unique;
        #[allow(unpredictable_function_pointer_comparisons)]
        (pointer == nothing, shared == unique)
    } => (true, true);
    closures_as_arguments {
        let stack = Stack(vec![1, 2]);
        (stack.max(|bytes| bytes.len()), stack.add(Box::new(|bytes| bytes.len())))
    } => (2, 2);
    branches_as_arguments {
        let (stack, step) = (Stack(vec![1, 2]), 1);
        stack.max({ let more = step; move |bytes| bytes.len() + more })
            + stack.add(if step > 0 { Box::new(|bytes| bytes.len()) } else { Box::new(|_| 0) })
    } => 5;
    diverging_operands {
        #[allow(unreachable_code, unused_variables, dead_code)]
        fn unfinished(x: f32) -> f32 { x * x.max(todo!()) }
    } => ();
}

// Borrows, temporaries and the order of evaluation.
keeps_meaning! {
    assignment_reads_its_own_place {
        let (mut v, mut x, i, j) = (vec![2f32, 5.0], 3f32, 1, 0);
        v[i] -= v[j];
        v[j] += v[i] * v[j];
        x *= x + 1.0;
        (v, x)
    } => ([8.0, 3.0], 12.0);
    assignment_calls_a_method_of_its_owner {
        struct Cursor { at: usize }
        impl Cursor {
            fn width(&mut self) -> usize { 4 }
            fn advance(&mut self) -> bool { self.at += self.width(); self.at > self.width() }
        }
        let mut cursor = Cursor { at: 3 };
        (cursor.advance(), cursor.at)
    } => (true, 7);
    reference_operands {
        let (v, mut total) = ([4f32, 16.0], 0f32);
        for x in &v { total += x; total = total + x * x + x.sqrt() + -x }
        (total, v.iter().filter(|x| x.abs() > 5.0).count())
    } => (278.0, 1);
    temporaries_outlive_the_operator {
        let cell = RefCell::new(vec![2f32]);
        let square = cell.borrow()[0] * cell.borrow()[0];
        *cell.borrow_mut().first_mut().unwrap() -= 1.0;
        let joined = String::from("x") + &String::from("y") + String::from("z").as_str();
        let extended = &(square + square);
        (*extended, joined, String::from("x").as_str() == "x", cell.into_inner())
    } => (8.0, "xyz", true, [1.0]);
    products_end_their_borrows {
        #[derive(Debug)]
        struct Big(i32);
        impl Mul for &Big { type Output = Big; fn mul(self, other: &Big) -> Big { Big(self.0 * other.0) } }
        impl Add for Big { type Output = Big; fn add(self, other: Big) -> Big { Big(self.0 + other.0) } }
        impl AddAssign for Big { fn add_assign(&mut self, other: Big) { self.0 += other.0 } }
        let (mut big, mut x) = (Big(2), 2f32);
        big += &big * &big;
        x -= &x * &x;
        (&big * &big + big, &x * &x + std::mem::take(&mut x))
    } => format_args!("(Big(42), 2.0)");
    guards_on_both_sides {
        let (to, from) = (RefCell::new(2f32), RefCell::new(3f32));
        *to.borrow_mut() *= *from.borrow();
        to.into_inner()
    } => 6.0;
    results_borrow_from_temporaries {
        (Stack(vec![7, 8]).floor().len(), *Stack(vec![7]).y0())
    } => (2, 7);
    receivers_are_not_copied {
        let mut counter = Counter(0);
        counter.cos();
        counter.product();
        counter
    } => Counter(11);
    receivers_are_not_moved {
        let mut stack = Stack(vec![1]);
        stack.min(2);
        (stack.tan() + stack.tan(), stack.sum(), stack.floor().len(), stack.ln())
    } => (4, "own", 2, [1, 2]);
    unique_arguments_are_reborrowed {
        struct Sink<'a> { text: &'a mut String }
        let mut text = String::new();
        let sink = &mut Sink { text: &mut text };
        Counter(1).log(sink.text);
        Counter(2).log(sink.text);
        text
    } => "12";
    indices_are_computed_once {
        let mut calls = 0;
        let mut first = || { calls += 1; 0 };
        let mut counters = [Counter(0)];
        let root = [9f32][first()].sqrt();
        counters[first()].cos();
        (root, calls, counters)
    } => (3.0, 2, [Counter(1)]);
    assignment_keeps_the_order_of_each_type {
        struct Last(usize);
        impl AddAssign<usize> for Last { fn add_assign(&mut self, n: usize) { self.0 = n } }
        let mut count = 0;
        let mut next = || { count += 1; count };
        let (mut own, mut floats) = ([0, 0, 0].map(Last), [0f32; 5]);
        own[next()] += next();
        floats[next()] += next() as f32;
        (own.map(|last| last.0), floats)
    } => ([0, 2, 0], [0.0, 0.0, 0.0, 0.0, 3.0]);
    assignment_to_an_unsized_place {
        fn push(target: &mut dyn AddAssign<f32>) { *target += 2.0 }
        let mut x = 1f32;
        push(&mut x);
        x
    } => 3.0;
    fields_that_cannot_be_copied {
        struct Log { text: String, lines: Vec<String> }
        fn extend(log: &mut Log, more: &str) -> bool { log.text += more; log.lines[0] += &log.text; log.text < log.lines[0] }
        let mut log = Log { text: String::from("a"), lines: vec![String::from("b")] };
        (extend(&mut log, "c"), log.lines)
    } => (true, ["bac"]);
    packed_fields {
        #[repr(C, packed)]
        struct Record { tag: u8, value: f32 }
        let mut record = Record { tag: 1, value: 7.0 };
        record.value += 2.0;
        (record.tag + record.tag, record.value.sqrt(), 1f32.max(record.value), record.value > 8.0)
    } => (2, 3.0, 9.0, true);
    jumps_inside_operands {
        fn walk(x: Option<f32>) -> Option<f32> {
            let mut total = 0.0;
            for step in 0..5 {
                total += x? * if step == 2 { break } else { 2.0 } + match step { 7 => return None, _ => 1.0 };
                total = x?.max(if step == 0 { continue } else { total });
            }
            Some(total + x?.sqrt().min(x?))
        }
        (walk(Some(4.0)), walk(None))
    } => (Some(20.0), None::<f32>);
    futures_stay_send {
        async fn blend(x: f32) -> f32 {
            let mut total = x;
            total += async { x }.await * x.min(async { x }.await);
            total
        }
        fn finish(future: impl Future<Output = f32> + Send) -> std::task::Poll<f32> {
            std::pin::pin!(future).poll(&mut std::task::Context::from_waker(std::task::Waker::noop()))
        }
        finish(blend(3.0))
    } => std::task::Poll::Ready(12.0);
    let_chains {
        let (x, y) = (Some(2f32), 3f32);
        if let Some(x) = x && x * y > 5.0 && let Some(z) = Some(x - y) { z } else { 0.0 }
    } => -1.0;
}

// Const contexts.
keeps_meaning! {
    const_items_and_functions {
        const SIDE: usize = 3;
        const QUARTER: f32 = 1.0 / 4.0;
        const fn scaled(x: f32, n: usize) -> (f32, usize) { (x / 4.0, n + n) }
        const PAIR: (f32, usize) = scaled(QUARTER, SIDE);
        (PAIR, [0u8; SIDE * SIDE].len(), const { SIDE + SIDE }, zeros![f32; SIDE * SIDE].len())
    } => ((0.0625, 6), 9, 6, 9);
    const_functions_keep_their_parentheses {
        const fn mean(a: f32, b: f32) -> f32 { 0.5 * (a + b) }
        mean(1.0, 3.0)
    } => 2.0;
    const_methods_of_other_types {
        struct Span(Vec<u8>);
        impl Span {
            const fn min(self, _: &Span) -> Span { self }
            const fn abs(&self) -> &Span { self }
        }
        const fn both(a: Span, b: &Span, n: i32) -> (Span, i32) { (a.min(b.abs()), n.abs()) }
        let (span, n) = both(Span(vec![1]), &Span(vec![2]), -3);
        (span.0, n)
    } => ([1], 3);
    promotion_of_structs_and_float_constants {
        #[derive(Debug)]
        struct Scale { by: f32 }
        fn parts(_: &u8) -> (&Scale, &Option<f32>, &f32) { (&Scale { by: 1.0 / 2.0 }, &Some(1.0 / 4.0), &-f32::MAX) }
        (parts(&0).0.by, parts(&0).1, parts(&0).2)
    } => (0.5, Some(0.25), f32::MIN);
    promotion_is_read_from_the_result_type_alone {
        const STEP: f32 = 2.0;
        #[gpu_math(rounding = "rz")]
        fn lasting<F: Fn(u8) -> Vec<u8>>(_: F) -> (&'static f32,) { (&(STEP * STEP),) }
        #[gpu_math(rounding = "rz")]
        #[allow(non_snake_case)]
        fn passing<F: Fn() -> u8 + 'static>(_: F, N: f32) -> f32 where F: 'static { *&(N * N) }
        (lasting(|_| vec![]).0, passing(|| 0, 3.0))
    } => (4.0, 9.0);
    promotion_to_static {
        const STEP: i32 = 4;
        let (sum, table): (&'static i32, &'static [f32]) = (&(2 + 3), &[-0.5, 1.0 / 8.0]);
        let named: &'static i32 = &(STEP * STEP);
        fn ratio(_: &u8) -> &f32 { &(3.0 / 4.0) }
        let explicit: &'static f32 = &const { 1.0 / 2.0 };
        (sum, table, named, ratio(&0), explicit)
    } => (5, [-0.5, 0.125], 16, 0.75, 0.5);
}

// Calls and macros.
keeps_meaning! {
    paths_and_function_values {
        let (v, pointer): (_, fn(f32) -> f32) = ([9f32], f32::sqrt);
        (f32::sqrt(v[0]), v.map(f32::sqrt), v.into_iter().fold(0.0, f32::max), pointer(4.0))
    } => (3.0, [3.0], 9.0, 2.0);
    operator_methods {
        let x = 3f32;
        (x.add(x), [x, x].into_iter().reduce(Mul::mul), Duration::ZERO.add(Duration::from_secs(1)))
    } => (6.0, Some(9.0), Duration::from_secs(1));
    assignment_methods {
        struct Log(Vec<f32>);
        impl Log { fn add_assign(&mut self, x: f32) -> usize { self.0.push(x); self.0.len() } }
        fn doubled<T: AddAssign + Copy>(mut x: T) -> T { x.add_assign(x); x }
        let (mut log, mut text, mut sum, mut calls) = (Log(Vec::new()), String::new(), [0.0], 0);
        text.add_assign("a");
        sum[{ calls += 1; 0 }].add_assign(1.5f32);
        (log.add_assign(1.0), Log::add_assign(&mut log, 2.0), text, sum, calls, doubled(2u8), doubled(0.5))
    } => (1, 2, "a", [1.5], 1, 4, 1.0);
    iterator_methods {
        let v = [2f32, 3.0];
        let (whole, mut borrowed) = (v.iter(), v.iter());
        let sum: f32 = whole.sum();
        (sum, borrowed.by_ref().product::<f32>(), [4, 5].iter().sum::<i32>(), [4, 5].into_iter().max(), 6.max(7))
    } => (5.0, 6.0, 9, Some(5), 7);
    sums_of_options {
        let sum = |last| [Some(2f32), last].into_iter().sum::<Option<f32>>();
        (sum(Some(3.0)), sum(None), [Ok::<f32, ()>(1.0)].into_iter().sum::<Result<f32, ()>>())
    } => (Some(5.0), None::<f32>, Ok::<_, ()>(1.0));
    methods_through_pointers {
        let (boxed, cell, map) = (Box::new(4f32), RefCell::new(9f32), HashMap::from([("k", 16f64)]));
        let borrowed = cell.borrow().sqrt();
        (boxed.sqrt(), borrowed, Rc::new(1f64).sqrt(), map["k"].sqrt())
    } => (2.0, 3.0, 1.0, 4.0);
    generic_floats {
        fn norm<T: num_traits::Float + std::iter::Sum>(v: &[T]) -> T {
            let squares: T = v.iter().map(|&x| x * x).sum();
            T::sqrt(squares) + (-squares).abs().min(squares)
        }
        (norm(&[3f32, 4.0]), norm(&[3f64, 4.0]))
    } => (30.0, 30.0);
    own_traits_on_floats {
        fn activate<T: Activation + Copy + PartialOrd>(x: T) -> [T; 3] { [x.exp(), x.round(), T::exp(x)] }
        fn path_length<T: tropical::Semiring>(a: T, b: T) -> T { a.mul(b) }
        (activate(1f32), Activation::exp(1f32), 3f64.gamma(), 3f64.y1(), path_length(2f32, 3.0))
    } => ([-7.0, -8.0, -7.0], -7.0, -9.0, -10.0, 5.0);
    own_functions_of_floats {
        struct Table;
        impl Table { fn cos(_: f32) -> f32 { -3.0 } }
        (Table::cos(1.0), [1.0].map(Table::cos))
    } => (-3.0, [-3.0]);
    arguments_of_std_macros {
        let x = 4f32;
        assert!(x * x > x);
        (format!("{} {named}", x / x, named = x - x), vec![x + x; 2], matches!(x + x, y if y > x), stringify!(x + x))
    } => ("1 0", [8.0, 8.0], true, "x + x");
    arguments_of_own_macros {
        let (x, y) = (4f32, 2f32);
        (twice!(x * y), spelled! { x / y })
    } => (16.0, ("/", 2.0));
    names_of_the_expansion_are_hidden {
        let (l, r, a, b, c, x, value, place, result, copy0) = (1f32, 2f32, 3f32, 4f32, 5f32, 6f32, 7f32, 8f32, 9f32, 10f32);
        let mut witness = r - l;
        witness += b * a + c * -x;
        (witness, value.max(place + result).min(copy0))
    } => (-17.0, 10.0);
}
