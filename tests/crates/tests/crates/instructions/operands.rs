//! Operands that suit every instruction, and the comparison of results.

use bytemuck::{Pod, bytes_of, bytes_of_mut, cast, pod_read_unaligned};
use fastrand::Rng;

/// Any narrower operand or result is at its start.
pub type Register = [u64; 4];

pub fn load<T: Pod>(register: &Register) -> T {
    pod_read_unaligned(&bytes_of(register)[..size_of::<T>()])
}

pub fn store<T: Pod>(value: T) -> Register {
    let mut register = Register::default();
    bytes_of_mut(&mut register)[..size_of::<T>()].copy_from_slice(bytes_of(&value));
    register
}

/// What a result holds. A NaN that is computed, rather than copied, may have any sign and payload.
pub enum Lanes {
    Bits,
    Halves,
    Singles,
    Doubles,
}

impl Lanes {
    pub fn are_same(&self, a: Register, b: Register) -> bool {
        let without_nans = |register: Register| -> Register {
            match self {
                Self::Bits => register,
                Self::Halves => cast(
                    cast::<_, [u16; 16]>(register)
                        .map(|x| if x & 0x7fff > 0x7c00 { !0 } else { x }),
                ),
                Self::Singles => cast(
                    cast::<_, [f32; 8]>(register).map(|x| if x.is_nan() { f32::NAN } else { x }),
                ),
                Self::Doubles => cast(
                    cast::<_, [f64; 4]>(register).map(|x| if x.is_nan() { f64::NAN } else { x }),
                ),
            }
        };
        without_nans(a) == without_nans(b)
    }
}

/// Ties, the limits of the integer types, subnormals and the like, with either sign.
fn float(random: &mut Rng) -> f64 {
    let [two_31, two_63] = [31, 63].map(|exponent| (1u64 << exponent) as f64);
    let special = [
        0.0,
        1e-40,
        1e-310,
        65520.0,
        two_31 - 128.0,
        two_31 - 0.75,
        two_31 - 0.5,
        two_31,
        two_31 + 0.5,
        two_31 + 1.0,
        two_63 - 1024.0,
        two_63,
        f64::INFINITY,
        f64::NAN,
    ];
    let magnitude = match random.u8(..3) {
        0 => special[random.usize(..special.len())],
        1 => f64::from(random.u8(..12)) / 2.0,
        _ => random.f64() * 100.0,
    };
    if random.bool() { magnitude } else { -magnitude }
}

fn word(kind: u8, random: &mut Rng) -> u64 {
    const LIMITS: [u16; 10] = [0, 1, 0x7f, 0x80, 0xff, 0x100, 0x7fff, 0x8000, 0xff80, 0xffff];
    match kind {
        0 => float(random).to_bits(),
        1 => cast([(); 2].map(|()| float(random) as f32)),
        2 => cast([(); 4].map(|()| LIMITS[random.usize(..LIMITS.len())])),
        // A shift's count, which is large if any of its upper bits is set.
        3 => random.u64(..70) | u64::from(random.u8(..8) == 0) << 32,
        _ => random.u64(..),
    }
}

pub fn pairs() -> Vec<[Register; 2]> {
    let random = &mut Rng::with_seed(86);
    let pair = |_| {
        let kind = random.u8(..5);
        let a = [(); 4].map(|()| word(kind, random));
        let (relation, other_kind) = (random.u8(..10), random.u8(..5));
        let b = a.map(|x| match relation {
            0 => x,
            1 => !x,
            2..6 => word(kind, random),
            _ => word(other_kind, random),
        });
        [a, b]
    };
    (0..5000).map(pair).collect()
}
