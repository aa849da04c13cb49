//! Builds each self-checking program in `tests/programs` and `examples` for every kind of target, and runs it on every
//! device that is present. A first line `// flags: …` adds flags.

mod support;

use libtest_mimic::{Arguments, Trial};
use std::path::{Path, PathBuf};
use support::{Project, repository};

const FLAGS: &str = "-O2 -Wall -Wextra -Werror -fsycl-targets=spir64,spir64_gen,nvidia_gpu_sm_90,amd_gpu_gfx1030";

fn sources_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let sources = paths.flat_map(|path| if path.is_dir() { sources_under(&path) } else { vec![path] });
    sources.filter(|path| path.extension().is_some_and(|extension| extension == "cpp")).collect()
}

fn build_and_run(source: &Path) {
    let text = std::fs::read_to_string(source).unwrap();
    let flags = text.lines().next().and_then(|line| line.strip_prefix("// flags:")).unwrap_or_default();
    let project = Project::new();
    let (path, name) = (shlex::try_quote(source.to_str().unwrap()).unwrap(), source.file_stem().unwrap().display());
    project.succeeds(&format!("sycl {FLAGS} {flags} {path} -o {name}"));
    project.validate_spirv(&name.to_string());
    project.passes_on_every_device(&format!("./{name}"));
}

fn main() {
    let mut sources = ["tests/programs", "examples"].map(|folder| sources_under(&repository().join(folder))).concat();
    // `build_tools.rs` builds that one through `mpicxx`.
    sources.retain(|source| !source.starts_with(repository().join("examples/mpi")));
    sources.sort();
    let trials = sources.into_iter().map(|source| {
        let name = source.strip_prefix(repository()).unwrap().display().to_string();
        Trial::test(name, move || {
            build_and_run(&source);
            Ok(())
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}
