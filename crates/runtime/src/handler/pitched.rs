//! `sycl_ext_oneapi_memcpy2d`: copies and fills of rows that lie a pitch apart.

use super::Handler;
use crate::allocation::Address;
use crate::error::{Error, ErrorCode, Result};
use crate::graph::NodeType;
use crate::schedule::Step;
use smallvec::SmallVec;
use std::ffi::c_void;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Pitched {
    start: *const c_void,
    /// In elements.
    pitch: usize,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Rectangle {
    element_bytes: usize,
    width: usize,
    rows: usize,
}

impl Rectangle {
    /// The start and the pitch in bytes.
    fn place(self, Pitched { start, pitch }: Pitched) -> Result<(Address, usize)> {
        let Self { element_bytes, width, rows } = self;
        let problem = if width > pitch {
            "the width is greater than the pitch"
        } else if pitch.checked_mul(element_bytes).and_then(|bytes| bytes.checked_mul(rows.max(1))).is_none() {
            "that is more than any memory"
        } else if start.is_null() && !self.is_empty() {
            "the pointer is null"
        } else {
            return Ok((Address::of(start), pitch * element_bytes));
        };
        let reason = format!("cannot copy or fill {rows} rows of the width {width} and the pitch {pitch}: {problem}");
        Err(Error::new(ErrorCode::Invalid, reason))
    }

    fn is_empty(self) -> bool {
        self.width == 0 || self.rows == 0
    }
}

impl Handler {
    pub fn copy_2d(&mut self, to: Pitched, from: Pitched, size: Rectangle) -> Result<()> {
        self.begin_command(NodeType::Memcpy)?;
        let ((to, to_pitch), (from, from_pitch)) = (size.place(to)?, size.place(from)?);
        let (row_bytes, rows) = (size.width * size.element_bytes, size.rows);
        let copy = Step::Copy2d { to, to_pitch, from, from_pitch, row_bytes, rows };
        self.submission.steps.extend((!size.is_empty()).then_some(copy));
        Ok(())
    }

    /// Fills the first row and then doubles the filled rows, so any pattern takes only a few operations.
    pub fn fill_2d(&mut self, to: Pitched, pattern: &[u8], size: Rectangle) -> Result<()> {
        self.begin_command(NodeType::of_fill(pattern))?;
        let (start, pitch) = size.place(to)?;
        if size.is_empty() {
            return Ok(());
        }
        let row_bytes = size.width * pattern.len();
        let mut filled = if row_bytes == pitch { size.rows } else { 1 };
        let steps = &mut self.submission.steps;
        steps.push(Step::Fill { to: start, pattern: SmallVec::from_slice(pattern), count: size.width * filled });
        while filled < size.rows {
            let (to, rows) = (start.plus(filled * pitch), filled.min(size.rows - filled));
            steps.push(Step::Copy2d { to, to_pitch: pitch, from: start, from_pitch: pitch, row_bytes, rows });
            filled += rows;
        }
        Ok(())
    }
}
