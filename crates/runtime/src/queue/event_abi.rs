//! The C functions of events.

use crate::async_error::{Delivery, ErrorSink};
use crate::device::Device;
use crate::error::{Error, ErrorCode, Result, output, status};
use crate::handle::{Borrowed, Handle};
use crate::schedule::{Event, Moment, Status};
use std::ffi::c_void;
use std::mem::MaybeUninit;

fn executed(event: &Event) -> Result<&Event> {
    let reason = "an event that was recorded to a graph has no progress: use the event of the graph's submission";
    event.node().map_or(Ok(event), |_| Err(Error::new(ErrorCode::Invalid, reason)))
}

/// An event that is already complete.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_event_create() -> Handle<Event> {
    let event = Event::new(None, false);
    event.complete();
    event.into()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_event_retain(event: Borrowed<Event>) -> Handle<Event> {
    event.share().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_event_release(_event: Handle<Event>) {}

/// Null if the event came from no queue.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_event_device(event: &Event) -> Option<&'static Device> {
    event.lane().map(|lane| lane.stream.device)
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_event_wait(event: &Event) -> Option<Box<Error>> {
    status(|| executed(event)?.wait())
}

/// Gives the errors of one queue at a time, until there are none.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_event_take_errors(event: &Event) -> Delivery {
    ErrorSink::take_with_sources(event.lane().map(|lane| &lane.errors))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_event_status(event: &Event, status: &mut MaybeUninit<Status>) -> Option<Box<Error>> {
    output(status, || executed(event)?.status())
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_event_time(
    event: &Event,
    moment: Moment,
    nanoseconds: &mut MaybeUninit<u64>,
) -> Option<Box<Error>> {
    output(nanoseconds, || executed(event)?.nanoseconds(moment))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_event_wait_list(
    event: &Event,
    list: *mut c_void,
    append: extern "C" fn(list: *mut c_void, dependency: Handle<Event>),
) {
    event.wait_list().into_iter().for_each(|dependency| append(list, dependency.into()));
}
