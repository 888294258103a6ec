// CUB's inexact algorithms, as a shared library. Those with a result copy it to the host, as ours do.
#include <cub/cub.cuh>

static void *workspace;
static size_t workspace_bytes = 64 << 20;
static void *result;

struct Above {
    float limit;
    __device__ bool operator()(float x) const { return x > limit; }
};

template <class T> static T read_result() {
    T value{};
    cudaMemcpy(&value, result, sizeof value, cudaMemcpyDeviceToHost);
    return value;
}

template <class F> static double sum(const void *x, int len) {
    cub::DeviceReduce::Sum(workspace, workspace_bytes, (const F *)x, (F *)result, len);
    return read_result<F>();
}

template <class F> __global__ void deposit(const unsigned *bins, const F *x, int len, F *totals) {
    int i = blockIdx.x * 256 + threadIdx.x;
    if (i < len) atomicAdd(totals + bins[i], x[i]);
}

extern "C" {
int start() { return cudaMalloc(&workspace, workspace_bytes) || cudaMalloc(&result, 8); }

int last_error() { return cudaGetLastError(); }

double sum_of(int size, const void *x, int len) { return size == 4 ? sum<float>(x, len) : sum<double>(x, len); }

void scan_floats(const float *x, float *out, int len) {
    cub::DeviceScan::InclusiveSum(workspace, workspace_bytes, x, out, len);
}

int select_floats(const float *x, float *out, int len, float limit) {
    cub::DeviceSelect::If(workspace, workspace_bytes, x, out, (int *)result, len, Above{limit});
    return read_result<int>();
}

void scatter_add(int size, const unsigned *bins, const void *x, int len, void *totals) {
    int blocks = (len + 255) / 256;
    if (size == 4) deposit<<<blocks, 256>>>(bins, (const float *)x, len, (float *)totals);
    else deposit<<<blocks, 256>>>(bins, (const double *)x, len, (double *)totals);
}
}
