//! The device compiler: extracts, checks, links and lowers kernels.

mod error;
pub mod math;
pub mod target;
pub mod tools;

pub use error::{Error, Location, Remark, Result};
