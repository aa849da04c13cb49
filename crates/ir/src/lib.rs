//! A safe view of LLVM IR, and the analyses that the C API of LLVM lacks.
//!
//! [`Value`], [`Type`] and [`Block`] are copyable handles. Lists come back as snapshots, so IR may be changed while one
//! is walked.
//!
//! Every `unsafe` block here rests on one invariant: a handle points at a live object of its [`Context`]. Lifetimes
//! keep the context alive and methods check an object's kind. Two things are left to the caller: not to use a handle
//! after erasing its object, running passes over it or dropping its module, and to build well-typed IR.

mod attribute;
mod block;
mod builder;
mod constant;
mod context;
mod enums;
mod ffi;
mod flow;
mod global;
mod instruction;
mod local_types;
mod metadata;
mod module;
mod target;
mod types;
mod value;

pub use attribute::{Attribute, Place};
pub use block::Block;
pub use builder::Builder;
pub use context::{Context, SyncScope, on_fatal_error};
pub use enums::*;
pub use flow::ControlFlow;
pub use metadata::{DebugLocation, SourcePosition};
pub use module::Module;
pub use target::{DataLayout, FileType, OptimizationLevel, PassOptions, TargetMachine};
pub use types::Type;
pub use value::Value;

/// Every NVIDIA processor that LLVM knows.
pub const NVPTX_PROCESSORS: &[&str] = include!(concat!(env!("OUT_DIR"), "/nvptx64.rs"));

/// Every AMD processor that LLVM knows.
pub const AMDGCN_PROCESSORS: &[&str] = include!(concat!(env!("OUT_DIR"), "/amdgcn.rs"));

/// What LLVM reported.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Error(pub String);

pub type Result<T> = std::result::Result<T, Error>;
