//! Everyday Rust becomes the instructions that CUDA C would.

use gpu_math::prelude::*;

#[kernel]
fn update(x: &[f32], y: &mut Disjoint<f32>) {
    y.owned().for_each(|(i, y)| *y += x[i].exp());
}

#[kernel]
fn truncate(x: &[f32], y: &mut Disjoint<i32>) {
    y.owned().for_each(|(i, y)| *y = x[i] as i32);
}

/// Each read clamps the row again, as a table lookup does.
#[kernel]
fn clamped(columns: &[[u32; 64]], rows: &mut Disjoint<u32>) {
    let columns: &[_; 4] = columns.first_chunk().expect("four columns");
    for (_, row) in rows.owned() {
        let read = |column: usize| columns[column][(*row).min(63) as usize];
        *row = read(0) ^ read(1) ^ read(2) ^ read(3);
    }
}

/// The instructions of the entry that start with `prefix`.
fn instructions<'a>(ptx: &'a str, prefix: &'a str) -> impl Iterator<Item = (usize, &'a str)> {
    let lines = ptx.split_once(".entry").expect("an entry").1.lines();
    lines.map(str::trim).enumerate().filter(move |(_, line)| line.starts_with(prefix))
}

#[test]
fn an_owned_element_is_read_beside_the_input() {
    let [own, input] = ["ld.global.b32", "ld.global.nc.b32"]
        .map(|load| instructions(update::PTX, load).next().expect("a load").0);
    let between = own.min(input)..own.max(input);
    let mut boundaries =
        ["@", "bra", "$L"].into_iter().flat_map(|it| instructions(update::PTX, it));
    assert_eq!(boundaries.find(|(line, _)| between.contains(line)), None);
}

#[test]
fn an_element_that_is_only_written_is_not_read() {
    assert_eq!(instructions(truncate::PTX, "ld.global.nc.b32").count(), 1);
    assert_eq!(instructions(truncate::PTX, "ld.global.b32").next(), None);
}

#[test]
fn a_cast_to_an_integer_is_one_instruction() {
    assert_eq!(instructions(truncate::PTX, "cvt.rzi.s32.f32").count(), 1);
    assert_eq!(instructions(truncate::PTX, "selp").next(), None);
}

#[test]
fn a_clamp_is_one_instruction() {
    assert_eq!(instructions(clamped::PTX, "min.u32").count(), 1);
    assert_eq!(instructions(clamped::PTX, "selp").next(), None);
}
