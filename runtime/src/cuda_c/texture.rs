//! Reads from CUDA texture objects, which host code makes with `cuTexObjectCreate`.
//!
//! The GPU's texture unit does the filtering and clamping, so on the CPU these functions panic.

use super::sealed::Sealed;
use super::vector::*;

/// A texture object's handle: `cudaTextureObject_t`.
pub type Texture = u64;

/// What a texture can return.
///
/// ```
/// use gpu_math::cuda_c::texture::{Texel, Texture, tex2d};
///
/// unsafe fn corner<T: Texel>(image: Texture) -> T {
///     unsafe { tex2d(image, 0.5, 0.5) }
/// }
/// ```
pub trait Texel: Copy + Sealed {
    /// 0 for floats, 1 for signed and 2 for unsigned integers.
    #[doc(hidden)]
    const KIND: u8;
    #[doc(hidden)]
    fn from_words(words: [u32; 4]) -> Self;
}

macro_rules! texels {
    ($($kind:literal $number:ty, $pair:ident, $quad:ident: $convert:expr;)*) => {$(
        texels!(@one $kind $number: |[x, ..]| $convert(x));
        texels!(@one $kind $pair: |[x, y, ..]| $pair { x: $convert(x), y: $convert(y) });
        texels!(@one $kind $quad: |[x, y, z, w]| $quad { x: $convert(x), y: $convert(y), z: $convert(z), w: $convert(w) });
    )*};
    (@one $kind:literal $texel:ty: |$words:pat_param| $body:expr) => {
        impl Texel for $texel {
            const KIND: u8 = $kind;

            #[inline(always)]
            fn from_words($words: [u32; 4]) -> Self {
                $body
            }
        }
    };
}

texels! {
    0 f32, float2, float4: f32::from_bits;
    1 i8, char2, char4: |word| word as i8;
    1 i16, short2, short4: |word| word as i16;
    1 i32, int2, int4: u32::cast_signed;
    2 u8, uchar2, uchar4: |word| word as u8;
    2 u16, ushort2, ushort4: |word| word as u16;
    2 u32, uint2, uint4: |word| word;
}

/// Two of a texel's four words. An instruction template has only one result.
#[cfg(gpu_math_device)]
macro_rules! words {
    ($words:literal $result:literal $shape:literal $index:literal $place:literal $texture:ident $($at:ident: $type:ty),+) => {{
        unsafe extern "C" {
            #[link_name = concat!(
                gpu_math_protocol::symbol!(pure),
                "{ .reg .b32 t<4>; tex.", $shape, ".v4.", $result, ".", $index,
                " {t0, t1, t2, t3}, [$1, ", $place, "; mov.b64 $0, {", $words, "}; }"
            )]
            fn fetch(texture: Texture, $($at: $type),+) -> u64;
        }
        // SAFETY: the caller's promise.
        unsafe { fetch($texture, $($at),+) }
    }};
    ($result:ident $($rest:tt)+) => {
        match $result::KIND {
            0 => [words!("t0, t1" "f32" $($rest)+), words!("t2, t3" "f32" $($rest)+)],
            1 => [words!("t0, t1" "s32" $($rest)+), words!("t2, t3" "s32" $($rest)+)],
            _ => [words!("t0, t1" "u32" $($rest)+), words!("t2, t3" "u32" $($rest)+)],
        }
    };
}

macro_rules! samplers {
    ($($cuda:literal: $name:ident($($at:ident: $type:ty),+) = $shape:literal $index:literal $place:literal;)*) => {$(
        #[doc = concat!("CUDA's `", $cuda, "`.")]
        ///
        /// # Safety
        /// `texture` must be a texture object of this shape that returns a `T`.
        ///
        /// # Panics
        /// On the CPU.
        #[inline]
        #[track_caller]
        pub unsafe fn $name<T: Texel>(texture: Texture, $($at: $type),+) -> T {
            #[cfg(gpu_math_device)]
            {
                let [low, high] = words!(T $shape $index $place texture $($at: $type),+);
                T::from_words([low as u32, (low >> 32) as u32, high as u32, (high >> 32) as u32])
            }
            #[cfg(not(gpu_math_device))]
            {
                let _ = (texture, $($at),+);
                panic!("a texture object can be read only on a GPU")
            }
        }
    )*};
}

samplers! {
    "tex1Dfetch": tex1d_fetch(index: i32) = "1d" "s32" "{$2}]";
    "tex1D": tex1d(x: f32) = "1d" "f32" "{$2}]";
    "tex2D": tex2d(x: f32, y: f32) = "2d" "f32" "{$2, $3}]";
    "tex3D": tex3d(x: f32, y: f32, z: f32) = "3d" "f32" "{$2, $3, $4, $4}]";
    "texCubemap": tex_cubemap(x: f32, y: f32, z: f32) = "cube" "f32" "{$2, $3, $4, $4}]";
    "tex1DLayered": tex1d_layered(x: f32, layer: i32) = "a1d" "f32" "{$3, $2}]";
    "tex2DLayered": tex2d_layered(x: f32, y: f32, layer: i32) = "a2d" "f32" "{$4, $2, $3, $3}]";
    "tex1DLod": tex1d_lod(x: f32, level: f32) = "level.1d" "f32" "{$2}], $3";
    "tex2DLod": tex2d_lod(x: f32, y: f32, level: f32) = "level.2d" "f32" "{$2, $3}], $4";
    "tex3DLod": tex3d_lod(x: f32, y: f32, z: f32, level: f32) = "level.3d" "f32" "{$2, $3, $4, $4}], $5";
}
