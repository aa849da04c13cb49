//! Resycl's driver: it turns flags into a plan, then runs clang and the device compiler to carry it out.

mod build;
mod compile;
pub mod containers;
mod depfile;
mod device_code;
mod first_use;
mod frontend;
mod host_compiler;
mod installation;
mod link;
mod output;
mod plan;
mod process;
mod source;

use anyhow::{Result, anyhow};
use std::process::ExitCode;

/// LLVM and the checker recurse as deeply as the user's code nests.
const STACK_BYTES: usize = 256 << 20;

pub fn run_driver() -> ExitCode {
    let driver = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(drive);
    // A panic has been reported by the hook.
    exit_code(driver.map_err(Into::into).and_then(|thread| thread.join().unwrap_or(Err(process::Reported.into()))))
}

fn drive() -> Result<()> {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        report_fault(&format!("{} ({place})", panic.payload_as_str().unwrap_or_default()));
    }));
    resycl_ir::on_fatal_error(|reason| {
        report_fault(reason);
        build::remove_scratch();
    });
    // SAFETY: this installs no handler. A parent that ignores the signal would stop us from waiting for children.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    let as_text =
        |word: std::ffi::OsString| word.into_string().map_err(|word| anyhow!("the argument {word:?} is not UTF-8"));
    let arguments = std::env::args_os().skip(1).map(as_text).collect::<Result<Vec<_>>>()?;
    if arguments == [resycl_image::LOWER_FLAG] {
        return first_use::serve();
    }
    let plan = plan::Plan::parse(plan::response_files::expand(arguments)?)?;
    build::run(&plan, &installation::Installation::find()?)
}

fn report_fault(reason: &str) {
    eprintln!("resycl: error: cannot compile this device code: {}", reason.trim_end());
    eprintln!("resycl: note: this is a fault in Resycl; please report it with the source and the command line");
}

/// Prints an error as a compiler does.
pub fn exit_code(result: Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    report(&error);
    ExitCode::FAILURE
}

fn report(error: &anyhow::Error) {
    // With context around it, an error of the device compiler is just a cause.
    match error.chain().next().and_then(|outermost| outermost.downcast_ref::<resycl_compiler::Error>()) {
        Some(error) => eprint!("{}", error.diagnostic()),
        None if error.is::<process::Reported>() => {}
        None => eprintln!("resycl: error: {error:#}"),
    }
}
