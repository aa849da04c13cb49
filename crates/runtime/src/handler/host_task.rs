//! Host tasks.

use super::interop::Interop;
use super::{CaptureKind, Handler};
use crate::async_error::AsyncError;
use crate::error::{Error, ErrorCode, Result};
use crate::graph::NodeType;
use crate::handle::Foreign;
use std::ffi::{CStr, c_char, c_void};

/// An exception that left a host task, unless `exception` is empty.
#[repr(C)]
pub struct Thrown {
    /// A `std::exception_ptr`.
    exception: Foreign,
    /// Its `what()`, or null if it has none.
    message: *const c_char,
}

#[repr(C)]
pub struct HostTask {
    function: Foreign,
    run: unsafe extern "C" fn(function: *mut c_void, interop: Option<&Interop>) -> Thrown,
}

impl HostTask {
    fn run(&self, interop: Option<&Interop>) -> std::result::Result<(), AsyncError> {
        // SAFETY: C++ gave `run` for this function object.
        let Thrown { exception, message } = unsafe { (self.run)(self.function.object(), interop) };
        if exception.is_none() {
            return Ok(());
        }
        // SAFETY: the exception keeps its message alive.
        let message = (!message.is_null()).then(|| unsafe { CStr::from_ptr(message) }.to_string_lossy());
        let message = message.unwrap_or("an exception that is no std::exception".into());
        Err(AsyncError {
            error: Error::new(ErrorCode::Runtime, format!("a host task threw: {message}")),
            thrown: exception,
        })
    }
}

impl Handler {
    pub fn set_host_task(&mut self, task: HostTask) -> Result<()> {
        self.end_capture()?;
        self.begin_command(NodeType::HostTask)?;
        if self.capture.has_local_accessor {
            return Err(Error::new(ErrorCode::KernelArgument, "a host task cannot use a local accessor"));
        }
        let interop = (self.capture.kind == CaptureKind::InteropTask).then(|| Interop::of(self)).transpose()?;
        self.host_part().tasks.push(Box::new(move || match &interop {
            Some(interop) => interop.around(|| task.run(Some(interop))),
            None => task.run(None),
        }));
        Ok(())
    }
}
