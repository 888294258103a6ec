//! Makes cargo rebuild a crate when its rules change, or a file that only its device build reads,
//! by including those files in it once. The library's own kernels are added with them.
//!
//! An attribute cannot know that its output will survive a `cfg` or another attribute. So each
//! one asks with a macro call, until one of those calls has been expanded.

use std::sync::atomic::{AtomicBool, Ordering};

use proc_macro2::TokenStream;
use quote::quote;

use crate::build_output;
use crate::rules::Rules;

static IS_TRACKED: AtomicBool = AtomicBool::new(false);

/// A statement that calls [`track_rules`], unless there is no need.
pub fn request_tracking() -> TokenStream {
    // `gpu_math::build()` watches the manifests.
    let is_watched = build_output::is_built() && build_output::inputs().is_empty();
    if is_watched && !has_kernels_to_embed() || IS_TRACKED.load(Ordering::Relaxed) {
        return TokenStream::new();
    }
    quote!(::gpu_math::__private::track_rules! {})
}

/// Whether the target launches kernels of the library, and no expansion holds them yet.
pub fn has_kernels_to_embed() -> bool {
    build_output::on_demand().is_some() && !IS_TRACKED.load(Ordering::Relaxed)
}

pub fn track_rules() -> TokenStream {
    if IS_TRACKED.swap(true, Ordering::Relaxed) {
        return TokenStream::new();
    }
    let manifests = Rules::load().unwrap_or_default().0.manifests;
    let manifests = manifests.iter().filter_map(|path| path.to_str());
    let files = manifests.chain(build_output::inputs().iter().map(String::as_str));
    let kernels = build_output::on_demand().and_then(|table| table.parse::<TokenStream>().ok());
    let kernels = kernels.map(|table| quote!(::gpu_math::__private::submit!(#table);));
    quote!(#(const _: &[u8] = ::core::include_bytes!(#files);)* #kernels)
}
