//! Lowering: one folder for each target, behind [`Lowering`].

pub mod amdgcn;
pub mod cpu;
mod gpu;
mod messages;
pub mod nvptx;
mod spirv;
pub mod stepwise;

use crate::Result;
use resycl_image::{CodeOptions, CompiledKernel, Kernel, Target};
use resycl_ir::{Module, Value};
use std::path::PathBuf;

/// Where the user said that vendor math libraries are. One that is named must be usable.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LibraryPaths {
    pub cuda: Option<PathBuf>,
    pub rocm: Option<PathBuf>,
    pub rocm_device_libraries: Option<PathBuf>,
    /// `-nogpulib`: look for no vendor library.
    pub no_vendor_libraries: bool,
}

/// A kernel as [`crate::prepare`] leaves it: `void @symbol(ptr %arguments)`, with all of the user's code inlined and
/// its private variables in registers where they can be. `%arguments` is read-only and aliases nothing, and every
/// pointer in it is to global memory. Besides plain instructions and constant globals, it holds only:
///
/// - the id, size, barrier, sub-group, `local_memory` and `memory_kind` builtins of
///   `include/sycl/detail/builtins.hpp`, with constant axes. `__resycl_local_memory()` is now the start of all local
///   memory, static and dynamic;
/// - atomic instructions and fences, in the scopes `singlethread`, `subgroup`, `workgroup`, `device` and the default;
/// - `i32 @__resycl_printf(ptr format, ptr values)`, with the promoted values packed at their natural alignment, and
///   `__assert_fail`;
/// - LLVM's target-neutral intrinsics, and the functions for which [`crate::math::provides`] holds;
/// - after a device pass, that target's own intrinsics and inline assembly.
pub struct PreparedKernel<'a> {
    pub function: Value<'a>,
    pub source: &'a Kernel,
    /// Lowering fills in `sub_group_size`, `unsupported` and what is its own.
    pub compiled: CompiledKernel,
}

/// An image's kernels and code.
pub type Lowered = (Vec<CompiledKernel>, Vec<u8>);

pub trait Lowering {
    /// Gives portable IR this target's triple, data layout and address spaces, so that it links with IR from a device
    /// pass. Its types keep the host's layout.
    fn adopt(&self, module: &Module) -> Result<()>;

    /// Resolves builtins and math, optimises, and returns the image.
    fn lower(&self, module: &Module, kernels: &mut [PreparedKernel], options: &CodeOptions) -> Result<Vec<u8>>;

    /// Makes several images of what `lower` returned, for a target whose drivers take a whole image or none of it.
    fn separate(&self, kernels: Vec<CompiledKernel>, code: Vec<u8>) -> Result<Vec<Lowered>> {
        Ok(vec![(kernels, code)])
    }
}

/// Fails if a library that the user named is unusable.
pub fn lowering(target: &Target, libraries: &LibraryPaths) -> Result<Box<dyn Lowering>> {
    Ok(match target {
        Target::Cpu(level) => Box::new(cpu::Cpu::new(*level, libraries)?),
        Target::Nvidia(gpu) => Box::new(nvptx::Nvptx::new(gpu, libraries)?),
        Target::Amd(gpu) => Box::new(amdgcn::Amdgcn::new(gpu, libraries)?),
        Target::Spirv => Box::new(spirv::Spirv::new(libraries)?),
    })
}
