//! Turns a command's uses of buffers into dependencies, and into the transfers that bring the data to it.

use super::segments::{Current, Segment};
use super::storage::{Replicas, State};
use super::{Place, Span};
use crate::allocation::Address;
use crate::error::Result;
use crate::schedule::{Command, Event, Events, Lane, Step, Steps};
use parking_lot::MutexGuard;
use smallvec::SmallVec;
use std::sync::Arc;

pub struct Requirement<'a> {
    pub span: &'a Span,
    pub place: Place,
    pub writes: bool,
    /// The command replaces every byte.
    pub discards: bool,
    /// Whether the command's last work is on its lane, rather than on the host.
    pub ends_on_lane: bool,
}

/// Commands that others may already depend on, and that start once no lock is held.
#[must_use]
#[derive(Default)]
pub struct Transfers(Vec<Command>);

impl Transfers {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn submit(self) -> Result<()> {
        self.0.into_iter().map(Command::submit).fold(Ok(()), Result::and)
    }
}

/// Enters `event` as the latest user of the buffers, all at one instant, and adds what it must wait for.
/// On failure nothing has changed.
pub fn register(requirements: &[Requirement], event: &Arc<Event>, dependencies: &mut Events) -> Result<Transfers> {
    let mut transfers = Transfers::default();
    if requirements.is_empty() {
        return Ok(transfers);
    }
    let mut storages: SmallVec<[_; 8]> = requirements.iter().map(|needed| &*needed.span.storage).collect();
    storages.sort_unstable_by_key(|&storage| std::ptr::from_ref(storage));
    storages.dedup_by_key(|&mut storage| std::ptr::from_ref(storage));
    let mut states: SmallVec<[MutexGuard<State>; 8]> = storages.iter().map(|storage| storage.state.lock()).collect();
    let index = |needed: &Requirement| {
        storages.partition_point(|&storage| std::ptr::from_ref(storage) < Arc::as_ptr(&needed.span.storage))
    };

    for needed in requirements {
        allocate(&mut states[index(needed)], needed)?;
    }
    // Successive buffers often have the same last user.
    let mut depend_on = |earlier: &Arc<Event>| {
        if dependencies.last().is_none_or(|last| !Arc::ptr_eq(last, earlier)) {
            dependencies.push(Arc::clone(earlier));
        }
    };
    // All dependencies come first: a command may use a buffer twice, and must not wait for itself.
    for needed in requirements {
        let State { replicas, segments, .. } = &mut *states[index(needed)];
        for segment in segments.cover(&needed.span.bytes) {
            if !needed.discards {
                let mut route = Route { replicas, segment, lane: event.lane(), transfers: &mut transfers };
                route.bring_to(needed.place)?;
                segment
                    .current_at(needed.place)
                    .and_then(|current| current.transfer.as_ref())
                    .into_iter()
                    .for_each(&mut depend_on);
            }
            segment.writers.iter().for_each(&mut depend_on);
            if needed.writes {
                segment.readers.iter().for_each(&mut depend_on);
            }
        }
    }
    // A thread that waited for its own host accessors would wait forever.
    let mut overlapping = Events::new();
    if event.is_held_by_this_thread() {
        (overlapping, *dependencies) = dependencies.drain(..).partition(|other| other.is_held_by_this_thread());
    }
    for needed in requirements {
        let State { replicas, segments, .. } = &mut *states[index(needed)];
        if needed.writes {
            segments.write(&needed.span.bytes, needed.place, event, &overlapping);
        } else {
            segments
                .cover(&needed.span.bytes)
                .iter_mut()
                .for_each(|segment| segment.add_reader(event, needed.ends_on_lane));
        }
        if let (Place::Device(_), Some(lane)) = (needed.place, event.lane()) {
            replicas.get(needed.place)?.lane = Some(Arc::clone(lane));
        }
    }
    Ok(transfers)
}

/// Makes every copy that the requirement needs, so that the rest of its registration cannot fail.
fn allocate(state: &mut State, needed: &Requirement) -> Result<()> {
    state.replicas.get(needed.place)?;
    if needed.place == Place::Host || needed.discards {
        return Ok(());
    }
    let is_direct = |segment: &Segment| {
        let places = [needed.place, Place::Host, Place::Origin];
        segment.current.is_empty() || segment.current.iter().any(|current| places.contains(&current.place))
    };
    if !state.segments.cover(&needed.span.bytes).iter().all(is_direct) {
        state.replicas.get(Place::Host)?;
    }
    Ok(())
}

/// The way of one segment's data to a command.
struct Route<'a> {
    replicas: &'a mut Replicas,
    segment: &'a mut Segment,
    /// The command's.
    lane: Option<&'a Arc<Lane>>,
    transfers: &'a mut Transfers,
}

impl Route<'_> {
    /// Data passes from one device to another through the host.
    fn bring_to(&mut self, place: Place) -> Result<()> {
        let Some(any) = self.segment.current.first().map(|current| current.place) else { return Ok(()) };
        if self.segment.current_at(place).is_some() {
            return Ok(());
        }
        let source = if self.segment.current_at(Place::Origin).is_some() {
            Place::Origin
        } else if place == Place::Host {
            any
        } else {
            self.bring_to(Place::Host)?;
            Place::Host
        };
        let transfer = self.copy(source, place)?;
        self.segment.current.push(Current { place, transfer });
        Ok(())
    }

    fn copy(&mut self, source: Place, destination: Place) -> Result<Option<Arc<Event>>> {
        let (start, bytes) = (self.segment.bytes.start, self.segment.bytes.len());
        let from = self.replicas.address(source)?.plus(start);
        let to = self.replicas.address(destination)?.plus(start);
        let lane = match (source, destination) {
            (Place::Device(_), _) => self.replicas.get(source)?.lane.clone(),
            (_, Place::Device(_)) => self.lane.cloned(),
            _ => {
                // SAFETY: nothing has written these bytes of the origin or used them on the host yet.
                unsafe { to.0.copy_from_nonoverlapping(from.0, bytes) };
                return Ok(None);
            }
        };
        let event = Event::new(lane, false);
        let earlier_transfer = self.segment.current_at(source).and_then(|current| current.transfer.as_ref());
        let dependencies = self.segment.writers.iter().chain(earlier_transfer).cloned().collect();
        // A driver's copy to ordinary host memory may block, which suits a host accessor but not `submit`.
        let host = (destination == Place::Host && self.lane.is_some()).then(Box::default);
        let steps = Steps::from_buf([Step::Copy { to, from, bytes }]);
        self.segment.add_reader(&event, true);
        self.transfers.0.push(Command { event: Arc::clone(&event), dependencies, steps, host });
        Ok(Some(event))
    }
}

/// The calling thread's use of some bytes on the host. Later commands that conflict with it wait until it is dropped.
pub struct HostAccess {
    pub address: Address,
    event: Arc<Event>,
}

impl HostAccess {
    /// Blocks until the data is there.
    pub fn new(span: &Span, writes: bool, discards: bool) -> Result<Self> {
        let access = Self { address: span.address(Place::Host)?, event: Event::held_by_this_thread() };
        let needed = Requirement { span, place: Place::Host, writes, discards, ends_on_lane: false };
        let mut dependencies = Events::new();
        let transferred = register(&[needed], &access.event, &mut dependencies)?.submit();
        // Even after a failure, later commands count on this access to follow all of these.
        dependencies.iter().map(|dependency| dependency.wait()).fold(transferred, Result::and)?;
        Ok(access)
    }
}

impl Drop for HostAccess {
    fn drop(&mut self) {
        self.event.complete();
    }
}
