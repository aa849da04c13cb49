//! Device work in a form that can wait for its turn.

use crate::allocation::Address;
use crate::backend::{Function, Graph, Operation, Shape};
use crate::program::Arguments;
use smallvec::SmallVec;
use std::sync::Arc;

/// cbindgen:ignore
pub type Steps = SmallVec<[Step; 1]>;

/// An owned [`Operation`]. Whoever makes one sees to it that its addresses outlive its command.
#[expect(clippy::large_enum_variant, reason = "a launch must not allocate")]
#[derive(Clone)]
pub enum Step {
    Launch { function: Arc<dyn Function>, shape: Shape, arguments: Arguments },
    Copy { to: Address, from: Address, bytes: usize },
    Copy2d { to: Address, to_pitch: usize, from: Address, from_pitch: usize, row_bytes: usize, rows: usize },
    Fill { to: Address, pattern: SmallVec<[u8; 16]>, count: usize },
    Prefetch { start: Address, bytes: usize },
    Replay { graph: Arc<dyn Graph> },
}

impl Step {
    pub fn zero(to: Address, bytes: usize) -> Self {
        Self::Fill { to, pattern: SmallVec::from_slice(&[0]), count: bytes }
    }

    pub fn operation(&self) -> Operation<'_> {
        match *self {
            Self::Launch { ref function, shape, ref arguments } => Operation::Launch { function, shape, arguments },
            Self::Copy { to, from, bytes } => Operation::Copy { to: to.0, from: from.0, bytes },
            Self::Copy2d { to, to_pitch, from, from_pitch, row_bytes, rows } => {
                Operation::Copy2d { to: to.0, to_pitch, from: from.0, from_pitch, row_bytes, rows }
            }
            Self::Fill { to, ref pattern, count } => Operation::Fill { to: to.0, pattern, count },
            Self::Prefetch { start, bytes } => Operation::Prefetch { start: start.0, bytes },
            Self::Replay { ref graph } => Operation::Replay { graph },
        }
    }
}
