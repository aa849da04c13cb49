//! Running other programs.

use anyhow::{Context, Result, bail};
use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus, Stdio};

/// A failure whose messages are already on standard error.
#[derive(Debug)]
pub struct Reported;

impl std::fmt::Display for Reported {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("a tool failed")
    }
}

impl std::error::Error for Reported {}

/// A program that has ended, whose messages are not shown yet.
pub struct Finished {
    program: String,
    pub status: ExitStatus,
    pub messages: Vec<u8>,
}

pub fn capture(command: &mut Command) -> Result<Finished> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = crate::interruption::run_child(command.stderr(Stdio::piped()));
    let output = output.with_context(|| format!("cannot run '{program}'"))?;
    Ok(Finished { program, status: output.status, messages: output.stderr })
}

pub fn run(command: &mut Command) -> Result<()> {
    capture(command)?.report()
}

impl Finished {
    /// Shows the messages, and fails if the program did.
    pub fn report(&self) -> Result<()> {
        // Clang takes a full disk for a crash.
        if let Some((_, rest)) = self.text().split_once("IO failure on output stream: ") {
            let reason = rest.lines().next().unwrap_or_default();
            bail!("cannot write a file: {reason}; make room in the output's folder and in TMPDIR");
        }
        let _ = std::io::stderr().write_all(&self.messages);
        if let Some(signal) = self.status.signal() {
            bail!("'{}' was ended by signal {signal}", self.program);
        }
        if self.status.success() { Ok(()) } else { Err(Reported.into()) }
    }

    /// Several parses of a file tend to give the same warnings.
    pub fn report_unless_same_as(&self, earlier: &Self) -> Result<()> {
        let without_count =
            |run: &Self| run.text().lines().filter(|line| !line.contains(" generated")).collect::<String>();
        if self.status.success() && without_count(self) == without_count(earlier) { Ok(()) } else { self.report() }
    }

    pub fn text(&self) -> std::borrow::Cow<'_, str> {
        String::from_utf8_lossy(&self.messages)
    }
}
