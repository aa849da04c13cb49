//! Writes an installation: a folder with `bin`, `include` and `lib` that builds can take for DPC++'s.

use crate::installation::RUNTIME;
use crate::output;
use anyhow::{Context, Result, ensure};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

const PROGRAMS: [&str; 3] = ["resycl", "sycl-ls", "resycl-info"];
/// The names under which builds look for DPC++.
const LINKS: [(&str, &str); 3] =
    [("bin/clang++", "resycl"), ("bin/icpx", "resycl"), ("lib/libsycl.so", "libresycl_runtime.so")];

/// The files of an installation other than its programs, which are embedded in the compiler.
#[derive(Clone, Copy)]
pub struct Payload {
    pub digest: u64,
    /// The shared runtime is last, so a prefix that has it is whole.
    pub files: &'static [(&'static str, &'static [u8])],
}

pub fn is_prefix(folder: &Path) -> bool {
    folder.join(format!("lib/lib{RUNTIME}.so")).is_file()
}

/// `programs` is the folder of the running compiler. Each file is replaced whole, so running programs are unharmed.
pub fn install(payload: Payload, programs: &Path, prefix: &Path) -> Result<()> {
    for (link, target) in LINKS {
        let path = prefix.join(link);
        let is_foreign = path.symlink_metadata().is_ok() && !path.read_link().is_ok_and(|found| &found == target);
        ensure!(!is_foreign, "'{}' belongs to another compiler; give Resycl a folder of its own", path.display());
    }
    let write = |place: &str, bytes: &[u8], mode| {
        let path = prefix.join(place);
        let folder = path.parent().unwrap_or(prefix);
        fs::create_dir_all(folder).with_context(|| format!("cannot make '{}'", folder.display()))?;
        output::write_with_mode(&path, bytes, mode)
    };
    for name in PROGRAMS {
        let path = programs.join(name);
        let bytes = fs::read(&path).with_context(|| format!("cannot read '{}'; reinstall Resycl", path.display()))?;
        write(&format!("bin/{name}"), &bytes, 0o755)?;
    }
    fs::create_dir_all(prefix.join("lib"))?;
    for (link, target) in LINKS.into_iter().filter(|(link, _)| !prefix.join(link).is_symlink()) {
        std::os::unix::fs::symlink(target, prefix.join(link))?;
    }
    payload.files.iter().try_for_each(|(place, bytes)| write(place, bytes, 0o644))
}

/// The installation of a compiler that stands alone. Each version has its own, and none is ever removed, because the
/// programs that it built load their runtime from it.
pub fn in_data_folder(payload: Payload, programs: &Path) -> Result<PathBuf> {
    let attempt = || {
        let folder = resycl_image::cache::user_directory("XDG_DATA_HOME", ".local/share").context("HOME is not set")?;
        let prefix = folder.join(format!("{}-{:016x}", env!("CARGO_PKG_VERSION"), payload.digest));
        if !is_prefix(&prefix) {
            fs::create_dir_all(&prefix).with_context(|| format!("cannot make '{}'", prefix.display()))?;
            // In a parallel build, one compiler unpacks and the others wait.
            let lock = File::open(&prefix)?;
            lock.lock()?;
            if !is_prefix(&prefix) {
                install(payload, programs, &prefix)?;
            }
        }
        anyhow::Ok(prefix)
    };
    attempt().context("cannot unpack the headers and the runtime; run `resycl --install DIR` and use DIR/bin/resycl")
}
