//! How the runtime launches a SPIR-V kernel, where that differs from [`crate::gpu_abi`].
//!
//! The two parameters that are passed by value are padded to whole [`WORD_BYTES`]. A third points to the kernel's
//! [`Constants`] in global memory, and a fourth to all of its local memory. A fifth is the size of that, as a `u64`.

use serde::{Deserialize, Serialize};

pub const WORD_BYTES: usize = 8;

/// Every Intel GPU has sub-groups of this size.
pub const DEFAULT_SUB_GROUP_SIZE: u32 = 16;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct KernelLayout {
    /// The same for all kernels of an image.
    pub needs: Needs,
    /// Whether a work-group is launched as one row on axis 0, from which the kernel works out its own ids. OpenCL
    /// forms sub-groups as it likes, and they are runs of consecutive work-items only if the kernel numbers them so.
    pub is_flattened: bool,
    pub constants: Constants,
}

/// The optional features that a kernel uses. A driver refuses a whole module for one that it lacks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Needs {
    pub fp16: bool,
    pub fp64: bool,
    pub atomic64: bool,
    /// Set if it is not the default one.
    pub sub_group_size: Option<u32>,
}

/// A kernel's strings and tables. A module's own variables may be limited to 64 KiB, and the host cannot read them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Constants {
    pub words: Vec<u64>,
    pub align: u32,
    /// The byte offsets of the pointers among them. Each holds an offset, to which the data's address is added.
    pub pointers: Vec<u64>,
}

impl Constants {
    /// The bytes to put at `address`.
    pub fn placed_at(&self, address: u64) -> Vec<u8> {
        let mut bytes: Vec<u8> = self.words.iter().flat_map(|word| word.to_le_bytes()).collect();
        for &offset in &self.pointers {
            if let Some(pointer) = bytes.get_mut(offset as usize..).and_then(<[u8]>::first_chunk_mut) {
                *pointer = u64::from_le_bytes(*pointer).wrapping_add(address).to_le_bytes();
            }
        }
        bytes
    }
}
