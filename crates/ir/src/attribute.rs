//! Attributes of functions and calls.

use crate::ffi::{filled, handle, sized_text};
use crate::{Context, Type, Value};
use llvm_sys::core::*;
use llvm_sys::prelude::*;

handle!(Attribute, LLVMAttributeRef);

/// What an attribute describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Function,
    Return,
    Parameter(usize),
}

impl Place {
    fn index(self) -> u32 {
        match self {
            Self::Function => llvm_sys::LLVMAttributeFunctionIndex,
            Self::Return => llvm_sys::LLVMAttributeReturnIndex,
            Self::Parameter(index) => index as u32 + 1,
        }
    }
}

/// The number of one of LLVM's own attributes. Other names are string attributes.
fn known_kind(name: &str) -> Option<u32> {
    Some(unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr().cast(), name.len()) }).filter(|&kind| kind != 0)
}

fn required_kind(name: &str) -> u32 {
    known_kind(name).unwrap_or_else(|| panic!("LLVM has no attribute `{name}`"))
}

impl Context {
    /// An attribute without a value, such as `nounwind`.
    pub fn attribute(&self, name: &str) -> Attribute<'_> {
        self.int_attribute(name, 0)
    }

    /// Such as `align`. `memory` with 0 is `memory(none)`.
    pub fn int_attribute(&self, name: &str, value: u64) -> Attribute<'_> {
        Attribute::wrap(unsafe { LLVMCreateEnumAttribute(self.raw, required_kind(name), value) })
    }

    /// Such as `byval`.
    pub fn type_attribute<'c>(&'c self, name: &str, ty: Type<'c>) -> Attribute<'c> {
        Attribute::wrap(unsafe { LLVMCreateTypeAttribute(self.raw, required_kind(name), ty.0) })
    }

    /// `range`, from `low` up to but excluding `high`, for an integer of at most 64 bits.
    pub fn range_attribute(&self, bits: u32, low: u64, high: u64) -> Attribute<'_> {
        assert!(bits <= 64);
        Attribute::wrap(unsafe {
            LLVMCreateConstantRangeAttribute(self.raw, required_kind("range"), bits, &low, &high)
        })
    }

    pub fn string_attribute(&self, key: &str, value: &str) -> Attribute<'_> {
        Attribute::wrap(unsafe {
            LLVMCreateStringAttribute(
                self.raw,
                key.as_ptr().cast(),
                key.len() as u32,
                value.as_ptr().cast(),
                value.len() as u32,
            )
        })
    }
}

impl<'c> Attribute<'c> {
    fn is_string(self) -> bool {
        unsafe { LLVMIsStringAttribute(self.0) != 0 }
    }

    /// The key of a string attribute.
    pub fn key(self) -> Option<String> {
        self.is_string().then(|| unsafe { sized_text(|length| LLVMGetStringAttributeKind(self.0, length)) })
    }

    pub fn string_value(self) -> Option<String> {
        self.is_string().then(|| unsafe { sized_text(|length| LLVMGetStringAttributeValue(self.0, length)) })
    }

    pub fn int_value(self) -> Option<u64> {
        unsafe { (LLVMIsEnumAttribute(self.0) != 0).then(|| LLVMGetEnumAttributeValue(self.0)) }
    }

    pub fn type_value(self) -> Option<Type<'c>> {
        unsafe { (LLVMIsTypeAttribute(self.0) != 0).then(|| Type::wrap(LLVMGetTypeAttributeValue(self.0))) }
    }
}

/// These take a function or a call. A call's attributes do not include its callee's.
impl<'c> Value<'c> {
    fn for_call_or_function<F>(self, for_call: F, for_function: F) -> F {
        assert!(self.is_call() || self.is_function(), "only calls and functions have attributes");
        if self.is_call() { for_call } else { for_function }
    }

    pub fn add_attribute(self, place: Place, attribute: Attribute<'c>) {
        let add = self
            .for_call_or_function::<unsafe extern "C" fn(_, _, _)>(LLVMAddCallSiteAttribute, LLVMAddAttributeAtIndex);
        unsafe { add(self.0, place.index(), attribute.0) }
    }

    /// Adds attributes without values to the function or call as a whole.
    pub fn add_function_attributes(self, names: &[&str]) {
        for name in names {
            self.add_attribute(Place::Function, self.context().attribute(name));
        }
    }

    pub fn set_string_attribute(self, key: &str, value: &str) {
        self.add_attribute(Place::Function, self.context().string_attribute(key, value));
    }

    pub fn attribute(self, place: Place, name: &str) -> Option<Attribute<'c>> {
        let (index, key, length) = (place.index(), name.as_ptr().cast(), name.len() as u32);
        Attribute::optional(unsafe {
            match (known_kind(name), self.for_call_or_function(true, false)) {
                (Some(kind), true) => LLVMGetCallSiteEnumAttribute(self.0, index, kind),
                (Some(kind), false) => LLVMGetEnumAttributeAtIndex(self.0, index, kind),
                (None, true) => LLVMGetCallSiteStringAttribute(self.0, index, key, length),
                (None, false) => LLVMGetStringAttributeAtIndex(self.0, index, key, length),
            }
        })
    }

    pub fn has_attribute(self, place: Place, name: &str) -> bool {
        self.attribute(place, name).is_some()
    }

    pub fn remove_attribute(self, place: Place, name: &str) {
        let (index, key, length) = (place.index(), name.as_ptr().cast(), name.len() as u32);
        unsafe {
            match (known_kind(name), self.for_call_or_function(true, false)) {
                (Some(kind), true) => LLVMRemoveCallSiteEnumAttribute(self.0, index, kind),
                (Some(kind), false) => LLVMRemoveEnumAttributeAtIndex(self.0, index, kind),
                (None, true) => LLVMRemoveCallSiteStringAttribute(self.0, index, key, length),
                (None, false) => LLVMRemoveStringAttributeAtIndex(self.0, index, key, length),
            }
        }
    }

    pub fn attributes(self, place: Place) -> Vec<Attribute<'c>> {
        let (count, get) = self
            .for_call_or_function::<(unsafe extern "C" fn(_, _) -> _, unsafe extern "C" fn(_, _, _))>(
                (LLVMGetCallSiteAttributeCount, LLVMGetCallSiteAttributes),
                (LLVMGetAttributeCountAtIndex, LLVMGetAttributesAtIndex),
            );
        unsafe { filled(count(self.0, place.index()), |out| get(self.0, place.index(), out)) }
            .map(Attribute::wrap)
            .collect()
    }
}
