constexpr int HEIGHT = 8;

extern "C" __global__ void twin(const float* __restrict__ old, float* __restrict__ cells, int rows, int columns) {
    int column = blockIdx.x * blockDim.x + threadIdx.x, top = (blockIdx.y * blockDim.y + threadIdx.y) * HEIGHT;
    if (column >= columns || top >= rows) return;
    int west = max(column - 1, 0), east = min(column + 1, columns - 1);
    auto at = [&](int row, int column) { return old[min(max(row, 0), rows - 1) * columns + column]; };
    float middle[HEIGHT + 2], sides[HEIGHT];
#pragma unroll
    for (int i = 0; i < HEIGHT + 2; i++) middle[i] = at(top + i - 1, column);
#pragma unroll
    for (int i = 0; i < HEIGHT; i++) sides[i] = __fadd_ru(at(top + i, west), at(top + i, east));
#pragma unroll
    for (int i = 0; i < HEIGHT; i++) {
        float around = __fadd_ru(__fadd_ru(middle[i], middle[i + 2]), sides[i]);
        if (top + i < rows) cells[(top + i) * columns + column] = __fmaf_ru(around, 0.125f, __fmul_ru(0.5f, middle[i + 1]));
    }
}
