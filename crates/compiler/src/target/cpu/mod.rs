//! The CPU target: work-items run in the lanes of vectors, and barriers cut a kernel into loops.
//!
//! `docs/cpu.md` describes the method. The image is a shared object that follows [`resycl_image::cpu_abi`].

mod analysis;
mod atomics;
mod build;
mod builtin;
mod deferred;
mod entry;
mod global_ids;
mod groups;
mod masks;
mod plan;
mod profile;
mod streaming;
#[cfg(test)]
mod tests;
mod vectorise;

pub use plan::sub_group_size;

use super::{LibraryPaths, Lowering, PreparedKernel};
use crate::{Result, math};
use analysis::NORMALISE;
use plan::Plan;
use profile::Profile;
use resycl_image::cpu_abi::KernelLayout;
use resycl_image::{CodeOptions, CpuLevel, KernelKind, Target};
use resycl_ir::{DataLayout, FileType, Module, OptimizationLevel, TargetMachine, Value};

const TRIPLE: &str = "x86_64-unknown-linux-gnu";

/// Removes the code for other devices.
const PRUNE: &str = "sroa<modify-cfg>,lower-expect,lower-constant-intrinsics,sccp,simplifycfg";

/// For one work-item's code. It has nothing that duplicates blocks, since lanes would then fail to meet again.
const OPTIMISE: &str = "early-cse<memssa>,instcombine<no-verify-fixpoint>,simplifycfg,\
    loop-mssa(loop-rotate,licm),correlated-propagation,loop(indvars,loop-deletion,loop-unroll-full),\
    sroa<modify-cfg>,scalarizer<load-store>,gvn,instcombine<no-verify-fixpoint>,dse,adce,simplifycfg";

const AFTER_VECTORISING: &str = "sroa<preserve-cfg>,sccp,simplifycfg,adce,early-cse<memssa>,\
    instcombine<no-verify-fixpoint>,simplifycfg,loop-mssa(licm),instcombine<no-verify-fixpoint>,adce,simplifycfg";

pub struct Cpu {
    level: CpuLevel,
    library: math::Library,
}

/// One run of [`Lowering::lower`].
struct Job<'a, 'c> {
    cpu: &'a Cpu,
    module: &'a Module<'c>,
    machine: TargetMachine,
    options: &'a CodeOptions,
}

impl Cpu {
    pub fn new(level: CpuLevel, libraries: &LibraryPaths) -> Result<Self> {
        Ok(Self { level, library: math::Library::find(&Target::Cpu(level), libraries)? })
    }

    fn machine(&self) -> Result<TargetMachine> {
        let features = match self.level {
            CpuLevel::Baseline => "",
            CpuLevel::Avx2 => "+fast-gather",
            CpuLevel::Avx512 => "-prefer-256-bit",
        };
        Ok(TargetMachine::new(TRIPLE, self.level.processor(), features, OptimizationLevel::Default)?)
    }
}

impl Lowering for Cpu {
    fn adopt(&self, module: &Module) -> Result<()> {
        module.set_triple(TRIPLE);
        module.set_data_layout(&self.machine()?.data_layout());
        Ok(())
    }

    fn lower(&self, module: &Module, kernels: &mut [PreparedKernel], options: &CodeOptions) -> Result<Vec<u8>> {
        let job = Job { cpu: self, module, machine: self.machine()?, options };
        job.build_entries(kernels, None)?;
        job.link()
    }
}

impl<'c> Job<'_, 'c> {
    fn run(&self, function: Value<'c>, passes: &str) -> Result<()> {
        Ok(self.module.run_function_passes(function, passes, Some(&self.machine))?)
    }

    /// Replaces each kernel by its entry point, or says why it is unsupported. Tests may force a lane count.
    fn build_entries<'k: 'c>(&self, kernels: &mut [PreparedKernel<'k>], lanes: Option<u32>) -> Result<()> {
        self.module.strip_debug_info();
        let mut sources = Vec::new();
        for kernel in kernels {
            let function = entry::adopt_signature(self.module, kernel);
            self.run(function, PRUNE)?;
            match plan::sub_group_size(kernel.source, self.cpu.level) {
                Ok(size) => {
                    kernel.compiled.sub_group_size = size;
                    sources.push((kernel, function, plan::fix_sub_group_size(function, size).then_some(size)));
                }
                Err(reason) => {
                    kernel.compiled.unsupported = Some(reason);
                    function.erase();
                }
            }
        }
        self.inline_math()?;
        self.optimise(sources.iter().map(|&(_, function, _)| function))?;
        self.inline_math()?;
        for (kernel, function, sub_group_size) in sources {
            self.run(function, NORMALISE)?;
            let profile = Profile::of(function, &self.module.data_layout());
            let plan = Plan::new(function, kernel, self, &profile, sub_group_size, lanes);
            match groups::place_private_memory(self.module, function, plan.lanes) {
                Ok(private) => kernel.compiled.cpu = Some(self.build_entry(kernel, function, &plan, private)?),
                Err(reason) => kernel.compiled.unsupported = Some(reason),
            }
            function.erase();
        }
        Ok(())
    }

    fn inline_math(&self) -> Result<()> {
        self.cpu.library.link(self.module, self.options)?;
        Ok(self.module.run_passes("always-inline", Some(&self.machine))?)
    }

    fn optimise(&self, mut functions: impl Iterator<Item = Value<'c>>) -> Result<()> {
        // Told that 64-bit integers are not native, LLVM leaves `int` indices narrow, with their promises not to wrap.
        let layout = self.machine.data_layout();
        self.module.set_data_layout(&DataLayout::new(&layout.to_string().replace("n8:16:32:64", "n8:16:32")));
        let result = functions.try_for_each(|function| self.run(function, OPTIMISE));
        self.module.set_data_layout(&layout);
        result
    }

    fn build_entry(
        &self,
        kernel: &PreparedKernel,
        function: Value<'c>,
        plan: &Plan,
        private: groups::StateLayout,
    ) -> Result<KernelLayout> {
        atomics::choose_scopes(function);
        streaming::mark_candidates(
            function,
            !plan.is_tiled && (kernel.source.kind == KernelKind::Range || plan.merges_groups()),
        );
        deferred::mark_candidates(function);
        let has_barriers = !groups::barriers(function).is_empty();
        if has_barriers {
            self.run(function, NORMALISE)?;
            groups::separate_loop_control(self.module, function);
            groups::isolate_barriers(function);
            self.run(function, NORMALISE)?;
        }
        let local_size = entry::required_local_size(kernel.source);
        let (mut versions, mut state_bytes) = (Vec::new(), 0);
        for &mapping in &plan.mappings {
            let options = groups::Options {
                kind: kernel.source.kind,
                lanes: plan.lanes,
                mapping,
                local_size,
                is_tiled: plan.is_tiled,
                is_one_column: global_ids::is_one_column(kernel),
            };
            let (for_one_lane, bytes) = groups::loop_over_work_items(self.module, function, options, private);
            let copy_budget = if versions.is_empty() { plan.copy_budget } else { 0 };
            versions.push(self.vectorise(for_one_lane, plan.lanes, copy_budget)?);
            state_bytes = bytes.max(state_bytes);
        }
        let entry = match versions[..] {
            [rows, linear] => entry::dispatch(self.module, rows, linear, plan.lanes),
            _ => versions[0],
        };
        entry.set_name(&kernel.compiled.symbol);
        Ok(KernelLayout {
            lanes: plan.lanes,
            scalar_reason: plan.scalar_reason,
            merges_groups: plan.merges_groups(),
            state_bytes_per_thread: if has_barriers { 0 } else { state_bytes },
            state_bytes_per_vector: if has_barriers { state_bytes } else { 0 },
        })
    }

    fn vectorise(&self, for_one_lane: Value<'c>, lanes: u32, copy_budget: usize) -> Result<Value<'c>> {
        if lanes > 1 {
            self.run(for_one_lane, &format!("mem2reg,simplifycfg,dce,{NORMALISE}"))?;
        }
        let options = vectorise::Options { level: self.cpu.level, lanes, copy_budget };
        let function = vectorise::vectorise(self.module, for_one_lane, options);
        atomics::unlock_updates(function);
        deferred::collect_updates(function);
        streaming::finish(function);
        entry::mark_scratch_distinct(function);
        if cfg!(test) {
            self.module.verify()?;
        }
        self.run(function, AFTER_VECTORISING)?;
        if lanes > 1 && self.cpu.level != CpuLevel::Avx512 {
            masks::widen(function);
            self.run(function, "adce")?;
        }
        Ok(function)
    }

    fn link(&self) -> Result<Vec<u8>> {
        vectorise::avx512::allow_inlining(self.module);
        self.module.run_passes("always-inline,globaldce", Some(&self.machine))?;
        self.module.verify()?;
        let object = self.machine.emit(self.module, FileType::Object)?;
        crate::tools::link_shared(&object, &["-Bsymbolic"])
    }
}
