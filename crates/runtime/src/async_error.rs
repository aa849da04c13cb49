//! Errors that arise after `submit` has returned, and their way to the user's handler.

use crate::context::Context;
use crate::error::Error;
use crate::handle::{Foreign, Handle};
use crate::schedule::push_pruning;
use parking_lot::Mutex;
use std::ffi::c_void;
use std::io::Write;
use std::sync::{Arc, Weak};

/// Takes over the report and calls the user's handler. It lets the handler's exceptions out only if it `may_throw`.
pub type Deliver = Option<unsafe extern "C" fn(handler: *mut c_void, report: Box<ErrorReport>, may_throw: bool)>;

/// A `sycl::async_handler`, or none if `deliver` is null.
#[repr(C)]
#[derive(Default)]
pub struct AsyncHandler {
    handler: Foreign,
    deliver: Deliver,
}

impl AsyncHandler {
    pub fn if_present(self) -> Option<Arc<Self>> {
        self.deliver.is_some().then(|| Arc::new(self))
    }
}

pub struct AsyncError {
    pub error: Error,
    /// The `std::exception_ptr` that a host task threw, which `error` then only describes.
    pub thrown: Foreign,
}

impl From<Error> for AsyncError {
    fn from(error: Error) -> Self {
        Self { error, thrown: Foreign::default() }
    }
}

pub struct ErrorReport {
    errors: Vec<AsyncError>,
    context: Arc<Context>,
    /// Keeps the handler alive while it runs.
    _handler: Arc<AsyncHandler>,
}

/// A call of a handler, which C++ makes so that the handler's exceptions cross no Rust frame.
#[repr(C)]
#[derive(Default)]
pub struct Delivery {
    deliver: Deliver,
    handler: *mut c_void,
    report: Option<Box<ErrorReport>>,
}

impl Delivery {
    pub fn deliver_from_destructor(self) {
        if let (Some(deliver), Some(report)) = (self.deliver, self.report) {
            // SAFETY: C++ gave this function for this handler, which the report keeps alive.
            unsafe { deliver(self.handler, report, false) }
        }
    }
}

/// The unconsumed errors of one queue.
pub struct ErrorSink {
    errors: Mutex<Vec<AsyncError>>,
    context: Arc<Context>,
    /// The queue owns its handler, whose captures may not outlive it.
    handler: Weak<AsyncHandler>,
    /// Those of the queues that this queue's commands have depended on.
    sources: Mutex<Vec<Weak<Self>>>,
}

impl ErrorSink {
    pub fn new(context: Arc<Context>, handler: Option<&Arc<AsyncHandler>>) -> Arc<Self> {
        let handler = handler.or(context.async_handler()).map(Arc::downgrade).unwrap_or_default();
        Arc::new(Self { errors: Mutex::default(), context, handler, sources: Mutex::default() })
    }

    pub fn note(&self, outcome: Result<(), impl Into<AsyncError>>) {
        if let Err(error) = outcome {
            self.errors.lock().push(error.into());
        }
    }

    pub fn depend_on(&self, source: &Arc<Self>) {
        if std::ptr::eq(self, &**source) {
            return;
        }
        let mut sources = self.sources.lock();
        if !sources.iter().any(|known| known.as_ptr() == Arc::as_ptr(source)) {
            push_pruning(&mut sources, Arc::downgrade(source), |known| known.strong_count() > 0);
        }
    }

    /// With errors and no handler, this acts as the standard's default handler and ends the process.
    pub fn take(&self) -> Delivery {
        let errors = std::mem::take(&mut *self.errors.lock());
        if errors.is_empty() {
            return Delivery::default();
        }
        let Some(handler) = self.handler.upgrade() else {
            print(&errors, "to handle such errors, give the queue or its context a sycl::async_handler");
            // SAFETY: null means every open stream.
            unsafe { libc::fflush(std::ptr::null_mut()) };
            std::process::abort()
        };
        let (deliver, object) = (handler.deliver, handler.handler.object());
        let report = ErrorReport { errors, context: Arc::clone(&self.context), _handler: handler };
        Delivery { deliver, handler: object, report: Some(Box::new(report)) }
    }

    /// Takes the errors of the first queue that has any, among `start` and those that it has depended on.
    pub fn take_with_sources(start: Option<&Arc<Self>>) -> Delivery {
        let mut sinks = Vec::from_iter(start.cloned());
        for next in 0.. {
            let Some(sink) = sinks.get(next) else { break };
            let delivery = sink.take();
            if delivery.report.is_some() {
                return delivery;
            }
            let sources = sink.sources.lock().clone();
            for source in sources.iter().filter_map(Weak::upgrade) {
                if !sinks.iter().any(|known| Arc::ptr_eq(known, &source)) {
                    sinks.push(source);
                }
            }
        }
        Delivery::default()
    }
}

impl Drop for ErrorSink {
    fn drop(&mut self) {
        if !self.errors.get_mut().is_empty() {
            print(self.errors.get_mut(), "its queue was destroyed before it could be handled");
        }
    }
}

fn print(errors: &[AsyncError], note: &str) {
    for AsyncError { error, .. } in errors {
        let _ = writeln!(std::io::stderr(), "resycl: asynchronous error: {error}\nresycl: note: {note}");
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_report_size(report: &ErrorReport) -> usize {
    report.errors.len()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_report_error(report: &ErrorReport, index: usize) -> Box<Error> {
    Box::new(report.errors[index].error.clone())
}

/// The `std::exception_ptr` that stands for this error, if a host task threw it.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_report_thrown(report: &ErrorReport, index: usize) -> *mut c_void {
    report.errors[index].thrown.object()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_report_context(report: &ErrorReport) -> Handle<Context> {
    Arc::clone(&report.context).into()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_report_free(_report: Box<ErrorReport>) {}
