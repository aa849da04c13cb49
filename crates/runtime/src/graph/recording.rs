//! Queues that record, and the edges that their command groups imply.

use super::node::{Node, Work};
use super::{Graph, GraphState, invalid};
use crate::error::Result;
use crate::handler::Use;
use crate::property::{Properties, PropertyId};
use crate::queue::{Barrier, Queue};
use crate::schedule::Event;
use parking_lot::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

/// The graph that a queue records to. Recording ends with the graph.
#[derive(Default)]
pub struct Recording {
    /// Spares an ordinary submission the lock.
    is_set: AtomicBool,
    graph: Mutex<Weak<Graph>>,
}

impl Recording {
    #[inline]
    pub fn graph(&self) -> Option<Arc<Graph>> {
        self.is_set.load(Relaxed).then(|| self.graph.lock().upgrade())?
    }

    /// Returns false if the queue already records.
    fn begin(&self, graph: &Arc<Graph>) -> bool {
        let mut current = self.graph.lock();
        let is_free = current.strong_count() == 0;
        if is_free {
            *current = Arc::downgrade(graph);
            self.is_set.store(true, Relaxed);
        }
        is_free
    }

    fn end(&self) {
        let mut current = self.graph.lock();
        *current = Weak::new();
        self.is_set.store(false, Relaxed);
    }
}

/// What the event of a recorded command group stands for.
pub struct RecordedNode {
    pub(super) graph: Weak<Graph>,
    pub(super) index: usize,
}

impl RecordedNode {
    /// A queue whose command depends on a node of a graph that is being recorded starts to record too.
    pub fn spread_recording(&self, queue: &Arc<Queue>) -> Option<Arc<Graph>> {
        let graph = self.graph.upgrade().filter(|graph| graph.state.lock().check_not_recording().is_err())?;
        graph.begin_recording(queue).is_ok().then_some(graph)
    }
}

/// What one queue has recorded to a graph.
pub(super) struct Recorder {
    queue: Weak<Queue>,
    is_recording: bool,
    /// The node that all later ones follow: the last barrier, or on an in-order queue the last node.
    barrier: Option<usize>,
    since_barrier: Vec<usize>,
}

impl GraphState {
    pub(super) fn check_not_recording(&self) -> Result<()> {
        if self.recorders.iter().any(|recorder| recorder.is_recording && recorder.queue.strong_count() > 0) {
            return Err(invalid("a graph cannot be given nodes or edges while a queue records to it"));
        }
        Ok(())
    }

    fn recorder(&mut self, queue: &Arc<Queue>) -> &mut Recorder {
        let queue = Arc::downgrade(queue);
        match self.recorders.iter().position(|recorder| recorder.queue.ptr_eq(&queue)) {
            Some(index) => &mut self.recorders[index],
            None => self.recorders.push_mut(Recorder {
                queue,
                is_recording: false,
                barrier: None,
                since_barrier: Vec::new(),
            }),
        }
    }

    /// The latest nodes whose use of a buffer conflicts with `used`.
    fn conflicts(&self, used: &Use) -> Vec<usize> {
        let mut found = Vec::new();
        for (index, node) in self.nodes.iter().enumerate().rev() {
            let conflicts = |earlier: &&Use| (earlier.writes || used.writes) && earlier.span().overlaps(used.span());
            let mut earlier_uses = node.work.uses.iter().filter(conflicts).peekable();
            found.extend(earlier_uses.peek().map(|_| index));
            if earlier_uses.any(|earlier| earlier.writes && earlier.span().covers(used.span())) {
                break;
            }
        }
        found
    }
}

impl Graph {
    pub(super) fn begin_recording(self: &Arc<Self>, queue: &Arc<Queue>) -> Result<()> {
        self.check_target("the queue", queue.context(), queue.device())?;
        let mut state = self.state.lock();
        if !queue.recording.begin(self) {
            return Err(invalid("the queue already records to a graph"));
        }
        state.recorder(queue).is_recording = true;
        Ok(())
    }

    /// On every queue, unless one is given.
    pub(super) fn end_recording(self: &Arc<Self>, only: Option<&Queue>) -> Result<()> {
        if only.and_then(|queue| queue.recording.graph()).is_some_and(|graph| !Arc::ptr_eq(&graph, self)) {
            return Err(invalid("the queue records to another graph"));
        }
        let mut ended = Vec::new();
        for recorder in &mut self.state.lock().recorders {
            let is_chosen = only.is_none_or(|queue| std::ptr::eq(queue, recorder.queue.as_ptr()));
            if is_chosen && std::mem::take(&mut recorder.is_recording) {
                ended.extend(recorder.queue.upgrade());
            }
        }
        ended.iter().for_each(|queue| queue.recording.end());
        Ok(())
    }

    pub(super) fn own_queue(self: &Arc<Self>) -> Result<Arc<Queue>> {
        let mut state = self.state.lock();
        state.check_not_recording()?;
        if let Some(queue) = &state.own_queue {
            return Ok(Arc::clone(queue));
        }
        let queue = Queue::new(Arc::clone(&self.context), self.device, Default::default(), &Properties::default())?;
        queue.recording.begin(self);
        Ok(Arc::clone(state.own_queue.insert(Arc::new(queue))))
    }

    /// Adds a node, and returns the event that stands for it.
    pub fn record(
        self: &Arc<Self>,
        queue: &Arc<Queue>,
        work: Work,
        dependencies: &[Arc<Event>],
        barrier: Barrier,
    ) -> Result<Arc<Event>> {
        if !work.uses.is_empty() && !self.properties.has(PropertyId::GraphBufferOutlives) {
            return Err(invalid("a graph that uses buffers needs property::graph::assume_buffer_outlives_graph"));
        }
        let mut predecessors = Vec::new();
        for dependency in dependencies {
            match dependency.node() {
                Some(node) if node.graph.as_ptr() == Arc::as_ptr(self) => predecessors.push(node.index),
                // A default-constructed event.
                None if dependency.lane().is_none() => {}
                _ => return Err(invalid("a node can depend only on events that were recorded to the same graph")),
            }
        }

        let mut state = self.state.lock();
        let index = state.nodes.len();
        predecessors.extend(work.uses.iter().flat_map(|used| state.conflicts(used)));
        let recorder = state.recorder(queue);
        predecessors.extend(recorder.barrier);
        if barrier == Barrier::Full {
            predecessors.append(&mut recorder.since_barrier);
        }
        if barrier != Barrier::None || queue.is_in_order() {
            recorder.barrier = Some(index);
        } else {
            recorder.since_barrier.push(index);
        }
        predecessors.sort_unstable();
        predecessors.dedup();
        state.nodes.push(Node { work: Arc::new(work), predecessors });
        Ok(Event::of_node(RecordedNode { graph: Arc::downgrade(self), index }))
    }
}
