// Inline PTX as libraries write it. The copies need sm_80.
#include <cuda_fp16.h>

__global__ void predicates(int n, int* out) {
    asm("{ .reg .pred small, odd, both;\n"
        "setp.lt.s32 small, %2, 10;\n"
        "setp.ne.b32 odd, %3, 0;\n"
        "and.pred both, small, !odd;\n"
        "selp.s32 %0, 100, 200, both;\n"
        "@small add.s32 %1, %1, 1;\n"
        "@!small sub.s32 %1, %1, 1; }" : "=r"(out[0]), "+r"(out[1]) : "r"(n), "r"(n & 1));
}

// The sum and the difference of two numbers of 64 bits, and the product of their low words plus the first.
__global__ void carries(uint2 a, uint2 b, uint2* out) {
    asm("add.cc.u32 %0, %2, %4; addc.u32 %1, %3, %5;" : "=r"(out[0].x), "=r"(out[0].y) : "r"(a.x), "r"(a.y), "r"(b.x), "r"(b.y));
    asm("sub.cc.u32 %0, %2, %4; subc.u32 %1, %3, %5;" : "=r"(out[1].x), "=r"(out[1].y) : "r"(a.x), "r"(a.y), "r"(b.x), "r"(b.y));
    asm("{ .reg .u32 low, top; mad.lo.cc.u32 low, %2, %4, %2; madc.hi.cc.u32 %1, %2, %4, %3; addc.u32 top, 0, 0; xor.b32 %0, low, top; }"
        : "=r"(out[2].x), "=r"(out[2].y) : "r"(a.x), "r"(a.y), "r"(b.x));
}

__device__ unsigned shared_address(const void* pointer) { return __cvta_generic_to_shared(pointer); }

// `data` has 12 words, of which the first four are the input.
__global__ void staged(int copies, unsigned* data) {
    __shared__ uint4 stage[3];
    stage[2] = make_uint4(7, 7, 7, 7);
    unsigned start = shared_address(stage), a, b, c, d;
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16;" ::"r"(start), "l"(data));
    asm volatile("cp.async.ca.shared.global [%0+16], [%1], %2, %3;" ::"r"(start), "l"(data), "n"(16), "r"(5));
    asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p cp.async.ca.shared.global [%0], [%1+4], 4; }" ::"r"(start + 32), "l"(data), "r"(copies));
    asm volatile("cp.async.commit_group; cp.async.wait_group 0;" ::: "memory");
    asm volatile("ld.shared.v4.u32 {%0, %1, %2, %3}, [%4];" : "=r"(a), "=r"(b), "=r"(c), "=r"(d) : "r"(start));
    asm volatile("st.release.gpu.global.v4.b32 [%0+16], {%4, %3, %2, %1};" ::"l"(data), "r"(a), "r"(b), "r"(c), "r"(d) : "memory");
    asm volatile("ld.acquire.gpu.global.s8 %0, [%1+16];" : "=r"(data[8]) : "l"(data) : "memory");
    data[9] = stage[1].y + stage[1].w;
    data[10] = stage[2].x;
    asm volatile("red.relaxed.gpu.global.add.u32 [%0], %1;" ::"l"(data + 11), "r"(30) : "memory");
}

// Each lane adds the one two below it, within its group of eight.
__global__ void segments(int* values) {
    int own = values[threadIdx.x], partner;
    asm volatile("shfl.sync.bfly.b32 %0, %1, 16, 0x1f, 0xffffffff;" : "=r"(partner) : "r"(own));
    asm volatile("{ .reg .b32 below; .reg .pred p;\n"
                 "shfl.sync.up.b32 below|p, %0, 2, 0x1800, -1;\n"
                 "@p add.s32 %0, %0, below; }" : "+r"(own));
    values[threadIdx.x] = own * 100 + partner;
}

__global__ void packed_halves(float high, float low, unsigned* out) {
    asm("cvt.rn.f16x2.f32 %0, %1, %2;" : "=r"(out[0]) : "f"(high), "f"(low));
    asm("fma.rn.f16x2 %0, %1, %1, %1;" : "=r"(out[1]) : "r"(out[0]));
    asm("{ .reg .b16 a, b; mov.b32 {a, b}, %1; cvt.f32.f16 %0, b; }" : "=r"(out[2]) : "r"(out[1]));
    asm("rsqrt.approx.ftz.f32 %0, %1;" : "=r"(out[3]) : "f"(high + low));
}
