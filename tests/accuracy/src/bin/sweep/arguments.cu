// Makes the arguments of a sweep. It follows `judge.cu`.

enum Kind : u64 { UNUSED, EVERY_FLOAT, FLOAT, EVERYDAY_FLOAT, INTEGER };

struct Parameter {
    Kind kind;
    double from, to;
};

// Every argument of a case is drawn in the same `style`, so that the styles meet themselves.
DEVICE float draw(Parameter parameter, u64 index, u32 style, u64 bits) {
    float everyday = parameter.from + (parameter.to - parameter.from) * (bits >> 40) * 0x1p-24f;
    switch (parameter.kind) {
    case UNUSED: return 0;
    case EVERY_FLOAT: return __uint_as_float(u32(index));
    case EVERYDAY_FLOAT: return everyday;
    case INTEGER: return rintf(everyday) + 0;
    case FLOAT: break;
    }
    // Short significands make exact results and ties. They are few, since each is a close call.
    if (style < 4) return ldexpf(rintf(4 * everyday), int(bits >> 8 & 7) - 4);
    if (style < 8) return __uint_as_float(u32(bits >> 8) & 0xffc00000);
    switch (style % 8) {
    case 0: case 1: return __uint_as_float(u32(bits >> 16));
    case 2: return ldexpf(everyday, int(bits >> 8 & 31) - 16);
    case 3: return bits >> 20 & 1 ? 1 + ldexpf(everyday, -4 - int(bits >> 8 & 7)) : ldexpf(everyday, bits >> 8 & 15);
    default: return everyday;
    }
}

extern "C" __global__ void generate(float *arguments, u64 first, u64 count, const Parameter *parameters) {
    for (u64 i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        u64 index = first + i, seed = mix(index + 1);
        for (int k = 0; k < ARGUMENTS; k++) {
            arguments[ARGUMENTS * i + k] = draw(parameters[k], index, seed >> 46, mix(mix(seed + k)));
        }
    }
}
