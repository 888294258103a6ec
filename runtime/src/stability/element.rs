//! Finds the floats in an element of an output. Rust has no reflection, so this reads the type's
//! name, or else watches what its `Debug` prints.

#![allow(missing_docs, reason = "only the macros name these items")]

use core::any::type_name;
use core::fmt::Debug;
use core::marker::PhantomData;
use std::collections::BTreeSet;
use std::string::{String, ToString};
use std::vec::Vec;
use std::{format, vec};

use bytemuck::{Pod, bytes_of, pod_read_unaligned};
use gpu_math_protocol::paths::{EXACT, INTERVAL, POLICY};

use crate::{Rounded, Vector, bf16, f8e4m3, f8e5m2, f16};

/// The type of an output's elements.
#[derive(Clone, Copy)]
pub struct Element {
    name: &'static str,
    pub(super) size: usize,
    /// What `Debug` prints for these bytes.
    show: Option<fn(&[u8]) -> String>,
}

/// `ElementOf::<T>::element()` is this type's method if `T` has the bounds, and otherwise the trait's.
pub struct ElementOf<T>(PhantomData<T>);

impl<T: Pod + Debug> ElementOf<T> {
    pub fn element() -> Element {
        let show = |bytes: &[u8]| format!("{:?}", pod_read_unaligned::<T>(bytes));
        Element { show: Some(show), ..<Self as OpaqueElement>::element() }
    }
}

pub trait OpaqueElement {
    fn element() -> Element;
}

impl<T> OpaqueElement for ElementOf<T> {
    fn element() -> Element {
        Element { name: type_name::<T>(), size: size_of::<T>(), show: None }
    }
}

/// A type of float.
pub(super) struct Format {
    pub name: &'static str,
    size: usize,
    type_name: fn() -> &'static str,
    pub read: fn(&[u8]) -> f64,
    /// The bytes and the text of a number that needs all of the type's digits.
    tracer: fn() -> (Vec<u8>, String),
}

macro_rules! formats {
    ($($float:ident = $tracer:expr;)*) => {
        [$(Format {
            name: stringify!($float),
            size: size_of::<$float>(),
            type_name: type_name::<$float>,
            read: |bytes| pod_read_unaligned::<$float>(&bytes[..size_of::<$float>()]).into(),
            tracer: || (bytes_of::<$float>(&$tracer).to_vec(), format!("{:?}", $tracer)),
        }),*]
    };
}

/// The widest come first, since the upper half of an f32 would pass for a bf16.
static FORMATS: [Format; 6] = formats! {
    f64 = core::f64::consts::PI;
    f32 = core::f32::consts::PI;
    f16 = f16::PI.next_down();
    bf16 = bf16::PI.next_up();
    f8e4m3 = f8e4m3::PI;
    f8e5m2 = f8e5m2::PI.next_up();
};

/// A float in an element.
pub(super) struct Field {
    pub format: &'static Format,
    pub offset: usize,
    /// As in `.re` or `[2]`. That of a lone float is empty.
    pub name: String,
}

impl Element {
    /// Its floats in the order of their offsets, or why they cannot be found.
    pub(super) fn fields(&self) -> Result<Vec<Field>, String> {
        // These carry their own bound on the error, or have none.
        if [INTERVAL, EXACT].iter().any(|module| self.name.contains(module)) {
            return Ok(Vec::new());
        }
        let mut fields = self.by_name().or_else(|| self.by_tracing()).ok_or_else(|| {
            format!(
                "the floats in `{}` cannot be found; derive `Debug` for it, and in a generic kernel add that bound",
                self.name
            )
        })?;
        fields.sort_by_key(|field| field.offset);
        let count = fields.len();
        let is_ambiguous = BTreeSet::from_iter(fields.iter().map(|it| &it.name)).len() < count;
        for (index, field) in fields.iter_mut().enumerate() {
            if is_ambiguous || field.name.is_empty() && count > 1 {
                field.name = format!("[{index}]");
            }
        }
        Ok(fields)
    }

    /// For a primitive number, alone or in arrays and the wrappers that hold nothing else.
    fn by_name(&self) -> Option<Vec<Field>> {
        fn paths(name: &str) -> impl Iterator<Item = &str> {
            name.split(['<', '>', '[', ']', ';', ',', ' ']).filter(|word| !word.is_empty())
        }
        let wrappers =
            [type_name::<Vector<f32, 4>>(), type_name::<Rounded<f32, crate::policy::Rn>>()];
        let is_wrapper = |path: &&str| {
            wrappers.iter().any(|wrapper| paths(wrapper).next() == Some(path))
                || *path == "num_complex::Complex"
                || path.starts_with(POLICY)
                || path.parse::<usize>().is_ok()
        };
        let rest = Vec::from_iter(paths(self.name).filter(|path| !is_wrapper(path)));
        if let Some(format) =
            FORMATS.iter().find(|it| paths((it.type_name)()).eq(rest.iter().copied()))
        {
            let field = |offset| Field { format, offset, name: String::new() };
            return Some((0..self.size).step_by(format.size).map(field).collect());
        }
        let is_integer = |name: &str| {
            name.strip_prefix(['i', 'u']).is_some_and(|it| it == "size" || it.parse::<u8>().is_ok())
        };
        matches!(rest[..], [name] if is_integer(name)).then(Vec::new)
    }

    /// Puts a float at each offset in turn, in an element of zeros, and looks for it in the text.
    fn by_tracing(&self) -> Option<Vec<Field>> {
        let (show, mut fields) = (self.show?, Vec::<Field>::new());
        let zeros = show(&vec![0; self.size]);
        for format in &FORMATS {
            let (tracer, text) = (format.tracer)();
            for offset in (0..self.size / format.size).map(|index| index * format.size) {
                if fields.iter().any(|it| (it.offset..it.offset + it.format.size).contains(&offset))
                {
                    continue;
                }
                let mut bytes = vec![0; self.size];
                bytes[offset..][..format.size].copy_from_slice(&tracer);
                if let Some(before) =
                    before_number(&show(&bytes), &text).filter(|_| !zeros.contains(&text))
                {
                    let label = before.strip_suffix(": ").and_then(|it| it.rsplit(' ').next());
                    let name = label.map(|it| format!(".{it}")).unwrap_or_default();
                    fields.push(Field { format, offset, name });
                }
            }
        }
        Some(fields)
    }
}

/// What comes before `number` in `text`, unless it is there only as a part of a longer number.
fn before_number(text: &str, number: &str) -> Option<String> {
    let (before, after) = text.split_once(number)?;
    let is_part = |c: char| c.is_ascii_alphanumeric();
    (!before.ends_with(is_part) && !after.starts_with(is_part)).then(|| before.to_string())
}
