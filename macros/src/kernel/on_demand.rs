//! The launcher of a generic kernel in `gpu-math` itself, whose instances the user's build finds.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ItemFn;

use super::options::generic_names;
use super::{Kernel, Parts};

impl Kernel<'_> {
    pub(super) fn on_demand(&self) -> TokenStream {
        let ItemFn { sig, .. } = self.function;
        let (name, item, names) = (&sig.ident, self.item(), generic_names(sig));
        let (generics, bounds) = (&sig.generics, &sig.generics.where_clause);
        let turbofish = quote!(::<#(#names),*>);
        let function = quote!(#item #turbofish);
        let Parts { header, arguments, binding, signature } = self.parts(&function, &|same| same);
        let (text, ty, value) = (name.to_string(), signature.ty(), signature.value());
        let private = quote!(::gpu_math::__private);
        quote_spanned!(Span::mixed_site()=>
            #[allow(dead_code, unused_unsafe, unused_variables, clippy::all, clippy::pedantic, clippy::restriction)]
            impl #name {
                #[cfg(not(any(gpu_math_device, gpu_math_cpu_build)))]
                #[track_caller]
                #header {
                    static UNCOMPILED: #private::Kernel = #private::Kernel::new(#text, "", &#private::UNCOMPILED, 0);
                    let kernel = (Self::__gpu_math_name #turbofish(), &UNCOMPILED);
                    unsafe {
                        #private::launch_demanded(kernel, device, grid, #arguments, Self::__gpu_math_bind #turbofish)
                    }
                }

                #[cfg(any(gpu_math_device, gpu_math_cpu_build))]
                #[track_caller]
                #header {
                    let signature = const { &#value as *const #ty as *const () };
                    #private::demand(Self::__gpu_math_entry #turbofish as *const (), signature, Self::__gpu_math_name #turbofish);
                    ::core::result::Result::Ok(())
                }

                #[cfg(gpu_math_device)]
                extern "C-unwind" fn __gpu_math_entry #generics(arguments: *const *const u8) #bounds {
                    Self::__gpu_math_bind #turbofish(arguments)(#private::Thread::current());
                }

                #[cfg(gpu_math_cpu_build)]
                extern "C-unwind" fn __gpu_math_entry #generics(arguments: *const *const u8, batch: *const u8, services: *const u8) #bounds {
                    unsafe { #private::enter(arguments, batch, services, Self::__gpu_math_bind #turbofish) }
                }

                fn __gpu_math_name #generics() -> &'static str #bounds {
                    ::core::any::type_name_of_val(&#function)
                }

                #[inline(always)]
                fn __gpu_math_bind #binding
            }
        )
    }
}
