//! The dependency graph.
//!
//! A [`Command`] starts once each of its dependencies is *resolved*: complete, or issued to a [`Lane`], whose device
//! keeps the order from there. Whichever thread resolves the last dependency issues the command, so a command with
//! nothing in its way goes from `submit` straight to the device. Only work on the host needs a worker thread.
//!
//! Locks are taken in the order queue, buffers, lane, event, and none is held while waiting or while user code runs.

mod command;
mod event;
pub(crate) mod exit;
mod lane;
mod step;
mod stream;
mod workers;

pub use command::{Command, HostPart, UserMutex, current_task_is_ending, issue_unhindered, when_complete};
pub use event::{Event, Events, Moment, Status};
pub use lane::Lane;
pub use step::{Step, Steps};
pub use stream::{COUNTER_BYTES, SCRATCH_ALIGN, finish_issued_work};
pub use workers::spawn;

/// Pushes onto a list whose stale entries are dropped whenever it would grow, which takes constant time on average.
pub fn push_pruning<T>(list: &mut Vec<T>, entry: T, is_needed: impl FnMut(&T) -> bool) {
    if list.len() == list.capacity() {
        list.retain(is_needed);
        list.reserve(list.len());
    }
    list.push(entry);
}
