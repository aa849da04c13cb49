//! AMD GPUs. An image is a code object: a linked ELF library with a descriptor, `NAME.kd`, for each kernel.
//!
//! A sub-group is a wave, which has 64 lanes on gfx9 and 32 after it, where a kernel may still ask for 64. Local
//! memory is the LDS, and the stack is scratch memory with an address space of its own. Machine code suits one
//! processor, or one family if that is generic.

mod processor;
mod stack;

pub use processor::{frontend_flags, parse_target_id};

use super::gpu::{self, Blocks, Gpu, spaces};
use super::{LibraryPaths, Lowering, PreparedKernel, messages};
use crate::{Result, math, tools};
use processor::TRIPLE;
use resycl_image::gpu_abi::{ANCHOR, MAX_BLOCK_THREADS};
use resycl_image::{AmdTarget, CodeOptions, Target};
use resycl_ir::{CallingConvention, FileType, Module, OptimizationLevel, TargetMachine, Value, Visibility};

pub struct Amdgcn {
    target: AmdTarget,
    math: math::Library,
}

impl Amdgcn {
    pub fn new(target: &AmdTarget, paths: &LibraryPaths) -> Result<Self> {
        // On first use the target comes from a GPU, which may be newer than LLVM.
        parse_target_id(&target.processor)?;
        Ok(Self { target: target.clone(), math: math::Library::find(&Target::Amd(target.clone()), paths)? })
    }

    fn machine(&self) -> Result<TargetMachine> {
        let features = processor::features(&self.target).join(",");
        Ok(TargetMachine::new(TRIPLE, &self.target.processor, &features, OptimizationLevel::Aggressive)?)
    }

    fn builtins(&self) -> [&'static str; 3] {
        let is_gfx10 = processor::generation(&self.target.processor) == Some(10);
        let shuffle = if is_gfx10 { include_str!("shuffle_gfx10.ll") } else { include_str!("shuffle.ll") };
        [include_str!("builtins.ll"), shuffle, messages::BUILTINS]
    }
}

impl Lowering for Amdgcn {
    fn adopt(&self, module: &Module) -> Result<()> {
        spaces::retarget(module, TRIPLE, &self.machine()?.data_layout())?;
        stack::place_allocas(module);
        Ok(())
    }

    fn lower(&self, module: &Module, kernels: &mut [PreparedKernel], options: &CodeOptions) -> Result<Vec<u8>> {
        let machine = self.machine()?;
        let version = module.context().const_i32(100 * processor::code_object_version(&self.target));
        module.set_flag("amdhsa_code_object_version", version);

        module.strip_debug_info();
        gpu::rename_scopes(module, &[("subgroup", "wavefront"), ("device", "agent")]);
        for kernel in kernels.iter_mut() {
            messages::redirect(module, kernel)?;
        }
        if kernels.iter().any(|kernel| kernel.compiled.gpu.is_some_and(|layout| layout.writes_messages)) {
            define_anchor(module);
        }
        gpu::simplify(module, &machine)?;
        gpu::build_entries(self, module, kernels)?;
        gpu::link_libraries(module, &machine, &self.builtins(), &self.math, options)?;
        gpu::optimise(module, &machine, &self.math, options)?;
        gpu::check_complete(module, self.processor(), &[])?;
        tools::link_shared(&machine.emit(module, FileType::Object)?, &["--no-undefined"])
    }
}

/// HIP finds only a variable that is protected.
fn define_anchor(module: &Module) {
    let word = module.context().i32();
    let anchor = module.add_global(ANCHOR, word, spaces::GLOBAL);
    anchor.set_initializer(Some(word.zero()));
    anchor.set_read_only(true);
    anchor.set_visibility(Visibility::Protected);
}

impl Gpu for Amdgcn {
    const THREAD_ID: &str = "llvm.amdgcn.workitem.id.";
    const BLOCK_ID: &str = "llvm.amdgcn.workgroup.id.";
    const PARAMETER_SPACE: u32 = spaces::CONSTANT;
    const PARAMETER_ATTRIBUTE: &str = "byref";
    const MAX_BLOCK_SIZE: [u64; 3] = [1024; 3];

    fn processor(&self) -> &str {
        &self.target.processor
    }

    fn default_sub_group_size(&self) -> u32 {
        processor::default_wave_size(&self.target)
    }

    fn has_sub_group_size(&self, size: u32) -> Result<bool> {
        processor::has_wave_size(&self.target, size)
    }

    fn mark_entry(&self, entry: Value, blocks: Blocks, sub_group_size: u32) {
        let context = entry.context();
        entry.set_calling_convention(CallingConvention::AMDGPU_KERNEL);
        entry.set_visibility(Visibility::Protected);
        entry.set_string_attribute("uniform-work-group-size", "true");

        let mut features = processor::features(&self.target);
        features.push(format!("+wavefrontsize{sub_group_size}"));
        entry.set_string_attribute("target-features", &features.join(","));

        let (fewest, most) = match blocks {
            Blocks::Exactly(size) => {
                let node = context.metadata_node(&size.map(|size| context.const_i32(size as i32)));
                entry.set_metadata("reqd_work_group_size", Some(node));
                (size.iter().product(), size.iter().product())
            }
            Blocks::AtMost(threads) => (1, threads.into()),
            Blocks::Any => (1_u64, u64::from(MAX_BLOCK_THREADS)),
        };
        entry.set_string_attribute("amdgpu-flat-work-group-size", &format!("{fewest},{most}"));
    }
}
