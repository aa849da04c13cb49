//! Launches that may start while the kernel before them in the stream is still finishing.
//!
//! CUDA calls this a programmatic dependent launch. The kernel waits for its predecessor itself, which saves about a
//! microsecond between the two.

use crate::backend::gpu::driver::{Handle, Outcome, entry_points};
use crate::backend::gpu::module::Grid;
use std::ffi::{c_uint, c_void};
use std::ptr;

/// CUDA 12.3, the first whose graphs can hold such a launch.
pub const FIRST_VERSION: i32 = 12_030;

/// `CUlaunchAttribute`.
#[repr(C)]
pub struct Attribute {
    id: c_uint,
    value: [u64; 8],
}

const PROGRAMMATIC_STREAM_SERIALIZATION: Attribute = Attribute { id: 6, value: [1, 0, 0, 0, 0, 0, 0, 0] };

/// `CUlaunchConfig`.
#[repr(C)]
pub struct Configuration {
    blocks: [c_uint; 3],
    threads: [c_uint; 3],
    shared_bytes: c_uint,
    stream: Handle,
    attributes: *mut Attribute,
    attribute_count: c_uint,
}

entry_points! { OverlapCalls:
    launch_with = cuLaunchKernelEx(
        configuration: *const Configuration, function: Handle, parameters: *const *const c_void,
        extra: *const *const c_void);
}

impl OverlapCalls {
    /// # Safety
    /// As for [`Grid::launch`], and the kernel awaits its predecessor.
    pub unsafe fn launch(&self, grid: &Grid) -> Outcome {
        let Grid { function, blocks, threads, shared_bytes, stream, ref parameters } = *grid;
        let mut attribute = PROGRAMMATIC_STREAM_SERIALIZATION;
        let configuration =
            Configuration { blocks, threads, shared_bytes, stream, attributes: &raw mut attribute, attribute_count: 1 };
        // SAFETY: the caller's promise.
        unsafe { self.launch_with(&configuration, function, parameters.as_ptr(), ptr::null()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::mem::offset_of;

    #[test]
    fn the_structures_have_the_drivers_layout() {
        assert_eq!((size_of::<Attribute>(), offset_of!(Attribute, value)), (72, 8));
        assert_eq!((size_of::<Configuration>(), offset_of!(Configuration, stream)), (56, 32));
    }
}
