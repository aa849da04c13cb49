//! The device code of one loaded source file. Its container is parsed when a kernel first needs it.
//!
//! References into a record are `'static` in name only: they hold until its library is unloaded. The loader keeps a
//! unit's imports loaded for as long as the unit, and a program may not unload a library whose kernels it is using.

use super::HostVariable;
use super::choice::ImageSlots;
use crate::error::{Error, ErrorCode, Result};
use crate::loader;
use resycl_image::host_abi::{KernelRecord, UnitRecord};
use resycl_image::{Container, Digest, FORMAT_VERSION, Kernel, ReadError, Unit, Variable, VariableKind};
use std::ffi::{CStr, CString, OsStr};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{AcqRel, Acquire};
use std::{ptr, slice};

/// What a unit record's `state` points to.
pub struct LoadedUnit {
    record: &'static UnitRecord,
    pub container: Container<'static>,
    pub images: ImageSlots,
    kernel_names: OnceLock<Vec<CString>>,
}

/// Empty for a record from a newer compiler, whose layout may differ.
pub fn kernel_records(record: &UnitRecord) -> &[KernelRecord] {
    if record.version > FORMAT_VERSION || record.kernel_count == 0 {
        return &[];
    }
    // SAFETY: the compiler wrote the array.
    unsafe { slice::from_raw_parts(record.kernels, record.kernel_count as usize) }
}

pub fn unreadable(error: ReadError) -> Error {
    Error::new(ErrorCode::Build, format!("cannot use a file of this program: {error}"))
}

impl LoadedUnit {
    pub fn of(record: &'static UnitRecord) -> Result<&'static Self> {
        if record.version > FORMAT_VERSION {
            return Err(unreadable(ReadError::TooNew(record.version)));
        }
        let mut state = record.state.load(Acquire);
        if state.is_null() {
            loader::watch_for_exit();
            // SAFETY: the compiler wrote the container.
            let bytes = unsafe { slice::from_raw_parts(record.container, record.container_size as usize) };
            let container = Container::read(bytes).map_err(unreadable)?;
            let unit = Self { record, container, images: ImageSlots::default(), kernel_names: OnceLock::new() };
            state = Box::into_raw(Box::new(unit)).cast();
            if let Err(winner) = record.state.compare_exchange(ptr::null_mut(), state, AcqRel, Acquire) {
                // SAFETY: no other thread has seen ours.
                drop(unsafe { Box::from_raw(state.cast::<Self>()) });
                state = winner;
            }
        }
        // SAFETY: the state is only ever set above.
        Ok(unsafe { &*state.cast() })
    }

    /// # Safety
    /// Nothing still uses what [`Self::of`] returned for the record.
    pub unsafe fn forget(record: &UnitRecord) {
        let state = record.state.swap(ptr::null_mut(), AcqRel);
        if !state.is_null() {
            drop(unsafe { Box::from_raw(state.cast::<Self>()) });
        }
    }

    /// Empty for a container that only adds images to other units.
    pub fn unit(&self) -> &Unit {
        static NONE: std::sync::LazyLock<Unit> = std::sync::LazyLock::new(Unit::default);
        self.container.manifest.unit.as_ref().unwrap_or(&NONE)
    }

    pub fn id(&self) -> Digest {
        self.unit().id
    }

    /// Where the compiler was when it built the unit.
    pub fn compiler(&self) -> Option<&Path> {
        // SAFETY: the compiler wrote a C string or null.
        let path = (!self.record.compiler.is_null()).then(|| unsafe { CStr::from_ptr(self.record.compiler) })?;
        Some(Path::new(OsStr::from_bytes(path.to_bytes())))
    }

    pub fn variable(&self, index: usize) -> Option<(&Variable, HostVariable)> {
        let variable = self.unit().variables.get(index)?;
        // SAFETY: the array has an entry for each variable.
        let address = unsafe { *self.record.variables.add(index) };
        Some((variable, HostVariable { address, size: variable.size as usize, align: variable.align as usize }))
    }

    /// This unit, then those that its imports lead to, directly or not. Compiling reports an import that leads nowhere.
    pub fn with_imports(&'static self) -> Result<Vec<&'static Self>> {
        let mut units = vec![self];
        let mut visited = 0;
        while let Some(&unit) = units.get(visited) {
            for index in 0..unit.unit().imports.len() {
                // SAFETY: the array has an entry for each import, which the loader has resolved or left null.
                let record = unsafe { (*unit.record.imports.add(index)).as_ref().and_then(|export| export.as_ref()) };
                if let Some(record) = record.filter(|&record| units.iter().all(|known| !ptr::eq(known.record, record)))
                {
                    units.push(Self::of(record)?);
                }
            }
            visited += 1;
        }
        Ok(units)
    }
}

/// A kernel of a loaded unit.
#[derive(Clone, Copy)]
pub struct KernelRef {
    pub(super) unit: &'static LoadedUnit,
    pub(super) index: u32,
}

impl KernelRef {
    pub fn of(record: &KernelRecord) -> Result<Self> {
        // SAFETY: a kernel record is an element of its unit's array.
        let unit = LoadedUnit::of(unsafe { &*record.unit })?;
        let index = unsafe { ptr::from_ref(record).offset_from_unsigned(unit.record.kernels) };
        if index >= unit.unit().kernels.len() {
            return Err(unreadable(ReadError::Damaged("its manifest lacks a kernel")));
        }
        Ok(Self { unit, index: index as u32 })
    }

    pub fn description(self) -> &'static Kernel {
        &self.unit.unit().kernels[self.index as usize]
    }

    pub fn name(self) -> &'static CStr {
        let to_c = |kernel: &Kernel| CString::new(&*kernel.name).unwrap_or_default();
        &self.unit.kernel_names.get_or_init(|| self.unit.unit().kernels.iter().map(to_c).collect())[self.index as usize]
    }

    /// The units that may hold the kernel's code, its own first.
    pub(super) fn units(self) -> Result<Vec<&'static LoadedUnit>> {
        if self.description().crosses_files { self.unit.with_imports() } else { Ok(vec![self.unit]) }
    }

    /// Whether the kernel's files use a specialization constant. It needs no compiling to find out.
    pub fn may_use_constants(self) -> bool {
        let mut variables = self.units().into_iter().flatten().flat_map(|unit| &unit.unit().variables);
        variables.any(|variable| variable.kind == VariableKind::SpecializationConstant)
    }
}
