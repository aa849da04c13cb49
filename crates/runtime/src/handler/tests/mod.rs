//! The scheduler, on devices with memory of their own.

mod lazy_device;
mod model;

use super::{Handler, Operand};
use crate::allocation::Address;
use crate::async_error::AsyncHandler;
use crate::buffer::{AccessDescription, AccessTarget, Accessor, Buffer, BufferDescription, HostData, Region};
use crate::context::Context;
use crate::device::Device;
use crate::error::ErrorCode;
use crate::handle::Foreign;
use crate::property::{Properties, PropertyId};
use crate::queue::Queue;
use crate::schedule::{Event, Status};
use lazy_device::{Driver, lazy_device};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

const WORD: usize = size_of::<u32>();

fn queue(device: &'static Device, is_in_order: bool) -> Arc<Queue> {
    let properties = Properties { present: u32::from(is_in_order) << PropertyId::InOrder as u32, ..Default::default() };
    Arc::new(Queue::new(Arc::new(Context::of(vec![device])), device, AsyncHandler::default(), &properties).unwrap())
}

/// The words must outlive the buffer.
fn buffer(words: &mut [u32], host_data: HostData, properties: &Properties) -> Arc<Buffer> {
    let (bytes, host) = (size_of_val(words), words.as_mut_ptr().cast());
    let description = BufferDescription { bytes, align: WORD, host, host_data, owner: Foreign::default() };
    Arc::new(Buffer::new(description, properties).unwrap())
}

fn region(extent: usize, words: Range<usize>) -> Region {
    Region { element_bytes: WORD, extent: [extent, 1, 1], offset: [words.start, 0, 0], size: [words.len(), 1, 1] }
}

fn access(buffer: &Arc<Buffer>, region: Region, target: AccessTarget, writes: bool) -> Arc<Accessor> {
    let description = AccessDescription { region, target, writes, no_init: false };
    Arc::new(Accessor::new(Arc::clone(buffer), &description).unwrap())
}

fn submit(queue: &Arc<Queue>, describe: impl FnOnce(&mut Handler)) -> Arc<Event> {
    let mut handler = Handler::new(Arc::clone(queue));
    describe(&mut handler);
    handler.submit().unwrap()
}

fn fill(queue: &Arc<Queue>, to: Operand, value: u32) -> Arc<Event> {
    submit(queue, |handler| handler.fill(to, &value.to_ne_bytes(), 1).unwrap())
}

fn word(word: &mut u32) -> Operand {
    Operand::Pointer(Address::of(&raw mut *word))
}

#[test]
fn dropped_events_need_no_marker() {
    let (driver, mut value) = (Arc::default(), 0);
    let queue = queue(lazy_device(&driver, false), true);
    (1..=100).for_each(|next| drop(fill(&queue, word(&mut value), next)));
    queue.wait().unwrap();
    assert_eq!((value, driver.markers.load(Relaxed)), (100, 0));
}

#[test]
fn a_kept_event_does_not_wait_for_later_work() {
    let mut value = 0;
    let queue = queue(lazy_device(&Arc::default(), false), true);
    let [first, second] = [1, 2].map(|next| fill(&queue, word(&mut value), next));
    first.wait().unwrap();
    assert_eq!((value, second.status().unwrap()), (1, Status::Running));
    queue.wait().unwrap();
}

#[test]
fn data_moves_only_where_it_is_needed() {
    for (uses_host_memory, filled, expected_copies) in [(true, 0..2, 0), (false, 0..2, 2), (false, 0..4, 1)] {
        let (driver, mut words) = (Arc::<Driver>::default(), [1, 2, 3, 4]);
        let queue = queue(lazy_device(&driver, uses_host_memory), false);
        let buffer = buffer(&mut words, HostData::Writable, &Properties::default());
        for value in [7, 8, 9] {
            fill(
                &queue,
                Operand::Accessor(access(&buffer, region(4, filled.clone()), AccessTarget::Device, true)),
                value,
            );
        }
        drop(buffer);
        assert_eq!(words, if filled.end == 4 { [9; 4] } else { [9, 9, 3, 4] });
        assert_eq!(driver.copies.load(Relaxed), expected_copies);
    }
}

#[test]
fn a_mutex_keeps_the_host_current() {
    let (mut mutex, mut words) = (libc::PTHREAD_MUTEX_INITIALIZER, [1, 2]);
    let queue = queue(lazy_device(&Arc::default(), false), false);
    let properties = Properties { mutex: (&raw mut mutex).cast(), ..Properties::default() };
    let buffer = buffer(&mut words, HostData::Writable, &properties);
    for value in [5, 6] {
        words[1] += 1;
        fill(&queue, Operand::Accessor(access(&buffer, region(2, 0..1), AccessTarget::Device, true)), value);
        queue.wait().unwrap();
        assert_eq!(words, [value, value - 2]);
    }
}

#[test]
fn a_long_chain_starts_without_recursion() {
    let (mut gate_words, mut value) = ([0], 0);
    let queue = queue(lazy_device(&Arc::default(), true), true);
    let gate = buffer(&mut gate_words, HostData::Writable, &Properties::default());
    let held = access(&gate, region(1, 0..1), AccessTarget::Host, true);
    fill(&queue, Operand::Accessor(access(&gate, region(1, 0..1), AccessTarget::Device, true)), 1);
    let last = (1..=50_000).map(|next| fill(&queue, word(&mut value), next)).last().unwrap();
    assert_eq!(last.status().unwrap(), Status::Submitted);
    drop(held);
    last.wait().unwrap();
    assert_eq!(value, 50_000);
}

#[test]
fn a_refused_command_leaves_its_queue_usable() {
    let mut value = 0;
    let queue = queue(lazy_device(&Arc::default(), false), true);
    let mut handler = Handler::new(Arc::clone(&queue));
    handler.prefetch(Address::of(&raw const value), WORD).unwrap();
    assert_eq!(handler.submit().err().map(|error| error.code), Some(ErrorCode::FeatureNotSupported));
    fill(&queue, word(&mut value), 3).wait().unwrap();
    assert_eq!(value, 3);
}

#[test]
fn an_empty_command_waits_for_both_its_lane_and_another_back_end() {
    let mut values = [0, 0];
    let queues = [(); 2].map(|()| queue(lazy_device(&Arc::default(), false), false));
    let events = [0, 1].map(|index| fill(&queues[index], word(&mut values[index]), 5));
    let empty = submit(&queues[0], |handler| events.into_iter().for_each(|event| handler.depend_on(event)));
    empty.wait().unwrap();
    assert_eq!(values, [5, 5]);
}
