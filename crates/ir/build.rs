//! Asks LLVM for the processors of its GPU targets. Its C API cannot list them, and complains of an unknown one on
//! standard error.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=build.rs");
    let folder = run(Command::new(env::var("DEP_LLVM_22_CONFIG_PATH")?).arg("--bindir"))?;
    let llc = Path::new(folder.trim()).join("llc");
    for architecture in ["nvptx64", "amdgcn"] {
        let help = run(Command::new(&llc).args(["-mtriple", architecture, "-mcpu=help"]))?;
        let processors = help.lines().filter(|line| line.ends_with(" processor."));
        let names: Vec<_> = processors.filter_map(|line| line.split_whitespace().next()).collect();
        fs::write(PathBuf::from(env::var("OUT_DIR")?).join(format!("{architecture}.rs")), format!("&{names:?}"))?;
    }
    Ok(())
}

fn run(command: &mut Command) -> Result<String, Box<dyn Error>> {
    let output = command.stdin(Stdio::null()).output().map_err(|error| format!("cannot run {command:?}: {error}"))?;
    let text = String::from_utf8([output.stdout, output.stderr].concat())?;
    if output.status.success() { Ok(text) } else { Err(format!("{command:?} failed: {text}").into()) }
}
