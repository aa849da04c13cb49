//! NVIDIA GPUs. An image is PTX: assembly text for a virtual machine, which the driver compiles when it is loaded.
//!
//! A work-group is a block, a sub-group is a warp of 32 threads, and local memory is what CUDA calls shared. PTX's own
//! "local" memory is a thread's private stack. The driver provides `printf` and `assert`.

mod atomics;
mod private_arrays;
mod processor;

pub use processor::{frontend_flags, parse_processor};

use super::gpu::{self, Blocks, Gpu, spaces};
use super::{LibraryPaths, Lowering, PreparedKernel};
use crate::{Result, math};
use processor::{DEVICE_PASS_PTX, PORTABLE_PTX, TRIPLE};
use resycl_image::{CodeOptions, NvidiaTarget, Target};
use resycl_ir::{CallingConvention, FileType, Module, OptimizationLevel, Place, TargetMachine, Value};

const WARP_SIZE: u32 = 32;

pub struct Nvptx {
    target: NvidiaTarget,
    math: math::Library,
}

impl Nvptx {
    pub fn new(target: &NvidiaTarget, paths: &LibraryPaths) -> Result<Self> {
        let target = processor::nearest(target)?;
        Ok(Self { math: math::Library::find(&Target::Nvidia(target.clone()), paths)?, target })
    }

    fn machine(&self, features: &str) -> Result<TargetMachine> {
        Ok(TargetMachine::new(TRIPLE, &self.target.processor, features, OptimizationLevel::Aggressive)?)
    }
}

impl Lowering for Nvptx {
    fn adopt(&self, module: &Module) -> Result<()> {
        spaces::retarget(module, TRIPLE, &self.machine("")?.data_layout())
    }

    fn lower(&self, module: &Module, kernels: &mut [PreparedKernel], options: &CodeOptions) -> Result<Vec<u8>> {
        let least_version = if is_from_device_pass(module) { DEVICE_PASS_PTX } else { PORTABLE_PTX };
        let machine = self.machine(&processor::ptx_feature(&self.target, least_version)?)?;

        module.strip_debug_info();
        gpu::rename_scopes(module, &[("subgroup", "block"), ("workgroup", "block")]);
        gpu::simplify(module, &machine)?;
        gpu::build_entries(self, module, kernels)?;
        gpu::link_libraries(module, &machine, &[include_str!("builtins.ll")], &self.math, options)?;
        private_arrays::unroll_their_loops(module);
        gpu::optimise(module, &machine, &self.math, options)?;
        atomics::lower(module, processor::capability(&self.target.processor).unwrap_or_default());
        gpu::check_complete(module, self.processor(), &["vprintf", "__assertfail"])?;
        Ok(machine.emit(module, FileType::Assembly)?)
    }
}

impl Gpu for Nvptx {
    const THREAD_ID: &str = "llvm.nvvm.read.ptx.sreg.tid.";
    const BLOCK_ID: &str = "llvm.nvvm.read.ptx.sreg.ctaid.";
    const PARAMETER_SPACE: u32 = spaces::GENERIC;
    const PARAMETER_ATTRIBUTE: &str = "byval";
    const MAX_BLOCK_SIZE: [u64; 3] = [1024, 1024, 64];

    fn processor(&self) -> &str {
        &self.target.processor
    }

    fn default_sub_group_size(&self) -> u32 {
        WARP_SIZE
    }

    fn has_sub_group_size(&self, size: u32) -> Result<bool> {
        Ok(size == WARP_SIZE)
    }

    fn mark_entry(&self, entry: Value, blocks: Blocks, _sub_group_size: u32) {
        entry.set_calling_convention(CallingConvention::PTX_KERNEL);
        // Where the address of an argument escapes, newer GPUs then need no copy on the stack.
        entry.add_attribute(Place::Parameter(0), entry.context().string_attribute("nvvm.grid_constant", ""));
        match blocks {
            Blocks::Exactly([x, y, z]) => entry.set_string_attribute("nvvm.reqntid", &format!("{x},{y},{z}")),
            Blocks::AtMost(threads) => entry.set_string_attribute("nvvm.maxntid", &threads.to_string()),
            // The runtime limits the registers if a launch needs it.
            Blocks::Any => {}
        }
    }
}

fn is_from_device_pass(module: &Module) -> bool {
    let is_native = |called: Value| called.is_inline_asm() || called.name().starts_with("llvm.nvvm.");
    module.functions().into_iter().flat_map(Value::instructions).filter_map(Value::called_value).any(is_native)
}
