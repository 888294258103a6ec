// Any shape with fewer than 2^31 elements: 8 by 8 sums in registers, and two shared tiles in turn.

constexpr int SIDE = 128, DEPTH = 8, QUADS = SIDE / 4;

extern "C" __global__ void __launch_bounds__(256, 2)
twin(int rows, int inner, int columns, const float* __restrict__ a, const float* __restrict__ b, float* __restrict__ c) {
    __shared__ float4 a_tiles[2][DEPTH][QUADS + 1], b_tiles[2][DEPTH][QUADS];
    int own = threadIdx.x, top = blockIdx.y * SIDE, left = blockIdx.x * SIDE;
    int a_term = own % DEPTH, a_quad = own / DEPTH, b_term = own / QUADS, b_quad = own % QUADS;
    int a_row = top + 4 * a_quad, b_column = left + 4 * b_quad;
    float sums[8][8] = {}, a_next[4], b_next[4];

    auto fetch = [&](int first) {
#pragma unroll
        for (int i = 0; i < 4; i++) {
            a_next[i] = a_row + i < rows && first + a_term < inner ? a[(a_row + i) * inner + first + a_term] : 0;
            b_next[i] = first + b_term < inner && b_column + i < columns ? b[(first + b_term) * columns + b_column + i] : 0;
        }
    };

    fetch(0);
    for (int first = 0, half = 0; first < inner; first += DEPTH, half ^= 1) {
        a_tiles[half][a_term][a_quad] = {a_next[0], a_next[1], a_next[2], a_next[3]};
        b_tiles[half][b_term][b_quad] = {b_next[0], b_next[1], b_next[2], b_next[3]};
        __syncthreads();
        fetch(first + DEPTH);
#pragma unroll
        for (int term = 0; term < DEPTH; term++) {
            float4 p = a_tiles[half][term][own / 16], q = a_tiles[half][term][own / 16 + QUADS / 2];
            float4 r = b_tiles[half][term][own % 16], s = b_tiles[half][term][own % 16 + QUADS / 2];
            float column[] = {p.x, p.y, p.z, p.w, q.x, q.y, q.z, q.w}, row[] = {r.x, r.y, r.z, r.w, s.x, s.y, s.z, s.w};
#pragma unroll
            for (int i = 0; i < 64; i++) sums[i / 8][i % 8] = __fmaf_ru(column[i / 8], row[i % 8], sums[i / 8][i % 8]);
        }
    }

    auto place = [](int thread, int index) { return index / 4 * (SIDE / 2) + thread * 4 + index % 4; };
#pragma unroll
    for (int i = 0; i < 64; i++) {
        int row = top + place(own / 16, i / 8), column = left + place(own % 16, i % 8);
        if (row < rows && column < columns) c[row * columns + column] = sums[i / 8][i % 8];
    }
}
