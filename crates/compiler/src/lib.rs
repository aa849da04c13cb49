//! The device compiler: extracts, checks, links and lowers kernels.

mod error;
pub mod tools;

pub use error::{Error, Location, Remark, Result};
