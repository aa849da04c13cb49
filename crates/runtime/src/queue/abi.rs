//! The C functions of queues.

use super::Queue;
use crate::async_error::{AsyncHandler, Delivery};
use crate::context::Context;
use crate::device::Device;
use crate::error::{Error, output, status};
use crate::handle::{Borrowed, Handle};
use crate::property::Properties;
use std::mem::MaybeUninit;
use std::sync::Arc;

/// A null context stands for the default one of the device's platform.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_queue_create(
    context: Option<Borrowed<Context>>,
    device: &'static Device,
    handler: AsyncHandler,
    properties: &Properties,
    queue: &mut MaybeUninit<Handle<Queue>>,
) -> Option<Box<Error>> {
    let context = context.map_or_else(|| Arc::clone(device.platform().default_context()), |context| context.share());
    output(queue, || Queue::new(context, device, handler, properties).map(Handle::new))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_queue_retain(queue: Borrowed<Queue>) -> Handle<Queue> {
    queue.share().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_queue_release(_queue: Handle<Queue>) {}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_queue_device(queue: &Queue) -> &'static Device {
    queue.device()
}

/// The queue keeps the reference.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_queue_context(queue: &Queue) -> &Context {
    queue.context()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_queue_properties(queue: &Queue) -> &Properties {
    &queue.properties
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_queue_wait(queue: &Queue) -> Option<Box<Error>> {
    status(|| queue.wait())
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_queue_is_empty(queue: &Queue, is_empty: &mut MaybeUninit<bool>) -> Option<Box<Error>> {
    output(is_empty, || queue.is_empty())
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_queue_take_errors(queue: &Queue) -> Delivery {
    queue.lane().errors.take()
}
