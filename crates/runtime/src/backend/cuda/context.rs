//! A GPU's primary context, and the facts of the GPU that work in it needs.

use super::driver::{Driver, Handle, Outcome, output};
use super::grid::Limits;
use crate::error::Result;
use std::ffi::c_int;

#[derive(Clone, Copy)]
pub struct Facts {
    pub device: c_int,
    pub grid: Limits,
    pub max_block_threads: u32,
    pub registers_per_block: u32,
    pub shared_bytes_per_block: u32,
    pub max_pitch: usize,
    pub can_prefetch: bool,
}

/// The context is shared with any CUDA library in the process. It is never released: the driver does so at exit.
#[derive(Clone, Copy)]
pub struct Context {
    driver: &'static Driver,
    handle: Handle,
    pub facts: Facts,
}

impl Context {
    pub fn retain(driver: &'static Driver, facts: Facts) -> Result<Self> {
        // SAFETY: `output` gives a valid pointer.
        let handle = output(|context| unsafe { driver.retain_primary_context(context, facts.device) })?;
        Ok(Self { driver, handle, facts })
    }

    /// Calls the driver with this context current. Any thread may be the caller, and may have used another GPU since.
    pub fn call(&self, call: impl FnOnce(&Driver) -> Outcome) -> Outcome {
        // SAFETY: the context is retained.
        unsafe { self.driver.set_context(self.handle) }?;
        call(self.driver)
    }

    /// The value that a call writes through its pointer argument.
    pub fn output<T: Default>(&self, call: impl FnOnce(&Driver, *mut T) -> Outcome) -> Result<T> {
        output(|value| self.call(|driver| call(driver, value)))
    }

    /// Releases something. That fails only after a kernel's fault or at exit, when the driver releases everything.
    pub fn release(&self, call: impl FnOnce(&Driver) -> Outcome) {
        let _ = self.call(call);
    }
}
