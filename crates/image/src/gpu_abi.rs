//! How the runtime launches a GPU kernel.
//!
//! A kernel has two parameters, both passed by value: the bytes of its [`crate::ArgumentLayout`] (at least one), and a
//! [`Launch`]. All of its local memory is the launch's dynamic shared memory. Axes 0, 1 and 2 are x, y and z.
//!
//! - A single task is one block of one thread.
//! - An nd-range kernel takes blocks with the shape of its work-groups.
//! - A range kernel takes blocks of any shape with up to [`RANGE_BLOCK_THREADS`] threads.
//!
//! A block covers a box of the range that is [`Launch::items_per_thread`] times as long as the block on the
//! [`KernelLayout::item_axis`], and skips what lies outside.
//!
//! A launch with more blocks than a grid can hold becomes several grids, which differ in [`Launch::first_block`].

use serde::{Deserialize, Serialize};

/// The most threads in a block of a range kernel.
pub const RANGE_BLOCK_THREADS: u32 = 256;

/// The most threads in any block.
pub const MAX_BLOCK_THREADS: u32 = 1024;

/// Up to this global size, the ids of whole blocks fit in 31 bits.
pub const MAX_NARROW_SIZE: u64 = (1 << 31) - (1 << 16);

/// The room that every driver has for a kernel's arguments beside the [`Launch`].
pub const MAX_ARGUMENT_BYTES: u32 = 4096 - size_of::<Launch>() as u32;

/// A variable of each image that writes messages. Its address tells the host where the image's strings were loaded.
pub const ANCHOR: &str = "__resycl_anchor";

/// Unused axes have the size 1.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Launch {
    pub global_size: [u64; 3],
    /// The work-groups of the whole launch.
    pub group_count: [u64; 3],
    /// Where this grid starts among the blocks of the whole launch.
    pub first_block: [u64; 3],
    /// The device address of a [`MessageBuffer`], for a kernel that [`KernelLayout::writes_messages`].
    pub messages: u64,
    pub block_size: [u32; 3],
    /// 1, or else [`KernelLayout::items_per_thread`] if no global size exceeds [`MAX_NARROW_SIZE`].
    pub items_per_thread: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct KernelLayout {
    /// How many work-items one thread can run together, and the axis that they lie along.
    pub items_per_thread: u32,
    pub item_axis: u32,
    /// Whether neighbouring work-items leave a loop at different times, and that matters more than rows of memory do.
    pub diverges: bool,
    /// Whether the kernel itself waits for the one before it in its stream, so that it may be started early.
    pub awaits_predecessor: bool,
    /// How many axes a range kernel checks its ids on. On the others its blocks must have the size 1.
    pub checked_axes: u32,
    /// Whether the kernel prints or asserts on a device whose driver does not serve those itself.
    pub writes_messages: bool,
}

impl Default for KernelLayout {
    fn default() -> Self {
        Self {
            items_per_thread: 1,
            item_axis: 0,
            diverges: false,
            awaits_predecessor: false,
            checked_axes: 3,
            writes_messages: false,
        }
    }
}

/// Heads `capacity` bytes of host-visible memory, which kernels fill with [`Message`]s.
#[repr(C)]
pub struct MessageBuffer {
    pub capacity: u64,
    /// Grows by each message's size, also when the message is dropped for lack of room. The bytes start as zeros, so a
    /// size of zero ends the messages.
    pub used: u64,
    /// Becomes 1 when an assertion fails, whether or not its message found room.
    pub assertion_failed: u64,
}

/// Heads the values of one `printf`, or of a failed assertion, packed at their natural alignment. Pointers among them
/// are device addresses, from which the host reads strings while the module is loaded.
#[repr(C)]
pub struct Message {
    /// With this head, and a multiple of 8.
    pub size: u64,
    /// The device address of the format. It is null for an assertion, whose values are those of `__assert_fail`.
    pub format: u64,
}
