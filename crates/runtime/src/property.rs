//! The contents of a `sycl::property_list`.

use crate::context::Context;
use crate::handle::Handle;
use std::ffi::c_void;

#[repr(u32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PropertyId {
    InOrder,
    EnableProfiling,
    UseHostPtr,
    UseMutex,
    ContextBound,
    ImageUseHostPtr,
    ImageUseMutex,
    ImageContextBound,
    NoInit,
    InitializeToIdentity,
    GraphNoCycleCheck,
    GraphBufferOutlives,
    GraphUpdatable,
    GraphEnableProfiling,
    ImmediateCommandList,
    NoImmediateCommandList,
    DiscardEvents,
    PriorityLow,
    PriorityNormal,
    PriorityHigh,
}

#[repr(C)]
#[derive(Clone, Default)]
pub struct Properties {
    /// One bit for each [`PropertyId`].
    pub present: u32,
    /// The `std::mutex` of `use_mutex`.
    pub mutex: *mut c_void,
    /// The context of `context_bound`.
    pub context: Option<Handle<Context>>,
}

// SAFETY: a mutex is made to be shared between threads.
unsafe impl Send for Properties {}
// SAFETY: as above.
unsafe impl Sync for Properties {}

impl Properties {
    pub fn has(&self, id: PropertyId) -> bool {
        self.present & (1 << id as u32) != 0
    }
}
