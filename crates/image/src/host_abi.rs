//! The records that the compiler adds to a host object, through which it registers its container.
//!
//! An early constructor calls [`REGISTER`] with the object's [`UnitRecord`], and a late destructor [`UNREGISTER`].

use std::ffi::{c_char, c_void};
use std::sync::atomic::AtomicPtr;

pub const REGISTER: &str = "resycl_register_unit";
pub const UNREGISTER: &str = "resycl_unregister_unit";

/// Each exported device function has a host symbol with this suffix, which holds the address of its unit's record.
/// So the host's linker and loader resolve device imports by the rules that they use for host code.
pub const EXPORT_SUFFIX: &str = ".device_code";

/// The symbol of the device global that the headers count a root barrier's arrivals in.
pub const ROOT_BARRIER: &str = "__resycl_root_barrier";

#[repr(C)]
pub struct UnitRecord {
    /// The [`crate::FORMAT_VERSION`] of the compiler, which also covers these records.
    pub version: u32,
    pub kernel_count: u32,
    pub container: *const u8,
    pub container_size: u64,
    pub kernels: *const KernelRecord,
    /// The host address of each of the unit's variables.
    pub variables: *const *const c_void,
    /// The address of each import's [`EXPORT_SUFFIX`] symbol.
    pub imports: *const *const *const UnitRecord,
    /// Where the compiler was when it built the object.
    pub compiler: *const c_char,
    /// For the runtime; starts null.
    pub state: AtomicPtr<c_void>,
}

/// What host code passes to the runtime to name a kernel. Its place in the unit's array is its index.
#[repr(C)]
pub struct KernelRecord {
    pub unit: *const UnitRecord,
    /// The address of `kernel_name_tag<Name>`, which all files of one library share: the kernel's id.
    pub name_tag: *const c_void,
    /// For the runtime; starts null.
    pub state: AtomicPtr<c_void>,
}
