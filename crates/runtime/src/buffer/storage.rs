//! The copies of a buffer's data: at most one on the host and one on each device, made on first use.

use super::segments::Segments;
use super::{BASE_ALIGN, BufferDescription, HostData};
use crate::allocation::{Address, Allocation};
use crate::backend::MemoryKind;
use crate::device::Device;
use crate::error::Result;
use crate::handle::Foreign;
use crate::property::Properties;
use crate::property::PropertyId::{ImageUseHostPtr, UseHostPtr};
use crate::schedule::{self, Events, Lane, UserMutex};
use parking_lot::Mutex;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    /// The user's memory, once it only holds the initial contents and the host has a copy of its own.
    Origin,
    Host,
    Device(&'static Device),
}

impl Place {
    pub fn of(device: &'static Device) -> Self {
        if device.info().uses_host_memory { Self::Host } else { Self::Device(device) }
    }
}

pub(super) struct Replica {
    place: Place,
    address: Address,
    _allocation: Option<Allocation>,
    /// The last one to use a device's copy. It carries the data back to the host.
    pub lane: Option<Arc<Lane>>,
}

pub(super) struct Replicas {
    bytes: usize,
    align: usize,
    list: Vec<Replica>,
}

impl Replicas {
    pub fn get(&mut self, place: Place) -> Result<&mut Replica> {
        if let Some(index) = self.list.iter().position(|replica| replica.place == place) {
            return Ok(&mut self.list[index]);
        }
        let allocation = match place {
            Place::Device(device) => Allocation::new(device, MemoryKind::Device, self.bytes, self.align)?,
            Place::Origin | Place::Host => Allocation::on_heap(self.bytes, self.align)?,
        };
        Ok(self.list.push_mut(Replica {
            place,
            address: allocation.start(),
            _allocation: Some(allocation),
            lane: None,
        }))
    }

    pub fn address(&mut self, place: Place) -> Result<Address> {
        Ok(self.get(place)?.address)
    }
}

pub(super) struct State {
    pub replicas: Replicas,
    pub segments: Segments,
    /// Whether the host's copy is memory of the user's that the first write accessor must leave alone.
    copies_on_write: bool,
}

pub struct Storage {
    pub properties: Properties,
    host: Address,
    host_data: HostData,
    owner: Foreign,
    is_written: AtomicBool,
    /// The address of the host's copy, or null, so that an accessor can find it without the lock. Changed under the lock.
    host_copy: AtomicPtr<u8>,
    pub(super) state: Mutex<State>,
}

impl Storage {
    pub fn new(description: BufferDescription, properties: &Properties) -> Self {
        let BufferDescription { bytes, align, host, host_data, owner } = description;
        let (host_data, host) = (if host.is_null() { HostData::Absent } else { host_data }, Address::of(host));
        let given = Replica { place: Place::Host, address: host, _allocation: None, lane: None };
        let list = if host_data == HostData::Absent { Vec::new() } else { vec![given] };
        let has_contents = !matches!(host_data, HostData::Absent | HostData::Uninitialised);
        let state = Mutex::new(State {
            replicas: Replicas { bytes, align: align.max(BASE_ALIGN), list },
            segments: Segments::new(bytes, has_contents.then_some(Place::Host)),
            copies_on_write: host_data == HostData::ReadOnly,
        });
        let (is_written, host_copy) = Default::default();
        Self { properties: properties.clone(), host, host_data, owner, is_written, host_copy, state }
    }

    pub fn address(&self, place: Place) -> Result<Address> {
        let host_copy = self.host_copy.load(Acquire);
        if place == Place::Host && !host_copy.is_null() {
            return Ok(Address(host_copy));
        }
        let mut state = self.state.lock();
        let address = state.replicas.address(place)?;
        if place == Place::Host {
            self.host_copy.store(address.0, Release);
        }
        Ok(address)
    }

    pub fn mutex(&self) -> Option<UserMutex> {
        (!self.properties.mutex.is_null()).then(|| UserMutex(Address::of(self.properties.mutex)))
    }

    pub fn writable_user_memory(&self) -> Option<Address> {
        (self.host_data == HostData::Writable).then_some(self.host)
    }

    /// Whether commands use something that the user may destroy right after the buffer.
    pub fn borrows_from_user(&self) -> bool {
        matches!(self.host_data, HostData::Writable | HostData::ReadOnly) || self.mutex().is_some()
    }

    pub fn is_written(&self) -> bool {
        self.is_written.load(Acquire)
    }

    /// Keeps later writes out of the user's memory, unless it has had some or a property puts them there.
    pub fn spare_user_memory(&self) {
        let is_pinned =
            self.properties.has(UseHostPtr) || self.properties.has(ImageUseHostPtr) || self.mutex().is_some();
        let mut state = self.state.lock();
        state.copies_on_write |= self.host_data == HostData::Writable && !is_pinned && !self.is_written();
    }

    /// Called for each write accessor, before it asks for an address.
    pub fn prepare_for_writes(&self) {
        if self.is_written() {
            return;
        }
        let mut state = self.state.lock();
        if std::mem::take(&mut state.copies_on_write) {
            state.replicas.list[0].place = Place::Origin;
            state.segments.rename(Place::Host, Place::Origin);
            self.host_copy.store(std::ptr::null_mut(), Release);
        }
        self.is_written.store(true, Release);
    }

    pub fn uses(&self) -> Events {
        self.state.lock().segments.uses()
    }

    pub fn last_lane(&self) -> Option<Arc<Lane>> {
        self.state.lock().replicas.list.iter().find_map(|replica| replica.lane.clone())
    }
}

impl Drop for Storage {
    fn drop(&mut self) {
        let state = self.state.get_mut();
        let memory = (std::mem::take(&mut state.replicas.list), std::mem::take(&mut self.owner));
        schedule::when_complete(state.segments.uses(), memory);
    }
}
