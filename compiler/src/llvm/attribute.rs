//! Attributes of functions, parameters and calls.

use super::{Context, Type, Value};

#[derive(Clone, Copy)]
pub enum Attribute<'a> {
    Flag(&'a str),
    Number(&'a str, u64),
    Typed(&'a str, Type),
    Text(&'a str, &'a str),
}

impl Attribute<'_> {
    /// `memory(none)`: it reads and writes nothing.
    pub const NO_MEMORY: Self = Self::Number("memory", 0);
}

/// What an attribute is on.
#[derive(Clone, Copy)]
pub enum Place {
    Function,
    Parameter(u32),
}

impl Place {
    fn index(self) -> u32 {
        match self {
            Self::Function => u32::MAX,
            Self::Parameter(index) => index + 1,
        }
    }
}

fn attribute_kind(name: &str) -> u32 {
    llvm!(GetEnumAttributeKindForName(name.as_ptr().cast(), name.len()))
}

impl Value {
    pub fn has_attribute(self, name: &str) -> bool {
        let kind = attribute_kind(name);
        !llvm!(GetEnumAttributeAtIndex(self.0, Place::Function.index(), kind)).is_null()
    }

    /// The value of an attribute of this call, or else of the function that it calls.
    pub fn call_attribute(self, name: &str) -> Option<u64> {
        let (place, kind) = (Place::Function.index(), attribute_kind(name));
        let of_callee = || {
            let callee = self.callee().filter(|callee| callee.is_function())?;
            super::non_null(llvm!(GetEnumAttributeAtIndex(callee.0, place, kind)))
        };
        let own = super::non_null(llvm!(GetCallSiteEnumAttribute(self.0, place, kind)));
        own.or_else(of_callee).map(|attribute| llvm!(GetEnumAttributeValue(attribute)))
    }

    /// The value of an attribute of this function.
    pub fn text_attribute(self, key: &str) -> Option<String> {
        let (index, start, len) = (Place::Function.index(), key.as_ptr().cast(), key.len() as u32);
        let attribute =
            super::non_null(llvm!(GetStringAttributeAtIndex(self.0, index, start, len)))?;
        let mut len = 0;
        Some(super::text(llvm!(GetStringAttributeValue(attribute, &raw mut len)), len as usize))
    }

    /// Whether this parameter has the attribute.
    pub fn is_parameter_with(self, name: &str) -> bool {
        let function = Self(llvm!(GetParamParent(self.0)));
        let index = function.parameters().into_iter().take_while(|&each| each != self).count();
        let place = Place::Parameter(index as u32).index();
        !llvm!(GetEnumAttributeAtIndex(function.0, place, attribute_kind(name))).is_null()
    }

    /// The alignment that a call promises for one of its pointers.
    pub fn alignment_of(self, argument: u32) -> u64 {
        let place = Place::Parameter(argument).index();
        let attribute = llvm!(GetCallSiteEnumAttribute(self.0, place, attribute_kind("align")));
        if attribute.is_null() { 1 } else { llvm!(GetEnumAttributeValue(attribute)) }
    }

    /// On a function or a call.
    pub fn add_attributes(self, context: &Context, place: Place, attributes: &[Attribute<'_>]) {
        let context = context.raw;
        for &attribute in attributes {
            let raw = match attribute {
                Attribute::Flag(name) => {
                    llvm!(CreateEnumAttribute(context, attribute_kind(name), 0))
                }
                Attribute::Number(name, n) => {
                    llvm!(CreateEnumAttribute(context, attribute_kind(name), n))
                }
                Attribute::Typed(name, ty) => {
                    llvm!(CreateTypeAttribute(context, attribute_kind(name), ty.0))
                }
                Attribute::Text(key, value) => {
                    let [(a, a_len), (b, b_len)] =
                        [key, value].map(|s| (s.as_ptr().cast(), s.len() as u32));
                    llvm!(CreateStringAttribute(context, a, a_len, b, b_len))
                }
            };
            if self.is_function() {
                llvm!(AddAttributeAtIndex(self.0, place.index(), raw));
            } else {
                llvm!(AddCallSiteAttribute(self.0, place.index(), raw));
            }
        }
    }

    pub fn remove_attribute(self, name: &str) {
        let index = Place::Function.index();
        match attribute_kind(name) {
            0 => llvm!(RemoveStringAttributeAtIndex(
                self.0,
                index,
                name.as_ptr().cast(),
                name.len() as u32
            )),
            kind => llvm!(RemoveEnumAttributeAtIndex(self.0, index, kind)),
        }
    }

    /// Drops this call's promises that its result and its arguments are defined.
    pub(super) fn allow_poison(self) {
        // The result has index 0, and the arguments follow it.
        for index in 0..=llvm!(GetNumArgOperands(self.0)) {
            llvm!(RemoveCallSiteEnumAttribute(self.0, index, attribute_kind("noundef")));
        }
    }

    /// Overrides what the source said about inlining this function, at each call too.
    pub fn set_inlined(self, context: &Context, is_inlined: bool) {
        let [add, remove] =
            if is_inlined { ["alwaysinline", "noinline"] } else { ["noinline", "alwaysinline"] };
        self.remove_attribute(remove);
        self.add_attributes(context, Place::Function, &[Attribute::Flag(add)]);
        for call in self.calls() {
            llvm!(RemoveCallSiteEnumAttribute(
                call.0,
                Place::Function.index(),
                attribute_kind(remove)
            ));
        }
    }
}
