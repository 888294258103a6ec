// Lambdas, bindings, wide integers, the heap and inline PTX.

#include <array>
#include <cstdint>

template <class F> __global__ void map(F f, int* values) { values[threadIdx.x] = f(values[threadIdx.x]); }

void run(int* values, int scale, int base) {
    map<<<1, 2>>>([offset = base + 1, scale] __device__(int x) { return x * scale + offset; }, values);
}

__device__ int twice(int x) { return 2 * x; }
template <int (*f)(int)> __device__ int apply(int x) { return f(x); }

template <class F> __device__ int fold(F combine, int a, int b) { return combine(a, b); }
__device__ int gap(int a, int b) { return a - b; }
__device__ int forward(int (*combine)(int, int)) { return fold(combine, 9, 2); }

template <int n> __device__ int triangle() {
    if (n > 100) return triangle<(n > 100 ? n - 100 : 0)>();
    return n > 0 ? n + triangle<(n > 0 ? n - 1 : 0)>() : 0;
}

struct Colour {
    union { int x, r; };
    union {
        unsigned word;
        struct { unsigned short low, high; };
    };
    __device__ Colour(int x, int high) : r(x), low(1), high(high) {}
    template <class A, class B> __device__ Colour(A a, B b) : x(a * 10), word(b) {}
};

__device__ int last(const int* all, int count) { return all[count - 1]; }

__global__ void language(int n, int* out) {
    constexpr auto fixed = twice;
    out[0] = apply<twice>(n) + fixed(100) + triangle<2>();

    Colour plain(n, 2), generic(1.5f, 7u);
    out[1] = plain.x + plain.word;
    out[2] = generic.r + generic.low;

    int2 pair = {n, 20};
    auto [copy, unused] = pair;
    auto& [first, second] = pair;
    first += second;
    auto [a, b] = std::array<int, 2>{copy, pair.x};
    out[3] = a * 100 + b;

    auto count = [calls = n]() mutable { return ++calls; };
    count();
    out[4] = count();

    int* squares = new int[min(n, 8)];
    for (int i = 0; i < min(n, 8); i++) squares[i] = i * i;
    out[5] = last(squares, min(n, 8));
    delete[] squares;

    out[6] = forward(gap) * 10 + forward(&min);
}

__global__ void wide(uint64_t a, uint64_t* out) {
    unsigned __int128 square = (unsigned __int128)a * a;
    out[0] = square >> 64;
    out[1] = square % 1000000007;
    out[2] = -(__int128)a >> 64;
    out[3] = ~(unsigned __int128)0 / UINTPTR_MAX >> 1;
    out[4] = __dp4a(int(a), 0x01020304, 100);
    out[5] = __dp4a(unsigned(a), 0x01020304u, 100u);
    out[6] = __vsubss4(0x807f0510, 0x01ff0720);
}

#define STEP(instruction, x, y) asm(instruction " %0, %0, %1;" : "+r"(x) : "r"(y))
#define MIX(x, y) STEP("add.u32", x, y); STEP("shl.b32", x, y)

__global__ void instructions(float x, float tiny, unsigned* out) {
    asm("add.rz.f32 %0, %1, %2;" : "=r"(out[0]) : "f"(x), "f"(-tiny));
    asm volatile("add.rp.f32 %0, %1, %2;" : "=r"(out[1]) : "f"(x), "f"(tiny));
    asm("add.rp.ftz.f32 %0, %1, 0f00000001;" : "=r"(out[2]) : "f"(x));
    asm("mov.b64 {%0, %1}, %2;" : "=r"(out[3]), "=r"(out[4]) : "d"(double(x)));
    asm("{ .reg .u32 t;\n\t"
        "mov.u32 t, %ntid.x;\n\t"
        "bfi.b32 %0, t, %1, 8, 4; }" : "=r"(out[5]) : "r"(0xffff));
    asm("prmt.b32 %0, %1, 0, 0x8901;" : "=r"(out[6]) : "r"(0x8071));
    unsigned n = 5;
    MIX(n, 2);
    out[7] = n;
}

enum Step { keep, doubled, negated };
__device__ int negative(int x) { return -x; }
constexpr __device__ int (*choose(Step step))(int) {
    switch (step) {
        case keep: break;
        case doubled: return twice;
        default: return step == negated ? negative : nullptr;
    }
    return apply<twice>;
}

__global__ void chosen(int n, int* out) {
    constexpr auto first = choose(doubled), second = choose(negated);
    char before = n;
    int parts[4];
    *(int4*)parts = make_int4(first(n), second(n), before, 0);
    out[0] = parts[0] * 100 + parts[1] + parts[2] * 2;
    out[1] = (size_t)parts % 16;
    long long start = clock64();
    while (clock64() - start < 1000) out[2] = 1;
    out[2] = clock64() > start;
}

template <class... Outer> struct Packs {
    template <class... Inner> __device__ static int lengths(Inner...) { return sizeof...(Outer) * 10 + sizeof...(Inner); }
};
template <int n> struct Signed { int value = n; };
__host__ __device__ constexpr int factorial(int n) { return n ? n * factorial(n - 1) : 1; }
constexpr int arrangements = factorial(5);

__device__ void number(int* all, int count) { for (int i = 0; i < count; i++) all[i] = i + 1; }

__global__ void corners(int n, int* out) {
    out[0] = Packs<int, int, int>::lengths(n);
    Signed<-1> negative;
    Signed<1> positive;
    out[1] = negative.value * 10 + positive.value;
    char16_t letter = -n;
    out[2] = letter + arrangements;

    // A pointer to a row reaches the later rows too.
    int cube[2][2][2] = {}, square[2][2];
    number(cube[0][n], 6);
    number(square[0], 4);
    out[3] = cube[1][1][1] * 10 + last(square[0], 3);
}

__global__ void bound_array(int* out) {
    int pair[2] = {1, 2};
    auto& [first, second] = pair;
    first += second;
    out[0] = pair[0];
}
