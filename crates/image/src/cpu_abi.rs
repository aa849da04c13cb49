//! How the runtime calls a CPU kernel. A CPU image is a shared object that exports one [`Entry`] for each kernel.

use serde::{Deserialize, Serialize};
use std::ffi::{c_char, c_void};

/// Runs the part `first..end` of a launch: linear work-item ids for a range kernel or a single task, and linear
/// work-group ids for an nd-range kernel. Axis 0 varies fastest.
///
/// A range kernel is fastest when its parts start at multiples of [`KernelLayout::lanes`].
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

/// Kernels are compiled for work-groups no larger than this.
pub const MAX_GROUP_SIZE: u64 = 8192;

/// Unused axes have the size 1.
#[repr(C)]
pub struct Launch {
    pub global_size: [u64; 3],
    pub local_size: [u64; 3],
    pub group_count: [u64; 3],
    /// The size of one work-group's local memory, static and dynamic.
    pub local_bytes: u64,
    /// [`KernelLayout::state_bytes`].
    pub state_bytes: u64,
    /// An array with an element of this size for each work-item is too large for the caches.
    pub streaming_element_bytes: u64,
    /// Serves `__resycl_printf`.
    pub print: unsafe extern "C" fn(format: *const c_char, values: *const c_void) -> i32,
    /// Serves `__assert_fail`.
    pub fail_assertion:
        unsafe extern "C" fn(condition: *const c_char, file: *const c_char, line: u32, function: *const c_char) -> !,
}

/// The active lanes of a vector never span a multiple of this in their global ids, so ids cast to `int` stay consecutive.
pub const ID_SEGMENT: u64 = 1 << 31;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct KernelLayout {
    /// How many work-items run together.
    pub lanes: u32,
    /// Why that is one.
    pub scalar_reason: Option<ScalarReason>,
    /// Whether a vector runs on from one work-group into the next on axis 0.
    pub merges_groups: bool,
    /// What the running vector of work-items keeps outside the stack: the private arrays of a kernel without barriers.
    pub state_bytes_per_thread: u64,
    /// What each vector of a work-group keeps across barriers.
    pub state_bytes_per_vector: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ScalarReason {
    SingleTask,
    Unoptimised,
    /// Its work-items may wait for each other on an atomic, and lanes cannot.
    MayWait,
    TooLarge,
    /// It follows [`crate::stepwise_abi`] instead.
    Stepwise,
}

impl KernelLayout {
    pub fn state_bytes(&self, local_size: [u64; 3]) -> u64 {
        let vectors = local_size[0].div_ceil(self.lanes.into()) * local_size[1] * local_size[2];
        self.state_bytes_per_thread + vectors * self.state_bytes_per_vector
    }

    /// How many work-groups a part of an nd-range launch should have at least, so that its vectors are full.
    pub fn group_granule(&self, local_size: u64) -> u64 {
        if self.merges_groups { u64::from(self.lanes).div_ceil(local_size) } else { 1 }
    }

    /// Whether an nd-range launch with these sizes on axis 0 keeps the promise of [`ID_SEGMENT`].
    pub fn can_run(&self, global_size: u64, local_size: u64) -> bool {
        global_size <= ID_SEGMENT || local_size.is_power_of_two() || local_size.is_multiple_of(self.lanes.into())
    }
}
