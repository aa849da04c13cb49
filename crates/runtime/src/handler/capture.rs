//! Gives the accessors inside a function object their memory.
//!
//! C++ copies the object between [`Handler::begin_capture`] and the call that sets the command, and the copy
//! constructor of each accessor reports here.

use super::Handler;
use crate::allocation::Address;
use crate::buffer::{AccessTarget, Accessor, Place};
use crate::error::{Error, ErrorCode, Result};
use std::cell::Cell;
use std::ptr;

#[repr(u32)]
#[derive(Clone, Copy, Default, PartialEq)]
pub enum CaptureKind {
    #[default]
    Kernel,
    /// One without an `interop_handle`, which can use its accessors only on the host, whatever their target.
    HostTask,
    InteropTask,
}

#[derive(Default)]
pub struct Capture {
    pub kind: CaptureKind,
    pub has_local_accessor: bool,
    /// A copy constructor cannot throw it.
    error: Option<Error>,
}

thread_local! {
    /// Invariant: null, or a live handler that nothing else uses at the moment.
    static CAPTURING: Cell<*mut Handler> = const { Cell::new(ptr::null_mut()) };
}

fn with_capturing<T>(body: impl FnOnce(&mut Handler) -> T) -> Option<T> {
    // SAFETY: the invariant.
    unsafe { CAPTURING.get().as_mut() }.map(body)
}

/// The address that a copy of the accessor must have, if a handler is capturing it.
pub fn capture_accessor(accessor: &Accessor) -> Option<Address> {
    with_capturing(|handler| handler.address_of(accessor).map_err(|error| handler.capture.error = Some(error)).ok())?
}

pub fn capture_local_accessor() {
    with_capturing(|handler| handler.capture.has_local_accessor = true);
}

impl Handler {
    pub(super) fn begin_capture(&mut self, kind: CaptureKind) {
        if kind == CaptureKind::HostTask {
            self.uses.iter_mut().for_each(|used| used.place = Place::Host);
        }
        self.capture.kind = kind;
        CAPTURING.set(self);
    }

    pub(super) fn end_capture(&mut self) -> Result<()> {
        if ptr::eq(CAPTURING.get(), self) {
            CAPTURING.set(ptr::null_mut());
        }
        self.capture.error.take().map_or(Ok(()), Err)
    }

    fn address_of(&self, accessor: &Accessor) -> Result<Address> {
        let refuse = |reason| Err(Error::new(ErrorCode::KernelArgument, reason));
        let used = self.uses.iter().find(|used| ptr::eq(&*used.accessor, accessor));
        let place = match (accessor.description().target, used) {
            (AccessTarget::Host | AccessTarget::HostTask, _) if self.capture.kind == CaptureKind::Kernel => {
                return refuse("a kernel captures an accessor that is for the host");
            }
            (AccessTarget::Host, _) => Place::Host,
            (_, Some(used)) => used.place,
            (_, None) => {
                return refuse("the command captures a placeholder accessor: pass it to handler::require first");
            }
        };
        Ok(accessor.elements(place)?.start())
    }
}

impl Drop for Handler {
    fn drop(&mut self) {
        // A copy constructor of the user's may have thrown.
        let _ = self.end_capture();
    }
}
