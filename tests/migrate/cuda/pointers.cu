// Pointers and references that safe kernels can keep. `tests/migrate/pointers_main.cu` launches them too.

struct Block {
    short scale;
    unsigned char digits[2][3];
};

struct Tagged {
    union {
        short halves[2];
        int whole;
    };
};

struct Counter {
    int counts[2];
    __device__ void bump(int which) { counts[which] += 5; }
};

__constant__ int gains[2][2];
__device__ int visits;

// Each thread reads bytes as vectors, numbers and structs.
__global__ void views(const void* __restrict__ bytes, unsigned pitch, int* out) {
    const char* row = (const char*)bytes + threadIdx.x * pitch;
    int4 words = *(const int4*)row;
    const Block* block = reinterpret_cast<const Block*>(row) + 1;
    ((int2*)out)[threadIdx.x] = make_int2(((const Tagged*)row)[3].whole - words.x, block->scale + block->digits[1][threadIdx.x]);
}

// Two threads change the two fields of one element.
__global__ void fields(int2* pairs, Counter* counters, bool* flags) {
    if (threadIdx.x == 0) pairs[1].x += 10;
    else atomicAdd(&pairs[1].y, flags[0] ? 20 : 30);
    counters->bump(threadIdx.x);
    flags[threadIdx.x + 1] = threadIdx.x == 0;
}

__device__ const int* larger(const int* a, const int* b) {
    if (*b > *a) a = b;
    return a;
}

// A null pointer leaves the bias out.
__global__ void walk(const int* values, const int* bias, int* out) {
    const int* best = nullptr;
    for (const int* it = values; it != values + 4; it++) best = best ? larger(best, it) : it;
    out[0] = best - values;
    out[1] = *best + (bias == nullptr ? 0 : bias[0]);
    out[2] = gains[1][0] * ++visits;
}

template <class T> __device__ void exchange(T& a, T& b) {
    T old = a;
    a = b;
    b = old;
}

__device__ void split(int value, int* parts, int* sum) {
    parts[0] = value / 10;
    parts[1] = value % 10;
    *sum += parts[0] + parts[1];
}

// One function gets variables, and elements of a buffer.
__global__ void locals(float x, int* out) {
    int a = 47, sum = 100, parts[2];
    split(a, parts, &sum);
    exchange(a, out[0]);
    exchange(sum, a);
    split(a, out + 1, &a);
    int& last = out[3];
    last = a * 1000 + sum;
    Counter counter = {{1, 2}};
    counter.bump(1);
    out[4] = counter.counts[1] * 100 + parts[0] * 10 + parts[1];
    out[5] = *(int*)&x + ((unsigned char*)&x)[3];
}

// Neither array is cleared, since each is written first.
__global__ void uncleared(unsigned n, int* out) {
    int squares[300], stack[300], height = 0;
    for (unsigned i = 0; i < n; i++) squares[i] = i * i;
    for (unsigned i = 0; i < n; i++) stack[height++] = squares[i];
    while (height > 0) *out = *out * 10 + stack[--height];
}
