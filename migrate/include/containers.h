// <tuple>, <optional> and <span>. Each library lays them out in its own way, so no kernel may be passed
// a `tuple` or an `optional`.
#pragma once

#include "standard_library.h"

#ifdef __REAL_LIBRARY
#include <optional>
#include <tuple>
#else
namespace std {
template <class... T> struct tuple {};
template <class T, class... More> struct tuple<T, More...> {
    T head;
    tuple<More...> tail;
    constexpr tuple() : head(), tail() {}
    constexpr tuple(T head, More... more) : head(head), tail(more...) {}
    template <class U, class... Others, class = enable_if_t<sizeof...(Others) == sizeof...(More)>>
    constexpr tuple(const tuple<U, Others...>& other) : head(other.head), tail(other.tail) {}
    template <class U, class... Others> constexpr void operator=(const tuple<U, Others...>& other) { head = other.head, tail = other.tail; }
    template <class A, class B> constexpr void operator=(const pair<A, B>& other) { head = other.first, tail.head = other.second; }
};
#if __cplusplus >= 201703L
template <class... T> tuple(T...) -> tuple<T...>;
#endif
template <class... T> constexpr tuple<T...> make_tuple(T... parts) { return {parts...}; }
template <class... T> constexpr tuple<T&...> tie(T&... places) { return {places...}; }

template <class... T> struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <class... T> struct tuple_size<const tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <size_t i, class... T> struct tuple_element<i, tuple<T...>> { typedef __type_pack_element<i, T...> type; };
template <size_t i, class... T> struct tuple_element<i, const tuple<T...>> { typedef const __type_pack_element<i, T...> type; };
#define __GET(Tuple, Part)                                                                                                  \
    template <size_t i, class... T> constexpr enable_if_t<i == 0, Part> get(Tuple all) { return static_cast<Part>(all.head); } \
    template <size_t i, class... T> constexpr enable_if_t<i != 0, Part> get(Tuple all) { return static_cast<Part>(get<i - 1>(all.tail)); }
#define __TUPLE tuple<T...>
#define __PART __type_pack_element<i, T...>
__GET(__TUPLE&, __PART&) __GET(const __TUPLE&, const __PART&) __GET(__TUPLE&&, __PART&&)

struct nullopt_t {};
constexpr nullopt_t nullopt{};
template <class T> struct optional {
    T held;
    bool is_held;
    constexpr optional(nullopt_t = {}) : held(), is_held(false) {}
    constexpr optional(T value) : held(value), is_held(true) {}
    constexpr bool has_value() const { return is_held; }
    constexpr explicit operator bool() const { return is_held; }
    constexpr T& operator*() { return held; }
    constexpr const T& operator*() const { return held; }
    constexpr T* operator->() { return &held; }
    constexpr const T* operator->() const { return &held; }
    constexpr T value_or(T other) const { return is_held ? held : other; }
    constexpr void reset() { is_held = false; }
};

// With a pointer and then a length, this has the layout that it has in every library.
template <class T> struct span {
    T* first;
    size_t length;
    constexpr span() : first(nullptr), length(0) {}
    constexpr span(T* first, size_t length) : first(first), length(length) {}
    template <size_t n> constexpr span(T (&all)[n]) : first(all), length(n) {}
    template <class U, class = enable_if_t<is_same<const U, T>::value>> constexpr span(span<U> other) : first(other.first), length(other.length) {}
    constexpr T& operator[](size_t i) const { return first[i]; }
    constexpr T* data() const { return first; }
    constexpr T* begin() const { return first; }
    constexpr T* end() const { return first + length; }
    constexpr size_t size() const { return length; }
    constexpr bool empty() const { return length == 0; }
    constexpr span subspan(size_t start, size_t count = -1) const { return {first + start, count == size_t(-1) ? length - start : count}; }
};
}

namespace thrust { using std::tuple, std::make_tuple, std::tie, std::get; }
#endif
