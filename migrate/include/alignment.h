// What `repair.rs` writes in `alignas`, whose operand may be a type or a number.
#pragma once

#define __Align _Alignas
template <class T> __attribute__((host, device)) constexpr unsigned long __alignment() { return alignof(T); }
template <unsigned long bytes> __attribute__((host, device)) constexpr unsigned long __alignment() { return bytes; }
