//! Boxes of elements, and the device operations that copy and fill them.

use super::Region;
use crate::allocation::Address;
use crate::error::{Error, ErrorCode, Result};
use crate::schedule::{Step, Steps};
use smallvec::SmallVec;
use std::ops::Range;

impl Region {
    pub(super) fn check(&self, subject: &str) -> Result<()> {
        for ((offset, size), extent) in self.offset.into_iter().zip(self.size).zip(self.extent) {
            if offset.checked_add(size).is_none_or(|end| end > extent) {
                let reason = format!("the {subject}'s offset {offset} and range {size} exceed the buffer's {extent}");
                return Err(Error::new(ErrorCode::Invalid, reason));
            }
        }
        Ok(())
    }

    pub fn bytes(&self) -> usize {
        self.size.iter().product::<usize>() * self.element_bytes
    }

    pub fn is_whole(&self) -> bool {
        self.size == self.extent
    }

    pub(super) fn contiguous_bytes(&self) -> Option<Range<usize>> {
        let strided = self.within(Address(std::ptr::null_mut()));
        let start = strided.start.0.addr();
        (strided.bytes() == 0 || strided.bytes() == strided.run_bytes).then(|| start..start + strided.bytes())
    }

    pub(super) fn within(&self, buffer: Address) -> Strided {
        let row = self.element_bytes * self.extent[0];
        let pitches = [self.element_bytes, row, row * self.extent[1]];
        let start = buffer.plus(self.offset.iter().zip(pitches).map(|(offset, pitch)| offset * pitch).sum());
        let mut strided = Strided::contiguous(start, self.element_bytes * self.size[0]);
        for (level, axis) in [1, 2].into_iter().enumerate() {
            if strided.bytes() == pitches[axis] && strided.bytes() == strided.run_bytes {
                strided.run_bytes *= self.size[axis];
            } else {
                strided.repeats[level] = (self.size[axis], pitches[axis]);
            }
        }
        strided
    }
}

/// Equal runs of bytes, repeated along up to two axes.
#[derive(Clone, Copy)]
pub struct Strided {
    start: Address,
    run_bytes: usize,
    /// A count and a pitch, the faster axis first.
    repeats: [(usize, usize); 2],
}

impl Strided {
    pub fn contiguous(start: Address, bytes: usize) -> Self {
        Self { start, run_bytes: bytes, repeats: [(1, 0); 2] }
    }

    pub fn start(&self) -> Address {
        self.start
    }

    fn bytes(&self) -> usize {
        self.run_bytes * self.repeats[0].0 * self.repeats[1].0
    }

    fn runs(self) -> impl Iterator<Item = Address> {
        let [(rows, row_pitch), (planes, plane_pitch)] = self.repeats;
        let planes = if self.run_bytes == 0 { 0 } else { planes };
        (0..planes)
            .flat_map(move |plane| (0..rows).map(move |row| self.start.plus(plane * plane_pitch + row * row_pitch)))
    }

    pub fn fill(self, pattern: &[u8]) -> Steps {
        let count = self.run_bytes / pattern.len();
        self.runs().map(|to| Step::Fill { to, pattern: SmallVec::from_slice(pattern), count }).collect()
    }

    /// Copies these bytes, in order, to the first ones of `destination`, whose shape may differ.
    pub fn copy_to(self, destination: Self) -> Steps {
        let mut steps = Steps::new();
        let mut targets = destination.runs();
        let (mut to, mut room) = (destination.start, 0);
        for run in self.runs() {
            let mut done = 0;
            while done < self.run_bytes {
                if room == 0 {
                    let Some(next) = targets.next() else { return steps };
                    (to, room) = (next, destination.run_bytes);
                }
                let bytes = room.min(self.run_bytes - done);
                append_copy(&mut steps, to, run.plus(done), bytes);
                (to, room, done) = (to.plus(bytes), room - bytes, done + bytes);
            }
        }
        steps
    }
}

/// Evenly spaced copies of one size become one operation. Both addresses are past those of the last copy.
fn append_copy(steps: &mut Steps, next_to: Address, next_from: Address, size: usize) {
    match steps.last_mut() {
        Some(last @ &mut Step::Copy { to, from, bytes }) if bytes == size => {
            let (to_pitch, from_pitch) = (next_to.0.addr() - to.0.addr(), next_from.0.addr() - from.0.addr());
            *last = Step::Copy2d { to, to_pitch, from, from_pitch, row_bytes: size, rows: 2 };
        }
        Some(Step::Copy2d { to, to_pitch, from, from_pitch, row_bytes, rows })
            if (*row_bytes, to.plus(*rows * *to_pitch), from.plus(*rows * *from_pitch))
                == (size, next_to, next_from) =>
        {
            *rows += 1;
        }
        _ => steps.push(Step::Copy { to: next_to, from: next_from, bytes: size }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn region(offset: [usize; 3], size: [usize; 3]) -> Region {
        Region { element_bytes: 4, extent: [8, 4, 2], offset, size }
    }

    #[test]
    fn only_unbroken_regions_are_contiguous() {
        assert_eq!(region([0, 0, 1], [8, 4, 1]).contiguous_bytes(), Some(128..256));
        assert_eq!(region([0, 1, 0], [8, 2, 1]).contiguous_bytes(), Some(32..96));
        assert_eq!(region([2, 1, 1], [3, 1, 1]).contiguous_bytes(), Some(168..180));
        assert_eq!(region([0, 0, 0], [4, 2, 1]).contiguous_bytes(), None);
        assert_eq!(region([0, 0, 0], [8, 2, 2]).contiguous_bytes(), None);
    }

    #[test]
    fn offsets_cannot_wrap_around() {
        assert!(region([usize::MAX, 0, 0], [2, 1, 1]).check("accessor").is_err());
        assert!(region([6, 0, 0], [2, 4, 2]).check("accessor").is_ok());
    }

    #[test]
    fn a_box_is_copied_with_one_operation_for_each_plane() {
        let source = region([1, 1, 0], [3, 3, 2]).within(Address(std::ptr::null_mut()));
        let steps = source.copy_to(Strided::contiguous(Address(std::ptr::without_provenance_mut(4096)), 72));
        let is_plane = |step: &Step| matches!(step, Step::Copy2d { to_pitch: 12, from_pitch: 32, rows: 3, .. });
        assert!(steps.len() == 2 && steps.iter().all(is_plane));
    }
}
