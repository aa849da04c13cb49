//! Prints what kernels write to a [`MessageBuffer`], on GPUs whose driver does not serve `printf` and `assert`.

use super::context::Context;
use super::printf::{self, Values};
use crate::allocation::Address;
use crate::error::{Error, ErrorCode, Result};
use object::{Object, ObjectSegment, ObjectSymbol};
use parking_lot::Mutex;
use resycl_image::gpu_abi::{ANCHOR, Message, MessageBuffer};
use std::ffi::CStr;
use std::mem::offset_of;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

const CAPACITY: usize = 4 << 20;
const HEAD: usize = size_of::<MessageBuffer>();

/// The contents of a loaded image by device address. The host cannot read that memory, so these come from the file.
pub struct Strings {
    segments: Vec<(u64, Vec<u8>)>,
}

impl Strings {
    /// `anchor` is where the driver has put [`ANCHOR`].
    pub fn of(image: &[u8], anchor: u64) -> Result<Self> {
        let read = || -> Option<_> {
            let file = object::File::parse(image).ok()?;
            let base =
                anchor.wrapping_sub(file.dynamic_symbols().find(|symbol| symbol.name() == Ok(ANCHOR))?.address());
            let place =
                |segment: object::Segment| Some((base.wrapping_add(segment.address()), segment.data().ok()?.into()));
            file.segments().map(place).collect()
        };
        let segments =
            read().ok_or_else(|| Error::new(ErrorCode::Build, "cannot find the strings of the GPU's image"))?;
        Ok(Self { segments })
    }

    /// For an image whose constants the runtime has put at `address` itself.
    pub fn at_address(address: u64, bytes: Vec<u8>) -> Self {
        Self { segments: vec![(address, bytes)] }
    }

    fn at(&self, address: u64) -> Option<&CStr> {
        self.segments.iter().find_map(|(start, bytes)| {
            CStr::from_bytes_until_nul(bytes.get(address.checked_sub(*start)? as usize..)?).ok()
        })
    }
}

/// Memory that kernels and the host can both use. Dropping it frees it.
pub trait HostMemory: Send + Sync {
    fn start(&self) -> *mut u8;

    /// Whether its driver may have freed it, because the process is exiting.
    fn may_be_gone(&self) -> bool;
}

pub struct PinnedMemory(Context, Address);

impl PinnedMemory {
    pub fn new(context: Context, bytes: usize) -> Result<Self> {
        let flags = context.facts.host_allocation_flags;
        // SAFETY: `output` gives a valid pointer.
        let start = context.output(|driver, start| unsafe { driver.allocate_host(start, bytes, flags) })?;
        Ok(Self(context, Address(start)))
    }
}

impl HostMemory for PinnedMemory {
    fn start(&self) -> *mut u8 {
        self.1.0
    }

    fn may_be_gone(&self) -> bool {
        self.0.vendor.may_be_gone()
    }
}

impl Drop for PinnedMemory {
    fn drop(&mut self) {
        // SAFETY: this is the driver's allocation, and the call waits for the kernels that use it.
        self.0.release(|driver| unsafe { driver.free_host(self.1.0) });
    }
}

/// One stream's buffer. Kernels only append to it, so the host can print while they run.
pub struct Messages {
    memory: Box<dyn HostMemory>,
    buffer: Address,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    printed_bytes: usize,
    /// Those of the kernels that may have written.
    images: Vec<Arc<Strings>>,
    has_reported_loss: bool,
}

impl Messages {
    pub fn new<Memory: HostMemory + 'static>(allocate: impl FnOnce(usize) -> Result<Memory>) -> Result<Self> {
        let memory = Box::new(allocate(HEAD + CAPACITY)?);
        let start = memory.start();
        // SAFETY: the allocation has the size that is cleared.
        unsafe { start.write_bytes(0, HEAD + CAPACITY) };
        let messages = Self { memory, buffer: Address(start), state: Mutex::default() };
        messages.word(offset_of!(MessageBuffer, capacity)).store(CAPACITY as u64, Ordering::Relaxed);
        Ok(messages)
    }

    /// Calls `launch` with the buffer's address, after emptying the buffer if no kernel is using it.
    pub fn lend(
        &self,
        strings: &Arc<Strings>,
        is_idle: impl FnOnce() -> Result<bool>,
        launch: impl FnOnce(u64) -> Result<()>,
    ) -> Result<()> {
        let mut state = self.state.lock();
        let used = self.word(offset_of!(MessageBuffer, used));
        if used.load(Ordering::Relaxed) != 0 && is_idle()? {
            self.print_new(&mut state);
            // SAFETY: this much lies in the buffer, and no kernel runs.
            unsafe { self.buffer.plus(HEAD).0.write_bytes(0, state.printed_bytes) };
            used.store(0, Ordering::Release);
            *state = State::default();
        }
        if !state.images.iter().any(|known| Arc::ptr_eq(known, strings)) {
            state.images.push(strings.clone());
        }
        launch(self.buffer.0.addr() as u64)
    }

    /// Prints the messages that are complete. As on CUDA, every call after a failed assertion is an error.
    pub fn print(&self) -> Result<()> {
        if self.memory.may_be_gone() {
            return Ok(());
        }
        let has_failed = self.word(offset_of!(MessageBuffer, assertion_failed)).load(Ordering::Acquire) != 0;
        self.print_new(&mut self.state.lock());
        if has_failed { Err(Error::new(ErrorCode::Kernel, "an assertion failed in a kernel")) } else { Ok(()) }
    }

    fn print_new(&self, state: &mut State) {
        while state.printed_bytes + size_of::<Message>() <= CAPACITY {
            let start = HEAD + state.printed_bytes;
            let size = self.word(start + offset_of!(Message, size)).load(Ordering::Acquire) as usize;
            if !(size_of::<Message>()..=CAPACITY - state.printed_bytes).contains(&size) || !size.is_multiple_of(8) {
                break;
            }
            let format = self.word(start + offset_of!(Message, format)).load(Ordering::Relaxed);
            // SAFETY: the message lies in the buffer, and its kernel wrote its size last.
            let message = unsafe { std::slice::from_raw_parts(self.buffer.plus(start).0, size) };
            print_message(format, Values::new(&message[size_of::<Message>()..]), &state.images);
            state.printed_bytes += size;
        }
        let is_full = self.word(offset_of!(MessageBuffer, used)).load(Ordering::Relaxed) > CAPACITY as u64;
        if is_full && !std::mem::replace(&mut state.has_reported_loss, true) {
            eprintln!("resycl: kernels printed over {} MiB between two waits, so some is lost", CAPACITY >> 20);
        }
    }

    fn word(&self, offset: usize) -> &AtomicU64 {
        // SAFETY: callers give aligned offsets in the buffer, which lives as long as `self`.
        unsafe { AtomicU64::from_ptr(self.buffer.plus(offset).0.cast()) }
    }
}

fn print_message(format: u64, mut values: Values, images: &[Arc<Strings>]) {
    let string = |address| images.iter().find_map(|image| image.at(address)).unwrap_or(c"(not a string literal)");
    if format != 0 {
        let text = printf::format(string(format).to_bytes(), values, string);
        // SAFETY: the text has this length. C's stream keeps it in order with the program's own output.
        unsafe {
            libc::fwrite(text.as_ptr().cast(), 1, text.len(), stdout);
            libc::fflush(stdout);
        }
        return;
    }
    let [condition, file, line, function] = [(); 4].map(|()| values.next_u64());
    let [condition, file, function] = [condition, file, function].map(|address| string(address).to_string_lossy());
    eprintln!("{file}:{line}: {function}: Assertion `{condition}' failed.");
}

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

impl Drop for Messages {
    fn drop(&mut self) {
        let _ = self.print();
    }
}
