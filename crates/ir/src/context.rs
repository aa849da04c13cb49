//! The owner of all IR, and LLVM's process-wide options.

use crate::ffi::take_message;
use crate::{Error, Result};
use llvm_sys::LLVMDiagnosticSeverity;
use llvm_sys::core::*;
use llvm_sys::prelude::*;
use std::cell::RefCell;
use std::ffi::c_void;
use std::rc::Rc;

/// Owns types, constants and modules, for one thread. LLVM's errors become [`Error`]s and its warnings are dropped.
pub struct Context {
    pub(crate) raw: LLVMContextRef,
    errors: RefCell<Vec<String>>,
}

/// The set of threads that an atomic instruction synchronises with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SyncScope(pub(crate) u32);

impl SyncScope {
    pub const SINGLE_THREAD: Self = Self(0);
    pub const SYSTEM: Self = Self(1);
}

extern "C" fn record_diagnostic(diagnostic: LLVMDiagnosticInfoRef, context: *mut c_void) {
    unsafe {
        if LLVMGetDiagInfoSeverity(diagnostic) == LLVMDiagnosticSeverity::LLVMDSError {
            let message = take_message(LLVMGetDiagInfoDescription(diagnostic));
            (*context.cast::<Context>()).errors.borrow_mut().push(message.trim_end().to_owned());
        }
    }
}

impl Context {
    /// The `Rc` gives the context a fixed address, through which handles and diagnostics find it.
    pub fn new() -> Rc<Self> {
        set_options();
        let context = Rc::new(Self { raw: unsafe { LLVMContextCreate() }, errors: RefCell::default() });
        let address = Rc::as_ptr(&context).cast_mut().cast();
        unsafe { LLVMContextSetDiagnosticHandler(context.raw, Some(record_diagnostic), address) };
        context
    }

    /// # Safety
    /// `raw` belongs to a context from [`Context::new`] that lives for `'c`.
    pub(crate) unsafe fn owner<'c>(raw: LLVMContextRef) -> &'c Self {
        unsafe { &*LLVMContextGetDiagnosticContext(raw).cast() }
    }

    /// Fails if `failed` is set or LLVM has reported errors since the last check.
    pub(crate) fn check(&self, failed: bool, fallback: &str) -> Result<()> {
        let errors = self.errors.take();
        match (errors.is_empty(), failed) {
            (true, false) => Ok(()),
            (true, true) => Err(Error(fallback.trim_end().to_owned())),
            (false, _) => Err(Error(errors.join("\n"))),
        }
    }

    /// The empty name is the system scope.
    pub fn sync_scope(&self, name: &str) -> SyncScope {
        SyncScope(unsafe { LLVMGetSyncScopeID(self.raw, name.as_ptr().cast(), name.len()) })
    }

    /// Local values lose their names, which saves time.
    pub fn discard_value_names(&self) {
        unsafe { LLVMContextSetDiscardValueNames(self.raw, 1) }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        unsafe { LLVMContextDispose(self.raw) }
    }
}

/// Sets LLVM's command-line options for the process, before any other use of it.
fn set_options() {
    static ONCE: std::sync::Once = std::sync::Once::new();
    let words = [
        c"resycl",
        // With this on, LLVM 22 drops both masks from `u64(a & 0xffffff) * (b & 0xffffff) + c` for AMD GPUs.
        c"-amdgpu-codegenprepare-mul24=0",
    ];
    let words = words.map(std::ffi::CStr::as_ptr);
    ONCE.call_once(|| unsafe {
        llvm_sys::support::LLVMParseCommandLineOptions(words.len() as i32, words.as_ptr(), c"".as_ptr())
    });
}

/// Has LLVM call `report` in place of printing "LLVM ERROR", and then ends the process with a plain failure.
pub fn on_fatal_error(report: fn(&str)) {
    static REPORT: std::sync::OnceLock<fn(&str)> = std::sync::OnceLock::new();
    extern "C" fn handle(reason: *const std::ffi::c_char) {
        REPORT.get().inspect(|report| report(&unsafe { std::ffi::CStr::from_ptr(reason) }.to_string_lossy()));
        std::process::exit(1);
    }
    REPORT.get_or_init(|| report);
    unsafe { llvm_sys::error_handling::LLVMInstallFatalErrorHandler(Some(handle)) }
}
