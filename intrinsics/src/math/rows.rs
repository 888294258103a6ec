//! The [list](super::list) in the two forms that others read: as tokens, and as data.

/// Calls a macro with every row in this form, in which each name stands for one token tree:
///
/// ```text
/// docs name single parameters -> result: guarantees in_c methods fast tested timed = how;
/// ```
///
/// What a row may omit is in brackets, which are then empty. Tokens that follow the macro's path, in
/// parentheses, go before the rows.
#[doc(hidden)]
#[macro_export]
macro_rules! function_rows {
    (
        [$($callback:ident)::+ $(($($prefix:tt)*))?]
        $($in_single:ident, $in_double:ident {$(
            $(#[$doc:meta])*
            fn $name:ident $(, $single:ident)? ($($parameter:tt)*) -> $result:tt
            $(, in_c $(@$in_c:tt)?)?
            $(, method($($method:tt)+))?
            $(, fast($fast:ident))?
            $(, tested($($tested:tt)+))?
            $(, timed($timed:expr))?
            = $how:tt;
        )*})*
    ) => {
        $($callback)::+! {
            $($($prefix)*)?
            $($(
                [$(#[$doc])*] $name [$($single)?] ($($parameter)*) -> $result: [$in_single $in_double]
                [$(in_c $($in_c)?)?] [$($($method)+)?] [$($fast)?] [$($($tested)+)?] [$($timed)?] = $how;
            )*)*
        }
    };
}

/// A type of the list, with `$float` for `F`.
macro_rules! typed {
    ($float:ty, F) => {
        $float
    };
    ($float:ty, (&[F])) => {
        &[$float]
    };
    ($float:ty, (&str)) => {
        &str
    };
    ($float:ty, ($first:tt, $second:tt)) => {
        (typed!($float, $first), typed!($float, $second))
    };
    ($float:ty, $other:ty) => {
        $other
    };
}

/// A type of the list as text. The spaces that `stringify!` puts between tokens vary.
macro_rules! spelt {
    ((&[F])) => {
        "&[F]"
    };
    ((&str)) => {
        "&str"
    };
    (($first:ident, $second:ident)) => {
        concat!("(", spelt!($first), ", ", spelt!($second), ")")
    };
    ($name:ident) => {
        stringify!($name)
    };
}

/// The words for one guarantee, or for those of both widths.
macro_rules! promise {
    (Exact) => {
        "exact"
    };
    (RoundedOnce) => {
        promise!(CorrectlyRounded)
    };
    (CorrectlyRounded) => {
        "correctly rounded"
    };
    (WithinOneUlp) => {
        "within 1 ulp, on the named side"
    };
    ([CorrectlyRounded WithinOneUlp]) => {
        concat!("for f32, ", promise!(CorrectlyRounded), "; for f64, ", promise!(WithinOneUlp))
    };
    ([$both:ident $_:ident]) => {
        promise!($both)
    };
}

/// The name in these brackets, if there is one.
macro_rules! optional_name {
    ([]) => {
        None
    };
    ([$name:ident]) => {
        Some(stringify!($name))
    };
}

pub(crate) use {optional_name, promise, typed};

/// What a function promises in one width.
///
/// ```
/// # use gpu_math_intrinsics as gpu_math;
/// use gpu_math::math::Guarantee;
///
/// assert!(Guarantee::CorrectlyRounded.differs_between_libraries());
/// ```
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Guarantee {
    /// The true value rounded once in the mode, where other libraries only approximate it.
    CorrectlyRounded,
    /// Within 1 ulp to nearest, and in a directed mode on the named side of the true value.
    WithinOneUlp,
    /// The true value rounded once in the mode, as in every library.
    RoundedOnce,
    /// No mode changes the result.
    Exact,
}

impl Guarantee {
    /// What the manual calls it.
    pub const fn words(self) -> &'static str {
        match self {
            Self::CorrectlyRounded => promise!(CorrectlyRounded),
            Self::WithinOneUlp => promise!(WithinOneUlp),
            Self::RoundedOnce => promise!(RoundedOnce),
            Self::Exact => promise!(Exact),
        }
    }

    /// Whether another library, such as libdevice, may give other bits to nearest.
    pub const fn differs_between_libraries(self) -> bool {
        matches!(self, Self::CorrectlyRounded | Self::WithinOneUlp)
    }
}

/// A row of the list.
///
/// ```
/// # use gpu_math_intrinsics as gpu_math;
/// let erf = gpu_math::math::FUNCTIONS.iter().find(|function| function.name == "erf").unwrap();
/// assert_eq!(erf.single, Some("erff"));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct FunctionInfo {
    /// The name of the f64 form, and of the generic one.
    pub name: &'static str,
    /// The name of the f32 form, if CUDA has the function.
    pub single: Option<&'static str>,
    /// The type of each parameter in Rust, with `F` for the float.
    pub parameters: &'static [&'static str],
    /// The type of the result, written in the same way.
    pub result: &'static str,
    /// The guarantee in f32.
    pub in_single: Guarantee,
    /// The guarantee in f64.
    pub in_double: Guarantee,
    /// Whether C's standard library has it.
    pub is_in_c: bool,
    /// The name of its form in `fast`.
    pub fast: Option<&'static str>,
}

impl FunctionInfo {
    /// The function that has this name in either width.
    pub fn named(name: &str) -> Option<&'static Self> {
        FUNCTIONS.iter().find(|info| info.name == name || info.single == Some(name))
    }

    /// Whether `math = "cuda"` replaces it.
    pub const fn has_cuda_form(&self) -> bool {
        self.single.is_some() && self.in_single.differs_between_libraries()
    }
}

macro_rules! infos {
    ($(
        $docs:tt $name:ident $single:tt ($($x:ident: $type:tt),*) -> $result:tt:
        [$in_single:ident $in_double:ident] [$($in_c:tt)?] $methods:tt $fast:tt $tested:tt $timed:tt = $how:tt;
    )*) => {
        &[$(FunctionInfo {
            name: stringify!($name),
            single: optional_name!($single),
            parameters: &[$(spelt!($type)),*],
            result: spelt!($result),
            in_single: Guarantee::$in_single,
            in_double: Guarantee::$in_double,
            is_in_c: !stringify!($($in_c)?).is_empty(),
            fast: optional_name!($fast),
        }),*]
    };
}

/// Every function of the library.
pub const FUNCTIONS: &[FunctionInfo] = crate::with_functions!(infos);
