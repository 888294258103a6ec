//! Working beside other CUDA code.

mod needs_gpu {
    use cudarc::driver::{CudaContext, DevicePtr};
    use gpu_math::prelude::*;

    use crate::Outcome;
    use crate::host::{SLOW, slowly_add};

    #[test]
    #[ignore = "needs a GPU"]
    fn cudarc_slices_are_arguments() -> Outcome {
        let (device, stream) = (Device::cuda(0)?, CudaContext::new(0)?.new_stream()?);
        let (x, mut y) = (stream.clone_htod(&[1u32, 2, 3])?, stream.alloc_zeros::<u32>(3)?);
        slowly_add::launch(&device, Grid::cover(3), SLOW, &x, &mut y)?;
        slowly_add::launch(&device, Grid::cover(1), SLOW, &x.slice(2..), &mut y.slice_mut(..1))?;
        assert_eq!(stream.clone_dtoh(&y)?, [8, 4, 6]);
        Ok(())
    }

    #[test]
    #[ignore = "needs a GPU"]
    fn a_foreign_stream_and_pointer_are_borrowed() -> Outcome {
        let (device, theirs) = (Device::cuda(0)?, CudaContext::new(0)?.new_stream()?);
        let memory = theirs.clone_htod(&[10u32, 20])?;
        // SAFETY: the stream is of the primary context, and both outlive their borrowers.
        let (stream, mut y) = unsafe {
            let stream = device.foreign_stream(theirs.cu_stream().cast())?;
            let y = stream.borrow(memory.device_ptr(&theirs).0 as *mut u32, 2);
            (stream, y)
        };
        slowly_add::launch(&stream, Grid::cover(2), SLOW, &device.upload(&[1, 2])?, &mut y)?;
        assert_eq!(theirs.clone_dtoh(&memory)?, [12, 24]);
        Ok(())
    }

    #[test]
    #[ignore = "needs a GPU and nvcc"]
    fn needs_nvcc_for_a_cuda_c_program_that_loads_our_ptx() -> Outcome {
        let folder = tempfile::tempdir()?;
        std::fs::write(folder.path().join("loader.cu"), include_str!("loader.cu"))?;
        std::fs::write(folder.path().join("kernel.ptx"), slowly_add::PTX)?;
        let run = |program: &str, arguments: &[&str]| {
            std::process::Command::new(program).args(arguments).current_dir(&folder).output()
        };
        let build = run("nvcc", &["loader.cu", "-o", "loader", "-lcuda"])?;
        assert!(build.status.success(), "{build:?}");
        let output = run("./loader", &[])?;
        assert_eq!(String::from_utf8_lossy(&output.stdout), "2 4 6\n", "{output:?}");
        Ok(())
    }
}
