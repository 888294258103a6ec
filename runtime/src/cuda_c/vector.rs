//! `float4` and its kin, with CUDA's sizes and alignments.

#![allow(non_camel_case_types)]

use bytemuck::{Pod, Zeroable, zeroed};

/// A local variable that may be read as vectors of up to 16 bytes: C++'s `alignas(16)`.
///
/// ```
/// let values = gpu_math::cuda_c::Aligned([0f32; 4]);
/// assert!(values.0.as_ptr().cast::<gpu_math::cuda_c::float4>().is_aligned());
/// ```
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct Aligned<T>(pub T);

macro_rules! vector {
    ($name:ident $make:ident $element:ty, $($align:literal)? [$($field:ident)+]) => {
        #[doc = concat!("CUDA's `", stringify!($name), "`.")]
        ///
        /// ```
        #[doc = concat!("let zero = gpu_math::cuda_c::", stringify!($name), "::ZERO;")]
        #[doc = concat!("assert_eq!(zero.x, 0 as ", stringify!($element), ");")]
        /// ```
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[repr(C $(, align($align))?)]
        #[allow(missing_docs)]
        pub struct $name {
            $(pub $field: $element),+
        }

        // SAFETY: it holds only numbers.
        unsafe impl Zeroable for $name {}
        // SAFETY: it holds only numbers, and they fill it.
        unsafe impl Pod for $name {}

        impl super::sealed::Sealed for $name {}

        impl $name {
            /// Zero in each component.
            pub const ZERO: Self = zeroed();
        }

        #[doc = concat!("CUDA's `", stringify!($make), "`.")]
        #[inline]
        pub const fn $make($($field: $element),+) -> $name {
            $name { $($field),+ }
        }
    };
}

macro_rules! vectors {
    ($($element:ty, $align2:literal $align4:literal: [$a:ident $b:ident $c:ident $d:ident] [$ma:ident $mb:ident $mc:ident $md:ident];)*) => {$(
        vector!($a $ma $element, [x]);
        vector!($b $mb $element, $align2 [x y]);
        vector!($c $mc $element, [x y z]);
        vector!($d $md $element, $align4 [x y z w]);
    )*};
}

vectors! {
    i8, 2 4: [char1 char2 char3 char4] [make_char1 make_char2 make_char3 make_char4];
    u8, 2 4: [uchar1 uchar2 uchar3 uchar4] [make_uchar1 make_uchar2 make_uchar3 make_uchar4];
    i16, 4 8: [short1 short2 short3 short4] [make_short1 make_short2 make_short3 make_short4];
    u16, 4 8: [ushort1 ushort2 ushort3 ushort4] [make_ushort1 make_ushort2 make_ushort3 make_ushort4];
    i32, 8 16: [int1 int2 int3 int4] [make_int1 make_int2 make_int3 make_int4];
    u32, 8 16: [uint1 uint2 uint3 uint4] [make_uint1 make_uint2 make_uint3 make_uint4];
    i64, 16 16: [long1 long2 long3 long4] [make_long1 make_long2 make_long3 make_long4];
    u64, 16 16: [ulong1 ulong2 ulong3 ulong4] [make_ulong1 make_ulong2 make_ulong3 make_ulong4];
    i64, 16 16: [longlong1 longlong2 longlong3 longlong4] [make_longlong1 make_longlong2 make_longlong3 make_longlong4];
    u64, 16 16: [ulonglong1 ulonglong2 ulonglong3 ulonglong4] [make_ulonglong1 make_ulonglong2 make_ulonglong3 make_ulonglong4];
    f32, 8 16: [float1 float2 float3 float4] [make_float1 make_float2 make_float3 make_float4];
    f64, 16 16: [double1 double2 double3 double4] [make_double1 make_double2 make_double3 make_double4];
}
