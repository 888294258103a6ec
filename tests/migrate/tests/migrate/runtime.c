// Stands in for the CUDA runtime under cuda/program.cu. It computes what the PTX of each Rust kernel would,
// from the arguments as docs/interop.md lays them out. The program's own kernels do nothing.

#include <assert.h>
#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define ARGUMENT(type, position) (*(type *)arguments[position])

struct CUkern_st { const char *entry; int parameters; };
static struct CUstream_st { int unused; } only_stream;
static dim3 pushed_blocks, pushed_threads;
static cudaStream_t pushed_stream;

void **__cudaRegisterFatBinary(void *binary) { return binary; }
void __cudaRegisterFatBinaryEnd() {}
void __cudaUnregisterFatBinary() {}
void __cudaRegisterFunction() {}
void __cudaRegisterVar() {}
char __cudaInitModule() { return 1; }
cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *host) { *kernel = calloc(1, sizeof **kernel); return 0; }
cudaError_t __cudaLaunchKernel() { puts("original"); return 0; }
cudaError_t __cudaLaunchKernel_ptsz() { abort(); }
cudaError_t cudaLaunchKernel_ptsz() { abort(); }
unsigned __cudaPushCallConfiguration(dim3 blocks, dim3 threads, size_t shared, cudaStream_t stream) {
    pushed_blocks = blocks, pushed_threads = threads, pushed_stream = stream;
    return 0;
}
cudaError_t __cudaPopCallConfiguration(dim3 *blocks, dim3 *threads, size_t *shared, cudaStream_t *stream) {
    *blocks = pushed_blocks, *threads = pushed_threads, *shared = 0, *stream = pushed_stream;
    return 0;
}

cudaError_t cudaGetLastError(void) { return 0; }
cudaError_t cudaStreamCreate(cudaStream_t *stream) { *stream = &only_stream; return 0; }
cudaError_t cudaStreamSynchronize(cudaStream_t stream) { return stream != &only_stream; }
cudaError_t cudaMalloc(void **memory, size_t bytes) { *memory = malloc(bytes); return 0; }
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *function) { abort(); }
cudaError_t cudaFuncSetAttribute(const void *function, enum cudaFuncAttribute attribute, int value) { abort(); }
cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) { *address = (void *)symbol; return 0; }
cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind, cudaStream_t stream) {
    memcpy(to, from, bytes);
    return stream != &only_stream;
}
cudaError_t cudaMemcpyToSymbolAsync(const void *to, const void *from, size_t bytes, size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return cudaMemcpyAsync((void *)to, from, bytes, kind, stream);
}
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const void *from, size_t bytes, size_t offset, enum cudaMemcpyKind kind, cudaStream_t stream) {
    return cudaMemcpyAsync(to, from, bytes, kind, stream);
}

cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *code, enum cudaJitOption *a, void **b, unsigned c, enum cudaLibraryOption *d, void **e, unsigned f) {
    *library = (cudaLibrary_t)code;
    return 0;
}
cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *entry) {
    const char *start = strstr((const char *)library, ".entry ") + strlen(".entry "), *end = strchr(start, ')');
    *kernel = calloc(1, sizeof **kernel);
    (*kernel)->entry = entry;
    for (const char *it = start; (it = strstr(it + 1, ".param")) && it < end;) (*kernel)->parameters++;
    return strncmp(start, entry, strlen(entry)) != 0;
}

cudaError_t cudaLaunchKernel(const void *function, dim3 blocks, dim3 threads, void **arguments, size_t shared, cudaStream_t stream) {
    const struct CUkern_st *kernel = function;
    assert(stream == &only_stream && blocks.x == 1);
    for (unsigned i = 0; i < threads.x; i++) {
        if (strcmp(kernel->entry, "weigh") == 0) {
            assert(kernel->parameters == 8 && ARGUMENT(size_t, 1) > i && ARGUMENT(size_t, 6) == 2);
            ARGUMENT(int *, 3)[i] = ARGUMENT(int *, 0)[i] * ARGUMENT(int *, 5)[i] * ARGUMENT(int, 2) + ARGUMENT(int, 7);
        } else {
            assert(kernel->parameters == 4 && ARGUMENT(size_t, 3) == 1);
            ARGUMENT(int *, 0)[i] += *ARGUMENT(unsigned *, 2) + 1;
        }
    }
    return 0;
}
