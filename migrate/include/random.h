// <curand_kernel.h>: the generators XORWOW and Philox, with cuRAND's states and its bits.
#pragma once

typedef struct curandStateXORWOW {
    unsigned d, v[5];
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
} curandStateXORWOW_t, curandState, curandState_t;

typedef struct curandStatePhilox4_32_10 {
    uint4 ctr, output;
    uint2 key;
    unsigned STATE;
    int boxmuller_flag, boxmuller_flag_double;
    float boxmuller_extra;
    double boxmuller_extra_double;
} curandStatePhilox4_32_10_t;

// XORWOW is Marsaglia's xorshift on 160 bits, plus a counter.
__device__ inline void __xorshift(unsigned* v) {
    unsigned oldest = v[0] ^ v[0] >> 2;
    for (int i = 0; i < 4; i++) v[i] = v[i + 1];
    v[4] ^= v[4] << 4 ^ oldest ^ oldest << 1;
}
__device__ inline unsigned curand(curandState* state) {
    __xorshift(state->v);
    state->d += 362437;
    return state->v[4] + state->d;
}

// A step is linear over GF(2). So n steps are a sum of the first 160, whose coefficients are those
// of x^n modulo the step's characteristic polynomial.
struct __xorwow_jump { unsigned words[5]; };
__device__ inline __xorwow_jump __xorwow_product(__xorwow_jump a, __xorwow_jump b) {
    const unsigned characteristic[5] = {0x60001, 0x8610030, 0x62121, 0xf3c0035, 0xf0e};
    __xorwow_jump product = {};
    for (int word = 4; word >= 0; word--)
        for (int bit = 31; bit >= 0; bit--) {
            unsigned overflows = -(product.words[4] >> 31), is_set = -(b.words[word] >> bit & 1), carry = 0;
            for (int i = 0; i < 5; i++) {
                unsigned old = product.words[i];
                product.words[i] = (old << 1 | carry) ^ characteristic[i] & overflows ^ a.words[i] & is_set;
                carry = old >> 31;
            }
        }
    return product;
}
__device__ inline void __xorwow_skip(curandState* state, __xorwow_jump jump, unsigned long long times) {
    if (times == 0) return;
    __xorwow_jump power = jump;
    for (int bit = 62 - __clzll(times); bit >= 0; bit--) {
        power = __xorwow_product(power, power);
        if (times >> bit & 1) power = __xorwow_product(power, jump);
    }
    unsigned sum[5] = {}, v[5];
    for (int i = 0; i < 5; i++) v[i] = state->v[i];
    for (int word = 0; word < 5; word++)
        for (int bit = 0; bit < 32; bit++) {
            for (int i = 0; i < 5; i++) sum[i] ^= v[i] & -(power.words[word] >> bit & 1);
            __xorshift(v);
        }
    for (int i = 0; i < 5; i++) state->v[i] = sum[i];
}
__device__ inline void skipahead(unsigned long long steps, curandState* state) {
    __xorwow_skip(state, {{2}}, steps);
    state->d += 362437 * unsigned(steps);
}
__device__ inline void skipahead_sequence(unsigned long long sequences, curandState* state) {
    // A sequence is 2^67 steps long.
    __xorwow_skip(state, {{0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}}, sequences);
}
__device__ inline void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset, curandState* state) {
    unsigned low = (unsigned(seed) ^ 0xaad26b49) * 1099087573u, high = (unsigned(seed >> 32) ^ 0xf7dcefdd) * 2591861531u;
    *state = {6615241 + low + high, {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
    skipahead_sequence(sequence, state);
    skipahead(offset, state);
}

// Philox, by Salmon and others, enciphers a counter of 128 bits. `STATE` is the next word of `output`.
__device__ inline uint4 curand_Philox4x32_10(uint4 block, uint2 key) {
    for (int round = 0; round < 10; round++) {
        unsigned long long first = 0xd2511f53ull * block.x, second = 0xcd9e8d57ull * block.z;
        block = {unsigned(second >> 32) ^ block.y ^ key.x, unsigned(second), unsigned(first >> 32) ^ block.w ^ key.y, unsigned(first)};
        key = {key.x + 0x9e3779b9, key.y + 0xbb67ae85};
    }
    return block;
}
__device__ inline void __philox_skip(curandStatePhilox4_32_10* state, unsigned long long sequences, unsigned long long blocks) {
    uint4 old = state->ctr;
    unsigned long long low = ((unsigned long long)old.y << 32 | old.x) + blocks;
    unsigned long long high = ((unsigned long long)old.w << 32 | old.z) + sequences + (low < blocks);
    state->ctr = {unsigned(low), unsigned(low >> 32), unsigned(high), unsigned(high >> 32)};
    state->output = curand_Philox4x32_10(state->ctr, state->key);
}
__device__ inline void skipahead(unsigned long long steps, curandStatePhilox4_32_10* state) {
    unsigned word = state->STATE + steps % 4;
    state->STATE = word % 4;
    __philox_skip(state, 0, steps / 4 + word / 4);
}
__device__ inline void skipahead_sequence(unsigned long long sequences, curandStatePhilox4_32_10* state) {
    __philox_skip(state, sequences, 0);
}
__device__ inline void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset, curandStatePhilox4_32_10* state) {
    *state = {{}, {}, {unsigned(seed), unsigned(seed >> 32)}, unsigned(offset % 4)};
    __philox_skip(state, sequence, offset / 4);
}
__device__ inline unsigned curand(curandStatePhilox4_32_10* state) {
    uint4 block = state->output;
    unsigned word = state->STATE;
    state->STATE = (word + 1) % 4;
    if (word == 3) __philox_skip(state, 0, 1);
    return word == 0 ? block.x : word == 1 ? block.y : word == 2 ? block.z : block.w;
}
__device__ inline uint4 curand4(curandStatePhilox4_32_10* state) {
    uint4 a = state->output;
    __philox_skip(state, 0, 1);
    uint4 b = state->output;
    unsigned word = state->STATE;
    return word == 0 ? a : word == 1 ? uint4{a.y, a.z, a.w, b.x} : word == 2 ? uint4{a.z, a.w, b.x, b.y} : uint4{a.w, b.x, b.y, b.z};
}

// Uniform numbers are in (0, 1].
__device__ inline float __uniform(unsigned bits) { return bits * 0x1p-32f + 0x1p-33f; }
__device__ inline double __uniform_double(unsigned low, unsigned high) {
    return ((unsigned long long)high << 21 ^ low) * 0x1p-53 + 0x1p-54;
}
template <class State> __device__ float curand_uniform(State* state) { return __uniform(curand(state)); }
__device__ inline double curand_uniform_double(curandState* state) {
    unsigned low = curand(state);
    return __uniform_double(low, curand(state));
}
__device__ inline double curand_uniform_double(curandStatePhilox4_32_10* state) { return curand(state) * 0x1p-32 + 0x1p-32; }
__device__ inline float4 curand_uniform4(curandStatePhilox4_32_10* state) {
    uint4 bits = curand4(state);
    return {__uniform(bits.x), __uniform(bits.y), __uniform(bits.z), __uniform(bits.w)};
}
__device__ inline double2 curand_uniform2_double(curandStatePhilox4_32_10* state) {
    uint4 bits = curand4(state);
    return {__uniform_double(bits.x, bits.y), __uniform_double(bits.z, bits.w)};
}

// Normal numbers come in pairs, by Box and Muller's method. A state keeps the second for the next call.
__device__ inline float2 __normal_pair(unsigned first, unsigned second) {
    const float turn = 0x1p-32f * 6.2831855f;
    float radius = sqrtf(-2 * logf(__uniform(first))), angle = second * turn + turn / 2;
    return {__sinf(angle) * radius, __cosf(angle) * radius};
}
template <class State> __device__ float2 curand_normal2(State* state) {
    unsigned first = curand(state);
    return __normal_pair(first, curand(state));
}
__device__ inline float4 curand_normal4(curandStatePhilox4_32_10* state) {
    uint4 bits = curand4(state);
    float2 a = __normal_pair(bits.x, bits.y), b = __normal_pair(bits.z, bits.w);
    return {a.x, a.y, b.x, b.y};
}
template <class State> __device__ double2 curand_normal2_double(State* state) {
    unsigned bits[4];
    for (int i = 0; i < 4; i++) bits[i] = curand(state);
    double radius = sqrt(-2 * log(__uniform_double(bits[0], bits[1]))), sine, cosine;
    sincospi(2 * __uniform_double(bits[2], bits[3]), &sine, &cosine);
    return {sine * radius, cosine * radius};
}
#define __NORMAL(T, suffix)                                                 \
    template <class State> __device__ T curand_normal##suffix(State* state) { \
        bool has_spare = state->boxmuller_flag##suffix == 1;                \
        state->boxmuller_flag##suffix = !has_spare;                         \
        if (has_spare) return state->boxmuller_extra##suffix;               \
        T##2 pair = curand_normal2##suffix(state);                          \
        state->boxmuller_extra##suffix = pair.y;                            \
        return pair.x;                                                      \
    }
__NORMAL(float, ) __NORMAL(double, _double)
