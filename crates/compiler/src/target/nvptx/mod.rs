//! NVIDIA GPUs.

mod processor;

pub use processor::{frontend_flags, parse_processor};
