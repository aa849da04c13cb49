//! Commands that copy and fill memory.

use super::Handler;
use crate::allocation::Address;
use crate::buffer::{Accessor, Place, Strided};
use crate::error::{Error, ErrorCode, Result};
use crate::graph::NodeType;
use crate::handle::Foreign;
use crate::program::{HostVariable, global_address};
use crate::schedule::Step;
use std::sync::Arc;

/// One side of a copy, or the target of a fill.
pub enum Operand {
    Pointer(Address),
    Accessor(Arc<Accessor>),
}

impl Operand {
    fn bytes(&self) -> Option<usize> {
        match self {
            Self::Pointer(_) => None,
            Self::Accessor(accessor) => Some(accessor.description().region.bytes()),
        }
    }
}

fn invalid(reason: impl Into<String>) -> Error {
    Error::new(ErrorCode::Invalid, reason)
}

impl Handler {
    /// An accessor gives the size, the source before the destination; `bytes` serves only between two pointers.
    pub fn copy(&mut self, to: Operand, from: Operand, bytes: usize) -> Result<()> {
        self.begin_command(NodeType::Memcpy)?;
        let bytes = from.bytes().or(to.bytes()).unwrap_or(bytes);
        if let Some(room) = to.bytes().filter(|&room| room < bytes) {
            return Err(invalid(format!("cannot copy {bytes} bytes to an accessor of {room} bytes")));
        }
        let is_in_place =
            matches!((&to, &from), (Operand::Accessor(to), Operand::Accessor(from)) if Arc::ptr_eq(to, from));
        let source = self.elements(from, bytes, false)?;
        let destination = self.elements(to, bytes, !is_in_place)?;
        self.submission.steps = source.copy_to(destination);
        Ok(())
    }

    pub fn fill(&mut self, to: Operand, pattern: &[u8], count: usize) -> Result<()> {
        self.begin_command(NodeType::of_fill(pattern))?;
        let too_many = || invalid(format!("cannot fill {count} elements of {} bytes", pattern.len()));
        let bytes = to.bytes().or(count.checked_mul(pattern.len())).ok_or_else(too_many)?;
        self.submission.steps = self.elements(to, bytes, true)?.fill(pattern);
        Ok(())
    }

    /// Where the command finds `bytes` of an operand.
    fn elements(&mut self, operand: Operand, bytes: usize, are_overwritten: bool) -> Result<Strided> {
        match operand {
            Operand::Pointer(start) if start.0.is_null() && bytes > 0 => {
                Err(invalid(format!("cannot copy or fill {bytes} bytes at a null pointer")))
            }
            Operand::Pointer(_) if bytes > isize::MAX as usize => {
                Err(invalid(format!("cannot copy or fill {bytes} bytes, which no allocation has")))
            }
            Operand::Pointer(start) => Ok(Strided::contiguous(start, bytes)),
            Operand::Accessor(accessor) => {
                let used = self.use_of(accessor)?;
                let region = &used.accessor.description().region;
                used.discards |= are_overwritten && region.is_whole() && region.bytes() == bytes;
                used.accessor.elements(used.place)
            }
        }
    }

    pub fn update_host(&mut self, accessor: Option<Arc<Accessor>>) -> Result<()> {
        self.begin_command(NodeType::Memcpy)?;
        let Some(accessor) = accessor else { return Ok(()) };
        let used = self.use_of(accessor)?;
        (used.place, used.writes, used.discards) = (Place::Host, false, false);
        let publish = used.accessor.publish_step()?;
        self.submission.steps.extend(publish);
        Ok(())
    }

    /// Also serves `mem_advise`, with no bytes: no back end defines any advice.
    pub fn prefetch(&mut self, start: Address, bytes: usize) -> Result<()> {
        self.begin_command(if bytes > 0 { NodeType::Prefetch } else { NodeType::Memadvise })?;
        self.submission.steps.extend((bytes > 0).then_some(Step::Prefetch { start, bytes }));
        Ok(())
    }

    /// Keeps `owner` until the command is complete.
    pub fn keep(&mut self, owner: Foreign) {
        self.host_part().keep(owner);
    }

    /// Where the queue's device has the bytes `offset..offset + bytes` of a device global.
    ///
    /// # Safety
    /// `variable` describes a live object.
    pub unsafe fn global_address(&self, variable: HostVariable, offset: usize, bytes: usize) -> Result<Address> {
        if offset.checked_add(bytes).is_none_or(|end| end > variable.size) {
            let size = variable.size;
            return Err(invalid(format!(
                "cannot copy {bytes} bytes at the offset {offset} of a {size}-byte device_global"
            )));
        }
        Ok(Address(unsafe { global_address(variable, self.queue.context(), self.queue.device()) }?).plus(offset))
    }
}
