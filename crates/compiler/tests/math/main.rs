//! The math library: that it is accurate on each CPU level, and that all of it lowers on every target.

mod accuracy;
mod lowering;
mod vendor;

use resycl_compiler::math::Library;
use resycl_compiler::target::LibraryPaths;
use resycl_compiler::{Result, tools};
use resycl_image::{AmdTarget, CodeOptions, NvidiaTarget, Target};
use resycl_ir::{FileType, Module, OptimizationLevel, TargetMachine};
use std::path::Path;
use std::process::Command;

fn nvidia(processor: &str) -> Target {
    Target::Nvidia(NvidiaTarget { processor: processor.into() })
}

fn amd(processor: &str) -> Target {
    Target::Amd(AmdTarget { processor: processor.into(), sramecc: None, xnack: None })
}

fn machine(target: &Target, level: OptimizationLevel) -> TargetMachine {
    let (triple, features) = match target {
        Target::Cpu(_) => ("x86_64-unknown-linux-gnu", ""),
        Target::Nvidia(_) => ("nvptx64-nvidia-cuda", "+ptx80"),
        Target::Amd(_) => ("amdgcn-amd-amdhsa", ""),
        Target::Spirv => unreachable!("an OpenCL driver supplies its own math"),
    };
    TargetMachine::new(triple, target.processor(), features, level).unwrap()
}

/// Returns standard output.
fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    assert!(
        output.status.success(),
        "{command:?}: {}\n{}{}",
        output.status,
        text(&output.stdout),
        text(&output.stderr)
    );
    output.stdout
}

fn clang() -> Command {
    Command::new(tools::find("clang++").unwrap())
}

fn bitcode(source: &Path, flags: &[&str]) -> Vec<u8> {
    run(clang().args(["-c", "-emit-llvm", "-O1", "-Xclang", "-disable-llvm-passes", "-o", "-"]).args(flags).arg(source))
}

/// Links the library as a target would, and returns an object, or PTX.
fn lower(module: &Module, target: &Target, paths: &LibraryPaths, options: &CodeOptions) -> Result<Vec<u8>> {
    let machine = machine(target, if options.unoptimised { OptimizationLevel::None } else { OptimizationLevel::Less });
    module.set_triple(&machine.triple());
    module.set_data_layout(&machine.data_layout());
    let library = Library::find(target, paths)?;
    library.link(module, options)?;
    module.verify()?;
    module.run_passes(if options.unoptimised { "globaldce" } else { "default<O1>" }, Some(&machine))?;
    library.link(module, options)?;
    Ok(machine.emit(module, if matches!(target, Target::Nvidia(_)) { FileType::Assembly } else { FileType::Object })?)
}
