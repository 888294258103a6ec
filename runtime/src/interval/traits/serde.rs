//! An interval is a string: its exact literal, in hexadecimal. Any literal can be read.
//!
//! A pair of floats would not do. JSON has no infinity, and serde_json may misread a float by an ulp.

use core::fmt;
use core::marker::PhantomData;
use core::str::FromStr;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Decorated, Float, Interval, ParseIntervalError};

struct Literal<T>(PhantomData<T>);

impl<T: FromStr<Err = ParseIntervalError>> Visitor<'_> for Literal<T> {
    type Value = T;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an interval as a string, such as \"[0.1, 0.2]\"")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}

macro_rules! traits {
    ($($type:ident)*) => {$(
        impl<F: Float> Serialize for $type<F> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(&format_args!("{self:x}"))
            }
        }

        impl<'de, F: Float> Deserialize<'de> for $type<F> {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str(Literal(PhantomData))
            }
        }
    )*};
}

traits!(Interval Decorated);
