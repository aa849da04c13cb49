//! `sycl_ext_oneapi_graph`: command groups that are recorded once and run many times.
//!
//! Every node comes from a queue that records. For the explicit API that is a queue of the graph's own.

mod abi;
mod dot;
mod executable;
mod node;
mod plan;
mod recording;

pub use abi::NodeList;
pub use executable::ExecutableGraph;
pub use node::{NodeType, RecordedLaunch, Work};
pub use recording::{RecordedNode, Recording};

use crate::context::Context;
use crate::device::Device;
use crate::error::{Error, ErrorCode, Result};
use crate::handler::LaunchSize;
use crate::property::{Properties, PropertyId};
use crate::queue::Queue;
use node::Node;
use parking_lot::Mutex;
use recording::Recorder;
use std::sync::Arc;

/// A graph in the modifiable state.
pub struct Graph {
    context: Arc<Context>,
    device: &'static Device,
    properties: Properties,
    state: Mutex<GraphState>,
}

#[derive(Default)]
struct GraphState {
    nodes: Vec<Node>,
    recorders: Vec<Recorder>,
    /// Records what `add` is given.
    own_queue: Option<Arc<Queue>>,
}

fn invalid(reason: impl Into<String>) -> Error {
    Error::new(ErrorCode::Invalid, reason)
}

impl Graph {
    fn new(context: Arc<Context>, device: &'static Device, properties: &Properties) -> Result<Self> {
        context.check_member(device)?;
        Ok(Self { context, device, properties: properties.clone(), state: Mutex::default() })
    }

    fn check_target(&self, what: &str, context: &Context, device: &Device) -> Result<()> {
        if *self.context != *context || self.device != device {
            return Err(invalid(format!("the graph and {what} have different devices or contexts")));
        }
        Ok(())
    }

    fn make_edge(&self, source: usize, destination: usize) -> Result<()> {
        let mut state = self.state.lock();
        state.check_not_recording()?;
        let is_checked = !self.properties.has(PropertyId::GraphNoCycleCheck);
        if source == destination || (is_checked && node::follows(&state.nodes, source, destination)) {
            return Err(invalid(format!("an edge from node {source} to node {destination} would close a cycle")));
        }
        state.nodes[destination].add_predecessor(source);
        Ok(())
    }

    /// The nodes that have no successor.
    fn leaves(&self) -> Vec<usize> {
        node::leaves(&self.state.lock().nodes)
    }

    fn nodes_where(&self, is_chosen: impl Fn(&Node) -> bool) -> Vec<usize> {
        let nodes = &self.state.lock().nodes;
        (0..nodes.len()).filter(|&index| is_chosen(&nodes[index])).collect()
    }

    fn resize(&self, index: usize, size: &LaunchSize, has_groups: bool) -> Result<()> {
        let work = Arc::clone(&self.state.lock().nodes[index].work);
        let resized = Arc::new(work.resized(size, has_groups)?);
        self.state.lock().nodes[index].work = resized;
        Ok(())
    }

    fn snapshot(&self) -> Vec<Node> {
        self.state.lock().nodes.clone()
    }
}
