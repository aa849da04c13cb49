//! For tests only: a stand-in for `libamdhip64` with two GPUs, which interprets real code objects.
//!
//! [`api`] is HIP's C interface. `code` loads a code object and has LLVM disassemble each instruction when it is first
//! reached. `isa` turns that text into a closure over a whole wave, and `dispatch` runs a grid's waves in turn.
//!
//! It is stricter than hardware: an unknown instruction or modifier, or an access outside an allocation, stops the
//! kernel. It models results, not time: there are no caches, and every instruction completes at once.

mod allocation;
pub mod api;
mod code;
mod dispatch;
mod gpu;
mod isa;
mod stream;
mod wave;
