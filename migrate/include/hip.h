// <hip/hip_runtime.h>, as hipcc has it for NVIDIA's GPUs. Device functions have CUDA's names.
#pragma once

#define __HIPCC__
#define __HIP_PLATFORM_NVIDIA__
#define __HIP_DEVICE_COMPILE__ 1

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(name) name
#define HIP_DYNAMIC_SHARED(type, name) extern __shared__ type name[];
#define __HIP_LAUNCH(blocks, threads, bytes, stream, ...) <<<blocks, threads, bytes, stream>>>(__VA_ARGS__)
#define hipLaunchKernelGGL(kernel, ...) kernel __HIP_LAUNCH(__VA_ARGS__)

typedef cudaError_t hipError_t;
typedef cudaStream_t hipStream_t;
typedef cudaEvent_t hipEvent_t;
typedef cudaDeviceProp hipDeviceProp_t;
typedef cudaTextureObject_t hipTextureObject_t;
constexpr hipError_t hipSuccess = cudaSuccess;
enum hipMemcpyKind { hipMemcpyHostToHost, hipMemcpyHostToDevice, hipMemcpyDeviceToHost, hipMemcpyDeviceToDevice, hipMemcpyDefault };
const char* hipGetErrorString(hipError_t);
hipError_t hipMalloc(...), hipHostMalloc(...), hipMallocManaged(...), hipFree(...), hipHostFree(...);
hipError_t hipMemcpy(...), hipMemcpyAsync(...), hipMemset(...), hipMemsetAsync(...);
hipError_t hipGetLastError(), hipPeekAtLastError(), hipDeviceSynchronize();
hipError_t hipGetDevice(...), hipSetDevice(...), hipGetDeviceProperties(...), hipStreamSynchronize(...);
hipError_t hipEventCreate(...), hipEventRecord(...), hipEventSynchronize(...), hipEventElapsedTime(...);
