//! The size of the nd-range that runs a reduction over a range.

use crate::backend::DeviceInfo;
use crate::device::Device;

/// Fewer work-groups run where their totals would take more memory than this.
const MOST_SCRATCH_BYTES: usize = 4 << 20;

/// `reduction/domain.hpp` agrees.
const GPU_ROUNDS_AT_ONCE: usize = 8;

#[repr(C)]
#[derive(Debug, PartialEq, Eq)]
pub struct ReductionPlan {
    pub groups: usize,
    pub group_size: usize,
    /// How many of the range's ids each work-item takes, at most.
    pub rounds: usize,
}

impl ReductionPlan {
    fn new(device: &DeviceInfo, ids: usize, bytes_per_group: usize) -> Self {
        // A CPU's group is a multiple of every sub-group size. A GPU's fits however many registers the kernel uses.
        // Each unit gets several times the groups that it can run at once, so that none idles for long at the end.
        let (group_size, groups_per_unit) = if device.is_cpu { (64, 4) } else { (256, 8) };
        let filling = device.compute_units as usize * groups_per_unit;
        let most_groups = filling.min(MOST_SCRATCH_BYTES / bytes_per_group.max(1)).max(1);
        let rounds = ids.div_ceil(most_groups * group_size).max(1);
        // A GPU takes several rounds at once, and any that are left over one at a time.
        let rounds = if !device.is_cpu && rounds > GPU_ROUNDS_AT_ONCE {
            rounds.next_multiple_of(GPU_ROUNDS_AT_ONCE)
        } else {
            rounds
        };
        // Even an empty range needs a group, to write the results.
        Self { groups: ids.div_ceil(rounds * group_size).max(1), group_size, rounds }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_plan_reduction(device: &Device, ids: usize, bytes_per_group: usize) -> ReductionPlan {
    ReductionPlan::new(device.info(), ids, bytes_per_group)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn device(is_cpu: bool, compute_units: u32) -> DeviceInfo {
        DeviceInfo { is_cpu, compute_units, ..DeviceInfo::default() }
    }

    #[test]
    fn covers_the_range_with_no_idle_group() {
        for device in [device(true, 1), device(true, 96), device(false, 132)] {
            for ids in [1, 63, 64, 65, 1000, 1 << 20, (1 << 25) + 1, 1 << 40] {
                let plan = ReductionPlan::new(&device, ids, 8);
                assert_eq!(plan.groups, ids.div_ceil(plan.group_size * plan.rounds));
                assert!(plan.groups <= 32 * device.compute_units as usize);
            }
        }
    }

    #[test]
    fn an_empty_range_gets_one_group() {
        assert_eq!(ReductionPlan::new(&device(true, 8), 0, 4).groups, 1);
    }

    #[test]
    fn large_totals_mean_fewer_groups() {
        assert_eq!(ReductionPlan::new(&device(false, 132), 1 << 30, MOST_SCRATCH_BYTES / 16).groups, 16);
    }
}
