//! What only a GPU has: textures, surfaces, and its own instructions.

use cudarc::driver::sys;
use gpu_math::cuda_c::{float4, make_float4, make_uint4};
use gpu_math::{Device, Grid};
use gpu_math_migrate_tests::threads::{
    block_sums, greet, neighbours, paint, paint_stack, sample, sample_plane, sample_stack,
};
use gpu_math_migrate_tests::{
    assembly, dialects, lanes, libraries, modern, narrow, pointers, templates,
};

use crate::output;

fn texture(
    describe: impl FnOnce(&mut sys::CUDA_RESOURCE_DESC, &mut sys::CUDA_TEXTURE_DESC),
) -> u64 {
    let _context = gpu_math_test_support::Cuda::new().unwrap();
    // SAFETY: zero is a value of every field, and the driver checks the descriptions.
    unsafe {
        let (mut resource, mut sampler, mut texture) = (std::mem::zeroed(), std::mem::zeroed(), 0);
        describe(&mut resource, &mut sampler);
        sys::cuTexObjectCreate(&raw mut texture, &resource, &sampler, std::ptr::null())
            .result()
            .unwrap();
        texture
    }
}

#[test]
fn the_cpu_refuses_a_texture() {
    // SAFETY: it panics before it uses either argument.
    let launch =
        unsafe { sample::launch(&Device::cpu(), Grid::new(1, 1), 0, std::ptr::null_mut()) };
    assert!(launch.unwrap_err().to_string().contains("a texture object can be read only on a GPU"));
}

#[test]
#[ignore = "needs a GPU"]
fn needs_gpu_textures_fetch_and_filter() {
    let device = Device::cuda(0).unwrap();
    let memory = device.upload(&Vec::from_iter((0..256).map(|n| n as f32))).unwrap();
    let (pointer, format) = (memory.device_ptr(), sys::CUarray_format::CU_AD_FORMAT_FLOAT);

    let line = texture(|resource, _| {
        resource.resType = sys::CUresourcetype::CU_RESOURCE_TYPE_LINEAR;
        resource.res.linear = sys::CUDA_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_3 {
            devPtr: pointer,
            format,
            numChannels: 4,
            sizeInBytes: 1024,
        };
    });
    // SAFETY: the texture returns four floats, and there is an output for each thread.
    let out = output(&device, &[float4::ZERO; 2], |out| unsafe {
        sample::launch(&device, Grid::new(1, 2), line, out)
    });
    assert_eq!(out, [make_float4(0.0, 1.0, 2.0, 3.0), make_float4(4.0, 5.0, 6.0, 7.0)]);

    let plane = texture(|resource, sampler| {
        resource.resType = sys::CUresourcetype::CU_RESOURCE_TYPE_PITCH2D;
        resource.res.pitch2D = sys::CUDA_RESOURCE_DESC_st__bindgen_ty_1__bindgen_ty_4 {
            devPtr: pointer,
            format,
            numChannels: 1,
            width: 128,
            height: 2,
            pitchInBytes: 512,
        };
        sampler.filterMode = sys::CUfilter_mode::CU_TR_FILTER_MODE_LINEAR;
    });
    // SAFETY: the texture is a plane of floats. The point is between the columns 2 and 3 of row 1.
    let out = output(&device, &[0.0], |out| unsafe {
        sample_plane::launch(&device, Grid::new(1, 1), plane, 3.0, 1.5, out)
    });
    assert_eq!(out, [130.5]);
}

#[test]
#[ignore = "needs a GPU"]
fn needs_gpu_surfaces_hold_elements_of_each_size() {
    let (device, _context) =
        (Device::cuda(0).unwrap(), gpu_math_test_support::Cuda::new().unwrap());
    let shape = sys::CUDA_ARRAY3D_DESCRIPTOR {
        Width: 2,
        Height: 2,
        Depth: 0,
        Format: sys::CUarray_format::CU_AD_FORMAT_UNSIGNED_INT32,
        NumChannels: 4,
        Flags: sys::CUDA_ARRAY3D_SURFACE_LDST,
    };
    // SAFETY: zeros describe an array, and the driver checks the descriptions.
    let image = unsafe {
        let (mut resource, mut image): (sys::CUDA_RESOURCE_DESC, _) = (std::mem::zeroed(), 0);
        sys::cuArray3DCreate_v2(&raw mut resource.res.array.hArray, &shape).result().unwrap();
        sys::cuSurfObjectCreate(&raw mut image, &resource).result().unwrap();
        image
    };
    // SAFETY: the surface has the two rows of 32 bytes that the kernel uses.
    let out = output(&device, &[make_uint4(0, 0, 0, 0); 2], |out| unsafe {
        paint::launch(&device, Grid::new(1, 1), image, out)
    });
    assert_eq!(out, [make_uint4(5, 6, 0x3f80_0000, 0x0807_fffe), make_uint4(4, 2, 0x0807, 0xfe)]);
}

#[test]
#[ignore = "needs ptxas"]
fn needs_ptxas_to_assemble() {
    let others = [
        assembly::staged::PTX,
        assembly::packed_halves::PTX,
        dialects::groups::PTX,
        lanes::running_sums::PTX,
        modern::wide::PTX,
        modern::instructions::PTX,
        libraries::offsets::PTX,
        libraries::tally::PTX,
        modern::chosen::PTX,
        narrow::pairs::PTX,
        narrow::conversions::PTX,
        narrow::functions_bf16::PTX,
        sample_stack::PTX,
        paint::PTX,
        paint_stack::PTX,
        pointers::views::PTX,
        pointers::fields::PTX,
        pointers::walk::PTX,
        pointers::locals::PTX,
        pointers::uncleared::PTX,
        templates::roots_f64_64::PTX,
    ];
    for ptx in [sample::PTX, sample_plane::PTX, greet::PTX, neighbours::PTX, block_sums::PTX]
        .into_iter()
        .chain(others)
    {
        gpu_math_test_support::assemble(ptx, "sm_70").unwrap();
    }
}
