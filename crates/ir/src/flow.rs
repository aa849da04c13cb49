//! Dominators and natural loops.

use crate::{Block, Value};
use std::collections::{HashMap, HashSet};

/// A snapshot of the control flow between a function's reachable blocks. Asking about any other block panics.
pub struct ControlFlow<'c> {
    /// In reverse post-order. The other lists are indexed by a block's place here.
    blocks: Vec<Block<'c>>,
    places: HashMap<Block<'c>, usize>,
    predecessors: Vec<Vec<usize>>,
    /// The entry block is its own.
    immediate_dominators: Vec<usize>,
    /// Where each block's subtree lies in [`Self::dominator_order`].
    subtrees: Vec<std::ops::Range<usize>>,
    /// The header of the innermost loop that holds each block, not counting a loop that the block heads.
    enclosing_headers: Vec<Option<usize>>,
    is_header: Vec<bool>,
}

fn reverse_post_order(entry: Block<'_>) -> Vec<Block<'_>> {
    let (mut order, mut seen) = (Vec::new(), HashSet::from([entry]));
    let mut path = vec![(entry, entry.successors())];
    while let Some((block, successors)) = path.last_mut() {
        match successors.pop() {
            Some(next) if seen.insert(next) => path.push((next, next.successors())),
            Some(_) => {}
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

/// The iterative algorithm of Cooper, Harvey and Kennedy.
fn immediate_dominators(predecessors: &[Vec<usize>]) -> Vec<usize> {
    const UNKNOWN: usize = usize::MAX;
    let mut dominators = vec![UNKNOWN; predecessors.len()];
    dominators[0] = 0;
    loop {
        let mut changed = false;
        for block in 1..predecessors.len() {
            let known = predecessors[block].iter().copied().filter(|&from| dominators[from] != UNKNOWN);
            let common = known.reduce(|mut left, mut right| {
                while left != right {
                    (left, right) = (left.min(right), dominators[left.max(right)]);
                }
                left
            });
            let common = common.expect("a block follows one of its predecessors");
            changed |= std::mem::replace(&mut dominators[block], common) != common;
        }
        if !changed {
            return dominators;
        }
    }
}

fn subtrees(dominators: &[usize]) -> Vec<std::ops::Range<usize>> {
    let mut sizes = vec![1; dominators.len()];
    for block in (1..dominators.len()).rev() {
        sizes[dominators[block]] += sizes[block];
    }
    let (mut starts, mut next_child) = (vec![0; sizes.len()], vec![1; sizes.len()]);
    for block in 1..sizes.len() {
        starts[block] = next_child[dominators[block]];
        next_child[dominators[block]] += sizes[block];
        next_child[block] = starts[block] + 1;
    }
    starts.into_iter().zip(sizes).map(|(start, size)| start..start + size).collect()
}

impl<'c> ControlFlow<'c> {
    pub fn new(function: Value<'c>) -> Self {
        let blocks = reverse_post_order(function.entry_block().expect("a function with a body"));
        let places: HashMap<_, _> = blocks.iter().enumerate().map(|(place, &block)| (block, place)).collect();
        let mut predecessors = vec![Vec::new(); blocks.len()];
        for (place, block) in blocks.iter().enumerate() {
            block.successors().iter().for_each(|successor| predecessors[places[successor]].push(place));
        }
        let immediate_dominators = immediate_dominators(&predecessors);
        let mut flow = Self {
            subtrees: subtrees(&immediate_dominators),
            enclosing_headers: vec![None; blocks.len()],
            is_header: vec![false; blocks.len()],
            blocks,
            places,
            predecessors,
            immediate_dominators,
        };
        flow.find_loops();
        flow
    }

    /// Walks back from the latches of each header, inner loops first.
    fn find_loops(&mut self) {
        for header in (0..self.blocks.len()).rev() {
            let is_latch = |from: &usize| self.subtrees[header].contains(&self.subtrees[*from].start);
            let mut pending: Vec<_> = self.predecessors[header].iter().copied().filter(is_latch).collect();
            self.is_header[header] = !pending.is_empty();
            while let Some(mut block) = pending.pop() {
                while let Some(outer) = self.enclosing_headers[block] {
                    block = outer;
                }
                if block != header {
                    self.enclosing_headers[block] = Some(header);
                    pending.extend(&self.predecessors[block]);
                }
            }
        }
    }

    /// In reverse post-order.
    pub fn blocks(&self) -> &[Block<'c>] {
        &self.blocks
    }

    /// An order in which forward edges lead forward, and each block is directly followed by those that it dominates.
    pub fn dominator_order(&self) -> Vec<Block<'c>> {
        let mut order = self.blocks.clone();
        order.sort_by_key(|block| self.subtrees[self.places[block]].start);
        order
    }

    /// A block dominates itself.
    pub fn dominates(&self, first: Block<'c>, second: Block<'c>) -> bool {
        self.subtrees[self.places[&first]].contains(&self.subtrees[self.places[&second]].start)
    }

    pub fn immediate_dominator(&self, block: Block<'c>) -> Option<Block<'c>> {
        let place = self.places[&block];
        (place != 0).then(|| self.blocks[self.immediate_dominators[place]])
    }

    pub fn is_loop_header(&self, block: Block<'c>) -> bool {
        self.is_header[self.places[&block]]
    }

    /// The header of the innermost loop that holds `block`, not counting a loop that `block` heads.
    pub fn enclosing_loop(&self, block: Block<'c>) -> Option<Block<'c>> {
        self.enclosing_headers[self.places[&block]].map(|header| self.blocks[header])
    }

    /// The header of the innermost loop that holds `block`.
    pub fn innermost_loop(&self, block: Block<'c>) -> Option<Block<'c>> {
        if self.is_loop_header(block) { Some(block) } else { self.enclosing_loop(block) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Context, Module};

    #[test]
    fn finds_dominators_and_nested_loops() {
        let context = Context::new();
        let text = "define void @f(i1 %c) {
            entry: br label %outer
            outer: br i1 %c, label %inner, label %latch
            inner: br i1 %c, label %inner, label %latch
            latch: br i1 %c, label %outer, label %exit
            exit: ret void
        }";
        let module = Module::parse_text(&context, text).unwrap();
        let function = module.function("f").unwrap();
        let [entry, outer, inner, latch, exit] = function.blocks()[..] else { panic!("five blocks") };
        let flow = ControlFlow::new(function);
        assert_eq!(flow.dominator_order(), [entry, outer, inner, latch, exit]);
        assert_eq!(flow.immediate_dominator(latch), Some(outer));
        assert!(flow.dominates(outer, exit) && !flow.dominates(inner, latch));
        let loops = [entry, outer, inner, latch, exit].map(|block| flow.innermost_loop(block));
        assert_eq!(loops, [None, Some(outer), Some(inner), Some(outer), None]);
        assert_eq!(flow.enclosing_loop(inner), Some(outer));
    }
}
