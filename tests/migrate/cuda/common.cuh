// A header that means something else in each of the files that include it.

struct Pair {
    float x, y;
    __device__ float sum() const { return x + y; }
    __device__ float gap() const { return y - x; }
};

__device__ inline Pair operator*(Pair pair, float k) { return {pair.x * k, pair.y * k}; }
__device__ inline Pair operator*(Pair pair, double k) { return {pair.x, pair.y * (float)k}; }

__device__ inline int gain() {
#ifdef LOUD
    return 100;
#else
    return 2;
#endif
}

__device__ inline int amplified(int x) { return x * gain(); }

struct Gauge {
    int level;
    __device__ int read() const { return level + OFFSET; }
};

const int width = 3;
__device__ inline int area(int height) { return width * height; }
__device__ inline int doubled(int WIDTH) { return WIDTH + WIDTH; }

static __global__ void seven(int* out) { out[0] = 7; }
