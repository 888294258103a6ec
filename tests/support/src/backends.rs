//! Runs one test on the CPU and on a GPU.

/// Makes tests of functions that take a `&Device`, in the modules `cpu` and `needs_gpu`, and a test
/// that ptxas accepts each of the `kernels`.
///
/// With `runner`, each test calls that with the function and the device.
#[macro_export]
macro_rules! on_both_backends {
    (tests: $($test:ident),+ $(; kernels: $($kernel:ty),+)? $(,)?) => {
        $crate::on_both_backends!(runner: $crate::call; tests: $($test),+ $(; kernels: $($kernel),+)?);
    };
    (runner: $runner:path; tests: $($test:ident),+ $(; kernels: $($kernel:ty),+)? $(,)?) => {
        mod cpu {
            $(#[test]
            fn $test() -> impl std::process::Termination {
                $runner(super::$test, &gpu_math::Device::cpu())
            })+
        }

        mod needs_gpu {
            $(#[test]
            #[ignore = "needs a GPU"]
            fn $test() -> impl std::process::Termination {
                $runner(super::$test, &gpu_math::Device::cuda(0).unwrap())
            })+
        }

        $(#[test]
        #[ignore = "needs ptxas"]
        fn needs_ptxas_to_assemble() {
            for ptx in [$(<$kernel>::PTX),+] {
                assert!(ptx.contains(".entry"));
                $crate::assemble(ptx, "sm_70").unwrap();
            }
        })?
    };
}

/// The runner of [`on_both_backends!`] unless it is given another.
pub fn call<Device, Outcome>(test: fn(&Device) -> Outcome, device: &Device) -> Outcome {
    test(device)
}
