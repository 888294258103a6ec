//! Three workloads, whose one text gets its policy in three ways and in two widths.
//!
//! They have a crate of their own because `deep` needs the audit, which the benchmark turns off.
//! Nobody times a debug build, so it saves time by compiling the kernels of one workload only.

#![cfg_attr(debug_assertions, allow(dead_code))]

use gpu_math::prelude::*;
use gpu_math::{Error, Float};

/// Launches a kernel that computes one number from each input.
pub type Launch<F> = fn(&Device, &Buffer<[F; 4]>, &mut Buffer<F>) -> Result<(), Error>;

/// One computation, rounded down.
pub struct Workload<F: Float> {
    /// As in `f32 complex`.
    pub name: &'static str,
    /// With an attribute on each function.
    pub annotated: Launch<F>,
    /// With one attribute, which has `deep`, around them all.
    pub deep: Launch<F>,
    /// With no attribute, and `Rounded` for its numbers.
    pub rounded: Launch<F>,
}

/// A small library and the workloads that call it, as a module whose numbers are `$real`.
macro_rules! library {
    ($(#[$attribute:meta])* mod $module:ident: $real:ty) => {
        $(#[$attribute])*
        mod $module {
            use std::ops::{Add, Div, Mul, Sub};

            pub type Real = $real;

            #[derive(Clone, Copy)]
            struct Complex(Real, Real);

            impl Sub for Complex {
                type Output = Self;

                #[inline]
                fn sub(self, other: Self) -> Self {
                    Self(self.0 - other.0, self.1 - other.1)
                }
            }

            impl Mul for Complex {
                type Output = Self;

                #[inline]
                fn mul(self, Self(c, d): Self) -> Self {
                    Self(self.0 * c - self.1 * d, self.0 * d + self.1 * c)
                }
            }

            impl Div for Complex {
                type Output = Self;

                #[inline]
                fn div(self, Self(c, d): Self) -> Self {
                    let (Self(re, im), norm) = (self * Self(c, -d), c * c + d * d);
                    Self(re / norm, im / norm)
                }
            }

            #[derive(Clone, Copy)]
            struct Vector([Real; 3]);

            impl Add for Vector {
                type Output = Self;

                #[inline]
                fn add(self, other: Self) -> Self {
                    Self(std::array::from_fn(|i| self.0[i] + other.0[i]))
                }
            }

            impl Vector {
                #[inline]
                fn scaled(self, factor: Real) -> Self {
                    Self(self.0.map(|x| x * factor))
                }

                #[inline]
                fn dot(self, other: Self) -> Real {
                    std::iter::zip(self.0, other.0).map(|(a, b)| a * b).sum()
                }

                #[inline]
                fn normalized(self) -> Self {
                    self.scaled(self.dot(self).sqrt().recip())
                }
            }

            /// Newton's method for a cube root.
            #[inline]
            pub fn complex([a, b, c, d]: [Real; 4]) -> Real {
                let (mut z, target) = (Complex(a, b), Complex(c, d));
                for _ in 0..32 {
                    let square = z * z;
                    z = z - (square * z - target) / Complex(square.0 * 3.0, square.1 * 3.0);
                }
                z.0 + z.1
            }

            /// The length of a ray that bounces inside the unit sphere, above a mirror at z = 0.
            #[inline]
            pub fn geometry([a, b, c, d]: [Real; 4]) -> Real {
                let mut position = Vector([a, b, c]).scaled(Real::from(0.5));
                let (mut direction, mut length) = (Vector([d, a, b]).normalized(), Real::from(0.0));
                for _ in 0..32 {
                    let along = position.dot(direction);
                    let step = (along * along - position.dot(position) + 1.0).abs().sqrt() - along;
                    position = (position + direction.scaled(step)).normalized();
                    direction = direction + position.scaled(direction.dot(position) * -2.0);
                    if position.0[2] < 0.0 {
                        (position.0[2], direction.0[2]) = (-position.0[2], -direction.0[2]);
                    }
                    length += step;
                }
                length
            }

            /// A damped random walk, whose steps come from a chaotic map.
            #[inline]
            pub fn functions([mut u, mut angle, mut x, mut y]: [Real; 4]) -> Real {
                for _ in 0..16 {
                    u = u * (1.0 - u) * 3.875;
                    angle += u;
                    let ((sine, cosine), step) = (angle.sin_cos(), -u.ln());
                    let damping = (step * -0.125).exp();
                    (x, y) = (x * damping + step * cosine, y * damping + step * sine);
                }
                x + y
            }
        }
    };
}

/// A kernel around the function `$name` of a library, and the [`Launch`] of it.
macro_rules! launch {
    ($float:ident, $(#[$attribute:meta])* $kernel:ident: $module:ident::$name:ident) => {{
        $(#[$attribute])*
        #[inline]
        fn body(input: [$float; 4]) -> $float {
            bytemuck::cast($module::$name(bytemuck::cast(input)))
        }

        #[kernel]
        fn $kernel(inputs: &[[$float; 4]], outputs: &mut Disjoint<$float>) {
            for (i, output) in outputs.owned() {
                *output = body(inputs[i]);
            }
        }

        |device, inputs, outputs| $kernel::launch(device, Grid::cover(inputs.len()), inputs, outputs)
    }};
}

macro_rules! widths {
    ($module:ident: $float:ident, $($(#[$cfg:meta])* $name:ident [$annotated:ident $deep:ident $rounded:ident])*) => {
        #[doc = concat!("In `", stringify!($float), "`.")]
        pub mod $module {
            use super::*;

            library!(#[gpu_math::gpu_math(rounding = "rd")] mod annotated: $float);
            library!(mod plain: $float);
            library!(mod rounded: gpu_math::Rounded<$float, gpu_math::policy::Rd>);

            /// Complex arithmetic, vector geometry and math functions.
            pub const WORKLOADS: &[Workload<$float>] = &[$($(#[$cfg])* Workload {
                name: concat!(stringify!($float), " ", stringify!($name)),
                annotated: launch!($float, $annotated: annotated::$name),
                deep: launch!($float, #[gpu_math(rounding = "rd", deep)] $deep: plain::$name),
                rounded: launch!($float, $rounded: rounded::$name),
            }),*];
        }
    };
    ($($module:ident: $float:ident;)*) => {$(
        widths!($module: $float,
            complex [complex_annotated complex_deep complex_rounded]
            #[cfg(not(debug_assertions))]
            geometry [geometry_annotated geometry_deep geometry_rounded]
            #[cfg(not(debug_assertions))]
            functions [functions_annotated functions_deep functions_rounded]
        );
    )*};
}

widths! {
    single: f32;
    double: f64;
}
