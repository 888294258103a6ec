// Inline PTX as libraries write it. The copies need sm_80.

use gpu_math::cuda_c::{At, c_void, from_shared_address, make_uint4, offset_of, uint2, uint4};
use gpu_math::{Scatter, gpu_math, kernel, raw_shared, thread};

use crate::cuda_library::{
    cvta_generic_to_shared, ptx_add_s32, ptx_add_u32_cc, ptx_addc_u32, ptx_and_pred,
    ptx_atom_add_u32, ptx_cp_async, ptx_cp_async_commit_group, ptx_cp_async_wait_group,
    ptx_cvt_f32_f16, ptx_cvt_rn_f16x2_f32, ptx_fma_rn_f16x2, ptx_high_b32, ptx_ld_v4_u32,
    ptx_ld_volatile_s8, ptx_low_b32, ptx_mad_lo_u32_cc, ptx_madc_hi_u32, ptx_membar_gl,
    ptx_rsqrt_approx_ftz_f32, ptx_selp_s32, ptx_setp_lt_s32, ptx_setp_ne_b32,
    ptx_shfl_sync_bfly_b32, ptx_shfl_sync_up_b32, ptx_st_volatile_v4_b32, ptx_sub_s32,
    ptx_sub_u32_cc, ptx_subc_u32, ptx_xor_b32,
};

#[inline]
#[gpu_math]
pub unsafe fn shared_address_void_ptr(pointer: *const c_void) -> u32 {
    cvta_generic_to_shared(pointer) as u32
}

#[kernel]
#[gpu_math]
pub fn predicates(n: i32, out: &Scatter<i32>) {
    let operand = out.get(1);
    let operand_2 = n;
    let operand_3 = n & 1;
    let register = ptx_setp_lt_s32(operand_2, 10);
    let register_2 = ptx_setp_ne_b32(operand_3 as u32, 0);
    let register_3 = ptx_and_pred(register, !register_2);
    let register_4 = ptx_selp_s32(100, 200, register_3);
    let mut register_5 = operand;
    if register {
        register_5 = ptx_add_s32(operand as u32, 1) as i32;
    }
    let register_6 = register_5;
    let mut register_7 = register_6;
    if !register {
        register_7 = ptx_sub_s32(register_6 as u32, 1) as i32;
    }
    let register_8 = register_7;
    out.set(0, register_4);
    out.set(1, register_8);
}

// The sum and the difference of two numbers of 64 bits, and the product of their low words plus the first.
#[kernel]
#[gpu_math]
pub fn carries(a: uint2, b: uint2, out: &Scatter<uint2>) {
    let operand = a.x;
    let operand_2 = a.y;
    let operand_3 = b.x;
    let operand_4 = b.y;
    let results = ptx_add_u32_cc(operand, operand_3);
    let register = results.value;
    let register_2 = results.carry;
    let results_2 = ptx_addc_u32(operand_2, operand_4, register_2);
    let register_3 = results_2.value;
    out.offset(0).set_field::<u32>(offset_of!(uint2, x), register);
    out.offset(0).set_field::<u32>(offset_of!(uint2, y), register_3);
    let operand_5 = a.x;
    let operand_6 = a.y;
    let operand_7 = b.x;
    let operand_8 = b.y;
    let results_3 = ptx_sub_u32_cc(operand_5, operand_7);
    let register_4 = results_3.value;
    let register_5 = results_3.carry;
    let results_4 = ptx_subc_u32(operand_6, operand_8, register_5);
    let register_6 = results_4.value;
    out.offset(1).set_field::<u32>(offset_of!(uint2, x), register_4);
    out.offset(1).set_field::<u32>(offset_of!(uint2, y), register_6);
    let operand_9 = a.x;
    let operand_10 = a.y;
    let operand_11 = b.x;
    let results_5 = ptx_mad_lo_u32_cc(operand_9, operand_11, operand_9);
    let register_7 = results_5.value;
    let register_8 = results_5.carry;
    let results_6 = ptx_madc_hi_u32(operand_9, operand_11, operand_10, register_8);
    let register_9 = results_6.value;
    let register_10 = results_6.carry;
    let results_7 = ptx_addc_u32(0, 0, register_10);
    let register_11 = results_7.value;
    let register_12 = ptx_xor_b32(register_7, register_11);
    out.offset(2).set_field::<u32>(offset_of!(uint2, x), register_12);
    out.offset(2).set_field::<u32>(offset_of!(uint2, y), register_9);
}

// `data` has 12 words, of which the first four are the input.
/// # Safety
/// The arguments and the grid must be valid for the CUDA kernel.
/// It has no safe form, since it stores a pointer, or passes one to a function of CUDA (assembly.cu:29).
#[kernel]
#[gpu_math]
pub unsafe fn staged(copies: i32, data: *mut u32) {
    let stage: *mut uint4 = raw_shared!([uint4; 3]).cast();
    *stage.at(2) = make_uint4(7, 7, 7, 7);
    let start = shared_address_void_ptr(stage.cast::<c_void>());
    let mut a: u32 = 0;
    let mut b: u32 = 0;
    let mut c: u32 = 0;
    let mut d: u32 = 0;
    ptx_cp_async(from_shared_address(start).cast::<i8>(), data.cast::<i8>().cast_const(), 16, 16);
    ptx_cp_async(
        from_shared_address(start).at(16).cast::<i8>(),
        data.cast::<i8>().cast_const(),
        16,
        5,
    );
    let operand = start.wrapping_add(32);
    let operand_2: *mut u32 = data;
    let operand_3 = copies;
    let register = ptx_setp_ne_b32(operand_3 as u32, 0);
    if register {
        ptx_cp_async(
            from_shared_address(operand).cast::<i8>(),
            operand_2.cast::<u8>().at(4).cast::<i8>().cast_const(),
            4,
            4,
        );
    }
    ptx_cp_async_commit_group();
    ptx_cp_async_wait_group(0);
    let operand_4 = start;
    let results = ptx_ld_v4_u32(from_shared_address(operand_4).cast::<uint4>().cast_const());
    let register_2 = results.x;
    let register_3 = results.y;
    let register_4 = results.z;
    let register_5 = results.w;
    a = register_2;
    b = register_3;
    c = register_4;
    d = register_5;
    let operand_5: *mut u32 = data;
    let operand_6 = a;
    let operand_7 = b;
    let operand_8 = c;
    let operand_9 = d;
    ptx_membar_gl();
    ptx_st_volatile_v4_b32(
        operand_5.cast::<u8>().at(16).cast::<u32>(),
        operand_9,
        operand_8,
        operand_7,
        operand_6,
    );
    let operand_10: *mut u32 = data;
    let register_6 = ptx_ld_volatile_s8(operand_10.cast::<u8>().at(16).cast::<i8>().cast_const());
    ptx_membar_gl();
    *data.at(8) = register_6 as u32;
    *data.at(9) = (*stage.at(1)).y.wrapping_add((*stage.at(1)).w);
    *data.at(10) = (*stage.at(2)).x;
    ptx_atom_add_u32(data.at(11), 30);
}

// Each lane adds the one two below it, within its group of eight.
#[kernel]
#[gpu_math]
pub fn segments(values: &Scatter<i32>) {
    let mut own = values.get(thread::thread_idx_x() as usize);
    let mut partner: i32 = 0;
    let results = ptx_shfl_sync_bfly_b32(own as u32, 16, 31, u32::MAX);
    partner = results.value as i32;
    let operand = own;
    let results_2 = ptx_shfl_sync_up_b32(operand as u32, 2, 6144, u32::MAX);
    let register = results_2.value;
    let register_2 = results_2.is_in_range;
    let mut register_3 = operand;
    if register_2 {
        register_3 = ptx_add_s32(operand as u32, register) as i32;
    }
    let register_4 = register_3;
    own = register_4;
    values.set(thread::thread_idx_x() as usize, own * 100 + partner);
}

#[kernel]
#[gpu_math]
pub fn packed_halves(high: f32, low: f32, out: &Scatter<u32>) {
    out.set(0, ptx_cvt_rn_f16x2_f32(high, low));
    out.set(1, ptx_fma_rn_f16x2(out.get(0), out.get(0), out.get(0)));
    let operand = out.get(1);
    let register = ptx_low_b32(operand);
    let register_2 = ptx_high_b32(operand);
    let register_3 = ptx_cvt_f32_f16(register_2);
    out.set(2, register_3.to_bits());
    out.set(3, ptx_rsqrt_approx_ftz_f32(high + low).to_bits());
}
