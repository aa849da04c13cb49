//! Turns nodes into stages, which run one after another. A stage is as many nodes as the device can run without the
//! host, or else one node.

use super::node::{self, Node, Work};
use crate::backend::GraphNode;
use crate::buffer::Place;
use crate::device::Device;
use crate::error::Result;
use crate::handler::Use;
use crate::schedule::{HostPart, Step};
use parking_lot::Mutex;
use std::sync::Arc;

#[derive(Default)]
pub struct Stage {
    pub steps: Vec<Step>,
    pub host: Option<Arc<Mutex<HostPart>>>,
    pub uses: Vec<Use>,
}

/// A node that has work of its own, with the earlier items that it follows.
struct Item<'a> {
    work: &'a Work,
    after: Vec<usize>,
}

/// There is at least one.
pub fn stages(nodes: &[Node], device: &'static Device) -> Result<Vec<Stage>> {
    let mut items = Vec::new();
    flatten(nodes, &[], &mut items)?;
    let needs_only_device = |Item { work, .. }: &Item| {
        work.host.is_none() && !work.steps.is_empty() && work.uses.iter().all(|used| used.place == Place::of(device))
    };
    let mut stages = Vec::new();
    let mut first = 0;
    for run in items.chunk_by(|left, right| needs_only_device(left) && needs_only_device(right)) {
        stages.push(stage(run, first, device)?);
        first += run.len();
    }
    stages.resize_with(stages.len().max(1), Stage::default);
    Ok(stages)
}

/// Appends the items of the nodes and their subgraphs, all after `entry`. Returns the items that end them.
fn flatten<'a>(nodes: &'a [Node], entry: &[usize], items: &mut Vec<Item<'a>>) -> Result<Vec<usize>> {
    let mut ends = vec![Vec::new(); nodes.len()];
    let ends_of = |ends: &[Vec<usize>], nodes: &[usize]| {
        let mut all: Vec<usize> = nodes.iter().flat_map(|&index| &ends[index]).copied().collect();
        all.sort_unstable();
        all.dedup();
        if nodes.is_empty() { entry.to_vec() } else { all }
    };
    for index in node::in_order(nodes)? {
        let Node { work, predecessors } = &nodes[index];
        let after = ends_of(&ends, predecessors);
        ends[index] = if let Some(subgraph) = &work.subgraph {
            flatten(subgraph, &after, items)?
        } else if work.steps.is_empty() && work.host.is_none() && work.uses.is_empty() {
            after
        } else {
            items.push(Item { work, after });
            vec![items.len() - 1]
        };
    }
    Ok(ends_of(&ends, &node::leaves(nodes)))
}

/// `first` is the number of the first of the items.
fn stage(items: &[Item], first: usize, device: &'static Device) -> Result<Stage> {
    let mut stage = Stage { host: items[0].work.host.clone(), ..Stage::default() };
    let mut edges: Vec<Vec<usize>> = Vec::new();
    let mut last_steps = Vec::new();
    for Item { work, after } in items {
        // Earlier stages are complete anyway.
        let mut after: Vec<usize> =
            after.iter().filter_map(|item| Some(last_steps[item.checked_sub(first)?])).collect();
        for step in &work.steps {
            edges.push(std::mem::replace(&mut after, vec![stage.steps.len()]));
            stage.steps.push(step.clone());
        }
        last_steps.push(stage.steps.len().saturating_sub(1));
        work.uses.iter().for_each(|used| used.merge_into(&mut stage.uses));
    }
    if stage.steps.len() > 1 {
        let nodes: Vec<GraphNode> = stage
            .steps
            .iter()
            .zip(&edges)
            .map(|(step, after)| GraphNode { operation: step.operation(), after })
            .collect();
        // SAFETY: the invariant of `Step`.
        if let Some(graph) = unsafe { device.backend().build_graph(&nodes) }? {
            stage.steps = vec![Step::Replay { graph }];
        }
    }
    Ok(stage)
}
