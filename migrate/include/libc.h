// The C library of 64-bit Linux: its types and limits, and enough functions for host code to parse.
#pragma once

typedef unsigned long size_t, uint64_t, uintptr_t, uintmax_t;
typedef long ptrdiff_t, ssize_t, int64_t, intptr_t, intmax_t, clock_t, time_t;
typedef signed char int8_t;
typedef unsigned char uint8_t, u_char;
typedef short int16_t;
typedef unsigned short uint16_t, ushort;
typedef int int32_t;
typedef unsigned uint32_t, uint;
typedef unsigned long ulong;
typedef int8_t int_least8_t, int_fast8_t;
typedef uint8_t uint_least8_t, uint_fast8_t;
typedef int16_t int_least16_t;
typedef uint16_t uint_least16_t, u_short;
typedef int32_t int_least32_t;
typedef uint32_t uint_least32_t, u_int, u_int32_t;
typedef int64_t int_least64_t, int_fast16_t, int_fast32_t, int_fast64_t, off_t;
typedef uint64_t uint_least64_t, uint_fast16_t, uint_fast32_t, uint_fast64_t, u_long, u_int64_t;
typedef struct _IO_FILE FILE;

#define NULL __null
// clang's tree has the value of this only as a template argument.
#define offsetof(T, member) (std::integral_constant<size_t, __builtin_offsetof(T, member)>::value)
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 2147483647
#define CHAR_BIT 8
#define SCHAR_MIN (-128)
#define SCHAR_MAX 127
#ifdef __CHAR_UNSIGNED__
#define CHAR_MIN 0
#define CHAR_MAX 255
#else
#define CHAR_MIN (-128)
#define CHAR_MAX 127
#endif
#define UCHAR_MAX 255
#define SHRT_MIN (-32768)
#define SHRT_MAX 32767
#define USHRT_MAX 65535
#define INT_MIN (-2147483647 - 1)
#define INT_MAX 2147483647
#define UINT_MAX 4294967295U
#define LONG_MIN (-9223372036854775807L - 1)
#define LONG_MAX 9223372036854775807L
#define ULONG_MAX 18446744073709551615UL
#define LLONG_MIN (-9223372036854775807LL - 1)
#define LLONG_MAX 9223372036854775807LL
#define ULLONG_MAX 18446744073709551615ULL
#define INT8_MIN SCHAR_MIN
#define INT8_MAX SCHAR_MAX
#define UINT8_MAX UCHAR_MAX
#define INT16_MIN SHRT_MIN
#define INT16_MAX SHRT_MAX
#define UINT16_MAX USHRT_MAX
#define INT32_MIN INT_MIN
#define INT32_MAX INT_MAX
#define UINT32_MAX UINT_MAX
#define INT64_MIN LONG_MIN
#define INT64_MAX LONG_MAX
#define UINT64_MAX ULONG_MAX
#define SIZE_MAX ULONG_MAX
#define SSIZE_MAX LONG_MAX
#define INTPTR_MIN LONG_MIN
#define INTPTR_MAX LONG_MAX
#define UINTPTR_MAX ULONG_MAX
#define INTMAX_MIN LONG_MIN
#define INTMAX_MAX LONG_MAX
#define UINTMAX_MAX ULONG_MAX
#define PTRDIFF_MIN LONG_MIN
#define PTRDIFF_MAX LONG_MAX
#define INT8_C(n) n
#define INT16_C(n) n
#define INTMAX_C(n) n##L
#define UINTMAX_C(n) n##UL
#define UINT8_C(n) n
#define UINT16_C(n) n
#define INT32_C(n) n
#define UINT32_C(n) n##U
#define INT64_C(n) n##L
#define UINT64_C(n) n##UL
#define FLT_MAX __FLT_MAX__
#define FLT_MIN __FLT_MIN__
#define FLT_EPSILON __FLT_EPSILON__
#define FLT_MANT_DIG 24
#define DBL_MAX __DBL_MAX__
#define DBL_MIN __DBL_MIN__
#define DBL_EPSILON __DBL_EPSILON__
#define DBL_MANT_DIG 53
#define FLT_RADIX 2
#define FLT_TRUE_MIN __FLT_DENORM_MIN__
#define FLT_DIG __FLT_DIG__
#define FLT_MIN_EXP __FLT_MIN_EXP__
#define FLT_MAX_EXP __FLT_MAX_EXP__
#define FLT_MIN_10_EXP __FLT_MIN_10_EXP__
#define FLT_MAX_10_EXP __FLT_MAX_10_EXP__
#define DBL_TRUE_MIN __DBL_DENORM_MIN__
#define DBL_DIG __DBL_DIG__
#define DBL_MIN_EXP __DBL_MIN_EXP__
#define DBL_MAX_EXP __DBL_MAX_EXP__
#define DBL_MIN_10_EXP __DBL_MIN_10_EXP__
#define DBL_MAX_10_EXP __DBL_MAX_10_EXP__
#define PRId32 "d"
#define PRIi32 "i"
#define PRIu32 "u"
#define PRIx32 "x"
#define PRId64 "ld"
#define PRIi64 "li"
#define PRIu64 "lu"
#define PRIx64 "lx"
#define __LITTLE_ENDIAN 1234
#define __BIG_ENDIAN 4321
#define __BYTE_ORDER __LITTLE_ENDIAN
#define LITTLE_ENDIAN __LITTLE_ENDIAN
#define BIG_ENDIAN __BIG_ENDIAN
#define BYTE_ORDER __BYTE_ORDER
#define __WORDSIZE 64
#define __GLIBC__ 2

__both void __assert(bool);
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) __assert(static_cast<bool>(__VA_ARGS__))
#endif

extern "C" {
__both int printf(const char*, ...);
__both void *malloc(size_t), free(void*), *memcpy(void*, const void*, size_t), *memset(void*, int, size_t);
extern FILE *stdout, *stderr;
void *calloc(size_t, size_t), *realloc(void*, size_t), exit(int), abort(), srand(unsigned);
int fprintf(FILE*, const char*, ...), sprintf(char*, const char*, ...), fflush(FILE*), fclose(FILE*);
int rand(), atoi(const char*), strcmp(const char*, const char*);
double atof(const char*), drand48();
int memcmp(const void*, const void*, size_t), puts(const char*);
long atol(const char*), time(time_t*);
size_t strlen(const char*);
FILE* fopen(const char*, const char*);
}

__both inline void* operator new(size_t, void* place) noexcept { return place; }

namespace std {
using ::size_t, ::ptrdiff_t, ::int8_t, ::uint8_t, ::int16_t, ::uint16_t, ::int32_t, ::uint32_t;
using ::int64_t, ::uint64_t, ::intptr_t, ::uintptr_t, ::printf, ::memcpy, ::memset, ::malloc, ::free;
using ::intmax_t, ::uintmax_t, ::int_fast32_t, ::uint_fast32_t, ::int_fast64_t, ::uint_fast64_t;
typedef decltype(nullptr) nullptr_t;
enum class byte : unsigned char {};
}
