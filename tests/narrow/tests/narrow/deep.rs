//! Under `deep`, unannotated code gives the bits that it would if it were annotated.

use gpu_math::bf16;
use gpu_math::narrow::{BFloat16, NarrowFloat};
use gpu_math::prelude::*;

use crate::oracle::Format;

gpu_math_test_support::on_both_backends! {
    tests: helpers_follow_the_policy;
    kernels: deep
}

const RESULTS: usize = 13;

macro_rules! helper {
    ($(#[$attribute:meta])* $name:ident) => {
        $(#[$attribute])*
        fn $name<E: Format>(a: NarrowFloat<E>, b: NarrowFloat<E>) -> [NarrowFloat<E>; RESULTS] {
            let mut difference = a;
            difference -= &b;
            let roots = [a, b].map(NarrowFloat::sqrt);
            let (n, x) = (u64::from(a.to_bits().into()) * 0x0101_0101, a.to_f64());
            [
                a + b,
                difference,
                a * b,
                a / b,
                a.mul_add(b, a),
                roots[0],
                roots.iter().sum(),
                a.powi(3),
                a.sin_cos().1,
                NarrowFloat::cast(n),
                NarrowFloat::cast(f64::from_bits(x.to_bits() + 1)),
                NarrowFloat::cast(a.to_f32().next_up()),
                a.abs_sub(b),
            ]
        }
    };
}

helper!(plain);
helper!(
    #[gpu_math(rounding = "ru")]
    annotated
);

#[kernel]
#[gpu_math(rounding = "ru", deep)]
fn deep(operands: &[[bf16; 2]], results: &mut Disjoint<[[bf16; RESULTS]; 2]>) {
    for (i, results) in results.owned() {
        let [a, b] = operands[i];
        *results = [plain(a, b), plain!(plain(a, b))];
    }
}

fn helpers_follow_the_policy(device: &Device) {
    let pair = |i: u64| [0x3f00 + i, 0x3e01 + 3 * i].map(BFloat16::number);
    let operands = Vec::from_iter((0..200).map(pair));
    let mut results = device.zeros(operands.len()).unwrap();
    let input = device.upload(&operands).unwrap();
    deep::launch(device, Grid::cover(operands.len()), &input, &mut results).unwrap();

    let mut is_changed = [false; RESULTS];
    for ([a, b], [rewritten, exempt]) in operands.into_iter().zip(results.to_vec().unwrap()) {
        assert_eq!([rewritten, exempt], [annotated(a, b), plain(a, b)], "{a} and {b}");
        (0..RESULTS).for_each(|k| is_changed[k] |= rewritten[k] != exempt[k]);
    }
    assert_eq!(is_changed, [true; RESULTS]);
}
