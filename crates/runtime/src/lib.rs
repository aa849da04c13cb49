//! The SYCL runtime. The core owns the standard's rules; `backend` holds what differs between devices.

pub mod allocation;
pub mod aspect;
pub mod async_error;
pub mod backend;
pub mod buffer;
pub mod bundle;
pub mod context;
pub mod device;
pub mod device_filter;
pub mod error;
pub mod graph;
pub mod handle;
pub mod handler;
pub mod info;
pub mod interop;
mod loader;
mod memory_file;
pub mod pixels;
pub mod platform;
pub mod program;
pub mod property;
pub mod queue;
pub mod reduction;
/// cbindgen:ignore
mod sanitizer;
pub mod schedule;
pub mod stream;
/// cbindgen:ignore
mod timeline;
mod trace;
pub mod usm;
