//! Buffers. A [`Buffer`] is the user's view of a [`Storage`], which has the copies of the data and tracks their uses.

mod abi;
mod accessor;
mod description;
mod region;
mod requirement;
mod segments;
mod storage;

pub use accessor::Accessor;
pub use description::*;
pub use region::Strided;
pub use requirement::{Requirement, register};
pub use storage::Place;

use crate::allocation::Address;
use crate::error::{Error, ErrorCode, Result};
use crate::property::Properties;
use crate::schedule;
use parking_lot::Mutex;
use requirement::HostAccess;
use std::io::Write;
use std::ops::Range;
use std::sync::Arc;
use storage::Storage;

/// The alignment of a buffer's copies, and what a sub-buffer's offset needs: `info::device::mem_base_addr_align`.
pub(crate) const BASE_ALIGN: usize = 128;

/// Some of the bytes of a storage.
#[derive(Clone)]
pub struct Span {
    storage: Arc<Storage>,
    bytes: Range<usize>,
}

impl Span {
    pub fn overlaps(&self, other: &Self) -> bool {
        let (own, others) = (&self.bytes, &other.bytes);
        Arc::ptr_eq(&self.storage, &other.storage) && own.start < others.end && others.start < own.end
    }

    pub fn covers(&self, other: &Self) -> bool {
        let (own, others) = (&self.bytes, &other.bytes);
        Arc::ptr_eq(&self.storage, &other.storage) && own.start <= others.start && others.end <= own.end
    }

    /// Makes the host's copy stay where it is from now on.
    pub fn settle_addresses(&self) {
        self.storage.prepare_for_writes();
    }

    pub fn address(&self, place: Place) -> Result<Address> {
        Ok(self.storage.address(place)?.plus(self.bytes.start))
    }
}

pub struct Buffer {
    span: Span,
    write_back: Mutex<WriteBack>,
    /// That of a sub-buffer. It writes back after its parts are gone.
    parent: Option<Arc<Buffer>>,
}

#[derive(Default)]
struct WriteBack {
    /// Stands in for the user's host memory.
    final_data: Option<FinalData>,
    /// By default, only a buffer that had a write accessor writes back.
    forced: Option<bool>,
}

impl Buffer {
    pub fn new(description: BufferDescription, properties: &Properties) -> Result<Self> {
        if isize::try_from(description.bytes).is_err() {
            return Err(Error::new(ErrorCode::MemoryAllocation, "the buffer is larger than the address space"));
        }
        let span = Span { bytes: 0..description.bytes, storage: Arc::new(Storage::new(description, properties)) };
        Ok(Self { span, write_back: Mutex::default(), parent: None })
    }

    pub fn part_of(parent: Arc<Self>, region: &Region) -> Result<Self> {
        let refuse = |reason| Err(Error::new(ErrorCode::Invalid, format!("cannot make a sub-buffer: {reason}")));
        if parent.is_part() {
            return refuse("its parent is itself a sub-buffer");
        }
        region.check("sub-buffer")?;
        let Some(bytes) = region.contiguous_bytes() else { return refuse("its range is not contiguous in its parent") };
        let span = Span { storage: Arc::clone(&parent.span.storage), bytes };
        Ok(Self { span, write_back: Mutex::default(), parent: Some(parent) })
    }

    pub fn is_part(&self) -> bool {
        self.parent.is_some()
    }

    pub fn properties(&self) -> &Properties {
        &self.span.storage.properties
    }

    pub fn set_final_data(&self, destination: FinalData) {
        self.spare_user_memory();
        let _destroyed_unlocked = self.write_back.lock().final_data.replace(destination);
    }

    pub fn set_write_back(&self, enabled: bool) {
        if !enabled {
            self.spare_user_memory();
        }
        self.write_back.lock().forced = Some(enabled);
    }

    fn spare_user_memory(&self) {
        if !self.is_part() {
            self.span.storage.spare_user_memory();
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        let (span, parent) = (self.span.clone(), self.parent.take());
        let write_back = std::mem::take(self.write_back.get_mut());
        let finish = move || {
            if let Err(error) = write_back.finish(&span, parent.is_none()) {
                match span.storage.last_lane() {
                    Some(lane) => lane.errors.note(Err(error)),
                    None => _ = writeln!(std::io::stderr(), "resycl: cannot write a buffer back: {error}"),
                }
            }
        };
        if schedule::current_task_is_ending() { schedule::spawn(finish) } else { finish() }
    }
}

impl WriteBack {
    fn finish(&self, span: &Span, is_whole: bool) -> Result<()> {
        let storage = &span.storage;
        let written = if self.forced.unwrap_or(storage.is_written()) { self.write(span, is_whole) } else { Ok(()) };
        if is_whole && storage.borrows_from_user() {
            return storage.uses().iter().map(|event| event.wait()).fold(written, Result::and);
        }
        written
    }

    fn write(&self, span: &Span, is_whole: bool) -> Result<()> {
        match (&self.final_data, span.storage.writable_user_memory()) {
            (Some(FinalData { destination, write: Some(write) }), _) => {
                let access = HostAccess::new(span, false, false)?;
                // SAFETY: C++ gave this function for this destination, and the data stays as it is during the access.
                unsafe { write(destination.object(), access.address.0.cast(), span.bytes.len()) };
            }
            (None, Some(user_memory)) if is_whole => {
                // Kernels may be reading the user's memory in place.
                let access = HostAccess::new(span, true, false)?;
                if access.address != user_memory {
                    // SAFETY: both have the buffer's size, and nothing else uses either.
                    unsafe { user_memory.0.copy_from_nonoverlapping(access.address.0, span.bytes.len()) };
                }
            }
            _ => {}
        }
        Ok(())
    }
}
