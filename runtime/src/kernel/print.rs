//! Printing from a kernel.

/// Prints from a kernel, as `std::print!` does. A GPU's text appears when the host next waits.
#[macro_export]
macro_rules! print {
    ($($format:tt)*) => {
        $crate::__private::print(::core::format_args!($($format)*))
    };
}

/// Prints a line from a kernel, as `std::println!` does. A GPU's text appears when the host next
/// waits; lines of up to 255 bytes stay whole.
#[macro_export]
macro_rules! println {
    () => {
        $crate::print!("\n")
    };
    ($($format:tt)*) => {
        $crate::print!("{}\n", ::core::format_args!($($format)*))
    };
}
