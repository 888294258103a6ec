#define OFFSET 20
#include "common.cuh"

__global__ void speak(int x, int* out) {
    out[0] = (Pair{1, 2} * 3.0).gap();
    out[1] = amplified(x);
    out[2] = Gauge{x}.read();
    out[3] = doubled(x);
}
