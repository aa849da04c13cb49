//! Global memory. A device address is a host address, which a kernel may use only inside an allocation.

use crate::gpu::Gpu;
use anyhow::{Context, Result, ensure};
use memmap2::{MmapMut, MmapRaw};
use parking_lot::RwLock;
use std::collections::BTreeMap;
use std::sync::Arc;

/// LLVM widens a load up to the alignment that it knows, so one may pass an object's end by less than this.
const LOAD_SLACK: u64 = 16;

/// Keeps an overrun from landing in the next allocation.
const GUARD_BYTES: usize = 4096;

static ALLOCATIONS: RwLock<BTreeMap<u64, Arc<Allocation>>> = RwLock::new(BTreeMap::new());

#[derive(Clone, Copy, PartialEq)]
pub enum Home {
    Device(&'static Gpu),
    /// Fine-grained memory, which every GPU reaches over PCIe.
    Host,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Access {
    Load,
    Store,
    /// An atomic add, swap or compare-and-swap: the only ones that PCIe carries.
    BusAtomic,
    CacheAtomic,
}

pub struct Allocation {
    mapping: MmapRaw,
    pub size: usize,
    pub home: Home,
}

impl Allocation {
    /// `initialise` gets zeroed bytes at their final address.
    pub fn new(size: usize, home: Home, initialise: impl FnOnce(&mut [u8]) -> Result<()>) -> Result<Arc<Self>> {
        let mut mapping = MmapMut::map_anon(size.saturating_add(GUARD_BYTES))?;
        initialise(&mut mapping[..size])?;
        Ok(Arc::new(Self { mapping: mapping.into(), size, home }))
    }

    pub fn start(&self) -> u64 {
        self.mapping.as_mut_ptr().expose_provenance() as u64
    }

    fn holds(&self, address: u64) -> bool {
        address.wrapping_sub(self.start()) < (self.size as u64).next_multiple_of(LOAD_SLACK)
    }

    pub fn check(&self, address: u64, bytes: usize, access: Access) -> Result<()> {
        let (offset, size) = (address - self.start(), self.size as u64);
        let limit = if access == Access::Load { size.next_multiple_of(LOAD_SLACK) } else { size };
        ensure!(offset + bytes as u64 <= limit, "{bytes} bytes at offset {offset} are outside an allocation of {size}");
        let is_lost = access == Access::CacheAtomic && self.home == Home::Host;
        ensure!(!is_lost, "this operation is not atomic on fine-grained memory");
        Ok(())
    }
}

pub fn publish(allocation: Arc<Allocation>) {
    ALLOCATIONS.write().insert(allocation.start(), allocation);
}

pub fn withdraw(start: u64) -> Option<Arc<Allocation>> {
    ALLOCATIONS.write().remove(&start)
}

pub fn find(address: u64) -> Option<Arc<Allocation>> {
    let allocations = ALLOCATIONS.read();
    allocations.range(..=address).next_back().map(|(_, last)| last).filter(|last| last.holds(address)).cloned()
}

pub fn bytes_in(home: Home) -> usize {
    ALLOCATIONS.read().values().filter(|allocation| allocation.home == home).map(|allocation| allocation.size).sum()
}

/// The allocations that one launch has touched, most recent first. They live as long as this does.
pub struct GlobalMemory {
    gpu: &'static Gpu,
    touched: Vec<Arc<Allocation>>,
}

impl GlobalMemory {
    pub fn new(gpu: &'static Gpu, unpublished: Vec<Arc<Allocation>>) -> Self {
        Self { gpu, touched: unpublished }
    }

    /// A pointer that is valid for `bytes`.
    #[inline]
    pub fn locate(&mut self, address: u64, bytes: usize, access: Access) -> Result<*mut u8> {
        if !self.touched[0].holds(address) {
            self.bring_to_front(address)?;
        }
        self.touched[0].check(address, bytes, access)?;
        Ok(std::ptr::with_exposed_provenance_mut(address as usize))
    }

    fn bring_to_front(&mut self, address: u64) -> Result<()> {
        if let Some(index) = self.touched.iter().position(|allocation| allocation.holds(address)) {
            self.touched[..=index].rotate_right(1);
            return Ok(());
        }
        let allocation =
            find(address).with_context(|| format!("the address {address:#x} is outside every allocation"))?;
        let is_reachable = [Home::Host, Home::Device(self.gpu)].contains(&allocation.home);
        ensure!(is_reachable, "the address {address:#x} is on another GPU");
        self.touched.insert(0, allocation);
        Ok(())
    }
}
