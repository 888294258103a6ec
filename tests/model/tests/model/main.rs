//! The programming model. Each test of behaviour runs on the CPU, and under `needs_gpu` on a GPU.

type Outcome = anyhow::Result<()>;

/// Runs each function with each device, and assembles each kernel.
macro_rules! on_both_backends {
    (tests: $($test:ident),*; kernels: $($kernel:ty),* $(,)?) => {
        mod cpu {
            $(#[test]
            fn $test() -> crate::Outcome {
                super::$test(&gpu_math::Device::cpu())
            })*
        }

        mod needs_gpu {
            $(#[test]
            #[ignore = "needs a GPU"]
            fn $test() -> crate::Outcome {
                super::$test(&gpu_math::Device::cuda(0)?)
            })*
        }

        #[test]
        #[ignore = "needs ptxas"]
        fn needs_ptxas_to_assemble() -> crate::Outcome {
            for ptx in [$(<$kernel>::PTX),*] {
                assert!(ptx.contains(".entry"));
                gpu_math_test_support::assemble(ptx, "sm_70")?;
            }
            Ok(())
        }
    };
}

mod arguments;
mod atomics;
#[cfg(target_os = "linux")]
mod capture;
mod cooperation;
mod copies;
#[cfg(target_os = "linux")]
mod delivery;
#[cfg(target_os = "linux")]
mod driver;
mod functions;
mod grids;
mod host;
mod instructions;
mod interop;
mod meetings;
mod outputs;
mod panics;
mod plain_rust;
mod races;
mod statics;
mod waiting;
