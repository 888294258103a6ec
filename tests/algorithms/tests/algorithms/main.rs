//! Exact sums against big integers, and the other algorithms against their documented order.

mod accumulator;
mod oracle;
mod orders;
mod searches;
mod shared_sums;
mod sums;
mod terms;

use anyhow::Result;
use gpu_math::Device;

/// On the CPU, a test also runs with the kernels that are written for a GPU.
fn with_gpu_kernels_too(test: fn(&Device) -> Result<()>, device: &Device) -> Result<()> {
    test(device)?;
    if device.is_gpu() { Ok(()) } else { test(&Device::cpu_with_gpu_kernels()) }
}

/// Whether to take sizes that a debug build on the CPU is too slow for.
fn is_fast(device: &Device) -> bool {
    device.is_gpu() || !cfg!(debug_assertions)
}

/// The CPU runs none of the PTX, so no other test here would notice if it were empty.
#[test]
fn each_kernel_reads_its_parameters_and_writes_memory() {
    let kernels = gpu_math::__private::demanded_ptx();
    assert!(!kernels.is_empty());
    for (name, ptx) in kernels {
        let writes = ["st.global", "atom."].iter().any(|instruction| ptx.contains(instruction));
        assert!(ptx.contains("ld.param") && writes, "{name}:\n{ptx}");
    }
}

/// `compute-sanitizer` can mistake any other barrier for one that some threads miss.
#[test]
fn each_barrier_is_aligned() {
    let kernels = gpu_math::__private::demanded_ptx();
    assert!(kernels.iter().any(|(_, ptx)| ptx.contains("barrier.")));
    for (name, ptx) in kernels {
        let mut barriers = ptx.lines().filter(|line| line.contains("barrier."));
        assert!(barriers.all(|line| line.contains(".aligned")), "{name}");
    }
}

#[test]
#[ignore = "needs ptxas"]
fn needs_ptxas_to_assemble() {
    let mut kernels = gpu_math::__private::demanded_ptx();
    // One instance of each kernel keeps this quick.
    kernels.sort();
    kernels.dedup_by_key(|(name, _)| name.split('<').next());
    assert!(kernels.len() >= 11, "only {} kernels were compiled", kernels.len());
    for (name, ptx) in kernels {
        gpu_math_test_support::assemble(ptx, "sm_70")
            .unwrap_or_else(|error| panic!("{name}: {error}"));
    }
}
