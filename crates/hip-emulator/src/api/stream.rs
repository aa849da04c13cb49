//! Streams and events.

use super::{Out, Status, answer, device};
use crate::stream::Completion;
pub use crate::stream::Stream;
use anyhow::ensure;
use parking_lot::Mutex;
use std::ffi::{c_int, c_uint};
use std::sync::{Arc, OnceLock};

const DISABLE_TIMING: c_uint = 2;

pub struct Event {
    is_timed: bool,
    recorded: Mutex<Option<Completion>>,
}

impl Event {
    fn recorded(&self) -> Option<Completion> {
        self.recorded.lock().clone()
    }
}

fn query(completion: Option<Completion>) -> Status {
    match completion.as_deref().map(OnceLock::get) {
        Some(None) => Status::NotReady,
        Some(Some(None)) => Status::LaunchFailure,
        None | Some(Some(Some(_))) => Status::Success,
    }
}

fn wait(completion: Option<Completion>) -> Status {
    query(completion.inspect(|completion| _ = completion.wait()))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipDeviceGetStreamPriorityRange(lowest: Out<c_int>, highest: Out<c_int>) -> Status {
    lowest.write(1);
    answer(highest, Ok(-1))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipStreamCreateWithPriority(stream: Out<*const Stream>, _flags: c_uint, _priority: c_int) -> Status {
    answer(stream, Ok(Arc::into_raw(Stream::new(device::current()))))
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn hipStreamDestroy(stream: *const Stream) -> Status {
    unsafe { Arc::from_raw(stream) }.wait();
    Status::Success
}

#[unsafe(no_mangle)]
pub extern "C" fn hipStreamQuery(stream: &Stream) -> Status {
    query(stream.last())
}

#[unsafe(no_mangle)]
pub extern "C" fn hipStreamSynchronize(stream: &Stream) -> Status {
    wait(stream.last())
}

#[unsafe(no_mangle)]
pub extern "C" fn hipStreamWaitEvent(stream: &Stream, event: &Event, _flags: c_uint) -> Status {
    let recorded = event.recorded();
    stream.submit(move || {
        ensure!(wait(recorded) == Status::Success, "work that this stream follows has failed");
        Ok(())
    });
    Status::Success
}

#[unsafe(no_mangle)]
pub extern "C" fn hipEventCreateWithFlags(event: Out<Box<Event>>, flags: c_uint) -> Status {
    answer(event, Ok(Box::new(Event { is_timed: flags & DISABLE_TIMING == 0, recorded: Mutex::new(None) })))
}

#[unsafe(no_mangle)]
pub extern "C" fn hipEventRecord(event: &Event, stream: &Stream) -> Status {
    *event.recorded.lock() = Some(stream.submit(|| Ok(())));
    Status::Success
}

#[unsafe(no_mangle)]
pub extern "C" fn hipEventQuery(event: &Event) -> Status {
    query(event.recorded())
}

#[unsafe(no_mangle)]
pub extern "C" fn hipEventSynchronize(event: &Event) -> Status {
    wait(event.recorded())
}

#[unsafe(no_mangle)]
pub extern "C" fn hipEventElapsedTime(milliseconds: Out<f32>, start: &Event, end: &Event) -> Status {
    let time = |event: &Event| {
        let recorded = event.recorded().filter(|_| event.is_timed).ok_or(Status::InvalidHandle)?;
        recorded.get().copied().ok_or(Status::NotReady)?.ok_or(Status::LaunchFailure)
    };
    let between = |start, end| (end - start, start - end);
    let elapsed = time(start).and_then(|start| Ok(between(start, time(end)?)));
    answer(milliseconds, elapsed.map(|(forward, backward)| 1e3 * (forward.as_secs_f32() - backward.as_secs_f32())))
}
