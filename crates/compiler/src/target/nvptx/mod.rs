//! NVIDIA GPUs. An image is PTX: assembly text for a virtual machine, which the driver compiles when it is loaded,
//! unless `ptxas` has already done so.
//!
//! A work-group is a block, a sub-group is a warp of 32 threads, and local memory is what CUDA calls shared. PTX's own
//! "local" memory is a thread's private stack. The driver provides `printf` and `assert`.

mod assembler;
mod atomics;
mod overlap;
mod private_arrays;
mod processor;
mod unrolling;
mod warps;

pub use processor::{frontend_flags, parse_processor};

use super::gpu::{self, Blocks, Gpu, spaces};
use super::{LibraryPaths, Lowering, PreparedKernel};
use crate::{Result, math};
use processor::{DEVICE_PASS_PTX, PORTABLE_PTX, TRIPLE};
use resycl_image::{CodeOptions, NvidiaImage, NvidiaTarget, Target};
use resycl_ir::{Builder, CallingConvention, FileType, Module, OptimizationLevel, Place, TargetMachine, Value};
use std::path::PathBuf;

const WARP_SIZE: u32 = 32;
const LANE: &str = "llvm.nvvm.read.ptx.sreg.laneid";

pub struct Nvptx {
    target: NvidiaTarget,
    math: math::Library,
    ptxas: Option<PathBuf>,
}

impl Nvptx {
    pub fn new(target: &NvidiaTarget, paths: &LibraryPaths) -> Result<Self> {
        let target = processor::nearest(target)?;
        Ok(Self {
            math: math::Library::find(&Target::Nvidia(target.clone()), paths)?,
            target,
            ptxas: assembler::find(paths),
        })
    }

    fn machine(&self, features: &str) -> Result<TargetMachine> {
        Ok(TargetMachine::new(TRIPLE, &self.target.processor, features, OptimizationLevel::Aggressive)?)
    }

    /// LLVM's `-O3` in two halves, with our choice of unrolling between them.
    fn optimise(&self, module: &Module, machine: &TargetMachine, options: &CodeOptions) -> Result<()> {
        const TIDY: &str = "instcombine<no-verify-fixpoint>,simplifycfg";
        if options.unoptimised {
            return gpu::optimise(module, machine, &self.math, options);
        }
        let rotate = "infer-address-spaces,float2int,lower-constant-intrinsics,loop(loop-rotate,loop-deletion)";
        module.run_passes(&format!("thinlto-pre-link<O3>,function({rotate},{TIDY})"), Some(machine))?;
        unrolling::request(module);
        let finish = format!(
            "function(loop-unroll<O3>,sroa,early-cse<memssa>,infer-alignment,{TIDY},slp-vectorizer,vector-combine,{TIDY},\
             loop-mssa(licm),alignment-from-assumptions,instsimplify,div-rem-pairs,simplifycfg,infer-address-spaces),\
             globaldce,constmerge"
        );
        module.run_passes(&finish, Some(machine))?;
        gpu::link_formed_calls(module, machine, &self.math, options)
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
        pin_double_trigonometry(module);
        gpu::link_libraries(module, &machine, &[include_str!("builtins.ll")], &self.math, options)?;
        private_arrays::unroll_their_loops(module);
        self.optimise(module, &machine, options)?;
        let capability = processor::capability(self.processor()).unwrap_or_default();
        warps::select(module, capability)?;
        atomics::lower(module, capability);
        for kernel in kernels.iter_mut().filter(|_| capability >= overlap::FIRST_CAPABILITY) {
            if let Some((entry, layout)) = module.function(&kernel.compiled.symbol).zip(kernel.compiled.gpu.as_mut()) {
                overlap::await_predecessor(entry);
                layout.awaits_predecessor = true;
            }
        }
        gpu::check_complete(module, self.processor(), &["vprintf", "__assertfail"])?;

        let ptx = machine.emit(module, FileType::Assembly)?;
        let cubin = self.ptxas.as_ref().map_or(Ok(None), |ptxas| assembler::assemble(ptxas, &ptx, self.processor()))?;
        Ok(NvidiaImage { ptx: &ptx, cubin: cubin.as_deref() }.to_bytes())
    }
}

impl Gpu for Nvptx {
    const THREAD_ID: &str = "llvm.nvvm.read.ptx.sreg.tid.";
    const BLOCK_ID: &str = "llvm.nvvm.read.ptx.sreg.ctaid.";
    const LANE: Option<&str> = Some(LANE);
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

/// libdevice loads the coefficients of these functions from a table. LLVM would move the arithmetic down to where its
/// result is needed, and leave the loads behind to hold registers. An empty statement that needs it at once stops that.
fn pin_double_trigonometry(module: &Module) {
    /// LLVM's `memory(inaccessiblemem: readwrite)`.
    const HIDDEN_MEMORY_ONLY: u64 = 0b1100;
    let context = module.context();
    let ty = context.void().function(&[context.f64()]);
    let functions = ["sin", "cos", "llvm.sin.f64", "llvm.cos.f64"].into_iter().filter_map(|name| module.function(name));
    for call in functions.flat_map(Value::calls).filter(|call| call.ty() == context.f64()) {
        let pin = Builder::after(call).call_value(ty, ty.inline_asm("", "d", true), &[call]);
        pin.add_attribute(Place::Function, context.int_attribute("memory", HIDDEN_MEMORY_ONLY));
    }
}

fn is_from_device_pass(module: &Module) -> bool {
    let is_native = |called: Value| called.is_inline_asm() || called.name().starts_with("llvm.nvvm.");
    module.functions().into_iter().flat_map(Value::instructions).filter_map(Value::called_value).any(is_native)
}
