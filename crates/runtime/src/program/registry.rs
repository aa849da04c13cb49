//! The units that are loaded now. Objects register before `main` and inside `dlopen`, so registering does next to
//! nothing, and the lock is never held while calling the loader.

use super::unit::{LoadedUnit, kernel_records};
use super::{forget_resolved, globals};
use crate::loader;
use parking_lot::RwLock;
use resycl_image::host_abi::{KernelRecord, UnitRecord};
use std::collections::BTreeMap;
use std::ffi::{CStr, c_char};
use std::ptr;
use std::sync::OnceLock;

/// `sycl::kernel_id`: the address of the tag that all records of a kernel share. It is never read.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct KernelId(pub usize);

impl KernelId {
    pub fn of(record: &KernelRecord) -> Self {
        Self(record.name_tag.addr())
    }
}

struct Registry {
    units: Vec<&'static UnitRecord>,
    kernels: OnceLock<BTreeMap<KernelId, &'static KernelRecord>>,
}

// SAFETY: records are constant, except for their atomic states.
unsafe impl Send for Registry {}
unsafe impl Sync for Registry {}

/// cbindgen:ignore
static REGISTRY: RwLock<Registry> = RwLock::new(Registry { units: Vec::new(), kernels: OnceLock::new() });

impl Registry {
    fn change(edit: impl FnOnce(&mut Vec<&'static UnitRecord>)) {
        let mut registry = REGISTRY.write();
        edit(&mut registry.units);
        registry.kernels.take();
    }

    fn kernels(&self) -> &BTreeMap<KernelId, &'static KernelRecord> {
        // The linker keeps the first copy of an inline function, so the first record is the likeliest to be launched.
        let records = self.units.iter().rev().flat_map(|unit| kernel_records(unit));
        self.kernels.get_or_init(|| records.map(|record| (KernelId::of(record), record)).collect())
    }
}

/// Sorted.
pub fn kernel_ids() -> Vec<KernelId> {
    REGISTRY.read().kernels().keys().copied().collect()
}

pub fn find_kernel(id: KernelId) -> Option<&'static KernelRecord> {
    REGISTRY.read().kernels().get(&id).copied()
}

/// Shows `visit` the containers in which links have put images for other units. None can be unloaded meanwhile.
pub fn visit_linked_images(visit: impl FnMut(&LoadedUnit)) {
    let registry = REGISTRY.read();
    let without_kernels = registry.units.iter().filter(|record| record.kernel_count == 0);
    without_kernels.filter_map(|record| LoadedUnit::of(record).ok()).for_each(visit);
}

/// cbindgen:ignore
#[unsafe(no_mangle)]
pub extern "C" fn resycl_register_unit(record: &'static UnitRecord) {
    Registry::change(|units| units.push(record));
}

/// # Safety
/// The record's library is being unloaded, or the process is exiting.
/// cbindgen:ignore
#[unsafe(no_mangle)]
pub unsafe extern "C" fn resycl_unregister_unit(record: &'static UnitRecord) {
    Registry::change(|units| {
        if let Some(place) = units.iter().rposition(|&known| ptr::eq(known, record)) {
            units.remove(place);
        }
    });
    // At exit, other threads and later destructors may still launch kernels.
    if loader::is_exiting() {
        return;
    }
    if record.version <= resycl_image::FORMAT_VERSION {
        kernel_records(record).iter().for_each(|kernel| unsafe { forget_resolved(kernel) });
        unsafe { LoadedUnit::forget(record) };
    }
    globals::forget_library_of(ptr::from_ref(record).cast());
}

/// The kernel of `unit` with this key and size, or null.
///
/// # Safety
/// `key` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn resycl_find_kernel(
    unit: &'static UnitRecord,
    key: *const c_char,
    closure_size: usize,
) -> Option<&'static KernelRecord> {
    // GCC marks the names of file-local types with a star.
    let key = unsafe { CStr::from_ptr(key) }.to_str().ok()?.trim_start_matches('*');
    let kernels = &LoadedUnit::of(unit).ok()?.unit().kernels;
    let index = kernels.iter().position(|kernel| kernel.key == key && kernel.closure_size as usize == closure_size)?;
    kernel_records(unit).get(index)
}
