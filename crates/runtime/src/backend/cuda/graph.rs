//! CUDA graphs, built by capturing what a stream does for each node.

use crate::backend::gpu::context::Context;
use crate::backend::gpu::driver::{Handle, entry_points, output};
use crate::backend::gpu::stream::GpuStream;
use crate::backend::{Function, Graph, GraphNode, Native, Operation, Stream};
use crate::error::Result;
use crate::trace::trace;
use std::ffi::c_uint;
use std::ptr;
use std::sync::Arc;

/// Leaves every thread free to allocate memory and load modules during a capture.
const CAPTURE_RELAXED: c_uint = 2;
const SET_DEPENDENCIES: c_uint = 1;

entry_points! { GraphCalls:
    begin_capture = cuStreamBeginCapture_v2(stream: Handle, mode: c_uint);
    end_capture = cuStreamEndCapture(stream: Handle, graph: *mut Handle);
    set_dependencies = cuStreamUpdateCaptureDependencies(stream: Handle, nodes: *const Handle, count: usize, flags: c_uint);
    capture_state = cuStreamGetCaptureInfo_v2(
        stream: Handle, status: *mut c_uint, id: *mut u64, graph: *mut Handle, last_nodes: *mut *const Handle,
        count: *mut usize);
    destroy = cuGraphDestroy(graph: Handle);
    instantiate = cuGraphInstantiateWithFlags(executable: *mut Handle, graph: Handle, flags: u64);
    launch = cuGraphLaunch(executable: Handle, stream: Handle);
    destroy_executable = cuGraphExecDestroy(executable: Handle);
}

struct CudaGraph {
    context: Context,
    calls: &'static GraphCalls,
    executable: Handle,
    _kernels: Vec<Arc<dyn Function>>,
}

/// `None` if the driver cannot capture one of the nodes.
///
/// # Safety
/// The stream's context is current, nothing else uses the stream, and the nodes' addresses stay valid for each replay.
pub unsafe fn build(
    calls: &'static GraphCalls,
    stream: &GpuStream,
    nodes: &[GraphNode],
) -> Result<Option<Arc<dyn Graph>>> {
    // SAFETY, for these calls: the caller's promise, and `graph` is live until it is destroyed.
    unsafe { calls.begin_capture(stream.native.handle, CAPTURE_RELAXED) }?;
    let captured = unsafe { capture(calls, stream, nodes) };
    let executable = output(|graph| unsafe { calls.end_capture(stream.native.handle, graph) }).and_then(|graph| {
        let executable = captured.and_then(|()| output(|made| unsafe { calls.instantiate(made, graph, 0) }));
        unsafe { calls.destroy(graph) }?;
        executable
    });
    let executable = match executable {
        Ok(executable) => executable,
        Err(error) => {
            trace("graphs", format_args!("replaying command by command: {error}"));
            return Ok(None);
        }
    };
    let kernels = nodes.iter().filter_map(|node| match node.operation {
        Operation::Launch { function, .. } => Some(function.clone()),
        _ => None,
    });
    Ok(Some(Arc::new(CudaGraph { context: stream.native.context, calls, executable, _kernels: kernels.collect() })))
}

/// # Safety
/// As for [`build`], and the stream is capturing.
unsafe fn capture(calls: &GraphCalls, stream: &GpuStream, nodes: &[GraphNode]) -> Result<()> {
    let handle = stream.native.handle;
    // An operation becomes any number of the driver's nodes. These are the last ones of each.
    let mut ends = Vec::<Vec<Handle>>::with_capacity(nodes.len());
    for node in nodes {
        let mut dependencies: Vec<_> = node.after.iter().flat_map(|&earlier| &ends[earlier]).copied().collect();
        dependencies.sort_unstable_by_key(|dependency| dependency.0);
        dependencies.dedup();
        let (mut last, mut count) = (ptr::null(), 0);
        // SAFETY: the caller's promise. The driver's list is valid until the next call on the stream.
        unsafe {
            let first = dependencies.first().map_or(ptr::null(), |_| dependencies.as_ptr());
            calls.set_dependencies(handle, first, dependencies.len(), SET_DEPENDENCIES)?;
            // A graph has no node for this hint.
            if !matches!(node.operation, Operation::Prefetch { .. }) {
                stream.enqueue(node.operation)?;
            }
            calls.capture_state(handle, &mut 0, ptr::null_mut(), ptr::null_mut(), &mut last, &mut count)?;
            ends.push((0..count).map(|index| last.add(index).read()).collect());
        }
    }
    Ok(())
}

impl Graph for CudaGraph {
    unsafe fn replay(&self, stream: Native) -> Result<()> {
        // SAFETY: the caller's promise.
        Ok(unsafe { self.calls.launch(self.executable, Handle(stream)) }?)
    }
}

impl Drop for CudaGraph {
    fn drop(&mut self) {
        // SAFETY: the graph is live, and the driver lets its pending launches finish.
        self.context.release(|_| unsafe { self.calls.destroy_executable(self.executable) });
    }
}
