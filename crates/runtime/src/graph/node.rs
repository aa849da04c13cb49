//! Nodes, and questions about their edges.

use super::invalid;
use crate::allocation::Allocation;
use crate::error::Result;
use crate::handler::{LaunchSize, Use};
use crate::program::{Executable, Geometry};
use crate::schedule::{HostPart, Step};
use parking_lot::Mutex;
use resycl_image::KernelKind;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

#[repr(u32)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum NodeType {
    #[default]
    Empty,
    Subgraph,
    Kernel,
    Memcpy,
    Memset,
    Memfill,
    Prefetch,
    Memadvise,
    ExtOneapiBarrier,
    HostTask,
}

impl NodeType {
    pub fn of_fill(pattern: &[u8]) -> Self {
        if pattern.len() == 1 { Self::Memset } else { Self::Memfill }
    }
}

#[derive(Clone)]
pub struct Node {
    pub work: Arc<Work>,
    pub predecessors: Vec<usize>,
}

/// A recorded command group. Every run of a node shares its host tasks and its memory.
#[derive(Clone, Default)]
pub struct Work {
    pub kind: NodeType,
    pub steps: Vec<Step>,
    pub host: Option<Arc<Mutex<HostPart>>>,
    pub uses: Vec<Use>,
    /// What a reduction or a root barrier works in.
    pub memory: Arc<[Allocation]>,
    pub launch: Option<RecordedLaunch>,
    pub subgraph: Option<Arc<[Node]>>,
}

#[derive(Clone, Copy)]
pub struct RecordedLaunch {
    pub executable: &'static Executable,
    pub geometry: Geometry,
    /// A reduction's memory and arguments suit only the recorded range.
    pub is_resizable: bool,
}

impl Work {
    pub(super) fn resized(&self, size: &LaunchSize, has_groups: bool) -> Result<Self> {
        let refuse = |reason: &str| invalid(format!("cannot update the node's range: {reason}"));
        let launch = self.launch.ok_or_else(|| refuse("it is no kernel"))?;
        if !launch.is_resizable {
            return Err(refuse("it has reductions"));
        }
        let kind = if has_groups { KernelKind::NdRange } else { KernelKind::Range };
        if launch.executable.kernel().kind != kind || launch.geometry.dimensions != size.dimensions {
            return Err(refuse("its kernel has another kind of range, or other dimensions"));
        }
        let geometry = Geometry { global_size: size.global_size, local_size: size.local_size, ..launch.geometry };
        let mut resized = self.clone();
        let recorded = resized.steps.iter_mut().find_map(|step| match step {
            Step::Launch { shape, .. } => Some(shape),
            _ => None,
        });
        let (Some(recorded), Some(shape)) = (recorded, launch.executable.shape(&geometry)?) else {
            return Err(refuse("the old or the new range is empty"));
        };
        *recorded = shape;
        resized.launch = Some(RecordedLaunch { geometry, ..launch });
        Ok(resized)
    }
}

impl Node {
    pub(super) fn add_predecessor(&mut self, index: usize) {
        if !self.predecessors.contains(&index) {
            self.predecessors.push(index);
        }
    }
}

/// Whether a path leads from `earlier` to `later`.
pub fn follows(nodes: &[Node], later: usize, earlier: usize) -> bool {
    let mut is_seen = vec![false; nodes.len()];
    let mut pending = vec![later];
    while let Some(index) = pending.pop() {
        if !std::mem::replace(&mut is_seen[index], true) {
            pending.extend(&nodes[index].predecessors);
        }
    }
    is_seen[earlier]
}

fn successors(nodes: &[Node]) -> Vec<Vec<usize>> {
    let mut successors = vec![Vec::new(); nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        node.predecessors.iter().for_each(|&predecessor| successors[predecessor].push(index));
    }
    successors
}

pub fn leaves(nodes: &[Node]) -> Vec<usize> {
    successors(nodes).iter().enumerate().filter(|(_, after)| after.is_empty()).map(|(index, _)| index).collect()
}

/// Each node after its predecessors, and otherwise in the order in which they were added.
pub fn in_order(nodes: &[Node]) -> Result<Vec<usize>> {
    let successors = successors(nodes);
    let mut missing: Vec<usize> = nodes.iter().map(|node| node.predecessors.len()).collect();
    let mut ready: BinaryHeap<_> = (0..nodes.len()).filter(|&index| missing[index] == 0).map(Reverse).collect();
    let mut order = Vec::new();
    while let Some(Reverse(index)) = ready.pop() {
        order.push(index);
        for &successor in &successors[index] {
            missing[successor] -= 1;
            ready.extend((missing[successor] == 0).then_some(Reverse(successor)));
        }
    }
    if order.len() < nodes.len() { Err(invalid("the graph has a cycle")) } else { Ok(order) }
}
