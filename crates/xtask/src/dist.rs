//! `cargo xtask dist [FOLDER]`: makes a relocatable tarball and a Debian package from a release build.

use anyhow::{Context, Result, ensure};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The package keeps its prefix to itself, so that its `clang++` is on nobody's `PATH`. These lead into it.
const SYSTEM_LINKS: [(&str, &str); 5] = [
    ("usr/bin/resycl", "../lib/resycl/bin/resycl"),
    ("usr/bin/resycl-info", "../lib/resycl/bin/resycl-info"),
    ("usr/bin/sycl-ls", "../lib/resycl/bin/sycl-ls"),
    ("usr/lib/cmake/Resycl", "../resycl/lib/cmake/Resycl"),
    ("usr/lib/cmake/IntelSYCL", "../resycl/lib/cmake/IntelSYCL"),
];

pub fn run(folder: Option<&String>) -> Result<()> {
    let folder = folder.map_or_else(|| crate::repository().join("target/dist"), PathBuf::from);
    fs::create_dir_all(&folder)?;
    let stage = tempfile::tempdir()?;
    let name = format!("resycl-{VERSION}");
    let prefix = stage.path().join(&name);
    execute(Command::new(compiler()?).arg("--install").arg(&prefix))?;
    for file in ["README.md", "CHANGELOG.md", "LICENSE", "docs"] {
        execute(Command::new("cp").arg("-r").args([&crate::repository().join(file), &prefix]))?;
    }
    let tarball = folder.join(format!("{name}-x86_64-linux.tar.gz"));
    execute(
        Command::new("tar")
            .args(["--owner=0", "--group=0", "-czf"])
            .arg(&tarball)
            .arg("-C")
            .arg(stage.path())
            .arg(name),
    )?;
    let package = folder.join(format!("resycl_{VERSION}_amd64.deb"));
    build_package(&prefix, &stage.path().join("package"), &package)?;
    println!("{}\n{}", tarball.display(), package.display());
    Ok(())
}

/// `RESYCL` names one that is already built.
fn compiler() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os("RESYCL") {
        return Ok(path.into());
    }
    let target = crate::repository().join("target");
    let mut cargo = Command::new(env!("CARGO"));
    execute(
        cargo.args(["build", "--release", "--locked", "--target-dir"]).arg(&target).current_dir(crate::repository()),
    )?;
    Ok(target.join("release/resycl"))
}

fn build_package(prefix: &Path, root: &Path, package: &Path) -> Result<()> {
    for folder in ["DEBIAN", "usr/bin", "usr/lib/cmake", "usr/lib/pkgconfig"] {
        fs::create_dir_all(root.join(folder))?;
    }
    let pkg_config = fs::read_to_string(prefix.join("lib/pkgconfig/resycl.pc"))?;
    fs::write(root.join("usr/lib/pkgconfig/resycl.pc"), pkg_config.replace("${pcfiledir}/../..", "/usr/lib/resycl"))?;
    fs::rename(prefix, root.join("usr/lib/resycl"))?;
    for (link, target) in SYSTEM_LINKS {
        std::os::unix::fs::symlink(target, root.join(link))?;
    }
    let control = format!(
        "Package: resycl\nVersion: {VERSION}\nArchitecture: amd64\nSection: devel\nPriority: optional\n\
         Maintainer: The Resycl project\nDepends: clang-22, lld-22, llvm-22, g++\nRecommends: libclang-rt-22-dev\n\
         Description: SYCL 2020 compiler and runtime on stock clang\n"
    );
    fs::write(root.join("DEBIAN/control"), control)?;
    execute(Command::new("dpkg-deb").args(["--root-owner-group", "-Zgzip", "--build"]).args([root, package]))
}

fn execute(command: &mut Command) -> Result<()> {
    let status = command.stdout(std::io::stderr()).status().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(status.success(), "{command:?} failed");
    Ok(())
}
