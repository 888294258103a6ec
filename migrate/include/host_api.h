// Host code is never translated, but the launches in it instantiate kernel templates.
#pragma once

typedef enum cudaError { cudaSuccess } cudaError_t;
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
enum cudaMemcpyKind {
    cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault
};
struct cudaExtent { size_t width, height, depth; };
struct cudaPitchedPtr { void* ptr; size_t pitch, xsize, ysize; };
struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem, sharedMemPerBlock, sharedMemPerMultiprocessor;
    int major, minor, warpSize, multiProcessorCount, maxThreadsPerBlock, maxThreadsPerMultiProcessor;
    int maxThreadsDim[3], maxGridSize[3], clockRate;
};
const char* cudaGetErrorString(cudaError_t);
cudaError_t cudaMalloc(...), cudaMallocHost(...), cudaMallocManaged(...), cudaFree(...), cudaFreeHost(...);
cudaError_t cudaMemcpy(...), cudaMemcpyAsync(...), cudaMemset(...), cudaMemsetAsync(...);
cudaError_t cudaGetLastError(), cudaPeekAtLastError(), cudaDeviceSynchronize(), cudaThreadSynchronize();
cudaError_t cudaGetDevice(...), cudaSetDevice(...), cudaGetDeviceProperties(...), cudaStreamSynchronize(...);
cudaError_t cudaEventCreate(...), cudaEventRecord(...), cudaEventSynchronize(...), cudaEventElapsedTime(...);
