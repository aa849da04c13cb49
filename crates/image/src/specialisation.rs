//! A kernel that is compiled on first use may be compiled again for what its launches have in common.
//!
//! The compiler lists the [`Prospects`] of the general code, and the runtime answers with the [`Facts`] that it finds.
//! Offsets are into the kernel's one argument.

use serde::{Deserialize, Serialize};
use std::fmt;

/// What would make a kernel faster if the compiler knew it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Prospects {
    /// About how many instructions a work-item runs.
    pub cost: u64,
    pub group_size: bool,
    /// Rows that are no longer would leave lanes idle.
    pub short_row: u64,
    pub scalars: Vec<Scalar>,
    /// All that the kernel follows, or none if their overlap would not matter.
    pub pointers: Vec<Pointer>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scalar {
    pub offset: u32,
    /// At most eight.
    pub bytes: u32,
    /// Larger values are not worth knowing.
    pub limit: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pointer {
    pub offset: u32,
    pub is_written: bool,
}

/// What holds for every launch of one variant of a kernel.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Facts {
    /// By axis.
    pub group_size: Option<[u64; 3]>,
    /// The global size on axis 0.
    pub row_length: Option<u64>,
    pub scalars: Vec<(Scalar, u64)>,
    /// Each of these that is written through leads to an allocation that no other does.
    pub separate_pointers: Vec<Pointer>,
}

impl fmt::Display for Facts {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let group = self.group_size.map(|[x, y, z]| format!("work-groups of {z}x{y}x{x}"));
        let row = self.row_length.map(|length| format!("rows of {length}"));
        let scalars = self.scalars.iter().map(|(scalar, value)| format!("{value} at byte {}", scalar.offset));
        let pointers = (!self.separate_pointers.is_empty()).then(|| "separate arrays".to_owned());
        formatter.write_str(&group.into_iter().chain(row).chain(scalars).chain(pointers).collect::<Vec<_>>().join(", "))
    }
}
