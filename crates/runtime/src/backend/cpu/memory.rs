//! Allocating, copying and filling host memory.

use super::team::{Pace, Team};
use crate::error::{Error, ErrorCode, Result};
use std::alloc::{self, Layout};
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicUsize, Ordering};

const MIN_ALIGN: usize = 128;
const HUGE_PAGE: usize = 2 << 20;

/// Large arrays start at different multiples of this past a huge page, or element i of each would share a cache set.
const STAGGER: usize = 4096 + 256;
const STAGGER_STEPS: usize = 16;

/// The least work that a thread takes from a copy or a fill.
const BLOCK_BYTES: usize = 16 << 10;

/// A sanitizer would not see an overrun into the slack around a large array.
fn is_large(size: usize) -> bool {
    size >= 2 * HUGE_PAGE && !crate::sanitizer::is_present()
}

fn layout(size: usize, align: usize) -> Option<Layout> {
    if is_large(size) {
        Layout::from_size_align(size.checked_add(STAGGER * STAGGER_STEPS)?, align.max(HUGE_PAGE)).ok()
    } else {
        Layout::from_size_align(size, align.max(MIN_ALIGN)).ok()
    }
}

pub fn allocate(size: usize, align: usize) -> Result<NonNull<u8>> {
    static LARGE_ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
    let failure = || Error::new(ErrorCode::MemoryAllocation, format!("cannot allocate {size} bytes of host memory"));
    let layout = layout(size, align).ok_or_else(failure)?;
    // SAFETY: the size is not zero.
    let start = NonNull::new(unsafe { alloc::alloc(layout) }).ok_or_else(failure)?;
    if !is_large(size) {
        return Ok(start);
    }
    let offset = (LARGE_ALLOCATIONS.fetch_add(1, Ordering::Relaxed) % STAGGER_STEPS * STAGGER) & !(align - 1);
    // SAFETY: the advice changes no content, so its failure is harmless, and the layout has room for the offset.
    unsafe {
        libc::madvise(start.as_ptr().cast(), layout.size(), libc::MADV_HUGEPAGE);
        Ok(start.add(offset))
    }
}

/// # Safety
/// The arguments are those of a live allocation.
pub unsafe fn free(pointer: NonNull<u8>, size: usize, align: usize) {
    let offset = if is_large(size) { pointer.addr().get() % HUGE_PAGE } else { 0 };
    if let Some(layout) = layout(size, align) {
        unsafe { alloc::dealloc(pointer.as_ptr().sub(offset), layout) }
    }
}

/// Rows of bytes to copy. A plain copy has one.
pub struct Transfer {
    pub to: *mut u8,
    pub to_pitch: usize,
    pub from: *const u8,
    pub from_pitch: usize,
    pub row_bytes: usize,
    pub rows: usize,
}

pub struct Fill {
    pub to: *mut u8,
    pub pattern: smallvec::SmallVec<[u8; 32]>,
    pub count: usize,
}

// SAFETY: the addresses stay valid until the work is complete, and threads write disjoint parts.
unsafe impl Send for Transfer {}
unsafe impl Sync for Transfer {}
unsafe impl Send for Fill {}
unsafe impl Sync for Fill {}

impl Transfer {
    pub fn run(&self, team: &Team) {
        static PACE: Pace = Pace::unknown();
        let bytes = (self.rows * self.row_bytes) as u64;
        team.run(bytes, BLOCK_BYTES as u64, &PACE, &|first, end| self.copy_part(first as usize, end as usize));
    }

    fn copy_part(&self, mut first: usize, end: usize) {
        while first < end {
            let (row, column) = (first / self.row_bytes, first % self.row_bytes);
            let bytes = (self.row_bytes - column).min(end - first);
            // SAFETY: the part is within the transfer.
            unsafe {
                ptr::copy(
                    self.from.add(row * self.from_pitch + column),
                    self.to.add(row * self.to_pitch + column),
                    bytes,
                )
            };
            first += bytes;
        }
    }
}

impl Fill {
    pub fn run(&self, team: &Team) {
        static PACE: Pace = Pace::unknown();
        let size = self.pattern.len().max(1);
        let (bytes, block) = ((self.count * self.pattern.len()) as u64, BLOCK_BYTES.next_multiple_of(size));
        team.run(bytes, block as u64, &PACE, &|first, end| self.fill_part(first as usize, end as usize));
    }

    /// Both ends are multiples of the pattern's size.
    fn fill_part(&self, first: usize, end: usize) {
        let (pattern, bytes) = (&self.pattern[..], end - first);
        // SAFETY: the part is within the fill, and each copy reads only what is already written.
        unsafe {
            let to = self.to.add(first);
            if pattern.iter().all(|&byte| byte == pattern[0]) {
                return ptr::write_bytes(to, pattern[0], bytes);
            }
            ptr::copy_nonoverlapping(pattern.as_ptr(), to, pattern.len());
            // The source doubles until it is as large as stays in the nearest cache.
            let (mut written, mut source) = (pattern.len(), pattern.len());
            while written < bytes {
                ptr::copy_nonoverlapping(to, to.add(written), source.min(bytes - written));
                written += source;
                if source < BLOCK_BYTES / 2 {
                    source = written;
                }
            }
        }
    }
}
