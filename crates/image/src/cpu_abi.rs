//! How the runtime calls a CPU kernel. A CPU image is a shared object that exports one [`Entry`] for each kernel.

use serde::{Deserialize, Serialize};
use std::ffi::{c_char, c_void};

/// Runs the part `first..end` of a launch: linear work-item ids for a range kernel or a single task, and linear
/// work-group ids for an nd-range kernel. Axis 0 varies fastest.
///
/// `local` and `state` belong to the calling thread and are aligned to [`SCRATCH_ALIGN`]. `local` holds one
/// work-group's local memory, and `state` has [`KernelLayout::state_bytes`].
pub type Entry = unsafe extern "C" fn(
    arguments: *const u8,
    launch: *const Launch,
    first: u64,
    end: u64,
    local: *mut u8,
    state: *mut u8,
);

pub const SCRATCH_ALIGN: usize = 128;

/// Unused axes have the size 1.
#[repr(C)]
pub struct Launch {
    pub global_size: [u64; 3],
    pub local_size: [u64; 3],
    pub group_count: [u64; 3],
    /// Serves `__resycl_printf`.
    pub print: unsafe extern "C" fn(format: *const c_char, values: *const c_void) -> i32,
    /// Serves `__assert_fail`.
    pub fail_assertion:
        unsafe extern "C" fn(condition: *const c_char, file: *const c_char, line: u32, function: *const c_char) -> !,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KernelLayout {
    /// How many work-items run together.
    pub lanes: u32,
    /// What one vector of work-items keeps outside the stack: values that live across barriers, and large arrays.
    pub state_bytes_per_vector: u64,
}

impl KernelLayout {
    pub fn state_bytes(&self, local_size: [u64; 3]) -> u64 {
        local_size[0].div_ceil(self.lanes.into()) * local_size[1] * local_size[2] * self.state_bytes_per_vector
    }
}
