//! The SYCL runtime. The core owns the standard's rules; `backend` holds what differs between devices.

pub mod aspect;
pub mod backend;
pub mod context;
pub mod device;
pub mod error;
mod loader;
pub mod platform;
pub mod program;
pub mod async_error;
#[cfg(doc)]
pub mod buffer;
pub mod handle;
#[cfg(doc)]
pub mod handler;
pub mod property;
pub mod reduction;
