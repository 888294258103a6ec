//! Makes up a launch's inputs, and measures how two sets of outputs differ.

use std::collections::BTreeMap;
use std::ops::Range;

use anyhow::{Context, Result, bail, ensure};
use gpu_math_intrinsics::{bf16, f16, policy::Rn};
use serde::Deserialize;

use crate::verify::interface::{Content, Number, Parameter};

/// Zeros around each buffer, so that a small overrun reads the same in both builds.
const MARGIN: usize = 1 << 18;
/// The elements repeat with this prime period, which makes large buffers quick to fill.
const PERIOD: usize = 65_521;
const MAX_BYTES: usize = 8 << 30;

#[derive(Clone, Copy, Deserialize)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "expected a number, or a table with `range` and perhaps `length`"
)]
pub enum Argument {
    Integer(i64),
    Float(f64),
    Random { length: Option<usize>, range: [f64; 2] },
}

/// A buffer, as part of one block of memory.
pub struct Region<'a> {
    pub name: &'a str,
    pub bytes: Range<usize>,
    /// The parameter and the offset at which the pointer to it goes.
    pub pointer: (usize, usize),
    pub is_variable: bool,
    pub element_size: usize,
    numbers: &'a [(usize, Number)],
}

pub struct Inputs<'a> {
    /// The bytes of each parameter, with null pointers.
    pub values: Vec<Vec<u8>>,
    pub memory: Vec<u8>,
    pub regions: Vec<Region<'a>>,
}

impl Number {
    fn size(self) -> usize {
        match self {
            Self::Bool => 1,
            Self::Integer { bytes } | Self::Float { bytes, .. } => bytes,
        }
    }

    fn write(self, argument: Argument, random: &mut fastrand::Rng, target: &mut [u8]) {
        let value = match argument {
            Argument::Integer(value) => value as f64,
            Argument::Float(value) => value,
            Argument::Random { range: [low, high], .. } => low + (high - low) * random.f64(),
        };
        let bits = match (self, argument) {
            (Self::Bool, _) => (value.floor() as i64 & 1) as u64,
            (Self::Integer { .. }, Argument::Integer(exact)) => exact as u64,
            (Self::Integer { .. }, _) => value.floor() as i128 as u64,
            (Self::Float { bytes: 8, .. }, _) => value.to_bits(),
            (Self::Float { bytes: 4, .. }, _) => (value as f32).to_bits().into(),
            (Self::Float { exponent: 5, .. }, _) => f16::from_f64::<Rn>(value).to_bits().into(),
            (Self::Float { .. }, _) => bf16::from_f64::<Rn>(value).to_bits().into(),
        };
        target[..self.size()].copy_from_slice(&bits.to_le_bytes()[..self.size()]);
    }

    /// The steps from one number to the other. All NaNs are one value, as far as can be from the rest.
    fn distance(self, a: &[u8], b: &[u8]) -> u64 {
        let read = |bytes: &[u8]| {
            bytes[..self.size()].iter().rfold(0, |all, &byte| all << 8 | u64::from(byte))
        };
        let (a, b, width) = (read(a), read(b), 8 * self.size() as u32);
        let Self::Float { exponent, .. } = self else {
            return ((a.wrapping_sub(b) << (64 - width)) as i64 >> (64 - width)).unsigned_abs();
        };
        let (sign, infinity) = (1 << (width - 1), ((1 << exponent) - 1) << (width - 1 - exponent));
        let rank =
            |bits: u64| if bits & sign == 0 { bits + sign } else { sign - 1 - (bits ^ sign) };
        match (a & !sign > infinity, b & !sign > infinity) {
            (true, true) => 0,
            (false, false) => rank(a).abs_diff(rank(b)),
            _ => u64::MAX,
        }
    }
}

impl Region<'_> {
    /// The translation's address and length for this buffer, where all inputs are at `memory`. With
    /// `has_start` the buffer takes in its margins, and the index of its first element follows.
    pub fn arguments(&self, memory: u64, has_start: bool) -> Vec<u64> {
        let margin = if has_start { MARGIN / self.element_size } else { 0 };
        let address = memory + (self.bytes.start - margin * self.element_size) as u64;
        let length = self.bytes.len() / self.element_size + 2 * margin;
        [address, length as u64].into_iter().chain(has_start.then_some(margin as u64)).collect()
    }
}

impl<'a> Inputs<'a> {
    pub fn new(
        parameters: &'a [Parameter],
        arguments: &BTreeMap<String, Argument>,
    ) -> Result<Self> {
        let is_known = |name: &&String| {
            parameters.iter().flat_map(|it| &it.parts).any(|part| part.name == **name)
        };
        if let Some(name) = arguments.keys().find(|name| !is_known(name)) {
            bail!("the kernel has no argument `{name}`");
        }
        let mut random = fastrand::Rng::with_seed(1);
        let values = parameters.iter().map(|it| vec![0; it.size]).collect();
        let mut inputs = Self { values, memory: vec![0; MARGIN], regions: Vec::new() };
        for (position, parameter) in parameters.iter().enumerate() {
            for part in &parameter.parts {
                let name = &part.name;
                let argument = *arguments
                    .get(name)
                    .with_context(|| format!("the argument `{name}` is missing"))?;
                let (element_size, numbers, fixed) = match &part.content {
                    Content::Number(number) => {
                        number.write(
                            argument,
                            &mut random,
                            &mut inputs.values[position][part.offset..],
                        );
                        continue;
                    }
                    Content::Buffer { element_size, numbers, length } => {
                        (*element_size, numbers, *length)
                    }
                };
                let given =
                    if let Argument::Random { length, .. } = argument { length } else { None };
                let length = fixed
                    .or(given)
                    .with_context(|| format!("the buffer `{name}` needs a `length`"))?;
                let start = inputs.memory.len();
                let end = length.saturating_mul(element_size).saturating_add(start);
                ensure!(end <= MAX_BYTES, "the buffers are larger than {} GiB", MAX_BYTES >> 30);
                inputs.memory.resize(start + length.min(PERIOD) * element_size, 0);
                for element in inputs.memory[start..].chunks_mut(element_size.max(1)) {
                    numbers.iter().for_each(|(offset, it)| {
                        it.write(argument, &mut random, &mut element[*offset..])
                    });
                }
                while inputs.memory.len() < end {
                    let count = (inputs.memory.len() - start).min(end - inputs.memory.len());
                    inputs.memory.extend_from_within(start..start + count);
                }
                inputs.memory.resize((end + MARGIN).next_multiple_of(256), 0);
                let (pointer, is_variable) = ((position, part.offset), fixed.is_some());
                inputs.regions.push(Region {
                    name,
                    bytes: start..end,
                    pointer,
                    is_variable,
                    element_size,
                    numbers,
                });
            }
        }
        Ok(inputs)
    }

    /// Describes each buffer whose numbers differ between two copies of the memory.
    pub fn differences(&self, a: &[u8], b: &[u8]) -> Vec<String> {
        let describe = |region: &Region| {
            let (a, b) = Some((&a[region.bytes.clone()], &b[region.bytes.clone()]))
                .filter(|(a, b)| a != b)?;
            let (mut count, mut first, mut most) = (0, None, 0);
            let elements = a.chunks(region.element_size).zip(b.chunks(region.element_size));
            for (index, (a, b)) in elements.enumerate().filter(|(_, (a, b))| a != b) {
                let distances = region
                    .numbers
                    .iter()
                    .map(|(offset, it)| it.distance(&a[*offset..], &b[*offset..]));
                if let Some(distance @ 1..) = distances.max() {
                    (count, first, most) = (count + 1, first.or(Some(index)), most.max(distance));
                }
            }
            let most = if most == u64::MAX {
                "a NaN against a number".to_owned()
            } else {
                format!("up to {most} ulp")
            };
            Some(format!("`{}` in {count} elements from {}, by {most}", region.name, first?))
        };
        self.regions.iter().filter_map(describe).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::interface::Part;

    const SINGLE: Number = Number::Float { bytes: 4, exponent: 8 };

    fn one_buffer() -> [Parameter; 1] {
        let content = Content::Buffer { element_size: 4, numbers: vec![(0, SINGLE)], length: None };
        let parts = vec![Part { name: "x".to_owned(), offset: 0, content }];
        [Parameter { size: 8, parts, is_slice: false, has_start: false, variable: Vec::new() }]
    }

    #[test]
    fn a_start_index_leads_to_the_originals_pointer() {
        let (bytes, pointer) = (1 << 20..(1 << 20) + 120, (0, 0));
        let region = Region {
            name: "x",
            bytes,
            pointer,
            is_variable: false,
            element_size: 12,
            numbers: &[],
        };
        assert_eq!(region.arguments(4096, false), [4096 + (1 << 20), 10]);
        let [address, length, start] = region.arguments(4096, true)[..] else { panic!() };
        assert_eq!((address + 12 * start, length), (4096 + (1 << 20), 10 + 2 * start));
        assert!(start > 0 && address >= 4096);
    }

    #[test]
    fn distances_count_floats_between() {
        let distance = |a: f32, b: f32| SINGLE.distance(&a.to_le_bytes(), &b.to_le_bytes());
        assert_eq!(distance(1.0, 1f32.next_up().next_up()), 2);
        assert_eq!(distance(0.0, -0.0), 1);
        assert_eq!(distance(f32::MAX, f32::INFINITY), 1);
        assert_eq!(distance(f32::NAN, -f32::NAN), 0);
        assert_eq!(distance(f32::NAN, f32::INFINITY), u64::MAX);
        assert_eq!(Number::Integer { bytes: 1 }.distance(&[0xff], &[1]), 2);
    }

    #[test]
    fn buffers_hold_the_range_and_changes_are_found() {
        let parameters = one_buffer();
        let inputs = Inputs::new(
            &parameters,
            &toml::from_str("x = { length = 200000, range = [2, 4] }").unwrap(),
        )
        .unwrap();
        let bytes = inputs.regions[0].bytes.clone();
        let (words, _) = inputs.memory[bytes.clone()].as_chunks();
        assert_eq!(
            words.iter().filter(|word| (2.0..=4.0).contains(&f32::from_le_bytes(**word))).count(),
            200_000
        );

        let mut changed = inputs.memory.clone();
        assert!(inputs.differences(&inputs.memory, &changed).is_empty());
        changed[bytes.start + 4 * 7] ^= 4;
        changed[bytes.end - 4] ^= 1;
        assert_eq!(
            inputs.differences(&inputs.memory, &changed),
            ["`x` in 2 elements from 7, by up to 4 ulp"]
        );
    }

    #[test]
    fn mistakes_in_the_arguments_are_named() {
        let error = |text| {
            Inputs::new(&one_buffer(), &toml::from_str(text).unwrap()).err().unwrap().to_string()
        };
        assert_eq!(error(""), "the argument `x` is missing");
        assert_eq!(error("x = 1"), "the buffer `x` needs a `length`");
        assert_eq!(error("y = 1"), "the kernel has no argument `y`");
        assert_eq!(
            error("x = { length = 9000000000000, range = [0, 1] }"),
            "the buffers are larger than 8 GiB"
        );
    }
}
