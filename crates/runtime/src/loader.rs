//! Questions for the dynamic loader. It runs constructors under its own lock, so hold none of ours while asking.

use std::ffi::{CStr, OsStr, c_int, c_void};
use std::mem::MaybeUninit;
use std::os::unix::ffi::OsStrExt;
use std::path::PathBuf;
use std::ptr;
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

/// A loaded program or shared library, named by where it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Library(usize);

impl Library {
    /// `None` if the address is in none, and in a fully static program.
    pub fn containing(address: *const c_void) -> Option<Self> {
        describe(address).map(|found| Self(found.dli_fbase.addr()))
    }

    fn is_main_program(self) -> bool {
        // SAFETY: the call has no requirements.
        let headers = unsafe { libc::getauxval(libc::AT_PHDR) };
        Self::containing(ptr::without_provenance(headers as usize)) == Some(self)
    }
}

/// The file that holds the runtime: its shared library, or the program that it is linked into.
pub fn runtime_path() -> Option<PathBuf> {
    match file_containing(runtime_path as *const c_void) {
        Some((path, start)) if !Library(start.addr()).is_main_program() => Some(path),
        _ => std::env::current_exe().ok(),
    }
}

/// The name of the loaded library that holds an address, and where it starts.
pub fn file_containing(address: *const c_void) -> Option<(PathBuf, *mut c_void)> {
    let found = describe(address)?;
    // SAFETY: the loader keeps the name for as long as the library is loaded.
    let name = unsafe { CStr::from_ptr(found.dli_fname) };
    Some((OsStr::from_bytes(name.to_bytes()).into(), found.dli_fbase))
}

/// cbindgen:ignore
static IS_EXITING: AtomicBool = AtomicBool::new(false);

/// A library's destructors run both when it is unloaded and when the process exits. [`is_exiting`] tells the two apart
/// once this has been called, because exit handlers run before the loader's.
pub fn watch_for_exit() {
    extern "C" fn note_exit() {
        IS_EXITING.store(true, Ordering::Relaxed);
    }
    static WATCH: Once = Once::new();
    // SAFETY: the handler is removed if this code is unloaded.
    WATCH.call_once(|| _ = unsafe { libc::atexit(note_exit) });
}

pub fn is_exiting() -> bool {
    IS_EXITING.load(Ordering::Relaxed)
}

fn describe(address: *const c_void) -> Option<libc::Dl_info> {
    let mut found = MaybeUninit::uninit();
    // SAFETY: the address is not read, and success fills the result.
    let status: c_int = unsafe { libc::dladdr(address, found.as_mut_ptr()) };
    (status != 0).then(|| unsafe { found.assume_init() })
}
