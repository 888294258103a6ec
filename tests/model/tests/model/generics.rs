//! Generic kernels, their instances, and host code that is written once for them all.

use std::ops::Add;

use bytemuck::Pod;
use gpu_math::Error;
use gpu_math::prelude::*;

use crate::Outcome;

gpu_math_test_support::on_both_backends! {
    tests: one_launch_serves_each_type_and_policy, a_constant_may_set_the_layout_and_the_bounds,
        types_with_one_name_have_their_own_instances, a_missing_instance_names_the_remedy
}

#[kernel]
#[gpu_math(policy = P)]
fn shift<P: Policy, T>(by: T, values: &mut Disjoint<T>)
where
    T: Pod + Add<Output = T>,
{
    values.owned().for_each(|(_, value)| *value = *value + by);
}

gpu_math::instances!(shift<Rd, f32>, shift<Ru, f32>, shift::<Ru, f64>, shift<Rn, u8>);

fn sum<P: Policy, T: Pod + Add<Output = T>>(device: &Device, a: T, b: T) -> Result<T, Error> {
    let mut values = device.upload(&[a])?;
    shift::launch::<P, T>(device, Grid::cover(1), b, &mut values)?;
    Ok(values.to_vec()?[0])
}

fn one_launch_serves_each_type_and_policy(device: &Device) -> Outcome {
    assert_eq!(sum::<Rd, f32>(device, 1.0, 1e-20)?, 1.0);
    assert_eq!(sum::<Ru, f32>(device, 1.0, 1e-20)?, 1.0f32.next_up());
    assert_eq!(sum::<Ru, f64>(device, 1.0, 1e-20)?, 1.0f64.next_up());
    assert_eq!(sum::<Rn, u8>(device, 2, 3)?, 5);
    Ok(())
}

#[test]
fn each_instance_has_its_own_ptx() -> Outcome {
    let (down, up) = (shift::ptx::<Rd, f32>()?, shift::ptx::<Ru, f64>()?);
    assert!(down.contains(".entry shift_Rd_f32(") && down.contains("add.rm.f32"), "{down}");
    assert!(up.contains(".entry shift_Ru_f64(") && up.contains("add.rp.f64"), "{up}");
    Ok(())
}

#[kernel(max_threads = N)]
fn block_sizes<const N: usize>(out: &mut Disjoint<[usize; N]>) {
    let total = block::reduce(1, |a, b| a + b);
    out.owned().for_each(|(_, out)| *out = [total; N]);
}

gpu_math::instances!(block_sizes<2>, block_sizes<{ 2 * 16 }>);

fn a_constant_may_set_the_layout_and_the_bounds(device: &Device) -> Outcome {
    fn check<const N: usize>(device: &Device) -> Outcome {
        let mut out = device.zeros::<[usize; N]>(64)?;
        block_sizes::launch(device, Grid::cover(64), &mut out)?;
        assert_eq!(out.to_vec()?, [[N; N]; 64]);
        Ok(())
    }
    check::<2>(device)?;
    check::<32>(device)
}

trait Numbered {
    const NUMBER: u32;
}

#[kernel]
unsafe fn number<T: Numbered>(out: &Scatter<u32>) {
    out.set(0, T::NUMBER);
}

fn types_with_one_name_have_their_own_instances(device: &Device) -> Outcome {
    let mut out = device.zeros(1)?;
    {
        struct Local;
        impl Numbered for Local {
            const NUMBER: u32 = 1;
        }
        gpu_math::instances!(number<Local>);
        // SAFETY: the kernel asks for nothing.
        unsafe { number::launch::<Local>(device, Grid::new(1, 1), &mut out) }?;
        assert_eq!(out.to_vec()?, [1]);
    }
    struct Local;
    impl Numbered for Local {
        const NUMBER: u32 = 2;
    }
    gpu_math::instances!(number<Local>);
    // SAFETY: as above.
    unsafe { number::launch::<Local>(device, Grid::new(1, 1), &mut out) }?;
    assert_eq!(out.to_vec()?, [2]);
    Ok(())
}

fn a_missing_instance_names_the_remedy(device: &Device) -> Outcome {
    let error = sum::<Ftz<Rd>, f64>(device, 1.0, 2.0).unwrap_err();
    assert!(matches!(error, Error::NoInstance { .. }));
    let remedy = "add `gpu_math::instances!(shift<Ftz<Rd>, f64>);`";
    assert!(error.to_string().contains(remedy), "{error}");
    Ok(())
}
