//! Chooses how many work-items run together, and how much code to spend on making that fast.

use super::builtin::Builtin;
use super::entry::{limit_result, required_local_size};
use super::groups::Mapping;
use resycl_image::cpu_abi::ScalarReason;
use resycl_image::{CodeOptions, CpuLevel, Kernel, KernelKind};
use resycl_ir::{AtomicOperation, AtomicOrdering, ControlFlow, Opcode, Value};

const SUB_GROUP_SIZES: [u32; 4] = [8, 16, 32, 64];

// Kernel sizes, in instructions.
/// Larger kernels have enough independent work, and too many values, for more than one register of lanes.
const SMALL_KERNEL: usize = 600;
/// Larger kernels get no second copy of anything.
const MEDIUM_KERNEL: usize = 2_500;
/// Larger kernels would take too long to compile as vectors.
const LARGE_KERNEL: usize = 30_000;

pub struct Plan {
    pub lanes: u32,
    pub scalar_reason: Option<ScalarReason>,
    /// With two, the second serves the work-groups whose rows are not whole sub-groups.
    pub mappings: Vec<Mapping>,
    pub copy_budget: usize,
}

/// Fails with the reason if the kernel requires a size that there is not.
pub fn sub_group_size(kernel: &Kernel, level: CpuLevel) -> Result<u32, String> {
    match kernel.attributes.required_sub_group_size {
        Some(size) if SUB_GROUP_SIZES.contains(&size) => Ok(size),
        Some(size) => Err(format!("it requires sub-groups of {size}, and the CPU has only {SUB_GROUP_SIZES:?}")),
        None => Ok(if level == CpuLevel::Baseline { 8 } else { 16 }),
    }
}

/// Folds in the sub-group size, and returns whether the kernel can tell what a sub-group is.
pub fn fix_sub_group_size(function: Value, size: u32) -> bool {
    let calls = Builtin::calls_in(function);
    for &(builtin, call) in &calls {
        match builtin {
            Builtin::SubGroupSize => call.replace_with(call.ty().const_int(size.into())),
            Builtin::Lane => limit_result(call, size.into()),
            _ => {}
        }
    }
    calls.iter().any(|(builtin, _)| builtin.observes_sub_groups())
}

/// Whether the kernel has a loop that looks like a wait for a lock or a flag.
fn may_wait(function: Value) -> bool {
    let is_attempt = |atomic: &Value| match atomic.opcode() {
        Some(Opcode::Load) => atomic.ordering() != AtomicOrdering::Monotonic,
        Some(Opcode::AtomicCmpXchg) => atomic.operand(1).is_constant() && atomic.operand(2).is_constant(),
        _ => atomic.atomic_operation() == Some(AtomicOperation::Xchg) && atomic.operand(1).is_constant(),
    };
    let atomics = function.instructions().into_iter().filter(|atomic| atomic.is_atomic() && atomic.is_used());
    let blocks: Vec<_> = atomics.filter(is_attempt).filter_map(Value::block).collect();
    !blocks.is_empty() && {
        let flow = ControlFlow::new(function);
        flow.blocks().iter().any(|block| blocks.contains(block) && flow.innermost_loop(*block).is_some())
    }
}

fn preferred_lanes(function: Value, kernel: &Kernel, level: CpuLevel, size: usize) -> u32 {
    let floats_in_register = match level {
        CpuLevel::Baseline => 4,
        CpuLevel::Avx2 => 8,
        CpuLevel::Avx512 => 16,
    };
    let double = function.context().f64();
    let doubles = function.instructions().iter().filter(|instruction| instruction.ty() == double).count();
    let is_light = size <= SMALL_KERNEL && doubles * 4 < size;
    let lanes = if is_light { 2 * floats_in_register } else { floats_in_register };
    match (kernel.kind, required_local_size(kernel)) {
        (KernelKind::NdRange, Some(sizes)) => {
            lanes.min(sizes.iter().product::<u64>().next_power_of_two().clamp(2, 64) as u32)
        }
        // Work-groups are often only this wide.
        (KernelKind::NdRange, None) => lanes.min(16),
        _ => lanes,
    }
}

impl Plan {
    /// `sub_group_size` is given if the kernel can tell what a sub-group is.
    pub fn new(
        function: Value,
        kernel: &Kernel,
        level: CpuLevel,
        options: &CodeOptions,
        sub_group_size: Option<u32>,
    ) -> Self {
        let size = function.instructions().len();
        let scalar_reason = match kernel.kind {
            KernelKind::SingleTask => Some(ScalarReason::SingleTask),
            _ if sub_group_size.is_some() => None,
            _ if options.unoptimised => Some(ScalarReason::Unoptimised),
            _ if size > LARGE_KERNEL => Some(ScalarReason::TooLarge),
            _ => may_wait(function).then_some(ScalarReason::MayWait),
        };
        let lanes = match scalar_reason {
            Some(_) => 1,
            None => sub_group_size.unwrap_or_else(|| preferred_lanes(function, kernel, level, size)),
        };
        let may_copy = size <= MEDIUM_KERNEL && !options.unoptimised;
        let mappings = match required_local_size(kernel) {
            _ if kernel.kind != KernelKind::NdRange => vec![Mapping::Rows],
            Some([row, rows, planes]) if row % u64::from(lanes) == 0 || rows * planes == 1 => vec![Mapping::Rows],
            Some([row, ..]) if sub_group_size.is_some() || row * 2 < lanes.into() => vec![Mapping::Linear],
            _ if sub_group_size.is_none() => vec![Mapping::Rows],
            _ if may_copy => vec![Mapping::Rows, Mapping::Linear],
            _ => vec![Mapping::Linear],
        };
        Self { lanes, scalar_reason, mappings, copy_budget: if may_copy { MEDIUM_KERNEL } else { 0 } }
    }
}
