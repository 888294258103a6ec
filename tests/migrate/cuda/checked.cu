// Kernels that need no `unsafe`.

struct Span {
    int first;
    short length;
    __device__ Span& operator+=(int step) { first += step; return *this; }
};

__device__ int total(const int* values, int count) {
    int sum = 0;
    for (int i = 0; i < count; i++) sum += values[i];
    return sum;
}

// Each thread moves its pointers to its own row.
__global__ void rows(const int* in, unsigned width, int* out) {
    const int* row = in + threadIdx.x * width;
    out += 2 * threadIdx.x;
    *out++ = total(row, width);
    out[0] = total(&row[1], 2);
}

__global__ void histogram(const unsigned char* __restrict__ bytes, unsigned count, int* bins) {
    __shared__ int own[2][2], all;
    if (threadIdx.x < 4) own[0][threadIdx.x] = all = 0;
    __syncthreads();
    for (unsigned i = threadIdx.x; i < count; i += blockDim.x) {
        atomicAdd(&own[bytes[i] / 2][bytes[i] % 2], 1);
        atomicMax(&all, bytes[i]);
    }
    __syncthreads();
    if (threadIdx.x < 2) bins[threadIdx.x] = total(own[threadIdx.x], 2) * 10 + all;
}

__device__ int bump(int* counter) { return ++*counter; }

// The right side of an assignment comes first, and a temporary is a copy.
__global__ void order(Span span, int* out) {
    out[out[0] & 3] = bump(out) + 10;
    span.length++;
    out[2] = (Span(span) += 100).first;
    out[3] = span.first + span.length;
}

template <class T> struct Scratch {
    __device__ operator T*() {
        extern __shared__ int words[];
        return (T*)words;
    }
};

// One memory under two types. Each thread reads the high word of the other's number.
__global__ void retyped(unsigned* out) {
    extern __shared__ unsigned char bytes[];
    double* numbers = Scratch<double>();
    numbers[threadIdx.x] = threadIdx.x + 1;
    __syncthreads();
    out[threadIdx.x] = reinterpret_cast<unsigned*>(bytes)[3 - 2 * threadIdx.x];
}

#define TIMES_4(x) x x x x

// What macros repeat becomes a loop.
__global__ void repeated(unsigned* out) {
    unsigned a = 1, b = 0;
    TIMES_4(TIMES_4({ TIMES_4(a += b; b += 2;) }))
    a *= 10;
    *out = a + b;
}

#define ROTATED(x, n) ((x) << (32 - (n)) | (x) >> (n))
#define SCHEDULE(i) w[i] = ROTATED(w[(i) - 2], 4) + (w[(i) - 1] >> 1);

// An element that one macro hands to another is one argument of the closure.
__global__ void schedule(unsigned* w) { SCHEDULE(2) SCHEDULE(3) SCHEDULE(4) }
