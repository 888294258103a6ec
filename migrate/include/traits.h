// <type_traits>, <utility> and <concepts>, as far as kernels use them.
// clang's tree lacks the value of a built-in trait, so each is read back from a template argument.
// A signature must use these and not the built-in ones, which clang 16 cannot mangle.
#pragma once

namespace std {
template <class T, T v> struct integral_constant {
    static constexpr T value = v;
    typedef T value_type;
    typedef integral_constant type;
    constexpr operator T() const { return v; }
};
template <bool v> using bool_constant = integral_constant<bool, v>;
typedef bool_constant<true> true_type;
typedef bool_constant<false> false_type;

template <class T> struct type_identity { typedef T type; };
template <class T> using type_identity_t = T;
template <class...> using void_t = void;
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { typedef T type; };
template <bool v, class T = void> using enable_if_t = typename enable_if<v, T>::type;
template <bool, class A, class B> struct conditional { typedef A type; };
template <class A, class B> struct conditional<false, A, B> { typedef B type; };
template <bool v, class A, class B> using conditional_t = typename conditional<v, A, B>::type;
template <class A, class B> struct is_same : bool_constant<__is_same(A, B)> {};
template <class A, class B> constexpr bool is_same_v = is_same<A, B>::value;
template <class A, class B> struct is_convertible : bool_constant<__is_convertible_to(A, B)> {};
template <class A, class B> constexpr bool is_convertible_v = is_convertible<A, B>::value;

#define __PREDICATE(name)                                            \
    template <class T> struct name : bool_constant<__##name(T)> {};  \
    template <class T> constexpr bool name##_v = name<T>::value;
__PREDICATE(is_integral) __PREDICATE(is_floating_point) __PREDICATE(is_arithmetic) __PREDICATE(is_signed)
__PREDICATE(is_unsigned) __PREDICATE(is_pointer) __PREDICATE(is_const) __PREDICATE(is_enum)
__PREDICATE(is_trivially_copyable) __PREDICATE(is_void) __PREDICATE(is_reference) __PREDICATE(is_class)
__PREDICATE(is_fundamental) __PREDICATE(is_scalar) __PREDICATE(is_volatile) __PREDICATE(is_array) __PREDICATE(is_empty)
__PREDICATE(is_trivial) __PREDICATE(is_standard_layout) __PREDICATE(is_lvalue_reference) __PREDICATE(is_function)
template <class A, class B> struct is_base_of : bool_constant<__is_base_of(A, B)> {};
template <class A, class B> constexpr bool is_base_of_v = is_base_of<A, B>::value;
template <class T> struct alignment_of : integral_constant<size_t, alignof(T)> {};
template <size_t bytes, size_t alignment = 16> struct aligned_storage {
    struct alignas(alignment) type { unsigned char data[bytes]; };
};
template <size_t bytes, size_t alignment = 16> using aligned_storage_t = typename aligned_storage<bytes, alignment>::type;
template <class T> struct negation : bool_constant<!T::value> {};
template <class... T> struct conjunction : bool_constant<(T::value && ...)> {};
template <class... T> struct disjunction : bool_constant<(T::value || ...)> {};
template <class... T> constexpr bool conjunction_v = conjunction<T...>::value;
template <class... T> constexpr bool disjunction_v = disjunction<T...>::value;

#define __TRANSFORM(name, builtin)                                \
    template <class T> struct name { typedef builtin(T) type; };  \
    template <class T> using name##_t = builtin(T);
__TRANSFORM(remove_reference, __remove_reference_t) __TRANSFORM(remove_cv, __remove_cv)
__TRANSFORM(remove_const, __remove_const) __TRANSFORM(remove_cvref, __remove_cvref)
__TRANSFORM(remove_pointer, __remove_pointer) __TRANSFORM(decay, __decay)
__TRANSFORM(make_signed, __make_signed) __TRANSFORM(make_unsigned, __make_unsigned)
__TRANSFORM(underlying_type, __underlying_type) __TRANSFORM(remove_volatile, __remove_volatile)
__TRANSFORM(remove_extent, __remove_extent) __TRANSFORM(add_pointer, __add_pointer)

template <class T> T&& declval();
template <class T, class... More> struct common_type : decay<T> {};
template <class A, class B, class... More>
struct common_type<A, B, More...> : common_type<decltype(false ? declval<A>() : declval<B>()), More...> {};
template <class... T> using common_type_t = typename common_type<T...>::type;
template <class F, class... A> using invoke_result_t = decltype(declval<F>()(declval<A>()...));

template <class T, T... values> struct integer_sequence {};
template <size_t... values> using index_sequence = integer_sequence<size_t, values...>;
template <class T, T n> using make_integer_sequence = __make_integer_seq<integer_sequence, T, n>;
template <size_t n> using make_index_sequence = make_integer_sequence<size_t, n>;

template <class T> constexpr remove_reference_t<T>&& move(T&& x) { return static_cast<remove_reference_t<T>&&>(x); }
template <class T> constexpr T&& forward(remove_reference_t<T>& x) { return static_cast<T&&>(x); }

#if __cplusplus >= 202002L
template <class T> concept integral = __is_integral(T);
template <class T> concept signed_integral = integral<T> && __is_signed(T);
template <class T> concept unsigned_integral = integral<T> && !__is_signed(T);
template <class T> concept floating_point = __is_floating_point(T);
template <class A, class B> concept same_as = __is_same(A, B);
template <class A, class B> concept convertible_to = __is_convertible_to(A, B);
#endif
}
