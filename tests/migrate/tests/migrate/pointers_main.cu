// Launches nvcc's build of cuda/pointers.cu on the inputs of pointers.rs, and prints the outputs.

#include <cstdio>
#include <cstring>
#include <vector>

#include "../../cuda/pointers.cu"

template <class T> T* upload(std::vector<T> values) {
    T* memory;
    cudaMallocManaged(&memory, values.size() * sizeof(T));
    memcpy(memory, values.data(), values.size() * sizeof(T));
    return memory;
}

template <class T> void print(const T* values, int count) {
    cudaDeviceSynchronize();
    for (int i = 0; i < count; i++) printf("%d ", (int)values[i]);
}

int main() {
    std::vector<unsigned char> bytes(32);
    for (int i = 0; i < 32; i++) bytes[i] = i;
    int* out = upload<int>({0, 0, 0, 0});
    views<<<1, 2>>>(upload(bytes), 16, out);
    print(out, 4);

    int *pairs = upload<int>({1, 2, 3, 4}), *counts = upload<int>({1, 2});
    unsigned char* flags = upload<unsigned char>({1, 0, 1});
    fields<<<1, 2>>>((int2*)pairs, (Counter*)counts, (bool*)flags);
    print(pairs, 4), print(counts, 2), print(flags, 3);

    const int given[4] = {1, 2, 3, 4};
    cudaMemcpyToSymbol(gains, given, sizeof given);
    for (int* bias : {(int*)nullptr, upload<int>({100})}) {
        walk<<<1, 1>>>(upload<int>({3, 5, 9, 2}), bias, out);
        print(out, 3);
    }

    out = upload<int>({6, 0, 0, 0, 0, 0});
    locals<<<1, 1>>>(1.0f, out);
    print(out, 6);

    out = upload<int>({0});
    uncleared<<<1, 1>>>(4, out);
    print(out, 1);
    return cudaGetLastError() != cudaSuccess;
}
