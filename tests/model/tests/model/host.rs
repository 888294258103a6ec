//! Buffers, streams, threads and bad requests.

use gpu_math::Error;
use gpu_math::prelude::*;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: streams_that_share_a_buffer_keep_their_order, pinned_copies_round_trip, threads_share_a_device,
        bad_requests_name_their_cause, an_empty_launch_does_nothing;
    kernels: slowly_add
}

/// Slow enough that a reader which did not wait would see the old values.
#[kernel]
pub fn slowly_add(steps: u32, x: &[u32], y: &mut Disjoint<u32>) {
    for (i, y) in y.owned() {
        let mut value = 0.0f32;
        (0..steps).for_each(|_| value = (value + 1.0).min(2.0));
        *y += x[i] * value as u32;
    }
}

pub const SLOW: u32 = 100_000;

fn streams_that_share_a_buffer_keep_their_order(device: &Device) -> Outcome {
    let (first, second) = (device.stream()?, device.stream()?);
    let (x, mut y, mut z) = (device.upload(&[1, 2])?, device.zeros(2)?, device.zeros(2)?);
    let start = first.record()?;
    slowly_add::launch(&first, Grid::cover(2), SLOW, &x, &mut y)?;
    let middle = first.record()?;
    // Dropping it must wait for the launch that reads it.
    drop(x);
    slowly_add::launch(&second, Grid::cover(2), 1, &y, &mut z)?;
    second.wait_for(&middle)?;
    assert_eq!(z.to_vec()?, [2, 4]);
    assert!(!middle.duration_since(&start)?.is_zero());
    Ok(())
}

fn pinned_copies_round_trip(device: &Device) -> Outcome {
    let (stream, mut host) = (device.stream()?, device.pinned(4)?);
    let (mut x, mut y) = (device.zeros(4)?, device.zeros(4)?);
    host.as_mut_slice()?.copy_from_slice(&[1, 2, 3, 4]);
    stream.copy(&host, &mut x)?;
    slowly_add::launch(&stream, Grid::cover(2), SLOW, &x.view(2..)?, &mut y.view_mut(1..3)?)?;
    stream.copy(&y, &mut host)?;
    assert_eq!(host.as_slice()?, [0, 6, 8, 0]);
    Ok(())
}

fn threads_share_a_device(device: &Device) -> Outcome {
    let x = device.upload(&[3; 100])?;
    let work = |rounds: u32| {
        let (stream, mut y) = (device.stream()?, device.zeros(100)?);
        (0..rounds)
            .try_for_each(|_| slowly_add::launch(&stream, Grid::cover(100), 1, &x, &mut y))?;
        y.to_vec()
    };
    let results = std::thread::scope(|scope| {
        [10, 20, 30, 40]
            .map(|rounds| scope.spawn(move || work(rounds)))
            .map(|thread| thread.join().unwrap())
    });
    assert_eq!(results, [30, 60, 90, 120].map(|total| Ok(vec![total; 100])));
    Ok(())
}

fn bad_requests_name_their_cause(device: &Device) -> Outcome {
    let (x, mut y) = (device.upload(&[1, 2])?, device.zeros(2)?);
    let grids = [
        (Grid::new(1, 1025), "1025"),
        (Grid::new(1, (1, 1, 65)), "limit is 64"),
        (Grid::new((1, 65_536), 1), "limit is 65535"),
        (Grid::new(1, 1).shared_bytes(1 << 20), "shared"),
        (Grid::cover(usize::MAX), "limit is 2147483647"),
    ];
    for (grid, expected) in grids {
        let error = slowly_add::launch(device, grid, 1, &x, &mut y).unwrap_err().to_string();
        assert!(error.contains("`slowly_add`") && error.contains(expected), "{error}");
    }
    assert_eq!(y.copy_from(&[1]), Err(Error::LengthMismatch { from: 1, to: 2 }));
    assert_eq!(x.view(1..3).err(), Some(Error::OutOfBounds { start: 1, end: 3, len: 2 }));
    assert_eq!(y.matrix(3).err(), Some(Error::NotAMatrix { len: 2, columns: 3 }));
    assert!(matches!(device.zeros::<u64>(usize::MAX), Err(Error::OutOfMemory { .. })));
    if device.is_gpu() {
        let error = slowly_add::launch(&Device::cpu(), Grid::cover(2), 1, &x, &mut y);
        assert!(matches!(error, Err(Error::WrongDevice { argument: "x", .. })), "{error:?}");
        let error = slowly_add::launch(device, Grid::cover(2), 1, &x, &mut Device::cpu().zeros(2)?);
        assert!(matches!(error, Err(Error::WrongDevice { argument: "y", .. })), "{error:?}");
    }
    assert_eq!(y.to_vec()?, [0, 0]);
    Ok(())
}

fn an_empty_launch_does_nothing(device: &Device) -> Outcome {
    let (x, mut y) = (device.upload(&[])?, device.upload(&[5])?);
    slowly_add::launch(device, Grid::cover(0), 1, &x, &mut y)?;
    slowly_add::launch(device, Grid::new(4, 0), 1, &x, &mut y)?;
    assert_eq!((x.to_vec()?, y.to_vec()?), (vec![], vec![5]));
    Ok(())
}
