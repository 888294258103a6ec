// What is evaluated, how often, and in which order.

struct Digits {
    int value;
    __device__ int with(int digit) const { return value * 10 + digit; }
    __device__ Digits& put(int digit) { value = with(digit); return *this; }
    __device__ void operator=(int digit) { value = digit; }
};

__device__ int advance(int& i) { return ++i; }

__global__ void calls(int* out) {
    Digits all[3] = {{1}, {2}, {3}};
    int i = 0;
    out[0] = all[i].with(i++);
    all[0].put(i++).put(i++).put(i++);
    out[1] = all[0].value;
    i = 1;
    all[i++] = i;
    out[2] = all[1].value;
    out[3] = all[2].with(advance(all[2].value));
}

__global__ void assignments(int* out) {
    int* p = out;
    *p++ = p - out + 7;
    int a[2] = {0, 5};
    out[1] = ++a[a[0]];
    int i = 0;
    a[advance(i)] += i;
    out[2] = a[1];
    (void)i++;
    out[3] = i;
}

struct Empty {
    static const int size = 4;
    __device__ int one() const { return 1; }
};
struct Counter : Empty { int count; };
__device__ Counter& counted(Counter& counter) { counter.count++; return counter; }

__global__ void unused_objects(int* out) {
    Counter all[2] = {};
    int i = 0;
    out[0] = all[i++].one();
    out[1] = i;
    out[2] = counted(all[1]).one() + counted(all[1]).size;
    out[3] = all[1].count;
}

__global__ void extreme_loops(const int greatest, const int zero, int* out) {
    int up = 0, down = 0, none = 0;
    for (int i = 0; i <= greatest; i++) if (++up == 5) break;
    for (int i = greatest; i >= 0; i--) if (++down == 6) break;
    for (int i = 3; i > greatest; i--) if (++none == 7) break;
    const int steps[1] = {1};
    for (int i = 0; i < zero; i += steps[greatest]) none++;
    out[0] = up, out[1] = down, out[2] = none;
}
