#define LOUD
#define OFFSET 10
#include "common.cuh"

__global__ void speak(int x, int* out) {
    out[0] = (Pair{1, 2} * 3.0f).sum();
    out[1] = amplified(x);
    out[2] = Gauge{x}.read();
    out[3] = area(x);
}
