//! Output files, which appear whole or not at all.

use anyhow::{Context, Result};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

/// `-` is standard output.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    write_with_mode(path, bytes, 0o666)
}

pub fn write_with_mode(path: &Path, bytes: &[u8], mode: u32) -> Result<()> {
    let attempt = || {
        if path == Path::new("-") {
            return std::io::stdout().write_all(bytes);
        }
        // A rename would replace a device such as /dev/null.
        if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return std::fs::write(path, bytes);
        }
        let permissions = std::fs::Permissions::from_mode(mode);
        crate::interruption::postponed(|| {
            let mut file =
                tempfile::Builder::new().permissions(permissions).tempfile_in(path.parent().unwrap_or(path))?;
            file.write_all(bytes)?;
            file.persist(path).map(drop).map_err(|error| error.error)
        })
    };
    attempt().with_context(|| format!("cannot write '{}'", path.display()))
}

/// Removes what a failed step left, or an earlier build's result that would pass for this one's.
pub fn discard(path: &Path) {
    if path.is_file() {
        let _ = std::fs::remove_file(path);
    }
}
