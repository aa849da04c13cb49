//! Information queries, and how their answers and other lists cross the C ABI.

mod device;
mod kernel;
mod platform;

pub use device::{DeviceQuery, FpConfig, GlobalMemCacheType, LocalMemType};
pub use kernel::KernelQuery;
pub use platform::PlatformQuery;

use crate::error::{Error, Result, output};
use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

/// A text or a list of numbers. C++ knows which, and what the numbers stand for: sizes, enumerators or objects.
#[derive(Default)]
pub struct Answer {
    pub numbers: Vec<u64>,
    pub text: CString,
}

impl Answer {
    fn number(number: impl Into<u64>) -> Self {
        Self::list([number.into()])
    }

    pub(crate) fn list(numbers: impl IntoIterator<Item = u64>) -> Self {
        Self { numbers: numbers.into_iter().collect(), ..Self::default() }
    }

    pub(crate) fn objects<T>(objects: &[&'static T]) -> Self {
        Self::list(objects.iter().map(|&object| std::ptr::from_ref(object).expose_provenance() as u64))
    }

    fn text(text: &str) -> Self {
        Self { text: CString::new(text).unwrap_or_default(), ..Self::default() }
    }
}

/// Runs the body of a C function that gives an answer or fails.
fn reply(answer: &mut MaybeUninit<Box<Answer>>, body: impl FnOnce() -> Result<Answer>) -> Option<Box<Error>> {
    output(answer, || body().map(Box::new))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_answer_size(answer: &Answer) -> usize {
    answer.numbers.len()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_answer_number(answer: &Answer, index: usize) -> u64 {
    answer.numbers[index]
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_answer_text(answer: &Answer) -> *const c_char {
    answer.text.as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_answer_free(_answer: Box<Answer>) {}

/// A borrowed array. Invariant: `items` points to `count` of them, unless that is zero.
#[repr(C)]
pub struct List<T> {
    items: *const T,
    count: usize,
}

impl<T> std::ops::Deref for List<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the invariant.
        if self.count == 0 { &[] } else { unsafe { std::slice::from_raw_parts(self.items, self.count) } }
    }
}
