//! The images that first-use compilation has made, one file each. Any process may add or delete files at any time.

use crate::trace::trace;
use resycl_image::Digest;
use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::PathBuf;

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
        let folder = resycl_image::cache_directory()?.join("kernels");
        let report = |error: &_| trace("images", format_args!("not caching kernels in {}: {error}", folder.display()));
        Self::at(folder.clone()).inspect_err(report).ok()
    }

    fn at(folder: PathBuf) -> io::Result<Self> {
        DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
        let found = fs::metadata(&folder)?;
        // The files are code that this process will run.
        // SAFETY: the call has no requirements.
        if found.uid() != unsafe { libc::geteuid() } || found.mode() & 0o022 != 0 {
            return Err(io::Error::other("other users can write to it"));
        }
        Ok(Self(folder))
    }

    pub fn read(&self, key: Digest) -> Option<Vec<u8>> {
        fs::read(self.0.join(key.to_string())).ok()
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
            self.trim(MAX_BYTES)?;
        }
        let mut file = tempfile::NamedTempFile::new_in(&self.0)?;
        file.write_all(bytes)?;
        file.persist(self.0.join(key.to_string()))?;
        Ok(())
    }

    /// Keeps the most recently used files that fit.
    fn trim(&self, mut room: u64) -> io::Result<()> {
        let entries = fs::read_dir(&self.0)?.flatten();
        let mut files: Vec<_> = entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
        files.sort_by_key(|(file, _)| std::cmp::Reverse(file.atime().max(file.mtime())));
        for (file, path) in files {
            match room.checked_sub(file.len()) {
                Some(rest) => room = rest,
                None => _ = fs::remove_file(path),
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::os::unix::fs::PermissionsExt;
    use std::time::{Duration, UNIX_EPOCH};

    #[test]
    fn is_private_and_refuses_a_folder_that_is_not() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("a/kernels");
        KernelCache::at(folder.clone()).unwrap();
        assert_eq!(fs::metadata(&folder).unwrap().mode() & 0o777, 0o700);
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
        assert!(KernelCache::at(folder).is_err());
    }

    #[test]
    fn trims_the_least_recently_used() {
        let home = tempfile::tempdir().unwrap();
        let cache = KernelCache::at(home.path().join("kernels")).unwrap();
        for key in 1..=3 {
            cache.write(Digest(key), &[key as u8; 10]).unwrap();
            let time = UNIX_EPOCH + Duration::from_secs(key as u64);
            let file = fs::File::open(cache.0.join(Digest(key).to_string())).unwrap();
            file.set_times(fs::FileTimes::new().set_accessed(time).set_modified(time)).unwrap();
        }
        cache.trim(25).unwrap();
        assert_eq!([1, 2, 3].map(|key| cache.read(Digest(key))), [None, Some(vec![2; 10]), Some(vec![3; 10])]);
    }
}
