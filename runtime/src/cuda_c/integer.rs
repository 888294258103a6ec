//! CUDA's integer intrinsics, without the leading underscores.

macro_rules! intrinsics {
    ($($what:literal: $name:ident $operands:tt -> $result:ty = $body:expr;)*) => {$(
        #[doc = concat!("`__", stringify!($name), "`: ", $what, ".")]
        #[inline]
        pub const fn $name $operands -> $result {
            $body
        }
    )*};
}

intrinsics! {
    "the product of the low 24 bits": mul24(a: i32, b: i32) -> i32 = (a << 8 >> 8).wrapping_mul(b << 8 >> 8);
    "the product of the low 24 bits": umul24(a: u32, b: u32) -> u32 = (a & 0xff_ffff).wrapping_mul(b & 0xff_ffff);
    "the high half of the product": mulhi(a: i32, b: i32) -> i32 = ((a as i64 * b as i64) >> 32) as i32;
    "the high half of the product": umulhi(a: u32, b: u32) -> u32 = ((a as u64 * b as u64) >> 32) as u32;
    "the high half of the product": mul64hi(a: i64, b: i64) -> i64 = ((a as i128 * b as i128) >> 64) as i64;
    "the high half of the product": umul64hi(a: u64, b: u64) -> u64 = ((a as u128 * b as u128) >> 64) as u64;
    "the mean, rounded down": hadd(a: i32, b: i32) -> i32 = (a & b) + ((a ^ b) >> 1);
    "the mean, rounded up": rhadd(a: i32, b: i32) -> i32 = (a | b) - ((a ^ b) >> 1);
    "the mean, rounded down": uhadd(a: u32, b: u32) -> u32 = (a & b) + ((a ^ b) >> 1);
    "the mean, rounded up": urhadd(a: u32, b: u32) -> u32 = (a | b) - ((a ^ b) >> 1);
    "`|a - b| + c`": sad(a: i32, b: i32, c: u32) -> u32 = a.abs_diff(b).wrapping_add(c);
    "`|a - b| + c`": usad(a: u32, b: u32, c: u32) -> u32 = a.abs_diff(b).wrapping_add(c);
    "the place of the lowest set bit, from 1, or 0": ffs(x: i32) -> i32 = if x == 0 { 0 } else { x.trailing_zeros() as i32 + 1 };
    "the place of the lowest set bit, from 1, or 0": ffsll(x: i64) -> i32 = if x == 0 { 0 } else { x.trailing_zeros() as i32 + 1 };
    "the high word of `high:low << (shift % 32)`":
        funnelshift_l(low: u32, high: u32, shift: u32) -> u32 = (joined(low, high) << (shift % 32) >> 32) as u32;
    "the low word of `high:low >> (shift % 32)`":
        funnelshift_r(low: u32, high: u32, shift: u32) -> u32 = (joined(low, high) >> (shift % 32)) as u32;
    "the four bytes of `high:low` that the low four hex digits of `picks` name":
        byte_perm(low: u32, high: u32, picks: u32) -> u32 = {
            let all = joined(low, high);
            u32::from_le_bytes([byte(all, picks), byte(all, picks >> 4), byte(all, picks >> 8), byte(all, picks >> 12)])
        };
}

#[inline]
const fn joined(low: u32, high: u32) -> u64 {
    (high as u64) << 32 | low as u64
}

#[inline]
const fn byte(bytes: u64, pick: u32) -> u8 {
    (bytes >> (pick % 8 * 8)) as u8
}

macro_rules! dot_products {
    ($($name:ident: $word:ty, $byte:ty, $types:literal;)*) => {$(
        #[doc = concat!("`__dp4a`: `sum` plus the four products of the words' bytes, each an `", stringify!($byte), "`.")]
        #[inline]
        pub fn $name(a: $word, b: $word, sum: $word) -> $word {
            #[cfg(gpu_math_device)]
            {
                unsafe extern "C" {
                    #[link_name = concat!(gpu_math_protocol::symbol!(pure), "dp4a.", $types, " $0, $1, $2, $3;")]
                    safe fn instruction(a: $word, b: $word, sum: $word) -> $word;
                }
                instruction(a, b, sum)
            }
            #[cfg(not(gpu_math_device))]
            {
                let byte = |word: $word, place: u32| (word >> (8 * place)) as $byte as $word;
                (0..4).fold(sum, |sum, place| sum.wrapping_add(byte(a, place) * byte(b, place)))
            }
        }
    )*};
}

dot_products! {
    dp4a_signed: i32, i8, "s32.s32";
    dp4a_unsigned: u32, u8, "u32.u32";
}
