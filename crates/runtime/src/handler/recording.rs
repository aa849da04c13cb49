//! Command groups that become a graph's nodes, and those that run a graph.

use super::Handler;
use crate::allocation::{Address, Allocation};
use crate::backend::MemoryKind;
use crate::error::{Error, ErrorCode, Result};
use crate::graph::{ExecutableGraph, Graph, NodeType, Work};
use crate::queue::Submission;
use crate::schedule::{Event, SCRATCH_ALIGN, Step};
use parking_lot::Mutex;
use std::sync::Arc;

#[derive(Default)]
pub struct Graphs {
    /// The one that the command group becomes a node of.
    pub recording: Option<Arc<Graph>>,
    /// The one that is the group's command.
    pub command: Option<Arc<ExecutableGraph>>,
    /// A node cannot use its stream's scratch memory, since nodes may run side by side.
    memory: Vec<Allocation>,
}

impl Graphs {
    pub fn recording_to(recording: Option<Arc<Graph>>) -> Self {
        Self { recording, ..Self::default() }
    }
}

impl Handler {
    pub fn set_graph(&mut self, graph: Arc<ExecutableGraph>) -> Result<()> {
        self.begin_command(NodeType::Subgraph)?;
        graph.check_runs_on(&self.queue)?;
        self.graphs.command = Some(graph);
        Ok(())
    }

    pub(super) fn node_memory(&mut self, bytes: usize) -> Result<Address> {
        let memory = Allocation::new(self.queue.device(), MemoryKind::Device, bytes, SCRATCH_ALIGN)?;
        Ok(self.graphs.memory.push_mut(memory).start())
    }

    pub(super) fn record(&mut self, graph: &Arc<Graph>) -> Result<Arc<Event>> {
        let Submission { dependencies, steps, host, barrier, .. } = std::mem::take(&mut self.submission);
        if host.as_ref().is_some_and(|host| !host.mutexes.is_empty()) {
            return Err(Error::new(ErrorCode::Invalid, "a graph cannot use a buffer that has the property use_mutex"));
        }
        let mut work = Work {
            kind: self.command.unwrap_or_default(),
            // A native graph cannot hold this hint.
            steps: steps.into_iter().filter(|step| !matches!(step, Step::Prefetch { .. })).collect(),
            host: host.map(|host| Arc::new(Mutex::new(*host))),
            uses: self.uses.drain(..).collect(),
            memory: self.graphs.memory.drain(..).collect(),
            launch: self.kernel.recorded(),
            subgraph: None,
        };
        if let Some(subgraph) = &self.graphs.command {
            subgraph.embed_in(&mut work);
        }
        graph.record(&self.queue, work, &dependencies, barrier)
    }

    pub(super) fn check_no_node_dependency(&self) -> Result<()> {
        if self.submission.dependencies.iter().any(|event| event.node().is_some()) {
            let reason = "a command that is not being recorded cannot depend on an event that was recorded to a graph";
            return Err(Error::new(ErrorCode::Invalid, reason));
        }
        Ok(())
    }
}
