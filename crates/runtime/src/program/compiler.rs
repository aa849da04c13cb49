//! Compiling kernels on first use, by running `resycl` as a child process.

use super::cache::KernelCache;
use super::unit::LoadedUnit;
use crate::error::{Error, ErrorCode, Result};
use crate::loader;
use crate::memory_file::memory_file;
use crate::trace::trace;
use resycl_image::{Container, Digest, Hasher, LOWER_FLAG, LowerRequest, Target, vendor};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

const VARIABLE: &str = "RESYCL_COMPILER";
const PROGRAM: &str = "resycl";

/// A container with the requested kernels of `units[0]`, whose imports lead to the other units.
pub fn lower(request: &LowerRequest, units: &[&LoadedUnit]) -> Result<Vec<u8>> {
    let compiler = find(units[0].compiler()).map_err(|problem| {
        let flag = request.target.flag_name();
        Error::new(ErrorCode::Build, format!("{problem}, or build with -fsycl-targets={flag} to need no compiler"))
    })?;
    let failure = |reason: io::Error| Error::new(ErrorCode::Build, format!("{}: {reason}", compiler.display()));
    let line = serde_json::to_string(request).map_err(|error| failure(error.into()))? + "\n";
    let key = cache_key(&compiler, &request.target, &line, units).map_err(failure)?;

    let cache = KernelCache::open();
    let read = || cache.as_ref()?.read(key).filter(|bytes| is_whole(bytes));
    let found = read();
    // Where files cannot be locked, each process compiles for itself.
    let _claim = cache.as_ref().filter(|_| found.is_none()).map(|cache| cache.claim(key));
    if let Some(bytes) = found.or_else(read) {
        trace("images", format_args!("found {key} in the kernel cache"));
        return Ok(bytes);
    }
    let start = Instant::now();
    let _span =
        crate::timeline::span("compile", || format!("compile {} for {}", units[0].unit().source, request.target));
    let input: Vec<_> = [line.as_bytes()].into_iter().chain(units.iter().map(|unit| unit.container.bytes())).collect();
    let bytes = run(&compiler, &input).map_err(failure)?;
    let (count, time) = (request.kernels.len(), start.elapsed());
    trace("images", format_args!("compiled {key}, {count} kernel(s), with {} in {time:.0?}", compiler.display()));
    if let Some(Err(error)) = cache.map(|cache| cache.write(key, &bytes)) {
        trace("images", format_args!("cannot write to the kernel cache: {error}"));
    }
    Ok(bytes)
}

fn find(recorded: Option<&Path>) -> std::result::Result<PathBuf, String> {
    let is_program = |path: &PathBuf| path.metadata().is_ok_and(|found| found.is_file() && found.mode() & 0o111 != 0);
    if let Some(named) = std::env::var_os(VARIABLE).filter(|named| !named.is_empty()) {
        let problem = || format!("{VARIABLE} is {}, which is not a program; correct it", named.display());
        return std::path::absolute(&named).ok().filter(is_program).ok_or_else(problem);
    }
    let runtime = loader::runtime_path().filter(|path| path.is_absolute());
    let folder = runtime.as_deref().and_then(Path::parent);
    let nearby = folder.into_iter().flat_map(|folder| [folder.join(PROGRAM), folder.join("../bin").join(PROGRAM)]);
    let search_path = std::env::var_os("PATH").unwrap_or_default();
    let on_path = std::env::split_paths(&search_path).map(|folder| folder.join(PROGRAM));
    let mut places = nearby.chain(recorded.map(PathBuf::from)).chain(on_path).filter(|path| path.is_absolute());
    let problem = || format!("compiling it needs `{PROGRAM}`, which was not found; put it on PATH, set {VARIABLE}");
    places.find(is_program).ok_or_else(problem)
}

fn cache_key(compiler: &Path, target: &Target, request: &str, units: &[&LoadedUnit]) -> io::Result<Digest> {
    let mut hasher = Hasher::default();
    for path in [compiler.into()].into_iter().chain(vendor::installed_math_libraries(target)) {
        let file = path.metadata()?;
        hasher.field(format!("{} {}.{}", file.len(), file.mtime(), file.mtime_nsec()));
    }
    hasher.field(request);
    for unit in units {
        hasher.field(unit.id().0.to_le_bytes());
    }
    Ok(hasher.finish())
}

fn is_whole(bytes: &[u8]) -> bool {
    Container::read(bytes)
        .is_ok_and(|container| container.manifest.images.iter().all(|image| container.blob(&image.blob).is_ok()))
}

/// The child reads and writes files, since a pipe could block or raise SIGPIPE in the user's program.
fn run(compiler: &Path, input: &[&[u8]]) -> io::Result<Vec<u8>> {
    let (output, messages) = (memory_file(c"resycl-output", &[])?, memory_file(c"resycl-messages", &[])?);
    let mut child = Command::new(compiler)
        .arg(LOWER_FLAG)
        .stdin(memory_file(c"resycl-request", input)?)
        .stdout(output.try_clone()?)
        .stderr(messages.try_clone()?)
        .spawn()?;
    // If the program ignores SIGCHLD or reaps children itself, this waits but learns no status. The output decides.
    let status = child.wait();
    let bytes = contents(output)?;
    if is_whole(&bytes) {
        return Ok(bytes);
    }
    Err(io::Error::other(match (String::from_utf8_lossy(&contents(messages)?).trim(), status) {
        ("", Ok(status)) => format!("it made no image ({status})"),
        ("", Err(_)) => "it made no image".into(),
        (text, _) => text.into(),
    }))
}

fn contents(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}
