// The outlines of the C++ library that host code uses. clang makes no instance of a function template
// that has an error, and so none of the kernels that it launches.
#pragma once

#ifndef __REAL_LIBRARY
namespace std {
struct __anything { template <class... A> __anything(const A&...); };

struct string {
    template <class... T> string(const T&...);
    template <class T> string operator+(const T&) const;
    template <class T> string& operator+=(const T&);
    template <class T> bool operator==(const T&) const;
    const char* c_str() const;
};
string operator+(const char*, const string&);
struct ostream { template <class T> ostream& operator<<(const T&); };
extern ostream cout, cerr;
extern const char endl;
template <class T> struct vector {
    template <class... A> vector(const A&...);
    T &operator[](size_t) const, *data() const, *begin() const, *end() const;
    size_t size() const;
    void push_back(const T&), resize(size_t);
};
template <class K, class V> struct map { V& operator[](const K&); };

struct milli; struct micro; struct nano;
namespace chrono {
template <class Count = long, class Unit = void> struct duration : __anything {
    using __anything::__anything;
    Count count() const;
    duration operator-(const __anything&) const, operator+(const __anything&) const, time_since_epoch() const;
    duration& operator+=(const __anything&);
};
typedef duration<> seconds, milliseconds, microseconds, nanoseconds;
template <class To> To duration_cast(const __anything&);
typedef struct steady_clock {
    typedef duration<> time_point;
    static time_point now();
} system_clock, high_resolution_clock;
}

typedef struct mt19937 : __anything {
    using __anything::__anything;
    unsigned operator()();
    void seed(unsigned long);
} mt19937_64, default_random_engine, random_device, minstd_rand;
#define __DISTRIBUTION(name, Default)                       \
    template <class T = Default> struct name : __anything { \
        using __anything::__anything;                       \
        T operator()(mt19937&);                             \
    };
__DISTRIBUTION(uniform_real_distribution, double) __DISTRIBUTION(normal_distribution, double)
__DISTRIBUTION(uniform_int_distribution, int)
}
#endif

namespace thrust {
template <class T> struct device_ptr { T* get() const; };
template <class T> T *raw_pointer_cast(T*);
template <class T> T *raw_pointer_cast(device_ptr<T>);
template <class T> struct host_vector : std::vector<T> { using std::vector<T>::vector; };
template <class T> struct device_vector : std::vector<T> {
    using std::vector<T>::vector;
    device_ptr<T> data() const;
};
}
