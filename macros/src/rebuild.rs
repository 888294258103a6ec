//! Makes cargo rebuild a crate when its rules change, or a file that only its device build reads,
//! by including those files in it once.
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
    if is_watched || IS_TRACKED.load(Ordering::Relaxed) {
        return TokenStream::new();
    }
    quote!(::gpu_math::__private::track_rules! {})
}

pub fn track_rules() -> TokenStream {
    if IS_TRACKED.swap(true, Ordering::Relaxed) {
        return TokenStream::new();
    }
    let manifests = Rules::load().unwrap_or_default().0.manifests;
    let manifests = manifests.iter().filter_map(|path| path.to_str());
    let files = manifests.chain(build_output::inputs().iter().map(String::as_str));
    quote!(#(const _: &[u8] = ::core::include_bytes!(#files);)*)
}
