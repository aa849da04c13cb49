//! The objects of a back end's own interface: giving them out, and making SYCL objects of them.

use crate::async_error::{AsyncHandler, ErrorSink};
use crate::backend::{Native, PeerAccess, Priority, StreamOrigin};
use crate::context::Context;
use crate::device::Device;
use crate::error::{Error, ErrorCode, Result, output, status};
use crate::handle::{Borrowed, Handle};
use crate::platform::{BackendKind, SOURCES};
use crate::property::{Properties, PropertyId};
use crate::queue::Queue;
use crate::schedule::{Command, Event, Lane};
use std::mem::MaybeUninit;
use std::sync::Arc;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct NativeObject {
    backend: BackendKind,
    value: Native,
}

impl Device {
    pub(crate) fn check_backend(&self, wanted: BackendKind) -> Result<&Self> {
        if self.backend_kind() != wanted {
            let reason = format!("{self} has no native objects of the back end {}", wanted.name());
            return Err(Error::new(ErrorCode::BackendMismatch, reason));
        }
        Ok(self)
    }

    pub(crate) fn native_context(&self, backend: BackendKind) -> Result<Native> {
        let lacking = || Error::new(ErrorCode::FeatureNotSupported, format!("{self} has no native context"));
        self.check_backend(backend)?.backend().enter_native_context()?.ok_or_else(lacking)
    }
}

impl NativeObject {
    /// Those that `ONEAPI_DEVICE_SELECTOR` leaves.
    fn visible_devices(self) -> Result<&'static [&'static Device]> {
        let absent = || Error::new(ErrorCode::Platform, format!("there is no back end {}", self.backend.name()));
        let source = SOURCES.iter().find(|source| source.kind == self.backend).ok_or_else(absent)?;
        Ok(source.platforms().map_err(Error::clone)?[0].devices())
    }
}

/// The first of `devices` for which `native_of` gives `wanted`.
fn find_device(
    devices: &[&'static Device],
    wanted: Native,
    native_of: impl Fn(&Device) -> Result<Native>,
    problem: &str,
) -> Result<&'static Device> {
    for device in devices {
        if native_of(device)? == wanted {
            return Ok(device);
        }
    }
    Err(Error::new(ErrorCode::Invalid, problem))
}

fn native_device(device: &Device) -> Result<Native> {
    device.backend().native_device()
}

fn queue_from(stream: NativeObject, context: Arc<Context>, handler: AsyncHandler) -> Result<Queue> {
    let first = context.devices()[0];
    let problem = "make_queue: the stream is of a device that the context does not have";
    let owner = first.check_backend(stream.backend)?.backend().device_of_stream(stream.value);
    let device = owner.map_or(Ok(first), |owner| find_device(context.devices(), owner, native_device, problem))?;
    let properties = Properties { present: 1 << PropertyId::InOrder as u32, ..Properties::default() };
    Queue::with_stream(context, device, handler, &properties, StreamOrigin::Native(stream.value))
}

/// An empty command, on a stream of its own that waits for what the native event stands for now.
fn event_from(event: NativeObject, context: Arc<Context>) -> Result<Arc<Event>> {
    let device = context.devices()[0];
    let marker = device.check_backend(event.backend)?.backend().adopt_marker(event.value)?;
    let errors = ErrorSink::new(Arc::clone(&context), None);
    let lane = Lane::new(context, device, errors, StreamOrigin::New(Priority::Normal))?;
    lane.stream.follow(&marker)?;
    let command = Command::checkpoint(lane);
    let event = Arc::clone(&command.event);
    command.submit().map(|()| event)
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_device_native(
    device: &Device,
    backend: BackendKind,
    native: &mut MaybeUninit<Native>,
) -> Option<Box<Error>> {
    output(native, || native_device(device.check_backend(backend)?))
}

/// That of the context's first device.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_context_native(
    context: &Context,
    backend: BackendKind,
    native: &mut MaybeUninit<Native>,
) -> Option<Box<Error>> {
    output(native, || context.devices()[0].native_context(backend))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_queue_native(
    queue: &Queue,
    backend: BackendKind,
    native: &mut MaybeUninit<Native>,
) -> Option<Box<Error>> {
    output(native, || queue.device().check_backend(backend).and_then(|_| queue.lane().stream.share()))
}

/// Blocks until the command is on its device.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_event_native(
    event: &Event,
    backend: BackendKind,
    native: &mut MaybeUninit<Native>,
) -> Option<Box<Error>> {
    output(native, || {
        let lane =
            event.lane().ok_or_else(|| Error::new(ErrorCode::Invalid, "get_native: the event is of no queue"))?;
        let device = lane.stream.device.check_backend(backend)?;
        event.wait_until_resolved()?;
        event.lasting_marker(|| device.backend().create_stream()?.mark(false))?.native()
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_device_from_native(
    native: NativeObject,
    device: &mut MaybeUninit<&'static Device>,
) -> Option<Box<Error>> {
    let problem = "make_device: the device does not exist, or ONEAPI_DEVICE_SELECTOR hides it";
    output(device, || find_device(native.visible_devices()?, native.value, native_device, problem))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_device_of_native_context(
    native: NativeObject,
    device: &mut MaybeUninit<&'static Device>,
) -> Option<Box<Error>> {
    let problem = "make_context: only the primary context of a visible device can be used";
    let context_of = |device: &Device| device.native_context(native.backend);
    output(device, || find_device(native.visible_devices()?, native.value, context_of, problem))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_queue_from_native(
    native: NativeObject,
    context: Borrowed<Context>,
    handler: AsyncHandler,
    queue: &mut MaybeUninit<Handle<Queue>>,
) -> Option<Box<Error>> {
    output(queue, || queue_from(native, context.share(), handler).map(Handle::new))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_event_from_native(
    native: NativeObject,
    context: Borrowed<Context>,
    event: &mut MaybeUninit<Handle<Event>>,
) -> Option<Box<Error>> {
    output(event, || event_from(native, context.share()).map(Handle::from))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_device_can_access_peer(
    device: &Device,
    peer: &Device,
    access: PeerAccess,
    answer: &mut MaybeUninit<bool>,
) -> Option<Box<Error>> {
    output(answer, || device.backend().can_access(&**peer.backend(), access))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_device_set_peer_access(
    device: &Device,
    peer: &Device,
    is_enabled: bool,
) -> Option<Box<Error>> {
    status(|| {
        if !device.backend().can_access(&**peer.backend(), PeerAccess::AccessSupported)? {
            return Err(Error::new(ErrorCode::Invalid, format!("{device} cannot access the memory of {peer}")));
        }
        device.backend().set_peer_access(&**peer.backend(), is_enabled)
    })
}
