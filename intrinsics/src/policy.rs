//! Rounding policies as types, for code that is generic over how it rounds.

use core::fmt::Debug;
use core::marker::PhantomData;

pub use gpu_math_protocol::Rounding;

gpu_math_protocol::anchor!(POLICY);
gpu_math_protocol::anchor!(FTZ, Ftz);

/// A rounding direction, and whether f32 subnormals count as zero.
///
/// The policies are [`Rn`], [`Rz`], [`Ru`], [`Rd`], and [`Ftz`] of each.
///
/// ```
/// # use gpu_math_intrinsics as gpu_math;
/// use gpu_math::ops;
/// use gpu_math::policy::{Policy, Rd, Ru};
///
/// // Under `#[gpu_math(policy = P)]`, the body can be `x / 3.0`.
/// fn third<P: Policy>(x: f32) -> f32 {
///     ops::div::<P, _>(x, 3.0)
/// }
///
/// assert_eq!(third::<Rd>(1.0).next_up(), third::<Ru>(1.0));
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a rounding policy",
    note = "use `Rn`, `Rz`, `Ru`, `Rd` or `Ftz<_>` from `gpu_math::policy`, or a parameter bound by `Policy`"
)]
pub trait Policy: sealed::Sealed + Copy + Debug + Default + Send + Sync + 'static {
    /// The direction of every inexact result.
    const ROUNDING: Rounding;
    /// Whether f32 subnormals count as zero.
    const FTZ: bool;
    /// This policy with up and down swapped.
    type Opposite: Policy;
    /// The policy `R`, flushing if this one does.
    type WithRounding<R: Policy>: Policy;
    /// This policy without flushing.
    type WithoutFtz: Policy;
}

mod sealed {
    pub trait Sealed {
        /// Whether this is [`Unnamed`](super::Unnamed).
        const IS_UNNAMED: bool = false;
    }
}

macro_rules! directions {
    ($($(#[$doc:meta])* $name:ident: $rounding:ident, opposite $opposite:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name;

        impl sealed::Sealed for $name {}

        impl Policy for $name {
            const ROUNDING: Rounding = Rounding::$rounding;
            const FTZ: bool = false;
            type Opposite = $opposite;
            type WithRounding<R: Policy> = R;
            type WithoutFtz = Self;
        }
    )*};
}

directions! {
    /// Rounds to nearest, ties to even, as plain Rust does.
    ///
    /// ```
    /// # use gpu_math_intrinsics as gpu_math;
    /// use gpu_math::{ops, policy::Rn};
    ///
    /// let sums = [ops::add::<Rn, f32>(1.0, 1e-7), ops::add::<Rn, f32>(-1.0, -1e-7)];
    /// assert_eq!(sums, [1f32.next_up(), -1f32.next_up()]);
    /// ```
    Rn: Nearest, opposite Rn;
    /// Rounds toward zero.
    ///
    /// ```
    /// # use gpu_math_intrinsics as gpu_math;
    /// use gpu_math::{ops, policy::Rz};
    ///
    /// let sums = [ops::add::<Rz, f32>(1.0, 1e-7), ops::add::<Rz, f32>(-1.0, -1e-7)];
    /// assert_eq!(sums, [1.0, -1.0]);
    /// ```
    Rz: TowardZero, opposite Rz;
    /// Rounds toward positive infinity.
    ///
    /// ```
    /// # use gpu_math_intrinsics as gpu_math;
    /// use gpu_math::{ops, policy::Ru};
    ///
    /// let sums = [ops::add::<Ru, f32>(1.0, 1e-7), ops::add::<Ru, f32>(-1.0, -1e-7)];
    /// assert_eq!(sums, [1f32.next_up(), -1.0]);
    /// ```
    Ru: Up, opposite Rd;
    /// Rounds toward negative infinity.
    ///
    /// ```
    /// # use gpu_math_intrinsics as gpu_math;
    /// use gpu_math::{ops, policy::Rd};
    ///
    /// let sums = [ops::add::<Rd, f32>(1.0, 1e-7), ops::add::<Rd, f32>(-1.0, -1e-7)];
    /// assert_eq!(sums, [1.0, -1f32.next_up()]);
    /// ```
    Rd: Down, opposite Ru;
}

/// Rounds as `P` does, and flushes f32 subnormals to a zero of the same sign.
///
/// A result is flushed when it is below 2^-126 after rounding to 24 bits with an unbounded
/// exponent, which is what NVIDIA GPUs do. f64 is untouched.
///
/// ```
/// # use gpu_math_intrinsics as gpu_math;
/// use gpu_math::ops;
/// use gpu_math::policy::{Ftz, Ru};
///
/// assert!(ops::mul::<Ru, f32>(1e-20, 1e-20) > 0.0);
/// assert_eq!(ops::mul::<Ftz<Ru>, f32>(1e-20, 1e-20), 0.0);
/// ```
#[derive(Clone, Copy, Debug, Default)]
pub struct Ftz<P>(PhantomData<P>);

impl<P: Policy> sealed::Sealed for Ftz<P> {}

impl<P: Policy> Policy for Ftz<P> {
    const ROUNDING: Rounding = P::ROUNDING;
    const FTZ: bool = true;
    type Opposite = Ftz<P::Opposite>;
    type WithRounding<R: Policy> = Ftz<R>;
    type WithoutFtz = P::WithoutFtz;
}

/// The policy of a constant inside a `policy = P` function, which cannot name `P`. An operation
/// whose result would depend on `P` stops the constant's evaluation.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Unnamed;

impl sealed::Sealed for Unnamed {
    const IS_UNNAMED: bool = true;
}

#[diagnostic::do_not_recommend]
impl Policy for Unnamed {
    const ROUNDING: Rounding = Rounding::Nearest;
    const FTZ: bool = true;
    type Opposite = Self;
    type WithRounding<R: Policy> = R;
    type WithoutFtz = Self;
}

pub(crate) const fn is_unnamed<P: Policy>() -> bool {
    P::IS_UNNAMED
}

/// Refuses a constant of the policy [`Unnamed`] unless its result `is_same` under every policy.
#[track_caller]
pub(crate) const fn require_same(is_same: bool) {
    assert!(
        is_same,
        "this constant's value depends on the policy, which an inner item cannot name; \
         write `let name = const {{ .. }};`, or give it a `#[gpu_math]` of its own"
    );
}

/// Whether `P` is what plain Rust arithmetic does to an `F`.
pub(crate) const fn is_native<P: Policy, F: crate::Real>() -> bool {
    matches!(P::ROUNDING, Rounding::Nearest) && !flushes::<P, F>()
}

/// Whether `P` flushes the subnormals of `F`.
pub(crate) const fn flushes<P: Policy, F: crate::Real>() -> bool {
    P::FTZ && F::FORMAT.can_flush
}
