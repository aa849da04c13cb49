//! The SYCL runtime. The core owns the standard's rules; `backend` holds what differs between devices.

pub mod backend;
pub mod error;
