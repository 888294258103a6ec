//! The cases of the Interval Test Framework for IEEE 1788, by Marco Nehmeier, Maximilian Kiesner and
//! Oliver Heimlich, with those of MPFI and C-XSC.

use std::collections::{BTreeMap, BTreeSet};

use gpu_math::{Decorated, Decoration, Interval};
use gpu_math_accuracy::inputs::vectors::{number, read};
use gpu_math_interval_tests::{OPERATIONS, evaluate, evaluate_decorated};

const FILES: &str = "c-xsc mpfi libieeep1788_bool libieeep1788_class libieeep1788_elem \
    libieeep1788_num libieeep1788_overlap libieeep1788_rec_bool libieeep1788_set";

/// The operations in those files that we do not have.
const MISSING: [&str; 7] = ["cot", "coth", "csc", "csch", "rootn", "sec", "sech"];

/// An operand or a result.
#[derive(Clone, Debug)]
enum Value {
    Bare(Interval<f64>),
    /// The parts are apart, so that reading one does not rest on the code under test.
    Decorated(Interval<f64>, String),
    Number(f64),
    Word(String),
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Bare(x), Self::Bare(y)) => x == y,
            (Self::Decorated(x, first), Self::Decorated(y, second)) => x == y && first == second,
            (Self::Number(x), Self::Number(y)) => x == y || x.is_nan() && y.is_nan(),
            (Self::Word(x), Self::Word(y)) => x.eq_ignore_ascii_case(y),
            _ => false,
        }
    }
}

macro_rules! conversions {
    ($($type:ty: |$x:ident| $value:expr;)*) => {$(
        impl From<$type> for Value {
            fn from($x: $type) -> Self {
                $value
            }
        }
    )*};
}

conversions! {
    Interval<f64>: |x| Self::Bare(x);
    Decorated<f64>: |x| Self::Decorated(x.bare(), x.decoration().to_string());
    f64: |x| Self::Number(x);
    bool: |x| Self::Word(x.to_string());
    gpu_math::Overlap: |x| Self::Word(format!("{x:?}"));
    Option<gpu_math::Overlap>: |x| x.map_or(Self::Word("undefined".into()), Self::from);
}

fn decoration(name: &str) -> Decoration {
    use Decoration::*;
    [Ill, Trv, Def, Dac, Com].into_iter().find(|it| it.to_string() == name).unwrap()
}

fn values(text: &str) -> Vec<Value> {
    let end = |text: &str| number(&text.to_lowercase());
    let (mut found, mut text) = (Vec::new(), text.trim());
    while !text.is_empty() {
        let (value, rest);
        if let Some(quoted) = text.strip_prefix('"') {
            let (inside, after) = quoted.split_once('"').unwrap();
            (value, rest) = (Value::Word(inside.into()), after);
        } else if let Some((ends, after)) = text.strip_prefix('[').and_then(|it| it.split_once(']'))
        {
            let bare = match (ends, ends.split_once(',')) {
                ("empty" | "nai", _) => Interval::EMPTY,
                ("entire", _) => Interval::ENTIRE,
                (_, Some((lo, hi))) => Interval::new(end(lo), end(hi)),
                (point, None) => Interval::point(end(point)),
            };
            (value, rest) = match after.strip_prefix('_') {
                Some(name) => (Value::Decorated(bare, name[..3].into()), &name[3..]),
                None if ends == "nai" => (Value::Decorated(bare, "ill".into()), after),
                None => (Value::Bare(bare), after),
            };
        } else {
            let word;
            (word, rest) = text.split_once(' ').unwrap_or((text, ""));
            let is_number =
                !word.starts_with(char::is_alphabetic) || ["infinity", "NaN"].contains(&word);
            value = if is_number { Value::Number(end(word)) } else { Value::Word(word.into()) };
        }
        found.push(value);
        text = rest.trim();
    }
    found
}

/// The result of an operation that bare and decorated intervals both have.
macro_rules! common {
    ($name:ident, $operands:expr, $number:ident, $evaluate:ident) => {{
        let operands @ [x, y, _] = $operands;
        vec![match $name {
            "midRad" => return Some(vec![x.midpoint().into(), x.radius().into()]),
            "pos" => x.into(),
            "inf" => x.lo().into(),
            "sup" => x.hi().into(),
            "mid" => x.midpoint().into(),
            "rad" => x.radius().into(),
            "wid" => x.width().into(),
            "mag" => x.magnitude().into(),
            "mig" => x.mignitude().into(),
            "isEmpty" => x.is_empty().into(),
            "isEntire" => x.is_entire().into(),
            "isCommonInterval" => x.is_common().into(),
            "isSingleton" => x.is_point().into(),
            "isMember" => x.contains($number).into(),
            "equal" => (x == y).into(),
            "subset" => x.is_subset(y).into(),
            "interior" => x.is_interior(y).into(),
            "disjoint" => x.is_disjoint(y).into(),
            "less" => x.is_less(y).into(),
            "strictLess" => x.is_strictly_less(y).into(),
            "precedes" => x.precedes(y).into(),
            "strictPrecedes" => x.strictly_precedes(y).into(),
            "overlap" => x.overlap(y).into(),
            _ => {
                let operation = OPERATIONS.iter().find(|operation| operation.name == $name)?;
                $evaluate(operation.index, (operands, $number as i32)).into()
            }
        }]
    }};
}

/// Our results, which are none where a constructor refuses. `None` if we do not have the operation.
fn results(name: &str, given: &[Value]) -> Option<Vec<Value>> {
    let (mut bare, mut decorated, mut number) = (Vec::new(), Vec::new(), 0.0);
    for value in given {
        match value {
            Value::Bare(x) => bare.push(*x),
            Value::Decorated(x, name) => {
                decorated.push(Decorated::with_decoration(*x, decoration(name)))
            }
            Value::Number(x) => number = *x,
            Value::Word(_) => {}
        }
    }
    let result: Option<Value> = match (name, given) {
        ("b-numsToInterval", &[Value::Number(lo), _]) => {
            Interval::try_new(lo, number).map(Value::from)
        }
        ("d-numsToInterval", &[Value::Number(lo), _]) => {
            Decorated::try_new(lo, number).map(Value::from)
        }
        ("b-textToInterval", [Value::Word(text)]) => text.parse().ok().map(Value::Bare),
        ("d-textToInterval", [Value::Word(text)]) => {
            text.parse::<Decorated<f64>>().ok().map(Value::from)
        }
        ("setDec", [_, Value::Word(name)]) => {
            Some(Decorated::with_decoration(bare[0], decoration(name)))
                .filter(|it| !it.is_nai())
                .map(Value::from)
        }
        ("newDec", _) => Some(bare[0].decorated().into()),
        ("intervalPart", _) => Some(decorated[0].bare().into()),
        ("decorationPart", _) => Some(Value::Word(decorated[0].decoration().to_string())),
        ("isNaI", _) => Some(decorated[0].is_nai().into()),
        _ if decorated.is_empty() => {
            return Some(common!(name, padded(&bare), number, evaluate));
        }
        _ => {
            assert!(bare.is_empty(), "{name} has both kinds of operand");
            return Some(common!(name, padded(&decorated), number, evaluate_decorated));
        }
    };
    Some(Vec::from_iter(result))
}

fn padded<T: Copy + Default>(operands: &[T]) -> [T; 3] {
    [0, 1, 2].map(|i| operands.get(i).copied().unwrap_or_default())
}

#[test]
#[ignore = "needs the ITF1788 cases"]
fn every_case_of_our_operations() {
    let (mut counts, mut faults) = (BTreeMap::<String, usize>::new(), Vec::new());
    let mut missing = BTreeSet::new();
    for file in FILES.split(' ') {
        for line in read(&format!("itf1788/{file}.itl.xz")).lines().map(str::trim) {
            let Some((case, _)) = line.split_once(';') else { continue };
            let Some((call, expected)) = case.split_once('=').filter(|_| !case.starts_with("//"))
            else {
                continue;
            };
            let expected = match expected.split_once("signal ") {
                Some((_, "UndefinedOperation")) => Vec::new(),
                Some((result, _)) => values(result),
                None => values(expected),
            };
            let (name, arguments) = call.split_once(' ').unwrap();
            let Some(actual) = results(name, &values(arguments)) else {
                missing.insert(name.to_owned());
                continue;
            };
            *counts.entry(name.to_owned()).or_default() += 1;
            faults.extend(
                (actual != expected).then(|| format!("{file}: {case}, but we give {actual:?}")),
            );
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
    assert_eq!(Vec::from_iter(missing), MISSING);
    println!("{} cases of {} operations", counts.values().sum::<usize>(), counts.len());
}
