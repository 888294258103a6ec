//! Races on a `Scatter` and on shared memory harm only the value, and the host makes none.

use gpu_math::prelude::*;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: a_value_that_races_is_the_same_at_each_use, any_plain_element_round_trips;
    kernels: checked_lookup, rotate::bytes, rotate::halves, rotate::words, rotate::doubles,
        rotate::vectors, rotate::large, row_sums, wait_for_flag
}

/// Odd threads keep changing the index that even threads check and then use.
#[kernel]
fn checked_lookup(table: &[u32], global: &Scatter<usize>, out: &mut Disjoint<u32>) {
    let local = shared!(usize; 1);
    for (own, out) in out.owned() {
        for turn in 0..200 {
            for cell in [global, &local] {
                if own % 2 == 1 {
                    cell.set(0, if turn % 2 == 0 { own % 4 } else { usize::MAX / 16 });
                }
                *out += table.get(cell.get(0)).copied().unwrap_or(1);
            }
        }
    }
}

fn a_value_that_races_is_the_same_at_each_use(device: &Device) -> Outcome {
    let (table, mut out) = (device.upload(&[1; 4])?, device.zeros(2048)?);
    checked_lookup::launch(device, Grid::cover(2048), &table, &mut device.zeros(1)?, &mut out)?;
    assert_eq!(out.to_vec()?, [400; 2048]);
    Ok(())
}

#[kernel(instances(
    bytes = <[u8; 3]>, halves = <[u16; 3]>, words = <f32>, doubles = <[f64; 2]>,
    vectors = <Vector<u8, 16>>, large = <[u32; 100]>
))]
fn rotate<T: bytemuck::Pod>(values: &Scatter<T>) {
    let (tile, own) = (shared!(T; 8), thread::index());
    tile.set(own, values.get(own));
    thread::sync_threads();
    values.set(own, tile.get((own + 1) % 8));
}

fn any_plain_element_round_trips(device: &Device) -> Outcome {
    macro_rules! check {
        ($($instance:ident: $bytes:literal),*) => {$(
            let mut expected = Vec::from_iter((0..8 * $bytes).map(|i| (i % 251) as u8));
            let mut values = device.upload(&expected)?;
            rotate::$instance::launch(device, Grid::new(1, 8), &mut values.view_mut(..)?.cast()?)?;
            expected.rotate_left($bytes);
            assert_eq!(values.to_vec()?, expected, stringify!($instance));
        )*};
    }
    check!(bytes: 3, halves: 6, words: 4, doubles: 16, vectors: 16, large: 400);
    Ok(())
}

#[kernel]
fn row_sums(x: &[f32], out: &mut Disjoint<f32>) {
    let (tile, own) = (shared!(f32; 256), thread::index_in_block() % 256);
    tile.set(own, x[own]);
    thread::sync_threads();
    for (_, out) in out.owned() {
        *out = (0..8).map(|column| tile.get(own / 8 * 8 + column) * tile.get(own / 8 * 8)).sum();
    }
}

/// The driver merges neighbouring loads into vectors only if they are neither volatile nor atomic.
#[test]
fn shared_loads_are_reused_and_can_be_merged() {
    assert_eq!(row_sums::PTX.matches("ld.shared.b32").count(), 8);
    assert_eq!(rotate::vectors::PTX.matches("ld.shared").count(), 1);
}

#[kernel]
fn wait_for_flag(flags: &Scatter<u32>) {
    if block::index() == 0 {
        flags.set(0, 1);
        while flags.get(1) == 0 {}
    } else {
        while atomic::load(flags, 0) == 0 {}
        flags.set(1, 7);
    }
}

#[test]
fn a_loop_reads_its_flag_on_every_turn() {
    let is_load = |line: &&str| line.trim_start().starts_with("ld.volatile.global.b32");
    assert!(wait_for_flag::PTX.lines().any(|line| is_load(&line)), "{}", wait_for_flag::PTX);
}

#[test]
#[ignore = "needs a GPU"]
fn needs_gpu_to_show_that_a_loop_sees_its_flag_change() -> Outcome {
    let mut flags = Device::cuda(0)?.zeros(2)?;
    wait_for_flag::launch(&flags.device().clone(), Grid::new(2, 1), &mut flags)?;
    assert_eq!(flags.to_vec()?, [1, 7]);
    Ok(())
}

/// It reads the table only after `steps`.
#[kernel]
fn read_late(steps: u32, table: &[u32], out: &mut Disjoint<u32>) {
    let hash = (0..steps).fold(1u32, |hash, _| hash.wrapping_mul(hash | 3).wrapping_add(12_345));
    out.owned().for_each(|(_, out)| *out = table[hash as usize % table.len()]);
}

/// A table with many readers forgets the idle ones, just as another thread launches on one of them.
/// `runtime/tests/users.rs` checks the same order in a model.
#[test]
#[ignore = "needs a GPU"]
fn needs_gpu_to_show_that_a_write_waits_for_a_launch_that_has_begun() -> Outcome {
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
    use std::time::{Duration, Instant};

    let (device, grid) = (Device::cuda(0)?, Grid::new(1, 1));
    let reader = || anyhow::Ok((device.stream()?, device.zeros::<u32>(1)?));
    let mut others = (0..31).map(|_| reader()).collect::<Result<Vec<_>, _>>()?;
    let ((slow, mut slow_out), (last, mut last_out)) = (reader()?, reader()?);
    let mut table = device.zeros(64)?;
    for round in 1..=1000 {
        device.copy(&device.upload(&[round; 64])?, &mut table)?;
        read_late::launch(&slow, grid, 1, &table, &mut slow_out)?;
        for (stream, out) in &mut others {
            read_late::launch(stream, grid, 1, &table, out)?;
            stream.synchronize()?;
        }
        let ready = AtomicU32::new(0);
        let start_after = |nanoseconds: u32| {
            ready.fetch_add(1, SeqCst);
            while ready.load(SeqCst) < 2 {}
            let end = Instant::now() + Duration::from_nanos(nanoseconds.into());
            while Instant::now() < end {}
        };
        std::thread::scope(|scope| {
            scope.spawn(|| {
                slow.synchronize().unwrap();
                start_after(2000);
                read_late::launch(&slow, grid, 300_000, &table, &mut slow_out).unwrap();
            });
            // Up to 100 µs, since the moment to hit depends on the build and the machine.
            start_after(round * round / 10);
            read_late::launch(&last, grid, 1, &table, &mut last_out)
        })?;
        table.copy_from(&[0; 64])?;
        assert_eq!(slow_out.to_vec()?, [round]);
    }
    Ok(())
}
