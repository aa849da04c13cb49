//! A GPU that is in use, and the facts of it that its work needs.

use super::Vendor;
use super::driver::{Calls, Handle, Outcome, output};
use super::grid::Limits;
use crate::error::Result;
use std::ffi::{c_int, c_uint};

pub struct Facts {
    pub device: c_int,
    pub grid: Limits,
    pub max_block_threads: u32,
    /// Present if the driver allots a kernel's registers when it loads the image.
    pub registers_per_block: Option<u32>,
    pub shared_bytes_per_block: u32,
    pub max_pitch: usize,
    pub can_prefetch: bool,
    pub host_allocation_flags: c_uint,
}

/// The context is shared with any native library in the process. It is never released: the driver does so at exit.
#[derive(Clone, Copy)]
pub struct Context {
    pub vendor: &'static dyn Vendor,
    pub calls: &'static Calls,
    pub facts: &'static Facts,
    /// Null on HIP, which needs none.
    pub handle: Handle,
}

impl Context {
    /// Makes this context current. Any thread may be the caller, and may have used another GPU since.
    pub fn enter(&self) -> Outcome {
        self.vendor.make_current(self.handle)
    }

    /// Calls the driver with this context current.
    pub fn call(&self, call: impl FnOnce(&Calls) -> Outcome) -> Outcome {
        self.enter()?;
        call(self.calls)
    }

    /// The value that a call writes through its pointer argument.
    pub fn output<T: Default>(&self, call: impl FnOnce(&Calls, *mut T) -> Outcome) -> Result<T> {
        output(|value| self.call(|driver| call(driver, value)))
    }

    /// Releases something. That fails only after a kernel's fault or at exit, when the driver releases everything.
    pub fn release(&self, call: impl FnOnce(&Calls) -> Outcome) {
        if !self.vendor.may_be_gone() {
            let _ = self.call(call);
        }
    }
}
