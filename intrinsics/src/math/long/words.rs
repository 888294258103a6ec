//! Integers of a few words, lowest word first.
//!
//! Every index is a constant once the loops are unrolled, so that a GPU keeps words in registers.

/// The sum of `a`, `b` and `carry`, and whether it carried.
#[inline(always)]
pub fn add<const N: usize>(mut a: [u64; N], b: [u64; N], carry: bool) -> ([u64; N], bool) {
    let mut carry = u128::from(carry);
    for i in 0..N {
        carry += u128::from(a[i]) + u128::from(b[i]);
        (a[i], carry) = (carry as u64, carry >> 64);
    }
    (a, carry != 0)
}

/// Flips every bit if `flip`, which turns x into -x - 1.
#[inline(always)]
pub fn flipped_if<const N: usize>(mut words: [u64; N], flip: bool) -> [u64; N] {
    for word in &mut words {
        *word ^= u64::from(flip).wrapping_neg();
    }
    words
}

/// Whether the top bit is set: the sign, in two's complement.
#[inline(always)]
pub fn top_bit<const N: usize>(words: [u64; N]) -> bool {
    words[N - 1] >> 63 == 1
}

/// The high half of the product. It leaves out the low halves of `N` partial products, and all
/// below them, so it is too small by less than 2 `N` - 1.
#[inline(always)]
pub fn high_product<const N: usize>(a: [u64; N], b: [u64; N]) -> [u64; N] {
    let mut sum = [0; N];
    for i in 0..N {
        let mut carry = a[N - 1 - i].carrying_mul(b[i], 0).1;
        for j in 0..i {
            (sum[j], carry) = a[N - i + j].carrying_mul_add(b[i], sum[j], carry);
        }
        sum[i] = carry;
    }
    sum
}

/// Divides by 2^`distance`, and rounds down.
#[inline(always)]
pub fn shifted_right(mut w: [u64; 4], distance: u32) -> [u64; 4] {
    if distance & 128 != 0 {
        w = [w[2], w[3], 0, 0];
    }
    if distance & 64 != 0 {
        w = [w[1], w[2], w[3], 0];
    }
    let shift = |high: u64, low: u64| low >> (distance % 64) | high << 1 << (!distance % 64);
    let shifted = [shift(w[1], w[0]), shift(w[2], w[1]), shift(w[3], w[2]), shift(0, w[3])];
    if distance < 256 { shifted } else { [0; 4] }
}

/// Multiplies by 2^`distance`, for a `distance` below 64.
#[inline(always)]
pub fn shifted_left(w: [u64; 4], distance: u32) -> [u64; 4] {
    let shift = |high: u64, low: u64| high << (distance % 64) | low >> 1 >> (!distance % 64);
    [shift(w[0], 0), shift(w[1], w[0]), shift(w[2], w[1]), shift(w[3], w[2])]
}
