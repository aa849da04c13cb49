//! Device, pinned and managed memory, with any alignment.
//!
//! A driver takes from ten to thousands of microseconds for an allocation, and its `free` waits for the whole GPU. So
//! freed blocks are kept for the next request of their size. Each is a whole allocation of the driver, which native
//! libraries can therefore register or export.

use super::context::Context;
use super::driver::MEMORY_ATTACH_GLOBAL;
use crate::allocation::Address;
use crate::backend::MemoryKind;
use crate::error::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use std::collections::{HashMap, VecDeque};
use std::ptr::NonNull;

/// What the driver gives every allocation.
const NATIVE_ALIGN: usize = 256;

const POOL_VARIABLE: &str = "RESYCL_GPU_POOL_MB";
const DEFAULT_POOL_BYTES: u64 = 1 << 30;
const MAX_POOL_BLOCKS: usize = 256;

pub struct Allocator {
    context: Context,
    device_bytes: u64,
    /// How far each over-aligned address lies inside the driver's allocation.
    paddings: Mutex<HashMap<usize, usize>>,
    pool: Mutex<Pool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Block {
    start: Address,
    kind: MemoryKind,
    bytes: usize,
}

/// Freed blocks, oldest first.
struct Pool {
    blocks: VecDeque<Block>,
    bytes: usize,
    max_bytes: usize,
}

impl Pool {
    fn take(&mut self, kind: MemoryKind, bytes: usize) -> Option<Block> {
        let place = self.blocks.iter().rposition(|block| block.kind == kind && block.bytes == bytes)?;
        self.bytes -= bytes;
        self.blocks.remove(place)
    }

    /// Returns the blocks that there is no room for. Managed memory is not kept, since it remembers where it was used.
    fn keep(&mut self, block: Block) -> Vec<Block> {
        if block.kind == MemoryKind::Shared || block.bytes > self.max_bytes {
            return vec![block];
        }
        self.blocks.push_back(block);
        self.bytes += block.bytes;
        self.shrink_to(self.max_bytes)
    }

    fn shrink_to(&mut self, bytes: usize) -> Vec<Block> {
        let oldest = || {
            let is_over = self.bytes > bytes || self.blocks.len() > MAX_POOL_BLOCKS;
            is_over.then(|| self.blocks.pop_front())?.inspect(|block| self.bytes -= block.bytes)
        };
        std::iter::from_fn(oldest).collect()
    }
}

fn pool_bytes(device_bytes: u64) -> Result<usize> {
    let Some(setting) = std::env::var_os(POOL_VARIABLE) else {
        return Ok(DEFAULT_POOL_BYTES.min(device_bytes / 16) as usize);
    };
    let megabytes = setting.to_str().and_then(|text| text.parse::<usize>().ok());
    let wrong = || Error::new(ErrorCode::Invalid, format!("{POOL_VARIABLE}={setting:?} is not a number of megabytes"));
    Ok(megabytes.ok_or_else(wrong)?.saturating_mul(1 << 20))
}

fn with_padding(size: usize, align: usize) -> usize {
    size.saturating_add(align.saturating_sub(NATIVE_ALIGN))
}

impl Allocator {
    pub fn new(context: Context, device_bytes: u64) -> Result<Self> {
        let pool = Pool { blocks: VecDeque::new(), bytes: 0, max_bytes: pool_bytes(device_bytes)? };
        Ok(Self { context, device_bytes, paddings: Mutex::default(), pool: Mutex::new(pool) })
    }

    pub fn allocate(&self, kind: MemoryKind, size: usize, align: usize) -> Result<NonNull<u8>> {
        let failure = || Error::new(ErrorCode::MemoryAllocation, format!("the GPU cannot hold {size} more bytes"));
        let bytes = with_padding(size, align);
        // The driver would grant managed memory of any size, and fail only when it is touched.
        if bytes as u64 > if kind == MemoryKind::Host { host_bytes() } else { self.device_bytes } {
            return Err(failure());
        }
        let pooled = self.pool.lock().take(kind, bytes);
        let start = match pooled.map_or_else(|| self.ask_driver(kind, bytes), |block| Ok(block.start.0)) {
            Err(error) if error.code == ErrorCode::MemoryAllocation => {
                self.empty_pool();
                self.ask_driver(kind, bytes)?
            }
            outcome => outcome?,
        };
        let aligned = start.map_addr(|address| address.next_multiple_of(align));
        if align > NATIVE_ALIGN {
            self.paddings.lock().insert(aligned.addr(), aligned.addr() - start.addr());
        }
        NonNull::new(aligned).ok_or_else(failure)
    }

    /// # Safety
    /// The arguments are those of a live allocation, which no pending work uses.
    pub unsafe fn free(&self, pointer: NonNull<u8>, kind: MemoryKind, size: usize, align: usize) {
        let padding = if align > NATIVE_ALIGN { self.paddings.lock().remove(&pointer.addr().get()) } else { None };
        let start = Address(pointer.as_ptr().wrapping_sub(padding.unwrap_or(0)));
        let surplus = self.pool.lock().keep(Block { start, kind, bytes: with_padding(size, align) });
        self.give_back(surplus);
    }

    /// Empties the pool, since whoever asks is about to fill the GPU, perhaps through another library.
    pub fn free_device_bytes(&self) -> Result<u64> {
        self.empty_pool();
        // SAFETY: both pointers are valid.
        Ok(self.context.output(|driver, free| unsafe { driver.memory_use(free, &mut 0) })? as u64)
    }

    fn empty_pool(&self) {
        let blocks = self.pool.lock().shrink_to(0);
        self.give_back(blocks);
    }

    fn ask_driver(&self, kind: MemoryKind, bytes: usize) -> Result<*mut u8> {
        // SAFETY: `output` gives a valid pointer.
        self.context.output(|driver, start| unsafe {
            match kind {
                MemoryKind::Host => driver.allocate_host(start, bytes, self.context.facts.host_allocation_flags),
                MemoryKind::Device => driver.allocate_device(start, bytes),
                MemoryKind::Shared => driver.allocate_managed(start, bytes, MEMORY_ATTACH_GLOBAL),
            }
        })
    }

    fn give_back(&self, blocks: Vec<Block>) {
        for Block { start, kind, .. } in blocks {
            // SAFETY: `start` is what the driver returned, and the block has no owner.
            self.context.release(|driver| unsafe {
                if kind == MemoryKind::Host { driver.free_host(start.0) } else { driver.free(start.0) }
            });
        }
    }
}

/// Pinned memory cannot be paged out, and a driver that tries to pin more than there is can stall the machine.
fn host_bytes() -> u64 {
    static BYTES: std::sync::LazyLock<u64> = std::sync::LazyLock::new(|| {
        // SAFETY: the calls have no requirements.
        unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) as u64 * libc::sysconf(libc::_SC_PAGESIZE) as u64 }
    });
    *BYTES
}

#[cfg(test)]
mod tests {
    use super::*;

    fn block(address: usize, kind: MemoryKind, bytes: usize) -> Block {
        Block { start: Address(std::ptr::without_provenance_mut(address)), kind, bytes }
    }

    #[test]
    fn the_pool_serves_its_newest_match_and_drops_its_oldest_blocks() {
        let mut pool = Pool { blocks: VecDeque::new(), bytes: 0, max_bytes: 100 };
        let [old, new] = [1, 2].map(|address| block(address, MemoryKind::Device, 40));
        assert!(pool.keep(old).is_empty() && pool.keep(new).is_empty());
        assert_eq!((pool.take(MemoryKind::Host, 40), pool.take(MemoryKind::Device, 39)), (None, None));
        assert_eq!(pool.take(MemoryKind::Device, 40), Some(new));
        assert_eq!(pool.keep(block(3, MemoryKind::Host, 61)), [old]);
        for refused in [block(4, MemoryKind::Device, 101), block(5, MemoryKind::Shared, 1)] {
            assert_eq!(pool.keep(refused), [refused]);
        }
        assert_eq!((pool.shrink_to(0).len(), pool.bytes), (1, 0));
    }
}
