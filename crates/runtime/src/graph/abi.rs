//! The C functions of graphs. A node is a graph and an index that it gave.

use super::{ExecutableGraph, Graph, NodeType, invalid};
use crate::context::Context;
use crate::device::Device;
use crate::error::{Error, output, status};
use crate::handle::{Borrowed, Handle};
use crate::handler::LaunchSize;
use crate::info::{Answer, List};
use crate::property::Properties;
use crate::queue::Queue;
use crate::schedule::Event;
use std::ffi::{CStr, OsStr, c_char};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct NodeOf<'a> {
    graph: &'a Graph,
    index: usize,
}

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum NodeList {
    All,
    Roots,
    Leaves,
    Predecessors,
    Successors,
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_graph_create(
    context: Borrowed<Context>,
    device: &'static Device,
    properties: &Properties,
    graph: &mut MaybeUninit<Handle<Graph>>,
) -> Option<Box<Error>> {
    output(graph, || Graph::new(context.share(), device, properties).map(Handle::new))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_graph_retain(graph: Borrowed<Graph>) -> Handle<Graph> {
    graph.share().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_graph_release(_graph: Handle<Graph>) {}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_queue_is_recording(queue: &Queue) -> bool {
    queue.recording.graph().is_some()
}

/// Null unless the queue records.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_queue_graph(queue: &Queue) -> Option<Handle<Graph>> {
    queue.recording.graph().map(Handle::from)
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_graph_begin_recording(graph: Borrowed<Graph>, queue: Borrowed<Queue>) -> Option<Box<Error>> {
    status(|| graph.share().begin_recording(&queue.share()))
}

/// A null queue stands for all of them.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_graph_end_recording(graph: Borrowed<Graph>, queue: Option<&Queue>) -> Option<Box<Error>> {
    status(|| graph.share().end_recording(queue))
}

/// A queue whose command groups become the explicit API's nodes.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_graph_own_queue(
    graph: Borrowed<Graph>,
    queue: &mut MaybeUninit<Handle<Queue>>,
) -> Option<Box<Error>> {
    output(queue, || graph.share().own_queue().map(Handle::from))
}

/// An event that stands for the node, for a command group to depend on.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_node_event(graph: Borrowed<Graph>, index: usize) -> Handle<Event> {
    Event::of_node(super::RecordedNode { graph: std::sync::Arc::downgrade(&graph.share()), index }).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_event_node(
    event: &Event,
    graph: &mut MaybeUninit<Handle<Graph>>,
    index: &mut usize,
) -> Option<Box<Error>> {
    output(graph, || {
        let found = event.node().and_then(|node| Some((node.graph.upgrade()?, node.index)));
        let graph;
        (graph, *index) = found.ok_or_else(|| invalid("the event was not recorded to a graph that still exists"))?;
        Ok(graph.into())
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_graph_make_edge(graph: &Graph, source: NodeOf, destination: NodeOf) -> Option<Box<Error>> {
    status(|| {
        if !std::ptr::eq(graph, source.graph) || !std::ptr::eq(graph, destination.graph) {
            return Err(invalid("make_edge: both nodes must belong to the graph"));
        }
        graph.make_edge(source.index, destination.index)
    })
}

/// Indices. `of.index` serves only for predecessors and successors.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_graph_nodes(of: NodeOf, list: NodeList) -> Box<Answer> {
    let NodeOf { graph, index } = of;
    let indices = match list {
        NodeList::All => graph.nodes_where(|_| true),
        NodeList::Roots => graph.nodes_where(|node| node.predecessors.is_empty()),
        NodeList::Leaves => graph.leaves(),
        NodeList::Predecessors => graph.state.lock().nodes[index].predecessors.clone(),
        NodeList::Successors => graph.nodes_where(|node| node.predecessors.contains(&index)),
    };
    Box::new(Answer::list(indices.into_iter().map(|index| index as u64)))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_node_type(node: NodeOf) -> NodeType {
    node.graph.state.lock().nodes[node.index].work.kind
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_node_resize(node: NodeOf, size: &LaunchSize, has_groups: bool) -> Option<Box<Error>> {
    status(|| node.graph.resize(node.index, size, has_groups))
}

/// # Safety
/// `path` is a C string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn resycl_graph_print(graph: &Graph, path: *const c_char, verbose: bool) -> Option<Box<Error>> {
    status(|| graph.print(OsStr::from_bytes(unsafe { CStr::from_ptr(path) }.to_bytes()).as_ref(), verbose))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_graph_finalize(
    graph: Borrowed<Graph>,
    properties: &Properties,
    executable: &mut MaybeUninit<Handle<ExecutableGraph>>,
) -> Option<Box<Error>> {
    output(executable, || ExecutableGraph::new(&graph.share(), properties).map(Handle::new))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_executable_graph_retain(graph: Borrowed<ExecutableGraph>) -> Handle<ExecutableGraph> {
    graph.share().into()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_executable_graph_release(_graph: Handle<ExecutableGraph>) {}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_executable_graph_update(graph: &ExecutableGraph, source: &Graph) -> Option<Box<Error>> {
    status(|| graph.update_all(source))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_executable_graph_update_nodes(
    graph: &ExecutableGraph,
    nodes: List<NodeOf>,
) -> Option<Box<Error>> {
    status(|| graph.update_nodes(nodes.iter().map(|node| (node.graph, node.index))))
}
