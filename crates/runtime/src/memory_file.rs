//! Files that have no name and need no writable folder.

use std::ffi::CStr;
use std::fs::File;
use std::io::{self, Seek, Write};
use std::os::fd::FromRawFd;

/// A file that holds `parts`, positioned at its start.
pub fn memory_file(label: &CStr, parts: &[&[u8]]) -> io::Result<File> {
    // SAFETY: the label is a C string, and a descriptor that the call returns has no other owner.
    let mut file = match unsafe { libc::memfd_create(label.as_ptr(), libc::MFD_CLOEXEC) } {
        -1 => tempfile::tempfile()?,
        descriptor => unsafe { File::from_raw_fd(descriptor) },
    };
    parts.iter().try_for_each(|part| file.write_all(part))?;
    file.rewind()?;
    Ok(file)
}
