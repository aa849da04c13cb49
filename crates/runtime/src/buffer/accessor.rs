//! What all copies of one accessor share.

use super::requirement::HostAccess;
use super::{AccessDescription, AccessTarget, BASE_ALIGN, Buffer, Place, Span, Strided};
use crate::allocation::Address;
use crate::error::{Error, ErrorCode, Result};
use crate::schedule::{Step, UserMutex};
use std::sync::Arc;

pub struct Accessor {
    description: AccessDescription,
    /// The whole buffer or sub-buffer: a ranged accessor depends on all of it.
    span: Span,
    /// A host accessor delays its buffer's destruction, which would otherwise wait for it. The access ends first.
    host: Option<(HostAccess, Arc<Buffer>)>,
}

impl Accessor {
    pub fn new(buffer: Arc<Buffer>, description: &AccessDescription) -> Result<Self> {
        description.region.check("accessor")?;
        if description.no_init && !description.writes {
            return Err(Error::new(ErrorCode::Invalid, "a read-only accessor cannot have the property no_init"));
        }
        let mut accessor = Self { description: *description, span: buffer.span.clone(), host: None };
        if description.writes {
            accessor.span.storage.prepare_for_writes();
        }
        if description.target == AccessTarget::Host {
            accessor.host = Some((HostAccess::new(&accessor.span, description.writes, accessor.discards())?, buffer));
        }
        Ok(accessor)
    }

    pub fn description(&self) -> &AccessDescription {
        &self.description
    }

    pub fn span(&self) -> &Span {
        &self.span
    }

    /// Whether none of the buffer's old contents are needed.
    pub fn discards(&self) -> bool {
        self.description.no_init && self.description.region.is_whole()
    }

    /// The start of the buffer's copy at `place`.
    fn address(&self, place: Place) -> Result<Address> {
        self.span.address(place)
    }

    /// The addresses of the whole buffer's copy at `place`.
    pub fn extent(&self, place: Place) -> Result<std::ops::Range<usize>> {
        let start = self.address(place)?.0.addr();
        Ok(start..start + self.span.bytes.len())
    }

    /// That of the first element, or null for the device target, whose address depends on the command group.
    pub fn host_address(&self) -> Result<Address> {
        match self.description.target {
            AccessTarget::Device => Ok(Address(std::ptr::null_mut())),
            AccessTarget::HostTask | AccessTarget::Host => Ok(self.elements(Place::Host)?.start()),
        }
    }

    /// The accessor's range in the copy at `place`.
    pub fn elements(&self, place: Place) -> Result<Strided> {
        Ok(self.description.region.within(self.address(place)?))
    }

    pub fn mutex(&self) -> Option<UserMutex> {
        self.span.storage.mutex()
    }

    /// Copies the whole buffer.
    pub fn copy_step(&self, from: Place, to: Place) -> Result<Step> {
        Ok(Step::Copy { to: self.address(to)?, from: self.address(from)?, bytes: self.span.bytes.len() })
    }

    /// Brings the host's copy to the user's memory, if they differ.
    pub fn publish_step(&self) -> Result<Option<Step>> {
        let from = self.address(Place::Host)?;
        let to = self.span.storage.writable_user_memory().map(|memory| memory.plus(self.span.bytes.start));
        Ok(to.filter(|&to| to != from).map(|to| Step::Copy { to, from, bytes: self.span.bytes.len() }))
    }

    pub fn check_alignment(&self) -> Result<()> {
        let offset = self.span.bytes.start;
        if self.description.target == AccessTarget::Device && !offset.is_multiple_of(BASE_ALIGN) {
            let reason = format!(
                "cannot use the accessor: its sub-buffer starts at byte {offset}, and \
                 info::device::mem_base_addr_align asks for a multiple of {BASE_ALIGN}"
            );
            return Err(Error::new(ErrorCode::Invalid, reason));
        }
        Ok(())
    }
}
