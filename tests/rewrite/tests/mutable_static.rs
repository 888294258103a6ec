//! A `static mut` may be an operand. The other tests forbid `unsafe`, so this one stands apart.

use gpu_math::prelude::*;

#[test]
#[gpu_math(rounding = "rd", ftz, contract)]
fn it_is_updated_read_and_compared() {
    static mut TOTAL: f32 = 1.0;
    let two = 2.0;
    // SAFETY: nothing else names it.
    let seen = unsafe {
        TOTAL -= two * two;
        TOTAL /= 9.0;
        (TOTAL, TOTAL.abs(), TOTAL < 0.0)
    };
    assert_eq!(seen, (-0.333_333_34, 0.333_333_34, true));
}
