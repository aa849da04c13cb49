//! Loading CPU images and calling their kernels.

use super::hooks;
use super::team::{Pace, Team};
use crate::backend::{Function, Module, Shape};
use crate::error::{Error, ErrorCode, Result};
use crate::memory_file::memory_file;
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use resycl_image::cpu_abi::{Entry, KernelLayout, Launch, MAX_GROUP_SIZE, SCRATCH_ALIGN};
use resycl_image::{CompiledKernel, KernelKind};
use smallvec::SmallVec;
use std::arch::asm;
use std::cell::Cell;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub struct SharedObject(Library);

impl SharedObject {
    pub fn load(image: &[u8]) -> Result<Self> {
        // The first way needs /proc, and a system that lets memory files be executed.
        Self::load_from_memory(image)
            .or_else(|error| Self::load_from_temporary_file(image).map_err(|_| error))
            .map_err(|error| Error::new(ErrorCode::Build, format!("cannot load a CPU image: {error}")))
    }

    fn load_from_memory(image: &[u8]) -> io::Result<Self> {
        let file = memory_file(c"resycl-kernels", &[image])?;
        Self::open(&unique_path(&file)?)
    }

    fn load_from_temporary_file(image: &[u8]) -> io::Result<Self> {
        let mut file = tempfile::Builder::new().prefix("resycl-kernels").rand_bytes(16).tempfile()?;
        file.write_all(image)?;
        Self::open(file.path())
    }

    fn open(path: &Path) -> io::Result<Self> {
        // SAFETY: images have no constructors.
        unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Self).map_err(io::Error::other)
    }
}

/// glibc answers a path that it has loaded before with the old library, and descriptor numbers are reused.
/// So the path spells the bits of the file's inode number with components that lead nowhere.
/// It names the process by its number, because a debugger opens the same path.
fn unique_path(file: &File) -> io::Result<PathBuf> {
    let detour = format!("{:b}", file.metadata()?.ino()).replace('0', "/").replace('1', "./");
    Ok(format!("/proc/{}/fd/{detour}{}", fs::read_link("/proc/self")?.display(), file.as_raw_fd()).into())
}

impl Module for SharedObject {
    fn function(self: Arc<Self>, kernel: &CompiledKernel, kind: KernelKind) -> Result<Arc<dyn Function>> {
        let missing = || Error::new(ErrorCode::Build, format!("a CPU image lacks the kernel {}", kernel.symbol));
        // SAFETY: an image exports each kernel as an `Entry`, which stays valid while the module is kept.
        let entry = *unsafe { self.0.get::<Entry>(kernel.symbol.as_bytes()) }.map_err(|_| missing())?;
        let layout = kernel.cpu.filter(|layout| layout.lanes != 0).ok_or_else(missing)?;
        let argument_align = kernel.arguments.align.max(1) as usize;
        Ok(Arc::new(CpuKernel { entry, kind, layout, argument_align, pace: Pace::unknown(), _module: self }))
    }
}

pub struct CpuKernel {
    entry: Entry,
    kind: KernelKind,
    layout: KernelLayout,
    argument_align: usize,
    pace: Pace,
    _module: Arc<SharedObject>,
}

impl Function for CpuKernel {
    fn max_group_size(&self) -> u64 {
        MAX_GROUP_SIZE
    }

    fn max_resident_groups(&self, _group_size: u64, _local_bytes: u32) -> Result<u64> {
        Ok(std::thread::available_parallelism().map_or(1, |cores| cores.get() as u64))
    }

    fn private_bytes(&self) -> u64 {
        self.layout.state_bytes([1; 3]).div_ceil(self.layout.lanes.into())
    }
}

impl CpuKernel {
    pub fn run(&self, team: &Team, shape: &Shape, arguments: &[u8]) {
        let Shape { global_size, local_size, local_bytes, .. } = *shape;
        let group_count = std::array::from_fn(|axis| global_size[axis] / local_size[axis]);
        let state_bytes = self.layout.state_bytes(local_size);
        let launch = Launch {
            global_size,
            local_size,
            group_count,
            local_bytes: local_bytes.into(),
            state_bytes,
            print: hooks::print,
            fail_assertion: hooks::fail_assertion,
        };

        let mut storage = SmallVec::<[u8; 256]>::from_elem(0, arguments.len() + self.argument_align);
        let start = storage.as_ptr().align_offset(self.argument_align);
        storage[start..][..arguments.len()].copy_from_slice(arguments);
        let arguments = &storage[start..];

        let local_bytes = (local_bytes as usize).next_multiple_of(SCRATCH_ALIGN);
        let scratch_bytes = local_bytes + state_bytes as usize;
        let granule = if self.kind == KernelKind::Range { self.layout.lanes } else { 1 };
        let work = |first, end| {
            let _environment = StandardFloats::enter();
            // SAFETY: the call follows `Entry`, and the program answers for what its kernel does.
            with_scratch(scratch_bytes, |local| unsafe {
                (self.entry)(arguments.as_ptr(), &launch, first, end, local, local.add(local_bytes))
            });
        };
        if shape.cooperative {
            return super::pool::run_side_by_side(group_count.iter().product(), &|group| work(group, group + 1));
        }
        team.run(group_count.iter().product(), granule.into(), &self.pace, &work);
    }
}

thread_local! {
    static SCRATCH: Cell<Vec<u8>> = const { Cell::new(Vec::new()) };
}

/// A thread's first use of its scratch memory takes the dynamic loader's lock. A worker gets that over with before it
/// takes any work, since a library's constructor may hold the lock while it waits for a kernel.
pub fn prepare_thread() {
    SCRATCH.take();
}

/// Lends uninitialised memory. A thread that is ending has no store of its own, and allocates each time.
fn with_scratch(bytes: usize, body: impl FnOnce(*mut u8)) {
    let mut scratch = SCRATCH.try_with(Cell::take).unwrap_or_default();
    scratch.reserve(bytes + SCRATCH_ALIGN);
    body(scratch.as_mut_ptr().map_addr(|address| address.next_multiple_of(SCRATCH_ALIGN)));
    let _ = SCRATCH.try_with(|store| store.set(scratch));
}

/// Keeps the host's rounding mode, traps and flushing of denormals away from a kernel that borrows its thread.
struct StandardFloats {
    saved: u32,
}

impl StandardFloats {
    const DEFAULT_CONTROL: u32 = 0x1f80;
    const STATUS_FLAGS: u32 = 0x3f;

    fn enter() -> Option<Self> {
        let mut saved = 0u32;
        // SAFETY: this only writes `saved`.
        unsafe { asm!("stmxcsr [{}]", in(reg) &mut saved, options(nostack, preserves_flags)) };
        (saved & !Self::STATUS_FLAGS != Self::DEFAULT_CONTROL).then(|| {
            Self::set(Self::DEFAULT_CONTROL);
            Self { saved }
        })
    }

    fn set(control: u32) {
        // SAFETY: the value is the default one, or the one that the thread had.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &control, options(nostack, readonly)) };
    }
}

impl Drop for StandardFloats {
    fn drop(&mut self) {
        Self::set(self.saved);
    }
}
