//! `Field`, and the conversions behind nalgebra's `cast`.
//!
//! There is no `RealField`. It would let intervals into algorithms that iterate or cut a series
//! short, such as those for eigenvalues, whose results would not hold the true ones.

use simba::scalar::SubsetOf;

use crate::forward::{field, one_liners};
use crate::{Decorated, Float, Interval};

macro_rules! traits {
    ($($type:ident)*) => {$(
        field!([F: Float] $type<F>);
        traits!(@points $type: f32 f64);

        impl<F: Float> SubsetOf<Self> for $type<F> {
            one_liners! {
                fn to_superset(&self) -> Self = *self;
                fn from_superset_unchecked(element: &Self) -> Self = *element;
                fn is_in_subset(_: &Self) -> bool = true;
            }
        }
    )*};
    (@points $type:ident: $($float:ident)*) => {$(
        impl<F: Float> SubsetOf<$type<F>> for $float {
            one_liners! {
                fn to_superset(&self) -> $type<F> = $type::from_number(*self);
                fn from_superset_unchecked(element: &$type<F>) -> Self = element.cast().midpoint();
                fn is_in_subset(element: &$type<F>) -> bool = element.cast::<Self>().is_point();
            }
        }
    )*};
}

traits!(Interval Decorated);
