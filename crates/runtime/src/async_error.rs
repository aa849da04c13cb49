//! Errors that arise after `submit` has returned, and their way to the user's handler.

use crate::context::Context;
use crate::error::Error;
use crate::handle::{Foreign, Handle};
use std::ffi::c_void;
use std::io::Write;
use std::sync::Arc;

/// Takes over the report and calls the user's handler. It lets the handler's exceptions out only if it `may_throw`.
pub type Deliver = Option<unsafe extern "C" fn(handler: *mut c_void, report: Box<ErrorReport>, may_throw: bool)>;

/// A `sycl::async_handler`, or none if `deliver` is null.
#[repr(C)]
pub struct AsyncHandler {
    handler: Foreign,
    deliver: Deliver,
}

impl AsyncHandler {
    pub(crate) const NONE: Self = Self { handler: Foreign::NONE, deliver: None };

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
        Self { error, thrown: Foreign::NONE }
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
pub struct Delivery {
    deliver: Deliver,
    handler: *mut c_void,
    report: Option<Box<ErrorReport>>,
}

impl Delivery {
    pub(crate) const NONE: Self = Self { deliver: None, handler: std::ptr::null_mut(), report: None };

    /// With errors and no handler, this acts as the standard's default handler and ends the process.
    pub fn new(errors: Vec<AsyncError>, handler: Option<&Arc<AsyncHandler>>, context: &Arc<Context>) -> Self {
        if errors.is_empty() {
            return Self::NONE;
        }
        let Some(handler) = handler else { report_and_abort(&errors) };
        let report = ErrorReport { errors, context: Arc::clone(context), _handler: Arc::clone(handler) };
        Self { deliver: handler.deliver, handler: handler.handler.object(), report: Some(Box::new(report)) }
    }

    pub fn deliver_from_destructor(self) {
        if let (Some(deliver), Some(report)) = (self.deliver, self.report) {
            // SAFETY: C++ gave this function for this handler, which the report keeps alive.
            unsafe { deliver(self.handler, report, false) }
        }
    }
}

fn report_and_abort(errors: &[AsyncError]) -> ! {
    let mut stderr = std::io::stderr();
    for AsyncError { error, .. } in errors {
        let _ = writeln!(stderr, "resycl: asynchronous error: {error}");
    }
    let _ = writeln!(stderr, "resycl: to handle such errors, give the queue or its context a sycl::async_handler");
    // SAFETY: null means every open stream.
    unsafe { libc::fflush(std::ptr::null_mut()) };
    std::process::abort()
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
