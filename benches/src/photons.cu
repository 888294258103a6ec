// The twin of photons.rs, with the same random numbers.

typedef unsigned long long u64;

// Philox4x32-10. The key is a hash of the seed, and the stream is the high half of the counter.
struct Philox {
    u64 key, stream, spare;
    unsigned block = 0;
    bool has_spare = false;

    __device__ Philox(u64 seed, u64 stream) : stream(stream) {
        seed = (seed ^ seed >> 30) * 0xbf58476d1ce4e5b9;
        seed = (seed ^ seed >> 27) * 0x94d049bb133111eb;
        key = seed ^ seed >> 31;
    }

    __device__ u64 next() {
        has_spare = !has_spare;
        if (!has_spare) return spare;
        uint4 c = {block++, 0, (unsigned)stream, (unsigned)(stream >> 32)};
        uint2 k = {(unsigned)key, (unsigned)(key >> 32)};
#pragma unroll
        for (int round = 0; round < 10; round++, k.x += 0x9e3779b9, k.y += 0xbb67ae85) {
            u64 a = (u64)0xd2511f53 * c.x, b = (u64)0xcd9e8d57 * c.z;
            c = {(unsigned)(b >> 32) ^ c.y ^ k.x, (unsigned)b, (unsigned)(a >> 32) ^ c.w ^ k.y, (unsigned)a};
        }
        spare = (u64)c.w << 32 | c.z;
        return (u64)c.y << 32 | c.x;
    }

    __device__ double uniform() { return (next() >> 11) * 0x1p-53; }
};

extern "C" __global__ void twin(u64 seed, double2* __restrict__ amplitudes, size_t n) {
    size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    Philox rng(seed, i);
    double x = 0, y = 0, z = 0, path = 0, sine, cosine;
    for (int k = 0; k < 16; k++) {
        double u = rng.uniform(), v = rng.uniform(), w = rng.uniform();
        double step = -log(1 - u), mu = 2 * v - 1, radius = sqrt(1 - mu * mu);
        sincos(6.283185307179586 * w, &sine, &cosine);
        x += radius * cosine * step, y += radius * sine * step, z += mu * step;
        path += step;
    }
    double weight = exp(-0.051 * path) / pow(1 + sqrt(x * x + y * y + z * z), 1.5);
    double re = weight * cos(path), im = weight * sin(path);
    amplitudes[i] = {re * 0.6 - im * 0.8, re * 0.8 + im * 0.6};
}
