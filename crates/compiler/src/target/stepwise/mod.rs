//! The CPU target for debuggers and checkers. A kernel stays the function that the user wrote, for one work-item, and
//! the runtime serves its builtins. The image follows [`resycl_image::stepwise_abi`].

mod builtins;

use super::cpu::{self, Cpu};
use super::{LibraryPaths, Lowering, PreparedKernel};
use crate::prepare::debugging::no_operation;
use crate::{Result, math};
use resycl_image::cpu_abi::{self, ScalarReason};
use resycl_image::stepwise_abi::KernelLayout;
use resycl_image::{CodeOptions, CpuLevel, Target};
use resycl_ir::{Builder, FileType, Module, OptimizationLevel, Place, TargetMachine, Value};

pub struct Stepwise {
    level: CpuLevel,
    library: math::Library,
}

impl Stepwise {
    pub fn new(level: CpuLevel) -> Result<Self> {
        Ok(Self { level, library: math::Library::find(&Target::Cpu(level), &LibraryPaths::default())? })
    }
}

impl Lowering for Stepwise {
    fn adopt(&self, module: &Module) -> Result<()> {
        Cpu::new(self.level, &LibraryPaths::default())?.adopt(module)
    }

    fn lower(&self, module: &Module, kernels: &mut [PreparedKernel], options: &CodeOptions) -> Result<Vec<u8>> {
        let is_optimised = !options.unoptimised && !options.debuggable;
        let effort = if is_optimised { OptimizationLevel::Less } else { OptimizationLevel::None };
        let machine = TargetMachine::new(&module.triple(), self.level.processor(), "", effort)?;
        let hook = builtins::Hook::define(module);
        for PreparedKernel { function, source, compiled } in kernels.iter_mut() {
            match cpu::sub_group_size(source, self.level) {
                Ok(size) => compiled.sub_group_size = size,
                Err(reason) => compiled.unsupported = Some(reason),
            }
            let synchronises = hook.serve(*function, compiled.sub_group_size)?;
            let (frame_bytes, checks_barriers) = (frame_bytes(module, *function), options.checks_barriers);
            compiled.stepwise = Some(KernelLayout { frame_bytes, synchronises, checks_barriers });
            let scalar_reason = Some(ScalarReason::Stepwise);
            compiled.cpu = Some(cpu_abi::KernelLayout { lanes: 1, scalar_reason, ..Default::default() });
            function.add_attribute(Place::Function, module.context().int_attribute("uwtable", 2));
            if options.sanitizes_addresses {
                function.add_function_attributes(&["sanitize_address"]);
                // With any assembly in it, a function's variables stay on the stack, where `memory_kind` looks.
                function
                    .entry_block()
                    .into_iter()
                    .for_each(|entry| no_operation(&Builder::before(entry.terminator().expect("a finished block"))));
            }
        }
        self.library.link(module, options)?;
        if is_optimised {
            module.run_passes("default<O1>", Some(&machine))?;
            self.library.link(module, options)?;
        }
        module.run_passes(if options.sanitizes_addresses { "globaldce,asan" } else { "globaldce" }, Some(&machine))?;
        module.verify()?;
        crate::tools::link_shared(&machine.emit(module, FileType::Object)?, &["-Bsymbolic", "--eh-frame-hdr"])
    }
}

/// Unoptimised code gives each value a place on the stack, and AddressSanitizer puts a gap around each variable.
fn frame_bytes(module: &Module, kernel: Value) -> u64 {
    let layout = module.data_layout();
    let bytes = |value: Value| match value.allocated_type() {
        Some(ty) => 2 * layout.size_of(ty) * value.operand(0).as_u64().unwrap_or(1) + u64::from(value.alignment()) + 64,
        None if value.ty().is_void() => 0,
        None => 2 * layout.size_of(value.ty()).max(8),
    };
    kernel.instructions().into_iter().map(bytes).sum()
}
