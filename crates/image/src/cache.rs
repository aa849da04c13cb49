//! The folders of the header and kernel caches. Any process may add or delete files there at any time.

use std::fs::{self, DirBuilder};
use std::io::{self, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

/// Resycl's folder in the one that an XDG `variable` names, which is by default `in_home`.
pub fn user_directory(variable: &str, in_home: &str) -> Option<PathBuf> {
    let absolute = |name| std::env::var_os(name).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(absolute(variable).or_else(|| Some(absolute("HOME")?.join(in_home)))?.join("resycl"))
}

/// One of this user's caches.
pub fn open(name: &str) -> io::Result<PathBuf> {
    let root = user_directory("XDG_CACHE_HOME", ".cache").ok_or_else(|| io::Error::other("HOME is not set"))?;
    let folder = root.join(name);
    let explain = |error| io::Error::other(format!("cannot use '{}': {error}", folder.display()));
    make_private(&root).and_then(|()| make_private(&folder)).map_err(explain)?;
    Ok(folder)
}

/// The files become code that this user runs.
fn make_private(folder: &Path) -> io::Result<()> {
    let found = fs::metadata(folder)
        .or_else(|_| DirBuilder::new().recursive(true).mode(0o700).create(folder).and_then(|()| folder.metadata()))?;
    // SAFETY: the call has no requirements.
    if found.uid() != unsafe { libc::geteuid() } || found.mode() & 0o022 != 0 {
        return Err(io::Error::other("other users can write to it"));
    }
    Ok(())
}

/// The file appears whole or not at all.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}

/// Keeps the most recently used files that fit in `room` bytes.
pub fn trim(folder: &Path, mut room: u64) -> io::Result<()> {
    let entries = fs::read_dir(folder)?.flatten();
    let mut files: Vec<_> = entries.filter_map(|entry| Some((entry.metadata().ok()?, entry.path()))).collect();
    files.sort_by_key(|(file, _)| std::cmp::Reverse(file.atime().max(file.mtime())));
    for (file, path) in files {
        room = room.saturating_sub(file.len());
        if room == 0 {
            let _ = fs::remove_file(path);
        }
    }
    Ok(())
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
        make_private(&folder).unwrap();
        assert_eq!(fs::metadata(&folder).unwrap().mode() & 0o777, 0o700);
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o777)).unwrap();
        assert!(make_private(&folder).is_err());
    }

    #[test]
    fn trims_the_least_recently_used() {
        let folder = tempfile::tempdir().unwrap();
        let path = |key: u8| folder.path().join(key.to_string());
        for key in 1..=3 {
            write(&path(key), &[key; 10]).unwrap();
            let time = UNIX_EPOCH + Duration::from_secs(key.into());
            let times = fs::FileTimes::new().set_accessed(time).set_modified(time);
            fs::File::open(path(key)).unwrap().set_times(times).unwrap();
        }
        trim(folder.path(), 25).unwrap();
        assert_eq!([1, 2, 3].map(|key| fs::read(path(key)).ok()), [None, Some(vec![2; 10]), Some(vec![3; 10])]);
    }
}
