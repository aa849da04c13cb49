//! How the runtime calls a *stepwise* CPU kernel: one that is built for a debugger or a checker, and runs one work-item
//! at a time, each on a stack of its own.
//!
//! The image exports an [`Entry`] for each kernel, and a variable named [`HOOK`] that the runtime sets.

use serde::{Deserialize, Serialize};
use std::ffi::c_char;

pub type Entry = unsafe extern "C" fn(arguments: *const u8);

pub const HOOK: &str = "__resycl_stepwise_hook";

/// Serves every builtin, whose arguments and result are widened to 64 bits.
pub type Hook = unsafe extern "C" fn(request: Request, site: *const Site, first: u64, second: u64) -> u64;

/// The builtins of `include/sycl/detail/builtins.hpp`, and three more.
#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    GlobalId,
    GlobalSize,
    LocalId,
    LocalSize,
    GroupId,
    GroupCount,
    SubGroupId,
    Lane,
    LocalMemory,
    MemoryKind,
    GroupBarrier,
    SubGroupBarrier,
    Shuffle,
    Ballot,
    /// These two give the address of a function of [`crate::cpu_abi::Launch`].
    Print,
    FailAssertion,
    /// The local memory at `first`, of `second` bytes, is a gap that AddressSanitizer should guard.
    Guard,
}

/// A call that several work-items make together.
#[repr(C)]
pub struct Site {
    /// Grows along the kernel's code.
    pub order: u64,
    /// The user's file and line.
    pub place: *const c_char,
    pub is_for_some_lanes: bool,
}

/// The gap between two parts of local memory under AddressSanitizer.
pub const GUARD_BYTES: usize = 128;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KernelLayout {
    /// At least what the kernel's own frame needs.
    pub frame_bytes: u64,
    /// Whether any work-item waits for others.
    pub synchronises: bool,
    pub checks_barriers: bool,
}
