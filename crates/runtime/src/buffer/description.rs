//! What C++ tells the runtime about a buffer or an accessor.

use crate::handle::Foreign;
use std::ffi::c_void;

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostData {
    /// There is none: the runtime allocates host memory if it needs any.
    Absent,
    /// Memory from the buffer's allocator, with no contents yet.
    Uninitialised,
    /// Memory with the initial contents, which only the buffer uses.
    Owned,
    /// The user's memory: the destructor blocks and writes back.
    Writable,
    /// The user's memory, which nothing may write: the destructor blocks.
    ReadOnly,
}

#[repr(C)]
pub struct BufferDescription {
    pub bytes: usize,
    pub align: usize,
    /// Null counts as `Absent`.
    pub host: *mut c_void,
    pub host_data: HostData,
    /// Destroyed when `host` is no longer needed. It may be empty.
    pub owner: Foreign,
}

/// Receives a buffer's last contents. With a null `write` they go nowhere.
#[repr(C)]
pub struct FinalData {
    pub destination: Foreign,
    pub write: Option<unsafe extern "C" fn(destination: *mut c_void, data: *const c_void, bytes: usize)>,
}

/// A box of elements within a buffer. The arrays are by axis: the fastest comes first, and unused ones have the size 1.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Region {
    pub element_bytes: usize,
    /// The range of the whole buffer.
    pub extent: [usize; 3],
    pub offset: [usize; 3],
    pub size: [usize; 3],
}

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessTarget {
    Device,
    HostTask,
    /// A host accessor: creating it blocks, and it holds later commands back until it is released.
    Host,
}

#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AccessDescription {
    pub region: Region,
    pub target: AccessTarget,
    pub writes: bool,
    /// `no_init`, or a discarding access mode.
    pub no_init: bool,
}
