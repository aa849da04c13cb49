//! A SYCL compiler under test, with a folder of its own for programs and caches.

use anyhow::{Context, Result, ensure};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

/// DPC++ defaults to fast math, so both compilers are told which to use.
const FLAGS: [&str; 3] = ["-fsycl", "-O2", "-ffp-model=precise"];

pub struct Compiler {
    pub name: &'static str,
    path: PathBuf,
    environment: Vec<(&'static str, OsString)>,
    folder: PathBuf,
}

impl Compiler {
    /// Resycl, and then DPC++ if there is one.
    pub fn find_all() -> Result<Vec<Self>> {
        let built = || crate::repository().join("target/release/resycl");
        let resycl = env::var_os("RESYCL").map_or_else(built, PathBuf::from);
        ensure!(resycl.is_file(), "{} is missing: run `cargo build --release`, or set RESYCL", resycl.display());
        let mut compilers = vec![Self::new("Resycl", resycl, Vec::new())?];

        let on_path = || search_path("PATH").into_iter().map(|folder| folder.join("icpx")).find(|path| path.is_file());
        match env::var_os("DPCPP").map(PathBuf::from).or_else(on_path) {
            Some(icpx) => compilers.push(Self::dpcpp(icpx)?),
            None => eprintln!("To compare with DPC++, put icpx on PATH or set DPCPP to its path."),
        }
        Ok(compilers)
    }

    fn dpcpp(icpx: PathBuf) -> Result<Self> {
        ensure!(icpx.is_file(), "{} is missing: set DPCPP to the path of icpx", icpx.display());
        let root = icpx.parent().unwrap_or(&icpx).join("..");
        let libraries = [root.join("lib")].into_iter().chain(search_path("LD_LIBRARY_PATH"));
        let mut environment =
            vec![("SYCL_CACHE_PERSISTENT", "1".into()), ("LD_LIBRARY_PATH", env::join_paths(libraries)?)];
        // An installation from conda registers its CPU runtime inside itself.
        let vendors = root.join("etc/OpenCL/vendors");
        if vendors.is_dir() && env::var_os("OCL_ICD_VENDORS").is_none() {
            environment.push(("OCL_ICD_VENDORS", vendors.into()));
        }
        Self::new("DPC++", icpx, environment)
    }

    fn new(name: &'static str, path: PathBuf, mut environment: Vec<(&'static str, OsString)>) -> Result<Self> {
        let folder = crate::repository().join("target/bench").join(name);
        fs::create_dir_all(&folder)?;
        environment.push(("XDG_CACHE_HOME", folder.join("cache").into()));
        // The two compilers could prefer different devices.
        if env::var_os("ONEAPI_DEVICE_SELECTOR").is_none() {
            environment.push(("ONEAPI_DEVICE_SELECTOR", "*:cpu".into()));
        }
        Ok(Self { name, path, environment, folder })
    }

    pub fn clear_caches(&self) -> Result<()> {
        let cache = self.folder.join("cache");
        if cache.exists() {
            fs::remove_dir_all(cache)?;
        }
        Ok(())
    }

    fn program_for(&self, source: &Path) -> PathBuf {
        self.folder.join(super::name_of(source))
    }

    /// Builds a benchmark, unless its program is newer than the compiler, the source and the headers beside it.
    pub fn build_if_stale(&self, source: &Path) -> Result<PathBuf> {
        let mut inputs = vec![self.path.clone(), source.to_owned()];
        inputs.extend(headers_under(&crate::repository().join("benchmarks"))?);
        if self.path.starts_with(crate::repository()) {
            inputs.extend(headers_under(&crate::repository().join("include"))?);
        }
        let (program, modified) = (self.program_for(source), |path: &PathBuf| path.metadata()?.modified());
        if modified(&program)
            .is_ok_and(|built| inputs.iter().all(|input| modified(input).is_ok_and(|time| time < built)))
        {
            return Ok(program);
        }
        Ok(self.build(source)?.0)
    }

    /// Returns the program, and the CPU time of every process that took part in building it.
    pub fn build(&self, source: &Path) -> Result<(PathBuf, Duration)> {
        let program = self.program_for(source);
        let before = children_cpu_time();
        self.execute(Command::new(&self.path).args(FLAGS).arg(source).arg("-o").arg(&program))?;
        Ok((program, children_cpu_time() - before))
    }

    /// Returns what the program printed, and how long it ran.
    pub fn run(&self, program: &Path) -> Result<(String, Duration)> {
        let start = Instant::now();
        let printed = self.execute(&mut Command::new(program))?;
        Ok((printed, start.elapsed()))
    }

    fn execute(&self, command: &mut Command) -> Result<String> {
        let program = Path::new(command.get_program()).display().to_string();
        let output =
            command.envs(self.environment.clone()).output().with_context(|| format!("cannot start {program}"))?;
        let errors = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "with {}, {program} failed ({}):\n{errors}", self.name, output.status);
        Ok(String::from_utf8(output.stdout)?)
    }
}

fn headers_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let pattern = format!("{}/**/*.h*", glob::Pattern::escape(&folder.to_string_lossy()));
    Ok(glob::glob(&pattern)?.collect::<Result<_, _>>()?)
}

fn search_path(variable: &str) -> Vec<PathBuf> {
    env::var_os(variable).map_or_else(Vec::new, |value| env::split_paths(&value).collect())
}

/// The user and system time of all descendants that have been waited for.
fn children_cpu_time() -> Duration {
    // SAFETY: `rusage` is plain integers, and `getrusage` only writes to it.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        libc::getrusage(libc::RUSAGE_CHILDREN, &mut usage);
        usage
    };
    let duration = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    duration(usage.ru_utime) + duration(usage.ru_stime)
}
