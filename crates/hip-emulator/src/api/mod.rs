//! The functions of `hip_runtime_api.h` that Resycl's runtime calls, as HIP 6.4 has them.
//!
//! A reference stands for a pointer that must not be null, and an output is a `MaybeUninit`.

#![allow(clippy::missing_safety_doc, reason = "each has the contract of HIP's function")]

pub mod device;
pub mod memory;
pub mod module;
pub mod stream;

use std::ffi::c_char;
use std::mem::MaybeUninit;

type Out<'a, T> = &'a mut MaybeUninit<T>;

/// `hipError_t`.
#[repr(u32)]
#[must_use]
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Status {
    Success = 0,
    InvalidValue = 1,
    OutOfMemory = 2,
    InvalidConfiguration = 9,
    InvalidPitchValue = 12,
    InvalidDevice = 101,
    NoBinaryForGpu = 209,
    InvalidHandle = 400,
    NotFound = 500,
    NotReady = 600,
    PeerAccessNotEnabled = 705,
    LaunchFailure = 719,
}

impl Status {
    /// Says why, which HIP does only in its log.
    fn because(self, reason: impl std::fmt::Display) -> Self {
        eprintln!("emulated HIP: {reason:#}");
        self
    }
}

fn answer<T>(place: Out<T>, value: Result<T, Status>) -> Status {
    value.map(|value| place.write(value)).err().unwrap_or(Status::Success)
}

#[unsafe(no_mangle)]
pub extern "C" fn hipGetErrorString(status: Status) -> *const c_char {
    let text = match status {
        Status::Success => c"no error",
        Status::InvalidValue => c"invalid argument",
        Status::OutOfMemory => c"out of memory",
        Status::InvalidConfiguration => c"invalid configuration argument",
        Status::InvalidPitchValue => c"invalid pitch argument",
        Status::InvalidDevice => c"invalid device ordinal",
        Status::NoBinaryForGpu => c"no kernel image is available for execution on the device",
        Status::InvalidHandle => c"invalid resource handle",
        Status::NotFound => c"named symbol not found",
        Status::NotReady => c"device not ready",
        Status::PeerAccessNotEnabled => c"peer access has not been enabled",
        Status::LaunchFailure => c"unspecified launch failure",
    };
    text.as_ptr()
}
