//! Each function for a vector of arguments at once, in the CPU code that the compiler generates.
//!
//! LLVM does not vectorise a loop that may call a slow tier. It does vectorise a call of a pure
//! function whose vector forms it has been told of, and `compiler/src/host/vector_forms.rs` tells it.

use core::hint::{cold_path, select_unpredictable};

use gpu_math_protocol::symbol;

use super::fused::with_fma;
use crate::Real;

// SAFETY: the compiler removes each call, or replaces it with a constant.
unsafe extern "C" {
    #[link_name = symbol!(vector_form)]
    safe fn vector_form(lanes: u32, form: *const ());

    /// Whether the caller is inlined into a vector form.
    #[link_name = symbol!(is_in_vector)]
    pub safe fn is_in_vector() -> bool;
}

/// Arguments as four floats, so that all vector forms of one width have one signature.
pub trait Operands<F>: Copy {
    fn spread(self) -> [F; 4];
    fn gather(floats: [F; 4]) -> Self;
}

impl<F: Real> Operands<F> for F {
    #[inline(always)]
    fn spread(self) -> [F; 4] {
        [self].spread()
    }

    #[inline(always)]
    fn gather([x, ..]: [F; 4]) -> Self {
        x
    }
}

impl<F: Real> Operands<F> for (F, F) {
    #[inline(always)]
    fn spread(self) -> [F; 4] {
        [self.0, self.1].spread()
    }

    #[inline(always)]
    fn gather([x, y, ..]: [F; 4]) -> Self {
        (x, y)
    }
}

impl Operands<f32> for (i32, f32) {
    #[inline(always)]
    fn spread(self) -> [f32; 4] {
        [f32::from_bits(self.0.cast_unsigned()), self.1].spread()
    }

    #[inline(always)]
    fn gather([n, x, ..]: [f32; 4]) -> Self {
        (n.to_bits().cast_signed(), x)
    }
}

impl<F: Real, const N: usize> Operands<F> for [F; N] {
    #[inline(always)]
    fn spread(self) -> [F; 4] {
        let mut floats = [F::exactly(0.0); 4];
        floats[..N].copy_from_slice(&self);
        floats
    }

    #[inline(always)]
    fn gather(floats: [F; 4]) -> Self {
        core::array::from_fn(|k| floats[k])
    }
}

/// A tier that makes no call. It gives a result, and whether that is right.
pub trait Attempt<A, F>: Fn(A) -> (F, bool) + Copy {}

impl<A, F, T: Fn(A) -> (F, bool) + Copy> Attempt<A, F> for T {}

/// Calls [`climb`] with three expressions of the arguments as its tiers.
macro_rules! call {
    (($($x:ident),+) => $($tier:expr),+) => {
        $crate::math::lanes::call!(@with ($($x),+) $($tier),+)
    };
    (@with $arguments:tt $($tier:expr),+) => {{
        #[allow(unused_parens, unused_variables)]
        $crate::math::lanes::climb($arguments, $(#[inline(always)] |$arguments| $tier),+)
    }};
}

pub(super) use call;

/// The result of the first tier that is sure of it. The tiers must capture nothing.
#[inline(always)]
pub fn climb<F: Real, A: Operands<F>, First, Edge, Slowly>(
    arguments: A,
    first: First,
    edge: Edge,
    slowly: Slowly,
) -> F
where
    First: Fn(A) -> (F, bool) + Copy,
    Edge: Fn(A) -> (F, bool) + Copy,
    Slowly: Fn(A) -> F + Copy,
{
    // The compiler passes only floats to the forms.
    const { assert!(size_of::<(First, Edge, Slowly)>() == 0) };
    let [a, b, c, d] = arguments.spread();
    one((first, edge, slowly), a, b, c, d)
}

#[inline]
fn one<
    F: Real,
    A: Operands<F>,
    First: Attempt<A, F>,
    Edge: Attempt<A, F>,
    Slowly: Fn(A) -> F + Copy,
>(
    (first, edge, slowly): (First, Edge, Slowly),
    a: F,
    b: F,
    c: F,
    d: F,
) -> F {
    // Forms that are not optimised would only slow the build.
    if const { !cfg!(debug_assertions) } {
        vector_form(4, many::<F, A, First, Edge, Slowly, 4> as *const ());
        vector_form(8, many::<F, A, First, Edge, Slowly, 8> as *const ());
        if const { size_of::<F>() == 4 } {
            vector_form(16, many::<F, A, First, Edge, Slowly, 16> as *const ());
        }
    }
    let arguments = A::gather([a, b, c, d]);
    with_fma!({
        if let (result, true) = first(arguments) {
            return result;
        }
        cold_path();
        if let (result, true) = edge(arguments) { result } else { slowly(arguments) }
    })
}

#[inline(never)]
fn many<
    F: Real,
    A: Operands<F>,
    First: Attempt<A, F>,
    Edge: Attempt<A, F>,
    Slowly: Fn(A) -> F,
    const N: usize,
>(
    (first, edge, slowly): (First, Edge, Slowly),
    [a, b, c, d]: &[[F; N]; 4],
    results: &mut [F; N],
) {
    let arguments = |lane: usize| A::gather([a[lane], b[lane], c[lane], d[lane]]);
    // Bytes would need shuffles to pack and unpack.
    let (mut is_known, mut are_all_known) = ([0u32; N], true);
    for lane in 0..N {
        let (result, is_sure) = first(arguments(lane));
        (results[lane], is_known[lane]) = (result, is_sure.into());
        are_all_known &= is_sure;
    }
    if are_all_known {
        return;
    }
    are_all_known = true;
    for lane in 0..N {
        let (result, is_edge) = edge(arguments(lane));
        results[lane] = select_unpredictable(is_known[lane] == 0, result, results[lane]);
        is_known[lane] |= u32::from(is_edge);
        are_all_known &= is_known[lane] != 0;
    }
    if are_all_known {
        return;
    }
    cold_path();
    for lane in 0..N {
        if is_known[lane] == 0 {
            results[lane] = slowly(arguments(lane));
        }
    }
}
