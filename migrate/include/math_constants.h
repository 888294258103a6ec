#pragma once

#define CUDART_INF_F __builtin_inff()
#define CUDART_INF __builtin_inf()
#define CUDART_NAN_F __int_as_float(0x7fffffff)
#define CUDART_NAN __longlong_as_double(0xfff8000000000000ULL)
#define CUDART_MAX_NORMAL_F __FLT_MAX__
#define CUDART_ZERO_F 0.0f
#define CUDART_ONE_F 1.0f
#define CUDART_PI_F 3.1415927f
#define CUDART_PIO2_F 1.5707964f
#define CUDART_PIO4_F 0.7853982f
#define CUDART_SQRT_HALF_F 0.70710677f
#define CUDART_SQRT_TWO_F 1.4142135f
#define CUDART_L2E_F 1.442695f
#define CUDART_LN2_F 0.6931472f
#define CUDART_PI M_PI
#define CUDART_PIO2 M_PI_2
#define CUDART_PIO4 M_PI_4
#define CUDART_SQRT_HALF M_SQRT1_2
#define CUDART_SQRT_TWO M_SQRT2
#define CUDART_L2E M_LOG2E
#define CUDART_LN2 M_LN2
