// CUDA's `min` and `max`, which take mixed operands too.
#pragma once

#define __MIN_MAX(R, A, B) __both R min(A, B), max(A, B);
#define __MIXED_MIN_MAX(Narrow, Wide) \
    __MIN_MAX(Narrow, Narrow, Narrow) __MIN_MAX(Wide, Wide, Wide) __MIN_MAX(Wide, Narrow, Wide) __MIN_MAX(Wide, Wide, Narrow)
__MIXED_MIN_MAX(int, unsigned) __MIXED_MIN_MAX(long, unsigned long)
__MIXED_MIN_MAX(long long, unsigned long long) __MIXED_MIN_MAX(float, double)
__both unsigned umin(unsigned, unsigned), umax(unsigned, unsigned);
__both long long llmin(long long, long long), llmax(long long, long long);
__both unsigned long long ullmin(unsigned long long, unsigned long long), ullmax(unsigned long long, unsigned long long);
