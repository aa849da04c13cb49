//! Copies a kernel's body for several work-items at once: an instruction of each in turn, or one for all of them.

use super::dependence::Dependences;
use crate::target::gpu::geometry::Geometry;
use resycl_ir::{Block, Builder, IntPredicate, Opcode, Value};
use std::collections::HashMap;

pub struct Together<'a, 'c> {
    dependences: &'a Dependences<'c>,
    items: &'a [Geometry<'c>],
    /// Where to go when the work-items disagree on a branch.
    apart: Block<'c>,
    /// For each work-item, the copy of each instruction and block.
    copies: Vec<HashMap<Value<'c>, Value<'c>>>,
    /// The block that holds the copy of each block's terminator.
    ends: HashMap<Block<'c>, Block<'c>>,
}

impl<'a, 'c> Together<'a, 'c> {
    /// `blocks` are in reverse post-order. Returns the copy of the first.
    pub fn copy(
        blocks: &[Block<'c>],
        dependences: &'a Dependences<'c>,
        items: &'a [Geometry<'c>],
        apart: Block<'c>,
    ) -> Block<'c> {
        let starts: Vec<_> = blocks.iter().map(|_| apart.function().append_block("together")).collect();
        let labels = blocks.iter().zip(&starts).map(|(old, new)| (old.as_value(), new.as_value())).collect();
        let mut together = Self { dependences, items, apart, copies: vec![labels; items.len()], ends: HashMap::new() };
        for (&block, &start) in blocks.iter().zip(&starts) {
            let builder = Builder::at_end(start);
            block.instructions().into_iter().for_each(|instruction| together.copy_instruction(&builder, instruction));
            together.ends.insert(block, builder.block());
        }
        blocks.iter().flat_map(|block| block.phis()).for_each(|phi| together.complete(phi));
        starts[0]
    }

    fn of_item(&self, item: usize, original: Value<'c>) -> Value<'c> {
        self.copies[item].get(&original).copied().unwrap_or(original)
    }

    fn copies_needed(&self, original: Value<'c>) -> usize {
        if self.dependences.varies(original) && !original.is_terminator() { self.items.len() } else { 1 }
    }

    fn copy_instruction(&mut self, builder: &Builder<'c>, original: Value<'c>) {
        if let Some(condition) = original.condition().filter(|&condition| self.dependences.varies(condition)) {
            self.part_unless_agreed(builder, condition);
        }
        for item in 0..self.items.len() {
            let copy = if item >= self.copies_needed(original) {
                self.of_item(0, original)
            } else if original.is(Opcode::Phi) {
                builder.phi(original.ty(), &[])
            } else if let Some(value) = self.items[item].resolve(original) {
                value
            } else {
                let copy = builder.insert(original.clone_instruction());
                for (index, operand) in original.operands().into_iter().enumerate() {
                    copy.set_operand(index, self.of_item(item, operand));
                }
                copy
            };
            self.copies[item].insert(original, copy);
        }
    }

    fn part_unless_agreed(&self, builder: &Builder<'c>, condition: Value<'c>) {
        let agrees = |item| builder.icmp(IntPredicate::Eq, self.of_item(0, condition), self.of_item(item, condition));
        let all_agree = (2..self.items.len()).fold(agrees(1), |so_far, item| builder.and(so_far, agrees(item)));
        let agreed = self.apart.function().append_block("agreed");
        builder.branch_if(all_agree, agreed, self.apart);
        builder.position_at_end(agreed);
    }

    fn complete(&self, phi: Value<'c>) {
        for item in 0..self.copies_needed(phi) {
            for (value, from) in phi.incoming() {
                if let Some(&end) = self.ends.get(&from) {
                    self.of_item(item, phi).add_incoming(self.of_item(item, value), end);
                }
            }
        }
    }
}
