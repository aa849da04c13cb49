//! How the runtime asks the compiler for a kernel on first use.
//!
//! It runs `resycl` with [`LOWER_FLAG`] alone. Standard input is a [`LowerRequest`] as one line of JSON, then the
//! container of the kernels' unit, then those of the units that its imports lead to. Standard output is a container
//! with the images. On failure the status is not zero and standard error has the message.

use crate::Target;
use crate::specialisation::Facts;
use serde::{Deserialize, Serialize};

pub const LOWER_FLAG: &str = "--resycl-lower";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LowerRequest {
    pub target: Target,
    /// Places in the first unit's kernel list.
    pub kernels: Vec<u32>,
    /// Asks for a variant of one kernel.
    pub facts: Option<Facts>,
}
