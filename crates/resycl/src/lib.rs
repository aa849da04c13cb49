//! Resycl's driver: it turns flags into a plan, then runs clang and the device compiler to carry it out.

mod build;
pub mod check;
mod compile;
pub mod containers;
mod depfile;
mod device_code;
mod first_use;
mod frontend;
mod host_compiler;
mod installation;
mod interruption;
mod link;
mod output;
mod plan;
mod prefix;
mod process;
mod source;

pub use prefix::Payload;

use anyhow::{Result, anyhow, bail};
use installation::Installation;
use std::process::ExitCode;

/// LLVM and the checker recurse as deeply as the user's code nests.
const STACK_BYTES: usize = 256 << 20;

pub fn run_driver(payload: Payload) -> ExitCode {
    let driver = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drive(payload));
    // A panic has been reported by the hook.
    exit_code(driver.map_err(Into::into).and_then(|thread| thread.join().unwrap_or(Err(process::Reported.into()))))
}

fn drive(payload: Payload) -> Result<()> {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic.location().map(ToString::to_string).unwrap_or_default();
        report_fault(&format!("{} ({place})", panic.payload_as_str().unwrap_or_default()));
    }));
    resycl_ir::on_fatal_error(|reason| {
        report_fault(reason);
        interruption::clean_up();
    });
    // SAFETY: this installs no handler. A parent that ignores the signal would stop us from waiting for children.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    let as_text =
        |word: std::ffi::OsString| word.into_string().map_err(|word| anyhow!("the argument {word:?} is not UTF-8"));
    let arguments = std::env::args_os().skip(1).map(as_text).collect::<Result<Vec<_>>>()?;
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [resycl_image::LOWER_FLAG] => first_use::serve(),
        [check::FLAG] => check::run(Installation::find(payload)),
        ["--install", folder] => prefix::install(payload, &installation::programs_folder()?, folder.as_ref()),
        ["--install", ..] => bail!("--install takes one folder"),
        ["--print-prefix"] => print(&format!("{}\n", Installation::prefix(payload)?.display())),
        ref words if words.contains(&"--help") || words.contains(&"-help") => print(include_str!("help.txt")),
        _ => build::run(&plan::Plan::parse(plan::response_files::expand(arguments)?)?, &Installation::find(payload)?),
    }
}

fn print(text: &str) -> Result<()> {
    output::write("-".as_ref(), text.as_bytes())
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
