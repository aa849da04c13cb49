//! One GPU: its facts, and the state that its first use creates.

use super::Vendor;
use super::context::{Context, Facts};
use super::driver::{Calls, Handle, output};
use super::marker::Events;
use super::memory::Allocator;
use super::module::GpuModule;
use super::stream::{GpuStream, NativeStream};
use crate::backend::{
    Device, DeviceInfo, Graph, GraphNode, Marker, MemoryKind, Module, Native, PeerAccess, Priority, Stream,
    StreamOrigin,
};
use crate::error::{Error, ErrorCode, Result};
use parking_lot::Mutex;
use resycl_image::{Target, gpu_abi};
use std::any::Any;
use std::ffi::{CStr, c_int};
use std::ptr::NonNull;
use std::sync::{Arc, OnceLock};

pub struct Gpu {
    vendor: &'static dyn Vendor,
    calls: &'static Calls,
    device: c_int,
    info: DeviceInfo,
    activating: Mutex<()>,
    active: OnceLock<Active>,
}

/// Making a context takes a good part of a second and of a gigabyte, so listing the devices makes none.
struct Active {
    context: Context,
    allocator: Allocator,
    events: Arc<Events>,
}

/// What both drivers say of a GPU in the same way.
pub fn common_info(calls: &Calls, facts: &Facts) -> Result<DeviceInfo> {
    let mut name = [0_u8; 256];
    // SAFETY, for these calls: the name has room for the given length, and `output` gives a valid pointer.
    unsafe { calls.device_name(name.as_mut_ptr().cast(), name.len() as c_int - 1, facts.device) }?;
    Ok(DeviceInfo {
        name: CStr::from_bytes_until_nul(&name).unwrap_or_default().to_string_lossy().into_owned(),
        uuid: output(|uuid| unsafe { calls.device_uuid(uuid, facts.device) }).ok(),
        global_memory: output(|bytes| unsafe { calls.device_memory(bytes, facts.device) })? as u64,
        compute_units: facts.grid.multiprocessors,
        local_memory: facts.shared_bytes_per_block.into(),
        max_group_size: facts.max_block_threads.into(),
        max_local_size: facts.grid.block.map(u64::from),
        max_argument_bytes: gpu_abi::MAX_ARGUMENT_BYTES.into(),
        sub_group_sizes: vec![facts.grid.warp],
        native_vector_bytes: 4,
        reports_free_memory: true,
        ..DeviceInfo::default()
    })
}

impl Gpu {
    pub fn new(vendor: impl Vendor + 'static, calls: &'static Calls, device: c_int, info: DeviceInfo) -> Self {
        let (activating, active) = Default::default();
        Self { vendor: Box::leak(Box::new(vendor)), calls, device, info, activating, active }
    }

    fn active(&self) -> Result<&Active> {
        if let Some(active) = self.active.get() {
            return Ok(active);
        }
        // A failure is not kept, since memory may be free later.
        let _alone = self.activating.lock();
        if let Some(active) = self.active.get() {
            return Ok(active);
        }
        let context = self.vendor.activate()?;
        let allocator = Allocator::new(context, self.info.global_memory)?;
        Ok(self.active.get_or_init(|| Active { context, allocator, events: Arc::new(Events::new(context)) }))
    }

    fn stream(&self, origin: StreamOrigin) -> Result<GpuStream> {
        let Active { context, events, .. } = self.active()?;
        let native = match origin {
            StreamOrigin::New(priority) => NativeStream::new(*context, priority)?,
            StreamOrigin::Native(stream) => NativeStream::borrow(*context, Handle(stream)),
        };
        Ok(GpuStream::new(native, events.clone()))
    }

    /// `device`, if it is another GPU of the same driver.
    fn peer<'a>(&self, device: &'a dyn Device) -> Option<&'a Self> {
        let peer = (device as &dyn Any).downcast_ref::<Self>()?;
        (std::ptr::eq(self.calls, peer.calls) && self.device != peer.device).then_some(peer)
    }
}

impl Device for Gpu {
    fn info(&self) -> &DeviceInfo {
        &self.info
    }

    fn target(&self) -> Target {
        self.vendor.target()
    }

    fn rank(&self, target: &Target) -> Option<u32> {
        self.vendor.rank(target)
    }

    fn load(&self, image: &[u8]) -> Result<Arc<dyn Module>> {
        Ok(Arc::new(GpuModule::load(self.active()?.context, image)?))
    }

    fn allocate(&self, kind: MemoryKind, size: usize, align: usize) -> Result<NonNull<u8>> {
        self.active()?.allocator.allocate(kind, size, align)
    }

    unsafe fn free(&self, pointer: NonNull<u8>, kind: MemoryKind, size: usize, align: usize) {
        if let Some(active) = self.active.get() {
            // SAFETY: the caller's promise.
            unsafe { active.allocator.free(pointer, kind, size, align) }
        }
    }

    fn free_memory(&self) -> Result<u64> {
        self.active()?.allocator.free_device_bytes()
    }

    fn create_stream(&self) -> Result<Arc<dyn Stream>> {
        self.create_stream_from(StreamOrigin::New(Priority::Normal))
    }

    fn create_stream_from(&self, origin: StreamOrigin) -> Result<Arc<dyn Stream>> {
        Ok(Arc::new(self.stream(origin)?))
    }

    unsafe fn build_graph(&self, nodes: &[GraphNode]) -> Result<Option<Arc<dyn Graph>>> {
        let stream = self.stream(StreamOrigin::New(Priority::Normal))?;
        // SAFETY: the caller's promise, and making the stream made the GPU current.
        unsafe { self.vendor.build_graph(&stream, nodes) }
    }

    fn native_device(&self) -> Result<Native> {
        Ok(self.device as Native)
    }

    fn enter_native_context(&self) -> Result<Option<Native>> {
        let context = self.active()?.context;
        context.enter()?;
        Ok(Some(context.handle.0).filter(|&handle| handle != 0))
    }

    fn device_of_stream(&self, stream: Native) -> Option<Native> {
        self.vendor.device_of_stream(Handle(stream)).map(|device| device as Native)
    }

    fn adopt_marker(&self, event: Native) -> Result<Arc<dyn Marker>> {
        Ok(Arc::new(self.active()?.events.borrow(Handle(event))))
    }

    fn can_access(&self, peer: &dyn Device, access: PeerAccess) -> Result<bool> {
        let Some(peer) = self.peer(peer) else { return Ok(false) };
        // SAFETY: `output` gives a valid pointer.
        let can_access = output(|answer| unsafe { self.calls.can_access_peer(answer, self.device, peer.device) })? != 0;
        Ok(can_access && (access == PeerAccess::AccessSupported || self.vendor.has_peer_atomics(peer.device)?))
    }

    fn set_peer_access(&self, peer: &dyn Device, is_enabled: bool) -> Result<()> {
        let stranger = || Error::new(ErrorCode::Invalid, "a peer must be another GPU of the same platform");
        let peer = self.peer(peer).ok_or_else(stranger)?.active()?.context;
        Ok(self.active()?.context.call(|_| self.vendor.set_peer_access(peer, is_enabled))?)
    }
}
