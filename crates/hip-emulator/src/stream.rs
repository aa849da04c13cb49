//! Streams. Each has a thread, so that work really is asynchronous and a missing dependency can show.

use crate::gpu::Gpu;
use anyhow::{Result, anyhow};
use parking_lot::Mutex;
use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, OnceLock, Weak};
use std::time::Instant;

/// Names a processor whose streams never do any work, like those of a GPU that ROCm lists but cannot drive.
const HANG_VARIABLE: &str = "RESYCL_EMULATOR_HANG";

static STREAMS: Mutex<Vec<Weak<Stream>>> = Mutex::new(Vec::new());

/// When a piece of work finished, unless it or earlier work failed.
pub type Completion = Arc<OnceLock<Option<Instant>>>;
type Job = (Box<dyn FnOnce() -> Result<()> + Send>, Completion);

pub struct Stream {
    pub gpu: &'static Gpu,
    jobs: Sender<Job>,
    last: Mutex<Option<Completion>>,
    fault: Arc<OnceLock<String>>,
}

impl Stream {
    pub fn new(gpu: &'static Gpu) -> Arc<Self> {
        let (jobs, pending) = channel::<Job>();
        let hangs = std::env::var(HANG_VARIABLE).is_ok_and(|processor| processor == gpu.processor);
        let fault = Arc::new(OnceLock::new());
        let first_fault = fault.clone();
        std::thread::spawn(move || {
            reset_floating_point_modes();
            for (work, completion) in pending.into_iter().filter(|_| !hangs) {
                if first_fault.get().is_none() {
                    let outcome = catch_unwind(AssertUnwindSafe(work));
                    if let Err(error) = outcome.unwrap_or_else(|_| Err(anyhow!("the emulator panicked"))) {
                        eprintln!(
                            "emulated {} stopped: {}",
                            gpu.processor,
                            first_fault.get_or_init(|| format!("{error:#}"))
                        );
                    }
                }
                completion.get_or_init(|| first_fault.get().is_none().then(Instant::now));
            }
        });
        let stream = Arc::new(Self { gpu, jobs, last: Mutex::new(None), fault });
        let mut streams = STREAMS.lock();
        streams.retain(|stream| stream.strong_count() > 0);
        streams.push(Arc::downgrade(&stream));
        stream
    }

    pub fn submit(&self, work: impl FnOnce() -> Result<()> + Send + 'static) -> Completion {
        let mut last = self.last.lock();
        let completion = last.insert(Completion::default());
        self.jobs.send((Box::new(work), completion.clone())).unwrap();
        completion.clone()
    }

    pub fn last(&self) -> Option<Completion> {
        self.last.lock().clone()
    }

    /// Why the stream stopped. Nothing runs on it after that.
    pub fn fault(&self) -> Option<&str> {
        self.fault.get().map(String::as_str)
    }

    pub fn wait(&self) {
        self.last().inspect(|last| _ = last.wait());
    }
}

pub fn wait_for_all() {
    let streams: Vec<_> = STREAMS.lock().iter().filter_map(Weak::upgrade).collect();
    streams.iter().for_each(|stream| stream.wait());
}

/// A thread inherits them, and a program that was linked with `-ffast-math` flushes denormals.
fn reset_floating_point_modes() {
    unsafe extern "C" {
        fn fesetenv(environment: *const c_void) -> c_int;
    }
    const FE_DFL_ENV: *const c_void = std::ptr::without_provenance(usize::MAX);
    // SAFETY: this is the environment that Rust assumes.
    unsafe { fesetenv(FE_DFL_ENV) };
}
