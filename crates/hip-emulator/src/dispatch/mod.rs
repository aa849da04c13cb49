//! Runs a grid. Work-groups take turns, so that one may wait for another that fits on the GPU beside it.

mod group;
mod segments;

use crate::allocation::{Allocation, GlobalMemory};
use crate::code::Kernel;
use crate::gpu::{self, COMPUTE_UNITS, LOCAL_BYTES, MAX_GRID};
use crate::isa::ComputeUnit;
use anyhow::{Context, Result, ensure};
use group::Group;
use std::collections::VecDeque;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Shape {
    pub groups: [u32; 3],
    pub group_size: [u32; 3],
    pub dynamic_local_bytes: u32,
}

impl Shape {
    fn threads(&self) -> u32 {
        self.group_size.into_iter().fold(1, u32::saturating_mul)
    }

    fn local_bytes(&self, kernel: &Kernel) -> u32 {
        kernel.descriptor.local_bytes.saturating_add(self.dynamic_local_bytes)
    }

    fn check(&self, kernel: &Kernel) -> Result<()> {
        let Self { groups, group_size, .. } = *self;
        let is_required = kernel.metadata.required_group_size.is_none_or(|required| required == group_size);
        let fits = (1..=kernel.metadata.max_threads).contains(&self.threads());
        ensure!(is_required && fits, "the kernel does not take work-groups of {group_size:?}");
        // A dispatch packet counts work-items in 32 bits.
        let fits = |axis: usize| {
            (1..=MAX_GRID[axis]).contains(&groups[axis]) && groups[axis].checked_mul(group_size[axis]).is_some()
        };
        ensure!((0..3).all(fits), "no grid has {groups:?} work-groups of {group_size:?}");
        ensure!(self.local_bytes(kernel) <= LOCAL_BYTES, "a work-group has only {LOCAL_BYTES} bytes of local memory");
        Ok(())
    }
}

pub struct Dispatch {
    kernel: Arc<Kernel>,
    shape: Shape,
    arguments: Arc<Allocation>,
    packet: Arc<Allocation>,
}

impl Dispatch {
    /// `parameter` gives the bytes of an explicit argument, from its index and size.
    pub fn new<'a>(kernel: Arc<Kernel>, shape: Shape, parameter: impl Fn(usize, usize) -> &'a [u8]) -> Result<Self> {
        shape.check(&kernel)?;
        let arguments = segments::arguments(&kernel, &shape, parameter)?;
        let packet = segments::packet(&kernel, &shape, arguments.start())?;
        Ok(Self { kernel, shape, arguments, packet })
    }

    pub fn run(&self) -> Result<()> {
        let code = &self.kernel.code;
        let unpublished = vec![self.arguments.clone(), self.packet.clone()];
        let mut unit = ComputeUnit::new(GlobalMemory::new(code.gpu, unpublished));

        let [width, height, depth] = self.shape.groups;
        let mut waiting = (0..depth).flat_map(|z| (0..height).flat_map(move |y| (0..width).map(move |x| [x, y, z])));
        let room =
            COMPUTE_UNITS * gpu::groups_per_compute_unit(self.shape.threads(), self.shape.local_bytes(&self.kernel));
        let mut resident = VecDeque::new();
        loop {
            if resident.len() < room as usize {
                resident.extend(waiting.next().map(|id| Group::start(self, id)).transpose()?);
            }
            let Some(mut group) = resident.pop_front() else { return Ok(()) };
            let outcome = group.take_turn(code, &mut unit);
            outcome.with_context(|| format!("work-group {:?} of {}", group.id, self.kernel.metadata.name))?;
            if !group.has_ended() {
                resident.push_back(group);
            }
        }
    }
}
