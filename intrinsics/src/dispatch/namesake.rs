//! Tells `math::exp` from a function of that name in the user's own module `math`.
//!
//! The macro writes `Namesake(ours::<P>, math::exp)`. If both are the same function, method lookup
//! finds the inherent methods, and in doing so infers `P` for the second. If not, it finds the trait's.

/// Our function under the policy, and the function that the user's path names.
pub struct Namesake<Ours, Named>(pub Ours, pub Named);

impl<Ours> Namesake<Ours, Ours> {
    /// `replacement`, which is ours or its form in another library.
    #[inline(always)]
    pub fn __gpu_math_choose<R>(self, replacement: R) -> R {
        replacement
    }
}

pub trait UsersFunction<Named> {
    fn __gpu_math_choose<R>(self, _: R) -> Named;
}

impl<Ours, Named> UsersFunction<Named> for Namesake<Ours, Named> {
    #[inline(always)]
    fn __gpu_math_choose<R>(self, _: R) -> Named {
        self.1
    }
}
