//! The images that first-use compilation has made, and the CPU images that are loaded, one file each.

use crate::trace::trace;
use resycl_image::{Digest, cache};
use std::path::PathBuf;
use std::{fs, io};

const MAX_BYTES: u64 = 1 << 30;
/// Trimming lists the folder, so only one write in this many does it.
const WRITES_PER_TRIM: u128 = 64;

pub struct KernelCache(PathBuf);

pub struct Claim {
    file: fs::File,
    path: PathBuf,
}

impl Drop for Claim {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
        // Closing would not do, since a forked child may share the file.
        _ = self.file.unlock();
    }
}

impl KernelCache {
    pub fn open() -> Option<Self> {
        cache::open("kernels").inspect_err(|error| trace("images", format_args!("no cache: {error}"))).ok().map(Self)
    }

    pub fn path(&self, key: Digest) -> PathBuf {
        self.0.join(key.to_string())
    }

    pub fn read(&self, key: Digest) -> Option<Vec<u8>> {
        fs::read(self.path(key)).ok()
    }

    /// Waits until no other process is making this entry, so that the ranks of a job compile each kernel once.
    pub fn claim(&self, key: Digest) -> io::Result<Claim> {
        let path = self.0.join(format!("{key}.lock"));
        let claim = Claim { file: fs::File::create(&path)?, path };
        claim.file.lock()?;
        Ok(claim)
    }

    pub fn write(&self, key: Digest, bytes: &[u8]) -> io::Result<()> {
        if key.0.is_multiple_of(WRITES_PER_TRIM) {
            cache::trim(&self.0, MAX_BYTES)?;
        }
        cache::write(&self.path(key), bytes)
    }
}
