//! AMD GPUs.

mod processor;

pub use processor::{frontend_flags, parse_target_id};
