//! `#[kernel]`: beside the function, a type of the same name with `launch` and `PTX`.

mod signature;

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned, ToTokens};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Error, Item, ItemFn, Result, Safety};

use crate::attribute::{is_named, with_errors};
use crate::build_output;
use signature::{Instance, Parameter, Passing};

pub fn expand(options: TokenStream, original: TokenStream) -> TokenStream {
    try_expand(options, &original).unwrap_or_else(|error| with_errors([error], original))
}

fn try_expand(options: TokenStream, original: &TokenStream) -> Result<TokenStream> {
    let Item::Fn(mut function) = syn::parse2(original.clone())? else {
        return Err(Error::new(Span::call_site(), "`#[kernel]` goes on a function with a body"));
    };
    if let Some(second) = function.attrs.iter().find(|attribute| is_named(attribute, "kernel")) {
        return Err(Error::new_spanned(second, "`#[kernel]` is given twice; remove one"));
    }
    let parameters = signature::parameters(&function.sig)?;
    let instances = signature::instances(options, &function.sig)?;
    let id = build_output::attribute_id(original);
    let kernel = Kernel { function: &function, parameters, id: &id };
    let launchers = kernel.launchers(&instances);

    if !function.attrs.iter().any(|attribute| is_named(attribute, "gpu_math")) {
        function.attrs.push(syn::parse_quote!(#[::gpu_math::gpu_math]));
    }
    // The CPU backend compiles the body once for each instruction set.
    if !function.attrs.iter().any(|attribute| is_named(attribute, "inline")) {
        function.attrs.push(syn::parse_quote!(#[inline]));
    }
    Ok(with_errors(build_output::errors(&id, original), quote!(#function #launchers)))
}

struct Kernel<'a> {
    function: &'a ItemFn,
    parameters: Vec<Parameter>,
    id: &'a str,
}

impl Kernel<'_> {
    /// The launcher is a type and not a module, so that it sees the names that the function sees.
    fn launchers(&self, instances: &[Instance]) -> TokenStream {
        let ItemFn { vis, sig, .. } = self.function;
        let name = &sig.ident;
        let doc = format!("Launches the kernel [`{}`](fn@{0}).", name.unraw());
        let header =
            quote!(#[doc = #doc] #[allow(non_camel_case_types, non_snake_case, dead_code)]);
        if instances.is_empty() {
            let launcher = self.launcher(None);
            return quote!(#header #vis enum #name {} #launcher);
        }
        let names = instances.iter().map(|instance| &instance.name);
        let docs = instances
            .iter()
            .map(|instance| format!("The instance `{}`.", instance.arguments.to_token_stream()));
        let launchers = instances.iter().map(|instance| self.launcher(Some(instance)));
        quote!(#header #vis mod #name { #(#[doc = #docs] pub enum #names {})* } #(#launchers)*)
    }

    fn launcher(&self, instance: Option<&Instance>) -> TokenStream {
        let ItemFn { vis, sig, .. } = self.function;
        let span = Span::mixed_site();
        let name = &sig.ident;
        let (launcher, function, entry) = match instance {
            None => (quote!(#name), quote!(#name), name.unraw().to_string()),
            Some(Instance { name: own, arguments }) => (
                quote!(#name::#own),
                quote!(#name::#arguments),
                format!("{}_{}", name.unraw(), own.unraw()),
            ),
        };
        let private = quote!(::gpu_math::__private);
        let (mut inputs, mut argument_types, mut passed, mut words) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut buffers = Vec::new();
        for Parameter { name, passing, ty } in &self.parameters {
            let site = ty.span();
            let ty = instance.map_or_else(
                || ty.to_token_stream(),
                |instance| instance.substitute(sig, ty.to_token_stream()),
            );
            let (input, argument, pass) = match passing {
                Passing::Value => (quote!(#ty), "Value", quote!(#name.get())),
                Passing::Slice => (quote!(&::gpu_math::Buffer<#ty>), "Slice", quote!(#name.get())),
                Passing::Disjoint => {
                    (quote!(&mut ::gpu_math::Buffer<#ty>), "Exclusive", quote!(&mut #name.get()))
                }
            };
            let argument = syn::Ident::new(argument, site);
            inputs.push(input);
            argument_types.push(quote!(#private::#argument::<#ty>));
            passed.push(pass);
            words.push(quote!(#name.address()));
            if *passing != Passing::Value {
                words.push(quote!(#name.length_address()));
                let text = name.to_string();
                buffers.push(quote!((#text, #name.device())));
            }
        }
        let names: Vec<_> = self.parameters.iter().map(|parameter| &parameter.name).collect();
        let unsafety = matches!(sig.safety, Safety::Unsafe(_)).then(|| quote!(unsafe));
        let (id, display) = (self.id, launcher.to_string().replace(' ', ""));
        let site = quote!(::core::module_path!(), " ", #id, " ", #entry);
        let device_entry = build_output::is_device_build().then(|| {
            let indices = 0..names.len() as u32;
            quote_spanned!(span=>
                #[unsafe(export_name = ::core::concat!("gpu_math.kernel ", #site))]
                fn entry() {
                    #(let #names = unsafe { #argument_types::receive(#indices) };)*
                    unsafe { #function(#(#passed),*) }
                }
            )
        });
        let candidates = compiled_candidates(id, &entry);
        quote_spanned!(span=>
            #[allow(dead_code, clippy::too_many_arguments)]
            impl #launcher {
                const CODE: #private::Code = #private::Code::select(
                    #candidates,
                    ::core::module_path!(),
                    ::core::cfg!(test),
                    &[#(#argument_types::LAYOUT),*],
                );

                /// The kernel as PTX. It is empty if the build made none.
                #vis const PTX: &'static str = Self::CODE.ptx();

                /// Runs the kernel once for each thread of `grid`. On a GPU it may return before the
                /// kernel ends; reading a buffer waits.
                #vis #unsafety fn launch(
                    device: &::gpu_math::Device,
                    grid: ::gpu_math::Grid,
                    #(#names: #inputs),*
                ) -> ::core::result::Result<(), ::gpu_math::Error> {
                    #device_entry
                    static KERNEL: #private::Kernel = #private::Kernel::new(#display, &#launcher::CODE);
                    #(let #names = #argument_types::new(#names);)*
                    // SAFETY: the words and the closure pass the same arguments, in the entry's order.
                    unsafe {
                        KERNEL.launch(device, grid, &[#(#buffers),*], &mut [#(#words),*], || #function(#(#passed),*))
                    }
                }
            }
        )
    }
}

/// An expression for what the build made of this entry: the code for each module that holds it,
/// or the reason why there is none.
fn compiled_candidates(id: &str, entry: &str) -> TokenStream {
    let reason = match build_output::directory() {
        None => "its crate has no build.rs that calls `gpu_math::build()`".to_owned(),
        Some(directory) => {
            let file = directory.join("kernels").join(format!("{id}.{entry}.rs"));
            if let Some(file) = file.to_str().filter(|_| file.exists()) {
                return quote!(::core::result::Result::Ok(::core::include!(#file)));
            }
            let read = |name: &str| std::fs::read_to_string(directory.join("skipped").join(name));
            read(&build_output::target()).or_else(|_| read("all")).unwrap_or_else(|_| {
                "`gpu_math::build()` did not see it; a kernel in a doctest runs on the CPU only"
                    .to_owned()
            })
        }
    };
    quote!(::core::result::Result::Err(#reason))
}
