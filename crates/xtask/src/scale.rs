//! `cargo xtask scale`: how CPU time and peak memory grow with ten times the kernels, objects and commands.

use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::Path;
use std::process::Command;

const TARGETS: &str = "-fsycl-targets=nvidia_gpu_sm_90";

/// CPU seconds and peak megabytes, of a process and its children.
type Cost = [f64; 2];

struct Workshop<'a> {
    folder: &'a Path,
}

pub fn run() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let workshop = Workshop { folder: folder.path() };
    fs::copy(crate::repository().join("benchmarks/scaling/commands.cpp"), folder.path().join("commands.cpp"))?;
    workshop.compile(&format!("{TARGETS} commands.cpp -o commands"))?;
    let commands =
        |mode: &str, count: usize| workshop.cost(Command::new("./commands").args([mode, &count.to_string()]));
    commands("pending", 1)?;
    commands("launches", 8)?;

    println!("| | Sizes | CPU seconds | Peak MB |\n|---|---|---|---|");
    row("Kernels in a file, built with an sm_90 image", 200, |count| workshop.build_kernels(count))?;
    row("The same kernels, compiled and run on the CPU", 200, |count| {
        workshop.cost(&mut Command::new(format!("./kernels{count}")))
    })?;
    row("Objects in a link, each with a kernel that calls into another", 50, |count| workshop.link_objects(count))?;
    row("Pending commands", 10_000, |count| commands("pending", count))?;
    row("Launches from eight threads", 1_000_000, |count| commands("launches", count))
}

fn row(label: &str, small: usize, measure: impl Fn(usize) -> Result<Cost>) -> Result<()> {
    let large = 10 * small;
    let ([time, memory], [large_time, large_memory]) = (measure(small)?, measure(large)?);
    println!("| {label} | {small} → {large} | {time:.3} → {large_time:.3} | {memory:.0} → {large_memory:.0} |");
    Ok(())
}

impl Workshop<'_> {
    fn build_kernels(&self, count: usize) -> Result<Cost> {
        let launch = |index| format!("q.parallel_for(64, [=](sycl::id<1> i) {{ p[i] += {index} * (i + 1); }});\n");
        let source = format!(
            "#include <sycl/sycl.hpp>\nint main() {{ sycl::queue q(sycl::property::queue::in_order{{}});\n\
             int *p = sycl::malloc_shared<int>(64, q); q.fill(p, 0, 64);\n{}q.wait(); return *p != {}; }}",
            (0..count).map(launch).collect::<String>(),
            (0..count).sum::<usize>()
        );
        fs::write(self.folder.join("kernels.cpp"), source)?;
        self.compile(&format!("{TARGETS} kernels.cpp -o kernels{count}"))
    }

    fn link_objects(&self, count: usize) -> Result<Cost> {
        let mut line = format!("{TARGETS} -shared -o linked.so");
        for index in 0..count {
            let source = format!(
                "#include <sycl/sycl.hpp>\nSYCL_EXTERNAL int f{other}(int);\n\
                 SYCL_EXTERNAL int f{index}(int x) {{ return x + {index}; }}\n\
                 void launch{index}(sycl::queue &q, int *p) {{ q.single_task([=] {{ *p = f{other}(*p); }}); }}",
                other = index ^ 1
            );
            if !self.folder.join(format!("{index}.o")).exists() {
                fs::write(self.folder.join(format!("{index}.cpp")), source)?;
                self.compile(&format!("{TARGETS} -fPIC -c {index}.cpp"))?;
            }
            line += &format!(" {index}.o");
        }
        self.compile(&line)
    }

    fn compile(&self, line: &str) -> Result<Cost> {
        let compiler = crate::repository().join("target/release/resycl");
        self.cost(Command::new(compiler).args(["-fsycl", "-O2"]).args(line.split(' ')))
    }

    fn cost(&self, command: &mut Command) -> Result<Cost> {
        command
            .current_dir(self.folder)
            .env("XDG_CACHE_HOME", self.folder)
            .env("ONEAPI_DEVICE_SELECTOR", "native_cpu:*");
        let child =
            command.spawn().with_context(|| format!("cannot run {command:?}; run `cargo build --release`"))?.id();
        let mut status = 0;
        // SAFETY: `rusage` is plain integers, and the call only writes to its arguments.
        let usage = unsafe {
            let mut usage: libc::rusage = std::mem::zeroed();
            libc::wait4(child as i32, &mut status, 0, &mut usage);
            usage
        };
        ensure!(status == 0, "{command:?} failed");
        let seconds = |time: libc::timeval| time.tv_sec as f64 + time.tv_usec as f64 / 1e6;
        Ok([seconds(usage.ru_utime) + seconds(usage.ru_stime), usage.ru_maxrss as f64 / 1e3])
    }
}
