//! Copies, moves and fills of every length and alignment, and arrays that are passed by value.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use gpu_math::prelude::*;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: bytes_are_copied_moved_and_filled, an_array_parameter_is_indexed;
    kernels: edit::halves, edit::words, edit::doubles, edit::vectors, look_up, patch
}

/// The bytes in each row, and in each quarter of one.
const ROW: usize = 4 * QUARTER;
const QUARTER: usize = 192;
/// The distance of a move, which keeps every alignment.
const SHIFT: usize = 16;

/// Row `n` has `n` bytes changed in each quarter. `T` gives the alignment.
#[kernel(instances(halves = <u16>, words = <u32>, doubles = <u64>, vectors = <Vector<u32, 4>>))]
fn edit<T: Pod>(source: &[T], rows: &mut Disjoint<T, Rows>) {
    for (n, row) in rows.owned() {
        let bytes: &mut [u8] = cast_slice_mut(row);
        bytes[..n].copy_from_slice(&cast_slice(source)[..n]);
        bytes[QUARTER..].copy_within(SHIFT..SHIFT + n, 0);
        bytes[2 * QUARTER..].copy_within(..n, SHIFT);
        bytes[3 * QUARTER..][..n].fill(n as u8);
    }
}

fn bytes_are_copied_moved_and_filled(device: &Device) -> Outcome {
    const ROWS: usize = QUARTER - SHIFT;
    let (old, source) = (|at: usize| (at * 7 + at / 251) as u8, |at: usize| (at * 3 + 1) as u8);
    let expected = Vec::from_iter((0..ROWS * ROW).map(|at| {
        let (n, offset) = (at / ROW, at % QUARTER);
        match at % ROW / QUARTER {
            0 if offset < n => source(offset),
            1 if offset < n => old(at + SHIFT),
            2 if (SHIFT..SHIFT + n).contains(&offset) => old(at - SHIFT),
            3 if offset < n => n as u8,
            _ => old(at),
        }
    }));
    macro_rules! check {
        ($($instance:ident: $element:ty),*) => {$(
            let upload = |len, byte: &dyn Fn(usize) -> u8| {
                let mut elements = vec![<$element as bytemuck::Zeroable>::zeroed(); len / size_of::<$element>()];
                cast_slice_mut(&mut elements).iter_mut().enumerate().for_each(|(at, it)| *it = byte(at));
                device.upload::<$element>(&elements)
            };
            let (from, mut rows) = (upload(QUARTER, &source)?, upload(ROWS * ROW, &old)?);
            let columns = ROW / size_of::<$element>();
            edit::$instance::launch(device, Grid::cover(ROWS), &from, &mut rows.matrix(columns)?)?;
            assert!(cast_slice::<_, u8>(&rows.to_vec()?) == expected, stringify!($element));
        )*};
    }
    check!(halves: u16, words: u32, doubles: u64, vectors: Vector<u32, 4>);
    Ok(())
}

#[test]
fn they_go_in_whole_words() {
    for (ptx, store) in [
        (edit::halves::PTX, "st.global.b16"),
        (edit::words::PTX, "st.global.b32"),
        (edit::doubles::PTX, "st.global.b64"),
        (edit::vectors::PTX, "st.global.v2.b64"),
    ] {
        assert!(ptx.matches(store).count() >= 4, "{ptx}");
    }
}

#[kernel]
fn look_up(table: [u32; 512], indices: &mut Disjoint<u32>) {
    indices.owned().for_each(|(_, index)| *index = table[*index as usize]);
}

/// Each thread has a copy of its own.
#[kernel]
fn patch(mut table: [u32; 512], indices: &mut Disjoint<u32>) {
    for (thread, index) in indices.owned() {
        table[thread] = 0;
        *index = table[*index as usize];
    }
}

fn an_array_parameter_is_indexed(device: &Device) -> Outcome {
    let (table, indices) = (std::array::from_fn(|index| 3 * index as u32 + 1), [511, 1, 0, 2]);
    let (mut read, mut patched) = (device.upload(&indices)?, device.upload(&indices)?);
    look_up::launch(device, Grid::cover(4), table, &mut read)?;
    patch::launch(device, Grid::cover(4), table, &mut patched)?;
    assert_eq!([read.to_vec()?, patched.to_vec()?], [[1534, 4, 1, 7], [1534, 0, 1, 7]]);
    Ok(())
}

#[test]
fn a_parameter_that_is_only_read_is_not_copied() {
    assert!(!look_up::PTX.contains(".local"), "{}", look_up::PTX);
    assert!(patch::PTX.contains(".local") && !patch::PTX.contains("st.local.b8"), "{}", patch::PTX);
}
