//! What the library's algorithms need of their arguments, and how they work on the CPU with no kernel.

use core::slice;

use crate::{Device, Error, Input, Output};

pub fn len_of<T>(input: &(impl Input<T> + ?Sized)) -> usize {
    input.lend().span.rows
}

pub fn len_of_output<T>(output: &mut (impl Output<T> + ?Sized)) -> usize {
    output.lend_mut().span.rows
}

pub fn check_len(argument: &'static str, len: usize, expected: usize) -> Result<(), Error> {
    if len == expected { Ok(()) } else { Err(Error::WrongLength { argument, len, expected }) }
}

/// The elements of an argument on the CPU backend.
///
/// # Panics
/// If `device` is a GPU.
pub fn elements<'a, T>(
    device: &Device,
    argument: &'static str,
    input: &'a (impl Input<T> + ?Sized),
) -> Result<&'a [T], Error> {
    assert!(!device.is_gpu(), "the host cannot read a GPU's memory");
    let loan = input.lend();
    loan.check_device(argument, device)?;
    // SAFETY: it is host memory, and `Input` promises that nothing writes it while it is borrowed.
    Ok(unsafe { slice::from_raw_parts(loan.span.start.cast(), loan.span.rows) })
}

/// [`elements`], to write.
pub fn elements_mut<'a, T>(
    device: &Device,
    argument: &'static str,
    output: &'a mut (impl Output<T> + ?Sized),
) -> Result<&'a mut [T], Error> {
    assert!(!device.is_gpu(), "the host cannot write a GPU's memory");
    let loan = output.lend_mut();
    loan.check_device(argument, device)?;
    // SAFETY: it is host memory, and `Output` promises that nothing else uses it while it is borrowed.
    Ok(unsafe { slice::from_raw_parts_mut(loan.span.start.cast(), loan.span.rows) })
}

/// Calls `work` for each job, on the threads that run the CPU backend's blocks.
pub fn on_all_cores<Job>(
    jobs: impl ExactSizeIterator<Item = Job> + Send,
    work: impl Fn(Job) + Sync,
) {
    let (count, jobs) = (jobs.len(), std::sync::Mutex::new(jobs));
    let work = || core::iter::from_fn(|| super::lock(&jobs).next()).for_each(&work);
    #[cfg(not(any(gpu_math_device, gpu_math_cpu_build)))]
    crate::cpu::on_threads(count, &work);
    // The builds that make bitcode have no CPU backend, and run nothing.
    #[cfg(any(gpu_math_device, gpu_math_cpu_build))]
    let _ = (count, work);
}
