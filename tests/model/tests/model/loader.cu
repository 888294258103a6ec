// Launches `slowly_add(steps: u32, x: &[u32], y: &mut Disjoint<u32>)` by the documented entry ABI.
#include <cstdio>
#include <cuda.h>

int main() {
    unsigned steps = 5, values[3] = {1, 2, 3}, *x, *y;
    size_t length = 3;
    void *arguments[] = {&steps, &x, &length, &y, &length};
    CUmodule module;
    CUfunction kernel;
    bool failed = cudaMalloc(&x, sizeof values) || cudaMalloc(&y, sizeof values)
        || cudaMemcpy(x, values, sizeof values, cudaMemcpyHostToDevice)
        || cudaMemset(y, 0, sizeof values)
        || cuModuleLoad(&module, "kernel.ptx")
        || cuModuleGetFunction(&kernel, module, "slowly_add")
        || cuLaunchKernel(kernel, 1, 1, 1, 32, 1, 1, 0, nullptr, arguments, nullptr)
        || cudaMemcpy(values, y, sizeof values, cudaMemcpyDeviceToHost);
    printf("%u %u %u\n", values[0], values[1], values[2]);
    return failed;
}
