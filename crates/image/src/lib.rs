//! What the compiler hands to the runtime: the container format, its metadata, and the layouts both sides share.
//!
//! Users store these bytes in objects and programs, so every later release must read them. New metadata fields take
//! `#[serde(default)]`; anything else needs a new [`FORMAT_VERSION`] and a migration.

pub mod cache;
mod container;
pub mod cpu_abi;
mod digest;
pub mod gpu_abi;
pub mod host_abi;
mod manifest;
mod nvidia;
mod request;
pub mod specialisation;
pub mod spirv_abi;
pub mod stepwise_abi;
mod target;
pub mod vendor;

pub use container::{Container, ContainerWriter, FORMAT_VERSION, ReadError, SECTION};
pub use digest::{Digest, Hasher};
pub use manifest::*;
pub use nvidia::NvidiaImage;
pub use request::{LOWER_FLAG, LowerRequest};
pub use target::{AmdTarget, CpuLevel, NvidiaTarget, Target};
