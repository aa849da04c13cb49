//! The running work-item, and the answers to its builtins.

use super::super::hooks;
use super::StepwiseKernel;
use super::group::{Meeting, Yielder};
use crate::backend::Shape;
use crate::sanitizer;
use resycl_image::stepwise_abi::{Request, Site};
use std::cell::Cell;
use std::ptr;

pub struct Launch<'a> {
    pub kernel: &'a StepwiseKernel,
    pub shape: Shape,
    pub arguments: &'a [u8],
    pub local: *mut u8,
}

struct Item<'a> {
    launch: &'a Launch<'a>,
    group: [u64; 3],
    local: [u64; 3],
    /// Absent in a kernel whose work-items never meet.
    yielder: Option<&'a Yielder>,
}

thread_local! {
    static RUNNING: Cell<*const Item<'static>> = const { Cell::new(ptr::null()) };
}

impl Launch<'_> {
    pub fn group_count(&self) -> [u64; 3] {
        std::array::from_fn(|axis| self.shape.global_size[axis] / self.shape.local_size[axis])
    }

    pub fn run_item(&self, group: [u64; 3], local: [u64; 3], yielder: Option<&Yielder>) {
        let item = Item { launch: self, group, local, yielder };
        item.make_current();
        // SAFETY: the call follows `Entry`, and the program answers for what its kernel does.
        unsafe { (self.kernel.entry)(self.arguments.as_ptr()) }
    }
}

impl Item<'_> {
    fn make_current(&self) {
        RUNNING.set(ptr::from_ref(self).cast());
    }

    fn linear_id(&self) -> u64 {
        let ([x, y, z], [width, height, _]) = (self.local, self.launch.shape.local_size);
        (z * height + y) * width + x
    }

    /// As `sycl::detail::memory_kind`.
    fn memory_kind(&self, address: usize) -> u64 {
        let Launch { kernel, shape, arguments, local } = *self.launch;
        let is_in = |start: usize, bytes| address.wrapping_sub(start) < bytes;
        // This item lies just above the kernel's frame.
        let frame_bytes = kernel.layout.frame_bytes as usize;
        if is_in(local.addr(), shape.local_bytes as usize) {
            1
        } else if is_in(ptr::from_ref(self).addr() - frame_bytes, frame_bytes)
            || is_in(arguments.as_ptr().addr(), arguments.len())
        {
            2
        } else {
            0
        }
    }
}

/// # Safety
/// Only a running stepwise kernel may call this.
pub unsafe extern "C" fn hook(request: Request, site: *const Site, first: u64, second: u64) -> u64 {
    // SAFETY: the item is on the caller's stack.
    let item = unsafe { &*RUNNING.get() };
    let (launch, axis) = (item.launch, first as usize);
    match request {
        Request::GlobalId => item.group[axis] * launch.shape.local_size[axis] + item.local[axis],
        Request::GlobalSize => launch.shape.global_size[axis],
        Request::LocalId => item.local[axis],
        Request::LocalSize => launch.shape.local_size[axis],
        Request::GroupId => item.group[axis],
        Request::GroupCount => launch.group_count()[axis],
        Request::SubGroupId => item.linear_id() / u64::from(launch.kernel.sub_group_size),
        Request::Lane => item.linear_id() % u64::from(launch.kernel.sub_group_size),
        Request::LocalMemory => launch.local.expose_provenance() as u64,
        Request::MemoryKind => item.memory_kind(first as usize),
        Request::Print => (hooks::print as *const ()).expose_provenance() as u64,
        Request::FailAssertion => (hooks::fail_assertion as *const ()).expose_provenance() as u64,
        Request::Guard => {
            sanitizer::set_forbidden(ptr::without_provenance(first as usize), second as usize, true);
            0
        }
        Request::GroupBarrier | Request::SubGroupBarrier | Request::Shuffle | Request::Ballot => {
            // SAFETY: a site is a constant of the image.
            let meeting = Meeting { request, site: unsafe { &*site }, value: first, from_lane: second };
            let answer = item.yielder.map_or(0, |yielder| yielder.suspend(meeting));
            item.make_current();
            answer
        }
    }
}
