//! `math = "cuda"`: NVIDIA's libdevice, on a GPU.
//!
//! Only the functions that libdevice approximates are replaced. The others have one right answer.

use gpu_math_protocol::symbol;

use crate::math;
use crate::math::rows::typed;
use crate::policy::Policy;

/// Calls `__nv_$name`. The compiler links a second copy of libdevice, set to flush, under a prefix.
macro_rules! call {
    ($name:ident($($x:ident: $type:ty),*) -> $result:ty) => {{
        // SAFETY: these are libdevice's signatures, and its functions accept every argument.
        unsafe extern "C" {
            #[link_name = concat!(symbol!(libdevice), stringify!($name))]
            safe fn keeping($($x: $type),*) -> $result;
            #[link_name = concat!(symbol!(flushing), symbol!(libdevice), stringify!($name))]
            safe fn flushing($($x: $type),*) -> $result;
        }
        if const { P::FTZ } { flushing($($x),*) } else { keeping($($x),*) }
    }};
}

/// A function in one width. C takes a slice as a length and a pointer, and gives a pair through pointers.
macro_rules! instance {
    ($name:ident<$float:ty>($vector:ident: (&[F])) -> F) => {
        #[inline]
        pub fn $name<P: Policy>($vector: &[$float]) -> $float {
            // libdevice reads the first component even of an empty vector.
            if let Ok(length @ 1..) = i32::try_from($vector.len()) {
                let components = $vector.as_ptr();
                return call!($name(length: i32, components: *const $float) -> $float);
            }
            math::$name::<P>($vector)
        }
    };
    ($name:ident<$float:ty>($x:ident: F) -> (F, F)) => {
        #[inline]
        pub fn $name<P: Policy>($x: $float) -> ($float, $float) {
            let mut pair = (0.0, 0.0);
            let (first, second) = (&mut pair.0, &mut pair.1);
            call!($name($x: $float, first: &mut $float, second: &mut $float) -> ());
            pair
        }
    };
    ($name:ident<$float:ty>($($x:ident: $type:tt),*) -> F) => {
        #[inline]
        pub fn $name<P: Policy>($($x: typed!($float, $type)),*) -> $float {
            call!($name($($x: typed!($float, $type)),*) -> $float)
        }
    };
}

/// Calls `$define` for each function: with its names and signature if it is replaced, and otherwise
/// with its name alone.
macro_rules! sort {
    ($define:ident $(
        $docs:tt $name:ident $single:tt $parameters:tt -> $result:tt:
        [$guarantee:ident $_:ident] $in_c:tt $methods:tt $fast:tt $tested:tt $timed:tt = $how:tt;
    )*) => {
        $(sort!(@$guarantee $single $define $name $parameters -> $result);)*
    };
    (@Exact $single:tt $define:ident $name:ident $($rest:tt)*) => { $define!($name); };
    (@RoundedOnce $single:tt $define:ident $name:ident $($rest:tt)*) => { $define!($name); };
    (@$guarantee:ident [] $define:ident $name:ident $($rest:tt)*) => { $define!($name); };
    (@$guarantee:ident [$single:ident] $define:ident $($rest:tt)*) => {
        $define!($single $($rest)*);
    };
}

macro_rules! instances {
    ($single:ident $name:ident $parameters:tt -> $result:tt) => {
        instance!($single<f32> $parameters -> $result);
        instance!($name<f64> $parameters -> $result);
    };
    ($kept:ident) => {};
}

crate::with_functions!(sort(instances));

/// Every function of `math::generic`, replaced or not.
pub mod generic {
    use super::typed;
    use crate::Real;
    use crate::dispatch::operand::renamed;
    use crate::policy::Policy;

    macro_rules! either_width {
        ($single:ident $name:ident($($x:ident: $type:tt),*) -> $result:tt) => {
            #[inline]
            pub fn $name<P: Policy, F: Real>($($x: typed!(F, $type)),*) -> typed!(F, $result) {
                // SAFETY: each branch calls the instance whose float is `F`, which has this signature.
                unsafe {
                    if const { size_of::<F>() == size_of::<f32>() } {
                        renamed(super::$single::<P>($(renamed($x)),*))
                    } else {
                        renamed(super::$name::<P>($(renamed($x)),*))
                    }
                }
            }
        };
        ($kept:ident) => {
            pub use crate::math::generic::$kept;
        };
    }

    crate::with_functions!(sort(either_width));
}
