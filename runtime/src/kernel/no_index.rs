//! `y[i]` on an output cannot work. These impls apply to no index, and so let the error name the remedy.

use core::ops::{Index, IndexMut};

use crate::{Disjoint, Scatter};

#[diagnostic::on_unimplemented(
    message = "a `Disjoint` cannot be indexed, since two threads could then have one element",
    label = "not known to be this thread's element",
    note = "take this thread's elements with `for (i, element) in output.owned()`",
    note = "to write at any index, make the parameter a `&Scatter<T>` and call `set`"
)]
pub trait IndexOfDisjoint {}

#[diagnostic::on_unimplemented(
    message = "a `Scatter` or shared memory cannot be indexed, since another thread may write the element",
    label = "this would lend a reference",
    note = "read with `.get(i)`, and write with `.set(i, value)`"
)]
pub trait IndexOfScatter {}

macro_rules! no_index {
    ($([$($generic:ident),*] $array:ty: $bound:ident;)*) => {$(
        #[doc(hidden)]
        impl<$($generic,)* I: $bound> Index<I> for $array {
            type Output = T;

            fn index(&self, _: I) -> &T {
                unreachable!("no type is such an index")
            }
        }

        #[doc(hidden)]
        impl<$($generic,)* I: $bound> IndexMut<I> for $array {
            fn index_mut(&mut self, _: I) -> &mut T {
                unreachable!("no type is such an index")
            }
        }
    )*};
}

no_index! {
    [T, L] Disjoint<T, L>: IndexOfDisjoint;
    [T] Scatter<T>: IndexOfScatter;
}
