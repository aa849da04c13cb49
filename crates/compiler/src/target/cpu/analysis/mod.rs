//! What lanes have in common: which values they share, and where their paths may part.

mod rule;
mod shape;
mod structure;

pub use rule::{Rule, Term, is_id};
pub use shape::{Shape, Shapes};
pub use structure::{Kind, Node};

use super::builtin::Builtin;
use resycl_ir::{ControlFlow, DataLayout, Value};

/// Leaves control flow in the form that [`Analysis`] needs: two-way branches, and natural loops with one latch whose
/// values leave through phis.
pub const NORMALISE: &str = "lower-switch,unreachableblockelim,fix-irreducible,loop-simplify,lcssa";

pub struct Analysis<'c> {
    pub flow: ControlFlow<'c>,
    /// The whole function, as a region.
    pub root: Node<'c>,
    pub shapes: Shapes<'c>,
}

impl<'c> Analysis<'c> {
    /// `source` gives the shapes of the builtins that say which work-item runs.
    pub fn new(function: Value<'c>, layout: &DataLayout, lanes: u32, source: &dyn Fn(Builtin) -> Shape) -> Self {
        let flow = ControlFlow::new(function);
        let mut root = Node::root(&flow);
        let shapes = Shapes::infer(&flow, &root, layout, lanes, source);
        root.merge_divergent_tails(&shapes);
        Self { flow, root, shapes }
    }
}
