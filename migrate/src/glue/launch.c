// Makes a CUDA program launch the Rust kernels in place of its own. `link.flags` has the linker send
// the calls that nvcc generates here. The launch itself, its stream and its errors stay CUDA's.
//
// GPU_MATH_KERNELS=a,b  replaces only the kernels of these names.
// GPU_MATH_TRACE=1      names each kernel that is replaced, at its first launch.

#include <fnmatch.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kernels.h"

struct parameter {
    // The size of an element, if the Rust kernel also takes a length.
    size_t element_bytes;
    // For a `__constant__` or `__device__` variable: patterns for its symbol, and its size.
    const char *symbols[2];
    size_t bytes;
    // Whether the Rust kernel takes the variable's value, and not its address.
    int is_value;
};

struct translation {
    const char *name, *symbol;
    const struct gpu_math_kernel *code;
    size_t count;
    const struct parameter *parameters;
};

#include "table.h"

// A kernel or a variable, as the program has registered it.
struct registration {
    struct registration *next;
    void **module;
    const void *host;
    const char *symbol;
    size_t bytes;
    // The rest is for a kernel.
    cudaKernel_t original, replacement;
    const struct translation *translation;
    int is_decided;
};

static struct registration *kernels, *variables;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int matches(const char *pattern, const char *symbol) { return fnmatch(pattern, symbol, 0) == 0; }

static void add(struct registration **list, struct registration new) {
    struct registration *copy = malloc(sizeof new);
    if (!copy) abort();
    pthread_mutex_lock(&lock);
    new.next = *list;
    *copy = new;
    *list = copy;
    pthread_mutex_unlock(&lock);
}

static const void *find_variable(const struct registration *kernel, const struct parameter *parameter) {
    for (int choice = 0; choice < 2; choice++)
        for (const struct registration *it = variables; it; it = it->next)
            if (it->module == kernel->module && it->bytes == parameter->bytes && matches(parameter->symbols[choice], it->symbol))
                return it->host;
    return NULL;
}

static int is_chosen(const char *name) {
    const char *list = getenv("GPU_MATH_KERNELS");
    if (!list) return 1;
    for (size_t length; *list; list += length + (list[length] == ',')) {
        length = strcspn(list, ",");
        if (length == strlen(name) && strncmp(list, name, length) == 0) return 1;
    }
    return 0;
}

// Why a kernel cannot be replaced, or NULL if it can.
static const char *obstacle(const struct registration *kernel) {
    const struct translation *own = kernel->translation;
    const char *namesake = "several files have a kernel of that name";
    for (const struct translation *it = translations; it->name; it++)
        if (it != own && matches(it->symbol, kernel->symbol)) return namesake;
    for (const struct registration *it = kernels; it; it = it->next)
        if (it->translation == own && it->host != kernel->host) return namesake;
    for (size_t i = 0; i < own->count; i++)
        if (own->parameters[i].bytes && !find_variable(kernel, &own->parameters[i]))
            return "it uses a variable that is managed, or that the host cannot name";
    return NULL;
}

static cudaError_t decide(struct registration *kernel) {
    const char *name = kernel->translation->name, *reason = obstacle(kernel);
    if (is_chosen(name) && reason) {
        fprintf(stderr, "gpu-math: `%s` stays CUDA, since %s\n", name, reason);
    } else if (is_chosen(name)) {
        cudaError_t error = gpu_math_load(kernel->translation->code, &kernel->replacement);
        if (error != cudaSuccess) return error;
        if (getenv("GPU_MATH_TRACE")) fprintf(stderr, "gpu-math: `%s` runs in Rust\n", name);
    }
    kernel->is_decided = 1;
    return cudaSuccess;
}

typedef cudaError_t launcher(const void *, dim3, dim3, void **, size_t, cudaStream_t);
launcher __real_cudaLaunchKernel, __real_cudaLaunchKernel_ptsz;

static cudaError_t launch_replacement(const struct registration *kernel, dim3 blocks, dim3 threads, void **given, size_t shared, cudaStream_t stream) {
    const struct translation *own = kernel->translation;
    void *arguments[2 * own->count + 1], **next = arguments;
    union { void *address; uint64_t value[2]; } held[own->count + 1];
    size_t lengths[own->count + 1];
    cudaError_t error = cudaSuccess;
    for (size_t i = 0; i < own->count && error == cudaSuccess; i++) {
        const struct parameter *it = &own->parameters[i];
        *next++ = it->bytes ? &held[i] : given[i];
        if (it->is_value) {
            // An earlier copy to the variable may still be in the stream.
            error = cudaMemcpyFromSymbolAsync(held[i].value, find_variable(kernel, it), it->bytes, 0, cudaMemcpyDeviceToHost, stream);
            if (error == cudaSuccess) error = cudaStreamSynchronize(stream);
        } else if (it->bytes) {
            error = cudaGetSymbolAddress(&held[i].address, find_variable(kernel, it));
        }
        if (it->element_bytes) {
            // C++ does not know how long a buffer is.
            lengths[i] = (it->bytes ? it->bytes : PTRDIFF_MAX) / it->element_bytes;
            // An empty buffer stands for a null pointer. Rust wants its address aligned, and not 0.
            if (!it->bytes && !*(void **)given[i]) {
                lengths[i] = 0;
                held[i].address = (void *)256;
                next[-1] = &held[i];
            }
            *next++ = &lengths[i];
        }
    }
    // The program has raised this limit only for the original. Static shared memory counts toward the default.
    if (error == cudaSuccess && shared > 0) {
        struct cudaFuncAttributes original;
        error = cudaFuncGetAttributes(&original, kernel->host);
        if (error == cudaSuccess && shared + original.sharedSizeBytes > 48 << 10)
            error = cudaFuncSetAttribute(kernel->replacement, cudaFuncAttributeMaxDynamicSharedMemorySize, original.maxDynamicSharedSizeBytes);
    }
    if (error != cudaSuccess) return error;
    return __real_cudaLaunchKernel(kernel->replacement, blocks, threads, arguments, shared, stream);
}

// `key` is the kernel's host function or its handle. `implicit` is what the null stream stands for.
static cudaError_t launch(launcher *original, cudaStream_t implicit, const void *key, dim3 blocks, dim3 threads, void **arguments, size_t shared, cudaStream_t stream) {
    pthread_mutex_lock(&lock);
    struct registration *kernel = key ? kernels : NULL;
    while (kernel && kernel->host != key && kernel->original != key) kernel = kernel->next;
    cudaError_t error = kernel && !kernel->is_decided ? decide(kernel) : cudaSuccess;
    pthread_mutex_unlock(&lock);
    if (error != cudaSuccess) return error;
    if (!kernel || !kernel->replacement) return original(key, blocks, threads, arguments, shared, stream);
    return launch_replacement(kernel, blocks, threads, arguments, shared, stream ? stream : implicit);
}

#define WRAP_LAUNCH(name, implicit)                                                                                    \
    launcher __real_##name;                                                                                            \
    cudaError_t __wrap_##name(const void *key, dim3 blocks, dim3 threads, void **arguments, size_t shared, cudaStream_t stream) { \
        return launch(__real_##name, implicit, key, blocks, threads, arguments, shared, stream);                       \
    }
WRAP_LAUNCH(cudaLaunchKernel, NULL)
WRAP_LAUNCH(cudaLaunchKernel_ptsz, cudaStreamPerThread)

#if CUDART_VERSION >= 13000
WRAP_LAUNCH(__cudaLaunchKernel, NULL)
WRAP_LAUNCH(__cudaLaunchKernel_ptsz, cudaStreamPerThread)

cudaError_t __real___cudaGetKernel(cudaKernel_t *, const void *);
cudaError_t __wrap___cudaGetKernel(cudaKernel_t *handle, const void *host) {
    cudaError_t error = __real___cudaGetKernel(handle, host);
    pthread_mutex_lock(&lock);
    for (struct registration *it = kernels; it && error == cudaSuccess; it = it->next)
        if (it->host == host) it->original = *handle;
    pthread_mutex_unlock(&lock);
    return error;
}
#endif

void __real___cudaRegisterFunction(void **, const char *, char *, const char *, int, void *, void *, void *, void *, int *);
void __wrap___cudaRegisterFunction(void **module, const char *host, char *device, const char *symbol, int limit, void *thread, void *block, void *threads, void *blocks, int *lanes) {
    __real___cudaRegisterFunction(module, host, device, symbol, limit, thread, block, threads, blocks, lanes);
    const struct translation *it = translations;
    while (it->name && !matches(it->symbol, symbol)) it++;
    if (it->name) add(&kernels, (struct registration){.module = module, .host = host, .symbol = symbol, .translation = it});
}

void __real___cudaRegisterVar(void **, char *, char *, const char *, int, size_t, int, int);
void __wrap___cudaRegisterVar(void **module, char *host, char *device, const char *symbol, int is_extern, size_t bytes, int is_constant, int is_global) {
    __real___cudaRegisterVar(module, host, device, symbol, is_extern, bytes, is_constant, is_global);
    add(&variables, (struct registration){.module = module, .host = host, .symbol = symbol, .bytes = bytes});
}
