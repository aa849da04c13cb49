//! An interrupted or crashed build leaves no temporary files, and no output that is not whole.

use crate::output;
use anyhow::{Context, Result};
use parking_lot::{Mutex, RwLock};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output};
use std::sync::OnceLock;
use tempfile::TempDir;

static SCRATCH: OnceLock<PathBuf> = OnceLock::new();
static UNFINISHED_OUTPUTS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
static CHILDREN: Mutex<Vec<u32>> = Mutex::new(Vec::new());
/// Whatever may write outside the scratch folder shares this lock. An interruption takes it for good.
static WRITING: RwLock<()> = RwLock::new(());

/// Makes the folder for all of this process's temporary files, and watches for signals from then on.
pub fn scratch_folder() -> Result<TempDir> {
    let mut signals =
        signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM].into_iter().filter(is_heeded))?;
    let scratch = tempfile::Builder::new().prefix("resycl-").tempdir().context("cannot make a temporary folder")?;
    let _ = tempfile::env::override_temp_dir(SCRATCH.get_or_init(|| scratch.path().into()));
    std::thread::Builder::new().spawn(move || signals.forever().for_each(end_by))?;
    Ok(scratch)
}

/// `nohup` and a shell's background jobs ask for some to be ignored.
fn is_heeded(signal: &i32) -> bool {
    // SAFETY: the structure is plain data, and the call only fills it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(*signal, std::ptr::null(), &mut action);
        action.sa_sigaction != libc::SIG_IGN
    }
}

fn end_by(signal: i32) {
    let _no_more_writes = loop {
        // SAFETY: the call has no requirements.
        CHILDREN.lock().iter().for_each(|&child| _ = unsafe { libc::kill(child as i32, libc::SIGTERM) });
        if let Some(guard) = WRITING.try_write_for(std::time::Duration::from_millis(100)) {
            break guard;
        }
    };
    clean_up();
    let _ = signal_hook::low_level::emulate_default_handler(signal);
}

/// For when the process ends without unwinding.
pub fn clean_up() {
    UNFINISHED_OUTPUTS.lock().iter().for_each(|path| output::discard(path));
    if let Some(scratch) = SCRATCH.get() {
        // Under another name, no thread can add to it.
        let doomed = scratch.with_extension("ending");
        let _ = std::fs::rename(scratch, &doomed).and_then(|()| std::fs::remove_dir_all(doomed));
    }
}

/// Removes `path` unless `make` succeeds.
pub fn producing(path: &Path, make: impl FnOnce() -> Result<()>) -> Result<()> {
    UNFINISHED_OUTPUTS.lock().push(path.into());
    let result = make().inspect_err(|_| output::discard(path));
    UNFINISHED_OUTPUTS.lock().retain(|other| other != path);
    result
}

pub fn postponed<T>(write: impl FnOnce() -> T) -> T {
    let _writing = WRITING.read();
    write()
}

/// The wait is for the command's pipes, so it covers the programs that the command starts.
pub fn run_child(command: &mut Command) -> std::io::Result<Output> {
    let output = postponed(|| {
        let child: Child = command.spawn()?;
        let id = child.id();
        CHILDREN.lock().push(id);
        let output = child.wait_with_output();
        CHILDREN.lock().retain(|&other| other != id);
        output
    });
    // If an interruption ended the child, it takes over here, before that is reported as a failure.
    postponed(|| output)
}
