// Instances that differ only in types and constants share one text.

use gpu_math::cuda_c::{Cast, Cursor, Number, convert};
use gpu_math::{Float, Scatter, bf16, f16, gpu_math, kernel, shared};

macro_rules! define_Ring {
    ($name:tt, $LAST:tt, $n:tt) => {
        // With `SIZE` as small as 1, the dead branch would divide by zero and index past the array.
        #[derive(Clone, Copy)]
        #[repr(C)]
        pub struct $name {
            pub slots: [i32; $n],
        }

        impl $name {
            // SAFETY: every field can be zero.
            pub const ZERO: Self = unsafe { core::mem::zeroed() };

            #[inline]
            #[gpu_math]
            pub fn spread(&self) -> i32 {
                const LAST: i32 = $LAST;

                let mut total = self.slots[0];
                if LAST > 0 {
                    total += self.slots[1] + 60 / LAST;
                }
                total
            }
        }
    };
}

define_Ring! { Ring_1, 0, 1 }
define_Ring! { Ring_2, 1, 2 }
define_Ring! { Ring_4, 3, 4 }

#[inline]
#[gpu_math]
pub fn halve_all<T: Number>(values: Cursor<T>, count: i32) -> T {
    let mut sum: T = T::cast(0);
    for i in 0..count {
        sum += values.get(i) / T::cast(2);
    }
    sum
}

#[inline]
#[gpu_math]
pub fn halve_all_i16(values: Cursor<i16>, count: i32) -> i16 {
    let mut sum: i16 = 0;
    for i in 0..count {
        sum = sum.wrapping_add((values.get(i) as i32 / 2) as i16);
    }
    sum
}

macro_rules! define_remember {
    ($name:tt, $ID:tt) => {
        // Each instance has shared memory of its own, so no generic function can stand for them.
        #[inline]
        #[gpu_math]
        pub fn $name(value: i32) -> i32 {
            const ID: i32 = $ID;

            let last = shared!(i32; 1);
            let old = last.get(0);
            last.set(0, value + ID);
            old
        }
    };
}

define_remember! { remember_1, 1 }
define_remember! { remember_2, 2 }
define_remember! { remember_3, 3 }

#[kernel(instances(
    i32_2_false = <2, 3>,
    i32_3_false = <3, 4>,
    i32_4_false = <4, 5>,
))]
#[gpu_math]
pub fn halves<const N: i32, const LEN: usize>(y: &Scatter<i32>) {
    let tile = shared!(i32; LEN);
    for i in 0..N + 1 {
        tile.set(i as usize, y.get(0) + i);
    }
    // This comment has a brace }, a $sign and an f32 in it.
    let sum = halve_all::<i32>(tile.offset(0), N + 1);
    y.set(0, sum);
    y.set(1, size_of::<[i32; LEN]>() as i32);
}

pub use self::halves::{
    i32_2_false as halves_i32_2_false, i32_3_false as halves_i32_3_false,
    i32_4_false as halves_i32_4_false,
};

#[kernel]
#[gpu_math]
pub fn halves_i16_4_true(y: &Scatter<i16>) {
    const N: i32 = 4;

    let tile = shared!(i16; 5);
    for i in 0..N + 1 {
        tile.set(i as usize, (y.get(0) as i32 + i) as i16);
    }
    // This comment has a brace }, a $sign and an f32 in it.
    let mut sum = halve_all_i16(tile.offset(0), N + 1);
    sum = -(sum as i32) as i16;
    y.set(0, sum);
    y.set(1, size_of::<[i16; 5]>() as i16);
}

#[kernel(instances(
    f32_1_false = <f32, 1, 2>,
    f32_3_false = <f32, 3, 4>,
    f64_2_false = <f64, 2, 3>,
))]
#[gpu_math]
pub fn halves_2<T: Number + Float, const N: i32, const LEN: usize>(y: &Scatter<T>) {
    let tile = shared!(T; LEN);
    for i in 0..N + 1 {
        tile.set(i as usize, y.get(0) + T::cast(i));
    }
    // This comment has a brace }, a $sign and an f32 in it.
    let sum = halve_all::<T>(tile.offset(0), N + 1);
    y.set(0, sum);
    y.set(1, T::cast(size_of::<[T; LEN]>() as u64));
}

pub use self::halves_2::{
    f32_1_false as halves_f32_1_false, f32_3_false as halves_f32_3_false,
    f64_2_false as halves_f64_2_false,
};

// A literal is rounded for each type, and the launch bound is a parameter.
#[kernel(max_threads = THREADS, instances(
    f32_32 = <f32, 32>,
    f64_64 = <f64, 64>,
))]
#[gpu_math]
pub fn roots<T: Number + Float, const THREADS: i32>(y: &Scatter<T>) {
    y.set(0, y.get(0).sqrt() * T::cast(0.1));
    y.set(1, -y.get(1) + T::cast(THREADS));
}

pub use self::roots::{f32_32 as roots_f32_32, f64_64 as roots_f64_64};

#[kernel]
#[gpu_math]
pub fn memories(y: &Scatter<i32>) {
    remember_1(10);
    remember_2(20);
    remember_3(30);
    let value = remember_1(0) * 10000 + remember_2(0) * 100 + remember_3(0);
    y.set(0, value);
}

// The types decide which of the two conversions there are, and whether `x` may alias `y`.
#[kernel(instances(
    f32_f32 = <f32, f32>,
    f16_f32 = <f16, f32>,
    f32_bf16 = <f32, bf16>,
    bf16_f16 = <bf16, f16>,
))]
#[gpu_math]
pub fn tripled<T: Cast, T_2: Cast>(x: &Scatter<T>, y: &Scatter<T_2>) {
    y.set(0, convert::<T_2>(3.0 * convert::<f32>(x.get(0))));
}

pub use self::tripled::{
    bf16_f16 as tripled_bf16_f16, f16_f32 as tripled_f16_f32, f32_bf16 as tripled_f32_bf16,
    f32_f32 as tripled_f32_f32,
};

macro_rules! define_rings {
    ($name:tt, $SIZE:tt, $Ring:tt) => {
        #[kernel]
        #[gpu_math]
        pub fn $name(y: &Scatter<i32>) {
            const SIZE: i32 = $SIZE;

            let mut ring = $Ring::ZERO;
            for i in 0..SIZE {
                ring.slots[i as usize] = y.get(0) + i;
            }
            y.set(0, ring.spread());
        }
    };
}

define_rings! { rings_1, 1, Ring_1 }
define_rings! { rings_2, 2, Ring_2 }
define_rings! { rings_4, 4, Ring_4 }
