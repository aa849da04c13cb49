//! Intel GPUs, and other OpenCL devices. An image is a SPIR-V module, which the driver compiles when it is first used.
//!
//! A kernel is optimised as on the other GPUs, in the host's data layout, and only then given to LLVM's SPIR-V back
//! end, after [`rebuild`] has reduced it to what that can take. [`resycl_image::spirv_abi`] has the launch.

mod expand;
mod ids;
mod loops;
mod printing;
mod rebuild;

use super::gpu::{self, Blocks, Gpu, spaces};
use super::{LibraryPaths, Lowered, Lowering, PreparedKernel, messages};
use crate::{Result, math, tools};
use resycl_image::spirv_abi::{DEFAULT_SUB_GROUP_SIZE, Needs};
use resycl_image::{CodeOptions, CompiledKernel, Target};
use resycl_ir::{
    Builder, CallingConvention, Context, Module, Opcode, OptimizationLevel, Place, TargetMachine, TypeKind, Value,
};
use std::collections::BTreeMap;

/// Version 1.2 is the newest that every Intel driver says it takes.
const TRIPLE: &str = "spirv64v1.2-unknown-unknown";

pub struct Spirv {
    math: math::Library,
}

impl Spirv {
    pub fn new(paths: &LibraryPaths) -> Result<Self> {
        Ok(Self { math: math::Library::find(&Target::Spirv, paths)? })
    }

    /// Leaves each kernel's entry point with everything inlined, and with vectors only where they are moved.
    fn optimise(&self, module: &Module, kernels: &mut [PreparedKernel], options: &CodeOptions) -> Result<()> {
        // LLVM has no model of what SPIR-V costs, so that of another GPU guides the optimiser.
        let model = TargetMachine::new("nvptx64--", "", "", OptimizationLevel::Aggressive)?;
        module.strip_debug_info();
        printing::report_traps(module);
        printing::promote_floats_as_integers(module);
        for kernel in kernels.iter_mut() {
            messages::redirect(module, kernel)?;
        }
        gpu::simplify(module, &model)?;
        kernels.iter_mut().for_each(|kernel| ids::prepare(module, kernel));
        gpu::build_entries(self, module, kernels)?;
        kernels.iter().for_each(|kernel| ids::resolve(module, kernel));
        gpu::link_libraries(module, &model, &[include_str!("builtins.ll"), messages::BUILTINS], &self.math, options)?;
        gpu::optimise(module, &model, &self.math, options)?;
        for helper in module.functions().into_iter().filter(|function| function.has_local_linkage()) {
            helper.remove_attribute(Place::Function, "noinline");
            helper.add_function_attributes(&["alwaysinline"]);
        }
        Ok(module.run_passes("always-inline,function(scalarizer,lower-switch)", None)?)
    }
}

impl Lowering for Spirv {
    fn adopt(&self, module: &Module) -> Result<()> {
        module.set_triple(TRIPLE);
        Ok(())
    }

    /// Returns bitcode that the back end can take, for `separate` to finish.
    fn lower(&self, module: &Module, kernels: &mut [PreparedKernel], options: &CodeOptions) -> Result<Vec<u8>> {
        self.optimise(module, kernels, options)?;
        let legal = Module::new(module.context(), "kernels");
        legal.set_triple(TRIPLE);
        let host_layout = module.data_layout();
        for PreparedKernel { compiled, .. } in kernels.iter_mut() {
            let Some(entry) = module.function(&compiled.symbol) else { continue };
            if !options.no_contraction {
                expand::fuse_multiplies(entry);
            }
            expand::intrinsics(entry, &host_layout);
            loops::expand(entry, &host_layout);
            match rebuild::rebuild(entry, &host_layout, &legal) {
                Ok(constants) => compiled.spirv.get_or_insert_default().constants = constants,
                Err(error) => compiled.unsupported = Some(error.to_string()),
            }
        }
        legal.verify()?;
        legal.run_passes("function(early-cse,adce)", None)?;
        for PreparedKernel { compiled, .. } in kernels {
            let sub_group_size = Some(compiled.sub_group_size).filter(|&size| size != DEFAULT_SUB_GROUP_SIZE);
            if let (Some(function), Some(layout)) = (legal.function(&compiled.symbol), &mut compiled.spirv) {
                keep_casts_apart(function);
                layout.needs = Needs { sub_group_size, ..types_needed(function) };
            }
        }
        Ok(legal.to_bitcode())
    }

    fn separate(&self, kernels: Vec<CompiledKernel>, bitcode: Vec<u8>) -> Result<Vec<Lowered>> {
        let mut groups = BTreeMap::<Needs, Vec<CompiledKernel>>::new();
        for kernel in kernels {
            groups
                .entry(kernel.spirv.as_ref().map(|layout| layout.needs).unwrap_or_default())
                .or_default()
                .push(kernel);
        }
        let image = |kernels: Vec<CompiledKernel>| {
            let context = Context::new();
            let module = Module::parse_bitcode(&context, &bitcode)?;
            let is_other = |function: &Value| kernels.iter().all(|kernel| kernel.symbol != function.name());
            module.functions().into_iter().filter(|f| !f.is_declaration()).filter(is_other).for_each(Value::erase);
            module.run_passes("globaldce", None)?;
            Ok((kernels, translate(&module)?))
        };
        groups.into_values().map(image).collect()
    }
}

/// The back end keeps tables from one module to the next and then writes wrong ids, so each gets a process of its own.
/// Above `-O0`, its passes would bring back what it cannot translate.
fn translate(module: &Module) -> Result<Vec<u8>> {
    let flags = "-cc1 -emit-obj -O0 -disable-llvm-passes -mllvm -spirv-ext=+SPV_INTEL_subgroups -triple";
    let arguments: Vec<_> = flags.split(' ').chain([TRIPLE]).collect();
    tools::convert("clang++", &arguments, ("kernels.bc", &module.to_bitcode()), "write SPIR-V for")
}

/// The back end would merge two integer casts in a row, and lose the type of the result.
fn keep_casts_apart(kernel: Value) {
    let is_cast = |value: &Value| matches!(value.opcode(), Some(Opcode::Trunc | Opcode::ZExt | Opcode::SExt));
    for cast in kernel.instructions().into_iter().filter(|cast| is_cast(cast) && is_cast(&cast.operand(0))) {
        let source = cast.operand(0);
        cast.set_operand(0, Builder::before(cast).or(source, source.ty().zero()));
    }
}

fn types_needed(kernel: Value) -> Needs {
    let mut needs = Needs::default();
    for instruction in kernel.instructions() {
        let is_atomic = instruction.callee().is_some_and(|callee| callee.name().contains("__spirv_Atomic"));
        for ty in instruction.operands().into_iter().chain([instruction]).map(Value::ty) {
            needs.fp16 |= ty.kind() == TypeKind::Half;
            needs.fp64 |= ty.kind() == TypeKind::Double;
            needs.atomic64 |= is_atomic && ty.int_width() == Some(64);
        }
    }
    needs
}

impl Gpu for Spirv {
    const THREAD_ID: &str = ids::THREAD_ID;
    const BLOCK_ID: &str = ids::BLOCK_ID;
    const PARAMETER_SPACE: u32 = spaces::GENERIC;
    const PARAMETER_ATTRIBUTE: &str = "byval";
    const MAX_BLOCK_SIZE: [u64; 3] = [1024; 3];
    // The driver spreads work-items over SIMD lanes, and groups their accesses itself.
    const JOINS_ITEMS: bool = false;

    fn processor(&self) -> &str {
        Target::Spirv.processor()
    }

    fn default_sub_group_size(&self) -> u32 {
        DEFAULT_SUB_GROUP_SIZE
    }

    fn has_sub_group_size(&self, size: u32) -> Result<bool> {
        // The runtime knows which of these a device has.
        Ok(size.is_power_of_two() && size <= u64::BITS)
    }

    fn mark_entry(&self, entry: Value, blocks: Blocks, _sub_group_size: u32) {
        entry.set_calling_convention(CallingConvention::SPIR_KERNEL);
        if let Blocks::Exactly(size) = blocks {
            ids::require_group_size(entry, size);
        }
    }
}
