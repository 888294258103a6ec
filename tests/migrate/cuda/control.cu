// Loops, jumps and the order of evaluation.

enum Operation { ADD, DOUBLE = 4, NEGATE, STOP };

__global__ void loops(int n, int* out) {
    int i, sum = 0;
    for (i = n; i >= 0; i--) sum = sum * 2 + i;
    out[0] = sum;
    out[1] = i;  // it outlives the loop

    sum = 0;
    for (unsigned step = 1; step < 100; step <<= 1) {
        if (step == 4) continue;
        sum += step;
    }
    out[2] = sum;

    int limit = n, rounds = 0;
    for (int j = 0; j < limit; j++, rounds++) limit--;
    out[3] = rounds;

    do {
        if (--rounds % 2) continue;
        out[4] += 10;
    } while (rounds > 0);

    for (int row = 0; row < n; row++)
        for (int column = 0; column <= row; column += 2)
            if (row * column > 5) {
                out[5] = 10 * row + column;
                goto found;
            }
    out[5] = -1;
found:
    int table[4] = {1, 2};
    for (int& entry : table) entry += n;
    out[6] = table[1] * table[3];
}

__global__ void interpret(const int* program, int* out) {
    int value = 1;
    while (true) {
        switch (*program++) {
        case ADD:
            value += *program++;
            break;
        case NEGATE:
            value = -value;
            // Falls through.
        case DOUBLE:
            value *= 2;
            continue;
        case STOP:
            *out = value;
            return;
        default:
            value = 0;
        }
        value++;
    }
}

__device__ int next(int* counter) { return ++*counter; }

__device__ unsigned factorial(unsigned n) { return n ? n * factorial(n - 1) : 1; }

// `same` and `out` may be one buffer. Only an unsafe kernel can get that, so this keeps an address.
__global__ void order(int* out, const int* same) {
    int counter = 0, at = 0, *kept = &counter;
    out[at++] = next(kept) || next(kept);
    out[at++] = counter;
    out[next(&counter)] += 5;  // the index is computed once
    out[3] = (counter++, counter * 10);
    int before = same[4];
    out[4] = 9;
    out[5] = same[4] - before;
    (counter > 2 ? out[6] : out[7]) = factorial(counter + 2);
}

// Names that Rust keeps for itself.
__global__ void match(int in, int* ref) {
    int type = in + 1, self = type * 2, in_ = self + in;
    {
        int type = in_;
        ref[0] = type;
    }
    ref[1] = type;
}

__constant__ int start = 1;  // other files may set it

__device__ int& slot(int i) {
    __shared__ int slots[2];
    return slots[i];
}

// Each part goes wrong if something is copied, merged or moved.
__global__ void once(unsigned lowest, int* out) {
    int counter = 0;
    out[next(&counter)] = out[next(&counter)] + 1;
    volatile int* same = out;
    same[counter] = next(&counter);
    for (unsigned i = 5; i > lowest; i--) out[0]++;
    slot(1) = start;
    out[4] = slot(1);
}
