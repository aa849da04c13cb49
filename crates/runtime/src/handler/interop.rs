//! What a host task's `interop_handle` gives out.

use super::Handler;
use crate::allocation::Address;
use crate::async_error::AsyncError;
use crate::backend::Native;
use crate::buffer::Accessor;
use crate::device::Device;
use crate::error::{Error, ErrorCode, Result, output};
use crate::platform::BackendKind;
use crate::schedule::Lane;
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

pub struct Interop {
    lane: Arc<Lane>,
    /// Each accessor of the command group, and where its buffer is.
    buffers: Vec<(Address, Address)>,
    has_lent_stream: AtomicBool,
}

impl Interop {
    pub(super) fn of(handler: &Handler) -> Result<Self> {
        let buffers =
            handler.uses.iter().map(|used| Ok((Address::of(&*used.accessor), used.span().address(used.place)?)));
        let buffers = buffers.collect::<Result<_>>()?;
        Ok(Self { lane: Arc::clone(handler.queue.lane()), buffers, has_lent_stream: false.into() })
    }

    /// Runs a task with its device current. The task is complete when the work that it gave the stream is.
    pub(super) fn around(
        &self,
        task: impl FnOnce() -> std::result::Result<(), AsyncError>,
    ) -> std::result::Result<(), AsyncError> {
        self.device().backend().enter_native_context()?;
        let outcome = task();
        let finished = if self.has_lent_stream.load(Relaxed) { self.lane.stream.finish() } else { Ok(()) };
        outcome.and(finished.map_err(Into::into))
    }

    fn device(&self) -> &'static Device {
        self.lane.stream.device
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_interop_device(interop: &Interop) -> &'static Device {
    interop.device()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_interop_context(
    interop: &Interop,
    backend: BackendKind,
    native: &mut MaybeUninit<Native>,
) -> Option<Box<Error>> {
    output(native, || interop.device().native_context(backend))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_interop_stream(
    interop: &Interop,
    backend: BackendKind,
    native: &mut MaybeUninit<Native>,
) -> Option<Box<Error>> {
    output(native, || {
        interop.device().check_backend(backend)?;
        interop.has_lent_stream.store(true, Relaxed);
        interop.lane.stream.share()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_interop_memory(
    interop: &Interop,
    accessor: *const Accessor,
    backend: BackendKind,
    native: &mut MaybeUninit<Native>,
) -> Option<Box<Error>> {
    output(native, || {
        interop.device().check_backend(backend)?;
        let unknown = || Error::new(ErrorCode::Invalid, "get_native_mem: the accessor is not of this command group");
        let (_, start) =
            interop.buffers.iter().find(|(known, _)| *known == Address::of(accessor)).ok_or_else(unknown)?;
        Ok(start.0.expose_provenance())
    })
}
