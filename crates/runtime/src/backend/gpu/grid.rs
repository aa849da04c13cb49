//! Cuts a launch into blocks and grids, as [`resycl_image::gpu_abi`] describes.

use crate::backend::Shape;
use resycl_image::KernelKind;
use resycl_image::gpu_abi::{KernelLayout, Launch, MAX_NARROW_SIZE, RANGE_BLOCK_THREADS};
use std::array;

/// Work-items share threads only in a launch that still has this many for each multiprocessor.
const FILLING_THREADS: u64 = 960;

/// The block of a range kernel that diverges.
const PATCH: [u32; 2] = [8, 16];

#[derive(Clone, Copy)]
pub struct Limits {
    pub grid: [u32; 3],
    pub block: [u32; 3],
    /// The most threads of a grid on one axis.
    pub threads_per_axis: u64,
    pub warp: u32,
    pub multiprocessors: u32,
}

pub struct Plan {
    pub block: [u32; 3],
    block_count: [u64; 3],
    launch: Launch,
    max_grid: [u32; 3],
}

impl Plan {
    pub fn new(kind: KernelKind, layout: KernelLayout, shape: &Shape, limits: &Limits) -> Self {
        let (global_size, items_per_thread) = (shape.global_size, items_per_thread(layout, shape, limits));
        let mut threads = global_size;
        threads[layout.item_axis as usize] = threads[layout.item_axis as usize].div_ceil(items_per_thread.into());
        let block = match kind {
            KernelKind::Range => {
                let block =
                    array::from_fn(|axis| if axis < layout.checked_axes as usize { limits.block[axis] } else { 1 });
                range_block(threads, layout.diverges, &Limits { block, ..*limits })
            }
            KernelKind::SingleTask | KernelKind::NdRange => shape.local_size.map(|size| size as u32),
        };
        let in_blocks = |sizes: [u64; 3]| array::from_fn(|axis| sizes[axis].div_ceil(block[axis].into()));
        let group_count = in_blocks(global_size);
        let launch = Launch { global_size, group_count, block_size: block, items_per_thread, ..Launch::default() };
        let fitting = |axis: usize| limits.threads_per_axis / u64::from(block[axis]);
        let max_grid = array::from_fn(|axis| fitting(axis).min(limits.grid[axis].into()) as u32);
        Self { block, block_count: in_blocks(threads), launch, max_grid }
    }

    /// Each grid's size and hidden argument. All but the largest launches have one.
    pub fn grids(&self) -> impl Iterator<Item = ([u32; 3], Launch)> {
        let count = self.block_count;
        let next = move |first: &[u64; 3]| {
            let mut first = *first;
            for axis in 0..3 {
                first[axis] = first[axis].saturating_add(self.max_grid[axis].into());
                if first[axis] < count[axis] {
                    return Some(first);
                }
                first[axis] = 0;
            }
            None
        };
        std::iter::successors(Some([0; 3]), next).map(move |first_block| {
            let size = array::from_fn(|axis| (count[axis] - first_block[axis]).min(self.max_grid[axis].into()) as u32);
            (size, Launch { first_block, ..self.launch })
        })
    }
}

fn items_per_thread(layout: KernelLayout, shape: &Shape, limits: &Limits) -> u32 {
    let (items, axis) = (u64::from(layout.items_per_thread), layout.item_axis as usize);
    let total = shape.global_size.into_iter().fold(1, u64::saturating_mul);
    let fills_device = total >= items * FILLING_THREADS * u64::from(limits.multiprocessors);
    let fills_blocks = shape.global_size[axis] >= items * shape.local_size[axis];
    let is_narrow = shape.global_size.iter().all(|&size| size <= MAX_NARROW_SIZE);
    if fills_device && fills_blocks && is_narrow && !shape.cooperative { layout.items_per_thread } else { 1 }
}

/// The shape of a range kernel's blocks.
fn range_block(threads: [u64; 3], diverges: bool, limits: &Limits) -> [u32; 3] {
    // A short range takes smaller blocks, so that it still reaches every multiprocessor.
    let total = threads.into_iter().fold(1, u64::saturating_mul);
    let share = (total / u64::from(2 * limits.multiprocessors)).clamp(limits.warp.into(), RANGE_BLOCK_THREADS.into());
    // A warp runs until its slowest thread is done, and a block until its slowest warp is. Small patches vary least.
    let is_patch = diverges && threads[1] >= PATCH[1].into();
    let (budget, row) = if is_patch { (PATCH[0] * PATCH[1], PATCH[0]) } else { (RANGE_BLOCK_THREADS, 2 * limits.warp) };
    let budget = budget.min(1 << share.ilog2());

    // A block spans a few rows, whose neighbours then share cache lines, but gives what they cannot use back to axis 0.
    let fit = |axis: usize, room: u32| threads[axis].min(room.min(limits.block[axis]).into()) as u32;
    let row = fit(0, budget.min(row));
    let y = fit(1, budget / row);
    let z = fit(2, budget / (row * y));
    let room = budget / (y * z);
    [fit(0, if room > limits.warp { room - room % limits.warp } else { room }), y, z]
}

#[cfg(test)]
mod tests {
    use super::*;

    const H100: Limits = Limits {
        grid: [i32::MAX as u32, 65535, 65535],
        block: [1024, 1024, 64],
        threads_per_axis: u64::MAX,
        warp: 32,
        multiprocessors: 132,
    };

    fn plan(kind: KernelKind, items_per_thread: u32, global_size: [u64; 3], limits: &Limits) -> Plan {
        Plan::new(
            kind,
            KernelLayout { items_per_thread, ..KernelLayout::default() },
            &Shape { global_size, local_size: [1; 3], local_bytes: 0, cooperative: false },
            limits,
        )
    }

    #[test]
    fn range_blocks_suit_the_range() {
        assert_eq!(range_block([1 << 25, 1, 1], false, &H100), [256, 1, 1]);
        assert_eq!(range_block([8192, 1, 1], false, &H100), [32, 1, 1]);
        assert_eq!(range_block([4096, 4096, 1], false, &H100), [64, 4, 1]);
        assert_eq!(range_block([4096, 4096, 1], true, &H100), [8, 16, 1]);
        assert_eq!(range_block([1 << 20, 3, 1], false, &H100), [64, 3, 1]);
        assert_eq!(range_block([3, 1 << 20, 1], false, &H100), [3, 85, 1]);
        assert_eq!(range_block([1, 1, 1 << 20], false, &H100), [1, 1, 64]);
    }

    #[test]
    fn range_blocks_cover_the_range_with_no_block_to_spare() {
        let sizes = [1, 2, 31, 33, 300, 70_000, 1 << 33];
        for size in sizes.into_iter().flat_map(|x| sizes.into_iter().flat_map(move |y| sizes.map(|z| [x, y, z]))) {
            let Plan { block, block_count, launch, .. } = plan(KernelKind::Range, 4, size, &H100);
            assert!(block.iter().product::<u32>() <= RANGE_BLOCK_THREADS && block[2] <= 64, "{size:?}");
            for (axis, items) in [launch.items_per_thread.into(), 1, 1].into_iter().enumerate() {
                assert_eq!(block_count[axis], size[axis].div_ceil(items * u64::from(block[axis])), "{size:?}");
            }
        }
    }

    #[test]
    fn only_large_launches_with_narrow_ids_share_threads() {
        let items = |size| plan(KernelKind::Range, 4, [size, 1, 1], &H100).launch.items_per_thread;
        assert_eq!([1 << 18, 1 << 20, MAX_NARROW_SIZE, 1 << 31].map(items), [1, 4, 4, 1]);

        let Plan { block_count, launch, .. } = plan(KernelKind::NdRange, 4, [1_000_001, 1, 1], &H100);
        assert_eq!((block_count[0], launch.group_count[0]), (250_001, 1_000_001));
    }

    #[test]
    fn blocks_fit_exactly_on_an_axis_that_the_kernel_does_not_check() {
        let shape = Shape { global_size: [5, 1001, 1001], local_size: [1; 3], local_bytes: 0, cooperative: false };
        let layout = KernelLayout { checked_axes: 1, ..KernelLayout::default() };
        assert_eq!(Plan::new(KernelKind::Range, layout, &shape, &H100).block, [5, 1, 1]);
    }

    #[test]
    fn a_grid_keeps_within_the_threads_of_an_axis() {
        let plan = plan(KernelKind::Range, 1, [1 << 33, 1, 1], &Limits { threads_per_axis: u32::MAX.into(), ..H100 });
        let threads = plan.grids().map(|(size, _)| u64::from(size[0]) * u64::from(plan.block[0]));
        assert_eq!(threads.map(|threads| u64::from(u32::try_from(threads).unwrap())).sum::<u64>(), 1 << 33);
    }

    #[test]
    fn grids_hold_each_block_once() {
        let plan = plan(KernelKind::NdRange, 1, [7, 4, 5], &Limits { grid: [3, 4, 2], ..H100 });
        let mut visits = [[[0; 7]; 4]; 5];
        for (size, launch) in plan.grids() {
            assert!(size[0] <= 3 && size[1] <= 4 && size[2] <= 2 && launch.group_count == [7, 4, 5]);
            let span = |axis: usize| (launch.first_block[axis] as usize..).take(size[axis] as usize);
            span(2).for_each(|z| span(1).for_each(|y| span(0).for_each(|x| visits[z][y][x] += 1)));
        }
        assert_eq!(visits, [[[1; 7]; 4]; 5]);
    }
}
