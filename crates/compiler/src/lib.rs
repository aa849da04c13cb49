//! The device compiler: extracts, checks, links and lowers kernels.

mod debug_lines;
mod error;
pub mod extract;
mod gather;
pub mod host;
mod kernel_names;
pub mod link;
mod lower;
mod marks;
pub mod math;
mod names;
mod prepare;
mod specialise;
pub mod target;
pub mod tools;
pub mod unit;

pub use error::{Error, Location, Remark, Result};
pub use lower::{Job, Purpose};
pub use names::{annotation, demangle};
pub use target::LibraryPaths;
pub use unit::CodeSplit;
