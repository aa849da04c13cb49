//! Control flow as a tree of loops and single-exit regions.
//!
//! The members of each form an acyclic graph. Lanes that part inside a region meet again at its exit, so divergence
//! never affects more than the innermost region that holds it.

use super::Shapes;
use resycl_ir::{Block, ControlFlow};
use std::collections::{HashMap, VecDeque};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Block,
    Region,
    Loop,
}

pub struct Node<'c> {
    pub kind: Kind,
    pub entry: Block<'c>,
    /// In [`ControlFlow::dominator_order`], so the first is at the entry.
    pub members: Vec<Node<'c>>,
    /// The distinct blocks that control leaves for.
    pub exits: Vec<Block<'c>>,
    /// In instructions.
    pub size: usize,
}

impl<'c> Node<'c> {
    pub(super) fn root(flow: &ControlFlow<'c>) -> Self {
        let mut levels: HashMap<Option<Block>, VecDeque<Node>> = HashMap::new();
        for block in flow.dominator_order().into_iter().rev() {
            prepend(levels.entry(flow.innermost_loop(block)).or_default(), Self::block(block), flow);
            if flow.is_loop_header(block) {
                let body = levels.remove(&Some(block)).unwrap_or_default();
                prepend(levels.entry(flow.enclosing_loop(block)).or_default(), Self::of(Kind::Loop, body.into()), flow);
            }
        }
        Self::of(Kind::Region, levels.remove(&None).unwrap_or_default().into())
    }

    fn block(block: Block<'c>) -> Self {
        let mut exits = block.successors();
        exits.dedup();
        Self { kind: Kind::Block, entry: block, members: Vec::new(), exits, size: block.instructions().len() }
    }

    fn of(kind: Kind, members: Vec<Self>) -> Self {
        let mut exits = Vec::new();
        members.iter().for_each(|member| member.follow(&mut exits));
        let entry = members[0].entry;
        exits.retain(|&exit| exit != entry);
        Self { kind, entry, exits, size: members.iter().map(|member| member.size).sum(), members }
    }

    /// Updates the targets of the edges that are open, in a walk over a graph's members.
    fn follow(&self, open: &mut Vec<Block<'c>>) {
        open.retain(|&target| target != self.entry && !self.exits.contains(&target));
        open.extend(&self.exits);
    }

    /// Whether lanes that enter together may leave for different blocks.
    pub fn splits(&self, shapes: &Shapes<'c>) -> bool {
        self.exits.len() > 1
            && match self.entry.terminator().and_then(|branch| branch.condition()) {
                Some(condition) if self.kind == Kind::Block => !shapes.of(condition).is_uniform(),
                _ => self.is_divergent(shapes),
            }
    }

    /// Whether lanes may take different paths between the members.
    pub fn is_divergent(&self, shapes: &Shapes<'c>) -> bool {
        self.members.iter().any(|member| member.splits(shapes))
    }

    /// This node and all below it.
    pub fn descendants(&self) -> Vec<&Self> {
        let (mut found, mut next) = (vec![self], 0);
        while let Some(&node) = found.get(next) {
            found.extend(&node.members);
            next += 1;
        }
        found
    }

    /// The blocks where lanes may arrive along different edges or in different iterations.
    pub(super) fn joins(&self, shapes: &Shapes<'c>) -> Vec<Block<'c>> {
        let mut joins = Vec::new();
        for graph in self.descendants().into_iter().filter(|node| node.is_divergent(shapes)) {
            let mut reached = std::collections::HashSet::new();
            joins.extend(graph.members.iter().flat_map(|member| &member.exits).filter(|&&exit| !reached.insert(exit)));
            joins.extend(&graph.exits);
        }
        joins
    }

    /// Dissolves each divergent region that ends where the divergent region around it does. Then nested tests such as
    /// bounds checks share one masked copy of the code that they guard.
    pub(super) fn merge_divergent_tails(&mut self, shapes: &Shapes<'c>) {
        self.members.iter_mut().for_each(|member| member.merge_divergent_tails(shapes));
        if self.kind != Kind::Region || !self.is_divergent(shapes) {
            return;
        }
        for member in std::mem::take(&mut self.members) {
            if member.kind == Kind::Region && member.exits == self.exits && member.is_divergent(shapes) {
                self.members.extend(member.members);
            } else {
                self.members.push(member);
            }
        }
    }
}

/// Puts `node` before the rest of its graph, inside the smallest region that it starts, if there is one.
fn prepend<'c>(graph: &mut VecDeque<Node<'c>>, node: Node<'c>, flow: &ControlFlow<'c>) {
    let (entry, mut open) = (node.entry, node.exits.clone());
    let length = (open.len() > 1).then(|| {
        let mut inside = graph.iter().take_while(|next| flow.dominates(entry, next.entry) && !next.exits.is_empty());
        inside.position(|next| {
            next.follow(&mut open);
            open.len() == 1
        })
    });
    graph.push_front(node);
    if let Some(last) = length.flatten() {
        let members = graph.drain(..last + 2).collect();
        graph.push_front(Node::of(Kind::Region, members));
    }
}
