//! Control flow.
//!
//! While all active lanes agree, a graph is emitted with real branches: its *coherent* form. A divergent graph also
//! has a *linear* form, which runs every member in turn under a mask and skips those that no lane reaches. Where both
//! are emitted, the coherent form tests each divergent branch, and jumps into the linear form if the lanes disagree.

use super::super::analysis::{Kind, Node, Shape};
use super::super::builtin::is_pure_call;
use super::{Mask, Variable, Vectoriser};
use resycl_ir::{Block, Opcode, Value};
use std::collections::HashMap;

/// The new block that stands for each source block that control can leave for.
type Targets<'c> = HashMap<Block<'c>, Block<'c>>;

/// The mask of the lanes that have reached each source block. Lanes that go elsewhere need no record.
type Arrivals<'c> = HashMap<Block<'c>, Variable<'c>>;

/// A graph's linear form.
struct Linear<'c> {
    arrivals: Arrivals<'c>,
    /// The block before each member, and one after the last.
    steps: Vec<Block<'c>>,
}

/// A block with more instructions than this is worth a test that skips it.
const MAX_UNGUARDED_SIZE: usize = 10;

/// Whether a node is cheap, and safe to run for no lanes at all.
fn is_harmless(node: &Node) -> bool {
    use Opcode::*;
    let is_harmless = |instruction: Value| match instruction.opcode() {
        Some(UDiv | SDiv | URem | SRem | FDiv | FRem | Load | Store | AtomicRMW | AtomicCmpXchg | Fence) => false,
        Some(ExtractElement | InsertElement | ShuffleVector) => false,
        Some(Call) => is_pure_call(instruction) && super::instruction::has_vector_form(instruction),
        _ => !instruction.ty().is_vector(),
    };
    node.kind == Kind::Block
        && node.size - node.entry.phis().len() <= MAX_UNGUARDED_SIZE
        && node.entry.instructions().into_iter().all(is_harmless)
}

fn condition(block: Block<'_>) -> Option<Value<'_>> {
    block.terminator()?.condition()
}

impl<'c> Vectoriser<'_, 'c> {
    pub(super) fn emit_function(&mut self) {
        self.emit_together(&self.analysis.root, Mask::Full, &Targets::new());
    }

    /// Emits a node whose lanes all leave for the same block, and branches to that block's target.
    fn emit_together(&mut self, node: &Node<'c>, mask: Mask<'c>, targets: &Targets<'c>) {
        if node.kind == Kind::Block {
            self.emit_block(node.entry, mask);
            return self.branch_together(node, mask, targets);
        }
        if !node.is_divergent(&self.analysis.shapes) {
            return self.emit_coherent(node, mask, targets, None);
        }
        self.emit_divergent(node, mask, &Arrivals::new());
        match node.exits.first() {
            Some(exit) => self.builder.branch(targets[exit]),
            None => self.builder.ret_void(),
        };
    }

    fn branch_together(&mut self, node: &Node<'c>, mask: Mask<'c>, targets: &Targets<'c>) {
        let builder = self.builder;
        let otherwise = condition(node.entry).filter(|_| node.exits.len() > 1).map(|condition| {
            // A harmless block may run for no lanes, and then its condition may be poison.
            let condition = self.base(condition);
            self.continue_if(if mask == Mask::Full { condition } else { builder.freeze(condition) }, false)
        });
        if node.exits.is_empty() {
            builder.ret_void();
        }
        for (&exit, start) in node.exits.iter().zip([Some(builder.block()), otherwise].into_iter().flatten()) {
            builder.position_at_end(start);
            self.take_edge(node.entry, exit, mask);
            builder.branch(targets[&exit]);
        }
    }

    /// Records in `arrivals` where each lane goes from a block that splits.
    fn branch_apart(&mut self, node: &Node<'c>, mask: Mask<'c>, arrivals: &Arrivals<'c>) {
        let taken = self.restrict(mask, self.wide(condition(node.entry).expect("a block that splits has a condition")));
        let edge_masks = [taken, self.builder.xor(self.mask_vector(mask), taken)].map(Mask::Partial);
        for (&exit, edge_mask) in node.exits.iter().zip(edge_masks) {
            self.take_edge(node.entry, exit, edge_mask);
            self.arrive(exit, edge_mask, arrivals);
        }
    }

    fn arrive(&self, block: Block<'c>, mask: Mask<'c>, arrivals: &Arrivals<'c>) {
        if let Some(&arrived) = arrivals.get(&block) {
            self.write(arrived, self.builder.or(self.read(arrived), self.mask_vector(mask)));
        }
    }

    /// Targets for `node` that record the arrival of all its lanes and go on to `next`.
    fn arriving_targets(
        &self,
        node: &Node<'c>,
        mask: Mask<'c>,
        arrivals: &Arrivals<'c>,
        next: Block<'c>,
    ) -> Targets<'c> {
        let resume = self.builder.block();
        let target = |&exit: &Block<'c>| {
            self.builder.position_at_end(self.new_block());
            self.arrive(exit, mask, arrivals);
            self.builder.branch(next);
            (exit, self.builder.block())
        };
        let targets = node.exits.iter().map(target).collect();
        self.builder.position_at_end(resume);
        targets
    }

    /// Starts an iteration of a loop, or a region.
    fn begin_pass(&mut self, graph: &Node<'c>) {
        if graph.kind == Kind::Loop {
            let flow = &self.analysis.flow;
            let blocks = graph.descendants().into_iter().filter(|node| node.kind == Kind::Block).map(|node| node.entry);
            for block in blocks.filter(|&block| flow.enclosing_loop(block) == Some(graph.entry)) {
                self.forget_incoming(block);
            }
        }
    }

    fn emit_coherent(&mut self, graph: &Node<'c>, mask: Mask<'c>, exits: &Targets<'c>, linear: Option<&Linear<'c>>) {
        let mut targets: Targets = graph.exits.iter().map(|exit| (*exit, exits[exit])).collect();
        targets.extend(graph.members.iter().map(|member| (member.entry, self.new_block())));
        self.builder.branch(targets[&graph.entry]);
        for (index, member) in graph.members.iter().enumerate() {
            self.builder.position_at_end(targets[&member.entry]);
            if index == 0 {
                self.begin_pass(graph);
            }
            match linear.filter(|_| member.splits(&self.analysis.shapes)) {
                None => self.emit_together(member, mask, &targets),
                Some(linear) => {
                    if member.kind == Kind::Block {
                        self.emit_tested_block(member, &targets, &linear.arrivals);
                    } else {
                        self.emit_divergent(member, mask, &linear.arrivals);
                    }
                    self.builder.branch(linear.steps[index + 1]);
                }
            }
        }
    }

    /// Emits a block for all lanes, and branches if they agree. Continues where they do not.
    fn emit_tested_block(&mut self, node: &Node<'c>, targets: &Targets<'c>, arrivals: &Arrivals<'c>) {
        let builder = self.builder;
        self.emit_block(node.entry, Mask::Full);
        let condition = condition(node.entry).expect("a block that splits has a condition");
        let (all, none) = if self.shape(condition) == Shape::Varying {
            let taken = self.wide(condition);
            (self.all(taken), builder.not(self.any(taken)))
        } else {
            self.verdicts(condition)
        };
        for (&exit, is_unanimous) in node.exits.iter().zip([all, none]) {
            let otherwise = self.continue_if(is_unanimous, exit != node.exits[0]);
            self.take_edge(node.entry, exit, Mask::Full);
            builder.branch(targets[&exit]);
            builder.position_at_end(otherwise);
        }
        self.with_recomputed(condition, |this| this.branch_apart(node, Mask::Full, arrivals));
    }

    /// Whether to give a divergent graph a coherent form as well: only if its lanes usually agree.
    fn deserves_copy(&self, graph: &Node<'c>, mask: Mask<'c>) -> bool {
        let splitting: Vec<_> = graph.members.iter().filter(|member| member.splits(&self.analysis.shapes)).collect();
        let first = splitting[0];
        mask == Mask::Full
            && graph.size <= self.copy_budget
            && first.kind == Kind::Block
            && condition(first.entry).is_some_and(|condition| self.shape(condition) != Shape::Varying)
            // Several ways into the linear form of a loop would make it irreducible.
            && (graph.kind == Kind::Region || splitting.len() == 1)
    }

    /// Emits a divergent graph, records in `outer` where its lanes leave for, and continues once all have left.
    fn emit_divergent(&mut self, graph: &Node<'c>, mask: Mask<'c>, outer: &Arrivals<'c>) {
        let builder = self.builder;
        let mut arrivals: Arrivals = graph.exits.iter().filter_map(|exit| Some((*exit, *outer.get(exit)?))).collect();
        for member in &graph.members {
            let arrived = self.new_variable(self.mask_type());
            self.write(arrived, arrived.ty.zero());
            arrivals.insert(member.entry, arrived);
        }
        let linear = Linear { arrivals, steps: (0..=graph.members.len()).map(|_| self.new_block()).collect() };
        let (done, entering) = (self.new_block(), linear.arrivals[&graph.entry]);
        let mut first_step = 0;
        let mut first_mask = mask;
        if self.deserves_copy(graph, mask) {
            self.copy_budget -= graph.size;
            let exits = self.arriving_targets(graph, mask, outer, done);
            self.emit_coherent(graph, mask, &exits, Some(&linear));
            if graph.kind == Kind::Region {
                first_step =
                    graph.members.iter().take_while(|member| !member.splits(&self.analysis.shapes)).count() + 1;
            }
        } else {
            self.write(entering, self.mask_vector(mask));
            builder.branch(linear.steps[0]);
        }
        if graph.kind == Kind::Loop {
            builder.position_at_end(linear.steps[0]);
            first_mask = Mask::Partial(self.read(entering));
            graph.members.iter().for_each(|member| self.write(linear.arrivals[&member.entry], entering.ty.zero()));
            self.begin_pass(graph);
        }
        for index in 0..graph.members.len() {
            builder.position_at_end(linear.steps[index]);
            if index < first_step {
                builder.unreachable();
            } else {
                self.emit_step(graph, index, (index == 0).then_some(first_mask), &linear);
            }
        }
        builder.position_at_end(linear.steps[graph.members.len()]);
        if graph.kind == Kind::Loop {
            builder.branch_if(self.any(self.read(entering)), linear.steps[0], done);
        } else {
            builder.branch(done);
        }
        builder.position_at_end(done);
    }

    /// Emits one member of a linear form. `known` is its mask if that is known to have a lane.
    fn emit_step(&mut self, graph: &Node<'c>, index: usize, known: Option<Mask<'c>>, linear: &Linear<'c>) {
        let (builder, member, next) = (self.builder, &graph.members[index], linear.steps[index + 1]);
        let mask = known.unwrap_or_else(|| {
            let lanes = self.read(linear.arrivals[&member.entry]);
            if !is_harmless(member) {
                // If no lane reaches a member, none reaches those that it dominates.
                let is_dominated = |later: &&Node<'c>| self.analysis.flow.dominates(member.entry, later.entry);
                let skipped = graph.members[index..].iter().take_while(is_dominated).count();
                let reached = self.new_block();
                builder.branch_if(self.any(lanes), reached, linear.steps[index + skipped]);
                builder.position_at_end(reached);
            }
            Mask::Partial(lanes)
        });
        if !member.splits(&self.analysis.shapes) {
            return self.emit_together(member, mask, &self.arriving_targets(member, mask, &linear.arrivals, next));
        }
        if member.kind == Kind::Block {
            self.emit_block(member.entry, mask);
            self.branch_apart(member, mask, &linear.arrivals);
        } else {
            self.emit_divergent(member, mask, &linear.arrivals);
        }
        builder.branch(next);
    }

    fn emit_block(&mut self, block: Block<'c>, mask: Mask<'c>) {
        self.enter_block(block);
        if self.analysis.flow.is_loop_header(block) {
            self.forget_incoming(block);
        }
        let records = self.find_records(block);
        let record_of: HashMap<_, _> =
            records.iter().flat_map(|record| record.members().map(move |field| (field, record))).collect();
        for instruction in
            block.instructions().into_iter().filter(|next| !next.is(Opcode::Phi) && !next.is_terminator())
        {
            match record_of.get(&instruction) {
                None => self.emit_instruction(instruction, mask),
                Some(record) if record.leader() == instruction => self.emit_record(record, mask),
                Some(_) => {}
            }
        }
    }
}
