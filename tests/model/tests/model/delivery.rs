//! Which host threads are told of a GPU's panic. Each test runs on the mock driver, and on a GPU.

use gpu_math::prelude::*;
use gpu_math::{Error, Stream};

use crate::Outcome;

macro_rules! on_mock_and_gpu {
    ($($test:ident),*) => {
        mod mock {
            $(#[test]
            fn $test() -> crate::Outcome {
                crate::driver::alone(Some("panic_if_first_argument=1"), || super::$test(&gpu_math::Device::cuda(0)?))
            })*
        }

        mod needs_gpu {
            $(#[test]
            #[ignore = "needs a GPU"]
            fn $test() -> crate::Outcome {
                // The tests share a kernel, and with it the blame for its panics.
                crate::driver::alone(None, || super::$test(&gpu_math::Device::cuda(0)?))
            })*
        }
    };
}

on_mock_and_gpu!(
    later_threads_are_not_told_of_a_handled_panic,
    unrelated_work_neither_fails_nor_hides_a_panic,
    the_thread_that_launched_is_always_told,
    results_made_from_a_failed_launch_are_errors,
    results_behind_a_pointer_are_errors,
    a_borrowed_stream_keeps_its_panic,
    a_dropped_stream_leaves_no_blame
);

#[kernel]
pub fn increment(should_panic: u32, x: &[u32], y: &mut Disjoint<u32>) {
    assert!(should_panic == 0);
    y.owned().for_each(|(i, y)| *y += x[i]);
}

fn launch(device: &Device, should_panic: bool, x: &Buffer<u32>) -> Result<Buffer<u32>, Error> {
    let mut y = device.zeros(1)?;
    increment::launch(device, Grid::cover(1), should_panic.into(), x, &mut y)?;
    Ok(y)
}

fn on_new_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| scope.spawn(work).join().unwrap())
}

pub fn is_panic<T>(result: Result<T, Error>) -> bool {
    matches!(result, Err(Error::KernelPanic { kernel: "increment", .. }))
}

fn unrelated_work(device: &Device) -> Result<Vec<u32>, Error> {
    launch(device, false, &device.upload(&[1])?)?.to_vec()
}

fn later_threads_are_not_told_of_a_handled_panic(device: &Device) -> Outcome {
    let x = device.upload(&[1])?;
    let mut y = on_new_thread(|| launch(device, true, &x))?;
    assert!(is_panic(device.synchronize()));
    for _ in 0..20 {
        on_new_thread(|| unrelated_work(device).and(device.synchronize()))?;
    }
    on_new_thread(|| increment::launch(device, Grid::cover(1), 0, &x, &mut y).and(y.to_vec()))?;
    Ok(device.synchronize()?)
}

fn unrelated_work_neither_fails_nor_hides_a_panic(device: &Device) -> Outcome {
    let x = device.upload(&[1])?;
    let y = on_new_thread(|| launch(device, true, &x))?;
    on_new_thread(|| unrelated_work(device))?;
    x.to_vec()?;
    assert!(is_panic(y.to_vec()));
    Ok(y.to_vec().and(device.synchronize())?)
}

fn the_thread_that_launched_is_always_told(device: &Device) -> Outcome {
    let y = launch(device, true, &device.upload(&[1])?)?;
    assert!(is_panic(on_new_thread(|| device.synchronize())));
    on_new_thread(|| device.synchronize())?;
    assert!(is_panic(device.synchronize()));
    on_new_thread(|| y.to_vec())?;
    Ok(device.synchronize()?)
}

fn results_made_from_a_failed_launch_are_errors(device: &Device) -> Outcome {
    let (x, streams) = (device.upload(&[1])?, [device.stream()?, device.stream()?]);
    let y = on_new_thread(|| launch(device, true, &x))?;
    let z = on_new_thread(|| launch(&streams[0], false, &y))?;
    let mut host = device.pinned(1)?;
    streams[1].copy(&z, &mut host)?;
    assert!(is_panic(streams[1].synchronize()));
    assert!(is_panic(on_new_thread(|| host.as_slice().map(drop))));
    Ok(())
}

fn results_behind_a_pointer_are_errors(device: &Device) -> Outcome {
    let (x, mut y) = (device.upload(&[1])?, device.zeros::<u32>(1)?);
    // SAFETY: `y` outlives its borrower, and is not used meanwhile.
    let mut alias = unsafe { device.borrow(y.as_mut_ptr(), 1) };
    on_new_thread(move || increment::launch(device, Grid::cover(1), 1, &x, &mut alias))?;
    assert!(is_panic(y.to_vec()));
    Ok(())
}

/// # Safety
/// `theirs` must outlive the result and its buffers.
pub unsafe fn borrow(theirs: &Stream) -> Result<Stream, Error> {
    // SAFETY: the caller's promise.
    unsafe { theirs.foreign_stream(theirs.raw_stream()) }
}

fn a_borrowed_stream_keeps_its_panic(device: &Device) -> Outcome {
    let (theirs, x, mut y) = (device.stream()?, device.upload(&[1])?, device.zeros::<u32>(1)?);
    device.synchronize()?;
    // SAFETY: the stream and the buffers outlive their borrowers.
    unsafe {
        let stream = borrow(&theirs)?;
        let (x, mut y) =
            (stream.borrow(x.as_ptr().cast_mut(), 1), stream.borrow(y.as_mut_ptr(), 1));
        increment::launch(&stream, Grid::cover(1), 1, &x, &mut y)?;
        drop((x, y, stream));
        device.synchronize()?;
        assert!(is_panic(borrow(&theirs)?.synchronize()));
        borrow(&theirs)?.synchronize()?;
    }
    unrelated_work(device)?;
    Ok(())
}

fn a_dropped_stream_leaves_no_blame(device: &Device) -> Outcome {
    launch(&*device.stream()?, true, &device.upload(&[1])?)?;
    Ok(unrelated_work(device).and(device.synchronize())?)
}
