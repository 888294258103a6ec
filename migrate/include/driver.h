// <cuda.h>. nvcc does not include it by itself, so only code that does has this macro.
#pragma once

#define CUDA_VERSION 13000
