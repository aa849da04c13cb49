//! Errors, and how they cross the C ABI: a function that can fail returns an owned error, or null on success.

use std::ffi::{CStr, CString, c_char};
use std::fmt;
use std::mem::MaybeUninit;

/// `sycl::errc`.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorCode {
    Runtime = 1,
    Kernel,
    Accessor,
    NdRange,
    Event,
    KernelArgument,
    Build,
    Invalid,
    MemoryAllocation,
    Platform,
    Profiling,
    FeatureNotSupported,
    KernelNotSupported,
    BackendMismatch,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub code: ErrorCode,
    message: CString,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: CString::new(message.into().replace('\0', "")).unwrap_or_default() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message.to_string_lossy())
    }
}

impl std::error::Error for Error {}

/// Runs the body of a C function that can fail.
pub fn status(body: impl FnOnce() -> Result<()>) -> Option<Box<Error>> {
    body().err().map(Box::new)
}

/// Runs the body of a C function that can fail, and stores its result in `output` if it does not.
pub fn output<T>(output: &mut MaybeUninit<T>, body: impl FnOnce() -> Result<T>) -> Option<Box<Error>> {
    status(|| body().map(|value| _ = output.write(value)))
}

/// # Safety
/// `message` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn resycl_error_new(code: ErrorCode, message: *const c_char) -> Box<Error> {
    Box::new(Error { code, message: unsafe { CStr::from_ptr(message) }.into() })
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_error_code(error: &Error) -> ErrorCode {
    error.code
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_error_message(error: &Error) -> *const c_char {
    error.message.as_ptr()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_error_free(_error: Box<Error>) {}
