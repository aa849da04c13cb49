//! Chooses how many work-items run together, and how much code to spend on making that fast.

use super::Job;
use super::builtin::Builtin;
use super::entry::{Parameters, limit_result, required_local_size};
use super::global_ids::is_one_column;
use super::groups::Mapping;
use super::profile::Profile;
use crate::target::PreparedKernel;
use resycl_image::cpu_abi::ScalarReason;
use resycl_image::{CpuLevel, Kernel, KernelKind};
use resycl_ir::{AtomicOperation, AtomicOrdering, ControlFlow, Opcode, Value};

const SUB_GROUP_SIZES: [u32; 4] = [8, 16, 32, 64];

/// More than there are, since a spill costs less than a stall.
const MAX_LIVE_REGISTERS: u64 = 96;

// Kernel sizes, in instructions.
/// Smaller kernels without a loop wait only for memory.
const TINY_KERNEL: usize = 100;
/// The most for a kernel's size times the registers that each of its values fills.
const MAX_WIDENED: usize = 1_600;
/// Larger kernels get no second copy of anything.
const MEDIUM_KERNEL: usize = 2_500;
/// Larger kernels would take too long to compile as vectors.
const LARGE_KERNEL: usize = 30_000;

pub struct Plan {
    pub lanes: u32,
    pub scalar_reason: Option<ScalarReason>,
    /// With two, the second serves the work-groups whose rows are not whole sub-groups.
    pub mappings: Vec<Mapping>,
    /// See [`super::groups::Options::is_tiled`].
    pub is_tiled: bool,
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
    any_in_loop(function, |atomic| atomic.is_atomic() && atomic.is_used() && is_attempt(atomic))
}

fn any_in_loop(function: Value, is_wanted: impl Fn(&Value) -> bool) -> bool {
    let blocks: Vec<_> = function.instructions().into_iter().filter(is_wanted).filter_map(Value::block).collect();
    !blocks.is_empty() && {
        let flow = ControlFlow::new(function);
        flow.blocks().iter().any(|block| blocks.contains(block) && flow.innermost_loop(*block).is_some())
    }
}

/// Several registers of lanes hide the latency of each other's instructions, if their values fit.
fn preferred_lanes(profile: &Profile, level: CpuLevel) -> u32 {
    let floats_in_register = match level {
        CpuLevel::Baseline => 4,
        CpuLevel::Avx2 => 8,
        CpuLevel::Avx512 => 16,
    };
    let useful = match profile {
        // More lanes would only compete for the cache, or wait for their turn.
        Profile { gathers_in_loop: true, has_ragged_loop: false, .. } | Profile { has_scattered_atomic: true, .. } => 1,
        // More would often be idle.
        Profile { has_barrier: true, .. } | Profile { has_ragged_loop: true, gathers_in_loop: false, .. } => 2,
        Profile { has_loop: false, size: ..TINY_KERNEL, .. } => 2,
        _ => 4,
    };
    let fits = |&count: &u32| {
        count <= useful
            && profile.live_words * u64::from(count) <= MAX_LIVE_REGISTERS
            && profile.size * count as usize <= MAX_WIDENED
    };
    floats_in_register * [4, 2].into_iter().find(fits).unwrap_or(1)
}

/// Whether nothing in an nd-range kernel tells where a work-group's rows end.
fn ignores_groups(function: Value) -> bool {
    let tells = |builtin| matches!(builtin, Builtin::GroupBarrier | Builtin::LocalId(0) | Builtin::GroupId(0));
    // A work-group could not wait for one that shares its vector.
    let may_poll = |read: &Value| read.is_used() && (read.is_atomic() || read.is(Opcode::Load) && read.is_volatile());
    !any_in_loop(function, may_poll)
        && !Parameters::of(function).local.is_used()
        && !Builtin::calls_in(function).into_iter().any(|(builtin, _)| tells(builtin))
}

/// At most `lanes`, and few enough to waste little at the end of a row.
fn lanes_in_group(lanes: u32, sizes: Option<[u64; 3]>) -> u32 {
    // Work-groups are often only this wide.
    const COMMON_ROW: u32 = 16;
    const SHORTEST_ROW: u64 = 4;
    let Some([row, rows, planes]) = sizes else { return lanes.min(COMMON_ROW) };
    let length = if row < SHORTEST_ROW { row * rows * planes } else { row };
    let is_wasteful = |lanes: u64| {
        length.next_multiple_of(lanes) - length >= lanes / 2 && (lanes > COMMON_ROW.into() || length < lanes)
    };
    (1..=lanes.ilog2()).rev().map(|power| 1 << power).find(|&lanes: &u32| !is_wasteful(lanes.into())).unwrap_or(1)
}

impl Plan {
    pub fn merges_groups(&self) -> bool {
        self.mappings == [Mapping::Merged]
    }

    /// `sub_group_size` is given if the kernel can tell what a sub-group is. Tests may force a lane count.
    pub(super) fn new(
        function: Value,
        prepared: &PreparedKernel,
        job: &Job,
        profile: &Profile,
        sub_group_size: Option<u32>,
        forced_lanes: Option<u32>,
    ) -> Self {
        let kernel = prepared.source;
        let (size, options, local_size) = (profile.size, job.options, required_local_size(kernel));
        let scalar_reason = match kernel.kind {
            KernelKind::SingleTask => Some(ScalarReason::SingleTask),
            _ if sub_group_size.is_some() => None,
            _ if options.unoptimised => Some(ScalarReason::Unoptimised),
            _ if size > LARGE_KERNEL => Some(ScalarReason::TooLarge),
            _ => may_wait(function).then_some(ScalarReason::MayWait),
        };
        let has_groups = kernel.kind == KernelKind::NdRange;
        let merges = has_groups && scalar_reason.is_none() && sub_group_size.is_none() && ignores_groups(function);
        let lanes = forced_lanes.or(scalar_reason.map(|_| 1)).or(sub_group_size).unwrap_or_else(|| {
            let lanes = preferred_lanes(profile, job.cpu.level);
            match prepared.compiled.row_length {
                _ if has_groups && !merges => lanes_in_group(lanes, local_size),
                Some(row) if !is_one_column(prepared) => lanes_in_group(lanes, Some([row, 1, 1])),
                _ => lanes,
            }
        });
        let may_copy = size <= MEDIUM_KERNEL && !options.unoptimised;
        let mappings = match local_size {
            _ if !has_groups => vec![Mapping::Rows],
            _ if merges => vec![Mapping::Merged],
            Some([row, rows, planes]) if row % u64::from(lanes) == 0 || rows * planes == 1 => vec![Mapping::Rows],
            Some([row, ..]) if sub_group_size.is_some() || row * 2 < lanes.into() => vec![Mapping::Linear],
            _ if sub_group_size.is_none() => vec![Mapping::Rows],
            _ if may_copy => vec![Mapping::Rows, Mapping::Linear],
            _ => vec![Mapping::Linear],
        };
        let copy_budget = if may_copy { MEDIUM_KERNEL } else { 0 };
        Self { lanes, scalar_reason, mappings, is_tiled: profile.rows_share_data, copy_budget }
    }
}
