//! Loading CPU images.

use crate::error::{Error, ErrorCode, Result};
use crate::memory_file::memory_file;
use crate::program::KernelCache;
use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};
use resycl_image::Digest;
use std::fs::{self, File};
use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

pub struct SharedObject(pub Library);

impl SharedObject {
    pub fn load(image: &[u8]) -> Result<Self> {
        Self::load_from_cache(image)
            .or_else(|_| memory_file(c"resycl-kernels", &[image]).and_then(|file| Self::open(&unique_path(&file)?)))
            .map_err(|error| Error::new(ErrorCode::Build, format!("cannot load a CPU image: {error}")))
    }

    /// Profilers and core files need a file that outlasts the process.
    fn load_from_cache(image: &[u8]) -> io::Result<Self> {
        let (cache, key) = (KernelCache::open().ok_or(io::ErrorKind::NotFound)?, Digest::of(image));
        if cache.read(key).is_none_or(|found| found != image) {
            cache.write(key, image)?;
        }
        Self::open(&cache.path(key))
    }

    fn open(path: &Path) -> io::Result<Self> {
        // SAFETY: an image's only constructors are a sanitizer's.
        unsafe { Library::open(Some(path), RTLD_NOW | RTLD_LOCAL) }.map(Self).map_err(io::Error::other)
    }
}

/// glibc answers a path that it has loaded before with the old library, and descriptor numbers are reused.
/// So the path spells the bits of the file's inode number with components that lead nowhere.
/// It names the process by its number, because a debugger opens the same path.
fn unique_path(file: &File) -> io::Result<PathBuf> {
    let detour = format!("{:b}", file.metadata()?.ino()).replace('0', "/").replace('1', "./");
    Ok(format!("/proc/{}/fd/{detour}{}", fs::read_link("/proc/self")?.display(), file.as_raw_fd()).into())
}
