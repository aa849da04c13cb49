//! Strings and lists across the C API.

use llvm_sys::core::*;
use llvm_sys::prelude::LLVMMemoryBufferRef;
use std::ffi::{CStr, CString, c_char};

pub const UNNAMED: *const c_char = c"".as_ptr();

/// C sees the text only up to its first NUL.
pub fn c_string(text: &str) -> CString {
    CString::new(text.split('\0').next().unwrap_or_default()).unwrap_or_default()
}

/// # Safety
/// `start` is null or points at `length` bytes.
pub unsafe fn copy_bytes(start: *const c_char, length: usize) -> Vec<u8> {
    if start.is_null() { Vec::new() } else { unsafe { std::slice::from_raw_parts(start.cast(), length) }.to_vec() }
}

/// Copies the text from a getter that reports a length through its argument.
///
/// # Safety
/// `get` returns null or as many bytes as it reports.
pub unsafe fn sized_text<N: Default + TryInto<usize>>(get: impl FnOnce(&mut N) -> *const c_char) -> String {
    let mut length = N::default();
    let start = get(&mut length);
    let bytes = unsafe { copy_bytes(start, length.try_into().unwrap_or(0)) };
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// # Safety
/// `text` is null or ends in NUL.
pub unsafe fn borrowed_text(text: *const c_char) -> String {
    if text.is_null() { String::new() } else { unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned() }
}

/// # Safety
/// `message` is null or a message from LLVM that the caller owns.
pub unsafe fn take_message(message: *mut c_char) -> String {
    let text = unsafe { borrowed_text(message) };
    unsafe { LLVMDisposeMessage(message) };
    text
}

/// # Safety
/// The caller owns `buffer`.
pub unsafe fn take_buffer(buffer: LLVMMemoryBufferRef) -> Vec<u8> {
    let bytes = unsafe { copy_bytes(LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer)) };
    unsafe { LLVMDisposeMemoryBuffer(buffer) };
    bytes
}

pub fn new_buffer(bytes: &[u8]) -> LLVMMemoryBufferRef {
    unsafe { LLVMCreateMemoryBufferWithMemoryRangeCopy(bytes.as_ptr().cast(), bytes.len(), UNNAMED) }
}

/// Walks a null-terminated chain.
///
/// # Safety
/// `next` is valid for `first` and for what it returns.
pub unsafe fn chain<T>(first: *mut T, next: unsafe extern "C" fn(*mut T) -> *mut T) -> impl Iterator<Item = *mut T> {
    let present = |raw: *mut T| (!raw.is_null()).then_some(raw);
    std::iter::successors(present(first), move |&raw| present(unsafe { next(raw) }))
}

/// Collects from a getter that fills an array of `count` pointers.
pub fn filled<T>(count: u32, fill: impl FnOnce(*mut *mut T)) -> impl Iterator<Item = *mut T> {
    let mut items = vec![std::ptr::null_mut(); count as usize];
    if count > 0 {
        fill(items.as_mut_ptr());
    }
    items.into_iter()
}

/// Defines a copyable handle to an object that a context owns.
macro_rules! handle {
    ($(#[$documentation:meta])* $name:ident, $raw:ty) => {
        $(#[$documentation])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name<'c>(pub(crate) $raw, std::marker::PhantomData<&'c crate::Context>);

        #[allow(dead_code, reason = "not every handle needs every conversion")]
        impl $name<'_> {
            pub(crate) fn wrap(raw: $raw) -> Self {
                Self::optional(raw).expect(concat!("LLVM returned no ", stringify!($name)))
            }

            pub(crate) fn optional(raw: $raw) -> Option<Self> {
                (!raw.is_null()).then_some(Self(raw, std::marker::PhantomData))
            }

            /// For C functions that take a mutable array but only read it.
            pub(crate) fn array(items: &[Self]) -> *mut $raw {
                items.as_ptr().cast_mut().cast()
            }
        }
    };
}
pub(crate) use handle;
