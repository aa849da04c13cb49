//! Graphs in the executable state.

use super::node::Node;
use super::plan::{self, Stage};
use super::{Graph, Work, invalid};
use crate::context::Context;
use crate::device::Device;
use crate::error::Result;
use crate::handler::Use;
use crate::property::{Properties, PropertyId};
use crate::queue::{Queue, Submission};
use crate::schedule::{self, Event, Events, HostPart};
use parking_lot::Mutex;
use smallvec::SmallVec;
use std::sync::{Arc, Weak};

pub struct ExecutableGraph {
    source: Weak<Graph>,
    context: Arc<Context>,
    device: &'static Device,
    is_updatable: bool,
    is_timed: bool,
    state: Mutex<Runnable>,
}

struct Runnable {
    nodes: Arc<[Node]>,
    stages: Vec<Stage>,
    /// The end of the latest run. Runs follow each other, since they share their nodes' memory.
    last_run: Option<Arc<Event>>,
}

impl Runnable {
    fn new(nodes: Vec<Node>, device: &'static Device, last_run: Option<Arc<Event>>) -> Result<Self> {
        Ok(Self { stages: plan::stages(&nodes, device)?, nodes: nodes.into(), last_run })
    }
}

impl Drop for Runnable {
    fn drop(&mut self) {
        let in_use = (Arc::clone(&self.nodes), std::mem::take(&mut self.stages));
        schedule::when_complete(self.last_run.take().into_iter().collect(), in_use);
    }
}

impl ExecutableGraph {
    pub(super) fn new(source: &Arc<Graph>, properties: &Properties) -> Result<Self> {
        Ok(Self {
            source: Arc::downgrade(source),
            context: Arc::clone(&source.context),
            device: source.device,
            is_updatable: properties.has(PropertyId::GraphUpdatable),
            is_timed: properties.has(PropertyId::GraphEnableProfiling),
            state: Mutex::new(Runnable::new(source.snapshot(), source.device, None)?),
        })
    }

    pub fn check_runs_on(&self, queue: &Queue) -> Result<()> {
        if self.context != *queue.context() || self.device != queue.device() {
            return Err(invalid("the graph was made for another device or context than the queue's"));
        }
        Ok(())
    }

    /// Makes `work` a node that holds this graph as it is now.
    pub fn embed_in(&self, work: &mut Work) {
        let state = self.state.lock();
        state.stages.iter().flat_map(|stage| &stage.uses).for_each(|used| used.merge_into(&mut work.uses));
        work.subgraph = Some(Arc::clone(&state.nodes));
    }

    /// Submits a run. `dependencies` and `uses` are those of the command group that names the graph.
    pub fn run(&self, queue: &Queue, mut dependencies: Events, uses: &[Use]) -> Result<Arc<Event>> {
        let Runnable { stages, last_run, .. } = &mut *self.state.lock();
        for stage in stages.iter() {
            dependencies.extend(last_run.clone());
            let host = stage.host.as_ref().map(|host| Box::new(repeat(host)));
            let requirements: SmallVec<[_; 8]> =
                stage.uses.iter().chain(uses).map(|used| used.requirement(host.is_none())).collect();
            let (dependencies, steps) = (std::mem::take(&mut dependencies), stage.steps.iter().cloned().collect());
            let mut submission =
                Submission { dependencies, steps, host, is_timed: self.is_timed, ..Submission::default() };
            *last_run = Some(queue.submit(&mut submission, &requirements)?);
        }
        Ok(last_run.clone().expect("a graph has a stage"))
    }

    /// Takes the work of all nodes from a graph with the same topology.
    pub(super) fn update_all(&self, source: &Graph) -> Result<()> {
        source.check_target("the one to update", &self.context, self.device)?;
        let latest = source.snapshot();
        self.update(|nodes| {
            let corresponds =
                |(old, new): (&Node, &Node)| old.work.kind == new.work.kind && old.predecessors == new.predecessors;
            if nodes.len() != latest.len() || !nodes.iter().zip(&latest).all(corresponds) {
                return Err(invalid("cannot update a graph from one with other kinds of nodes, or other edges"));
            }
            *nodes = latest;
            Ok(())
        })
    }

    pub(super) fn update_nodes<'a>(&self, mut chosen: impl Iterator<Item = (&'a Graph, usize)>) -> Result<()> {
        self.update(|nodes| {
            chosen.try_for_each(|(graph, index)| {
                let node = nodes.get_mut(index).filter(|_| std::ptr::eq(graph, self.source.as_ptr()));
                let node = node.ok_or_else(|| invalid("the node to update is not part of the executable graph"))?;
                node.work = Arc::clone(&graph.state.lock().nodes[index].work);
                Ok(())
            })
        })
    }

    fn update(&self, change: impl FnOnce(&mut Vec<Node>) -> Result<()>) -> Result<()> {
        if !self.is_updatable {
            return Err(invalid("only a graph that was finalized with property::graph::updatable can be updated"));
        }
        let mut state = self.state.lock();
        let mut nodes = state.nodes.to_vec();
        change(&mut nodes)?;
        let updated = Runnable::new(nodes, self.device, state.last_run.clone())?;
        let replaced = std::mem::replace(&mut *state, updated);
        // Dropping a host task runs user code.
        drop(state);
        drop(replaced);
        Ok(())
    }
}

/// The host's part in one more run of a recorded command.
fn repeat(recorded: &Arc<Mutex<HostPart>>) -> HostPart {
    let recorded = Arc::clone(recorded);
    let mut host = HostPart::default();
    host.tasks.push(Box::new(move || {
        recorded.lock().tasks.iter_mut().map(|task| task()).fold(Ok(()), std::result::Result::and)
    }));
    host
}
