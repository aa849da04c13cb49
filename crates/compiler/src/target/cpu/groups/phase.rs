//! Copies the code between barriers into loops over vectors.

use super::super::build::{advance, copy, stack_slot};
use super::super::builtin::{Builtin, Markers, intrinsic_called_by};
use super::crossing::{Crossings, Storage, stored_type};
use super::{Body, Position};
use resycl_ir::{Block, Builder, IntPredicate, Module, Value};
use std::collections::{HashMap, HashSet};

/// Stands for the end of the kernel where a phase's number is expected: nothing leads back to phase 0.
const FINISHED: usize = 0;

pub struct Phases<'a, 'c> {
    module: &'a Module<'c>,
    builder: &'a Builder<'c>,
    function: Value<'c>,
    parameters: HashMap<Value<'c>, Value<'c>>,
    crossings: &'a Crossings<'c>,
    /// The variable for each value with [`Storage::Shared`].
    shared: HashMap<Value<'c>, Value<'c>>,
    /// The variable where work-items leave the number of the next phase.
    next_phase: Value<'c>,
}

/// Hints that are about one work-item, and untrue or useless for several.
fn is_dropped(instruction: Value) -> bool {
    const HINTS: [&str; 6] = ["assume", "lifetime.", "invariant.", "experimental.noalias.", "sideeffect", "stack"];
    let is_hint = |name: &str| HINTS.iter().any(|hint| name["llvm.".len()..].starts_with(hint));
    Builtin::called_by(instruction) == Some(Builtin::GroupBarrier)
        || intrinsic_called_by(instruction).is_some_and(|name| is_hint(&name))
}

impl<'a, 'c> Phases<'a, 'c> {
    pub fn new(
        markers: &Markers<'a, 'c>,
        kernel: Value<'c>,
        function: Value<'c>,
        crossings: &'a Crossings<'c>,
    ) -> Self {
        let layout = markers.module.data_layout();
        let mut shared = HashMap::new();
        for &value in crossings.needed.iter().flatten().filter(|value| crossings.storage[value] == Storage::Shared) {
            shared.entry(value).or_insert_with(|| markers.shared_variable(layout.size_of(value.ty())));
        }
        Self {
            module: markers.module,
            builder: markers.builder,
            function,
            parameters: kernel.parameters().into_iter().zip(function.parameters()).collect(),
            crossings,
            shared,
            next_phase: markers.shared_variable(size_of::<u32>() as u64),
        }
    }

    fn phase_started_by(&self, block: Block<'c>) -> Option<usize> {
        self.crossings.starts.iter().position(|&start| start == block)
    }

    /// A phase's blocks, and the phases that may follow it.
    fn explore(&self, phase: usize) -> (HashSet<Block<'c>>, Vec<usize>) {
        let start = self.crossings.starts[phase];
        let (mut blocks, mut pending, mut following) = (HashSet::from([start]), vec![start], Vec::new());
        while let Some(block) = pending.pop() {
            let successors = block.successors();
            following.extend(successors.is_empty().then_some(FINISHED));
            for successor in successors {
                match self.phase_started_by(successor) {
                    Some(next) => following.push(next),
                    None => pending.extend(blocks.insert(successor).then_some(successor)),
                }
            }
        }
        following.sort_unstable();
        following.dedup();
        (blocks, following)
    }

    fn number(&self, phase: usize) -> Value<'c> {
        self.module.context().const_i32(phase as i32)
    }

    /// Runs all phases. `for_each_vector` builds the loop that runs one, unless it is enough to run it for `leader`.
    pub fn emit(&self, leader: Position<'c>, for_each_vector: &dyn Fn(Body<'_, 'c>)) {
        let builder = self.builder;
        let heads: Vec<_> = self.crossings.starts.iter().map(|_| self.function.append_block("")).collect();
        let finished = self.function.append_block("");
        let head = |phase| if phase == FINISHED { finished } else { heads[phase] };
        builder.branch(heads[0]);
        for (phase, &start) in heads.iter().enumerate() {
            let (blocks, following) = self.explore(phase);
            let usual = following.first().copied().unwrap_or(FINISHED);
            builder.position_at_end(start);
            builder.store(self.number(usual), self.next_phase);
            if phase > 0 && blocks.is_subset(&self.crossings.shared_blocks) {
                self.emit_vector(phase, &blocks, start, leader, None);
            } else {
                for_each_vector(&mut |position| {
                    self.emit_vector(phase, &blocks, start, position, self.crossings.running_flag)
                });
            }
            if heads.len() > 1 {
                Markers { module: self.module, builder }.sub_group_barrier();
            }
            let cases: Vec<_> = following.iter().skip(1).map(|&next| (self.number(next), head(next))).collect();
            builder.switch(builder.load(self.number(usual).ty(), self.next_phase), head(usual), &cases);
        }
        builder.position_at_end(finished);
    }

    fn emit_vector(
        &self,
        phase: usize,
        blocks: &HashSet<Block<'c>>,
        before_loop: Block<'c>,
        position: Position<'c>,
        running_flag: Option<u64>,
    ) {
        let builder = self.builder;
        let [prologue, done] = [(); 2].map(|()| self.function.append_block(""));
        let continue_if = |condition| {
            let next = self.function.append_block("");
            builder.branch_if(condition, next, done);
            builder.position_at_end(next);
        };
        continue_if(position.is_active);
        let running = running_flag.map(|offset| {
            let byte = self.module.context().i8();
            let flag = item_address(builder, position, offset, 1);
            if phase > 0 {
                continue_if(builder.icmp(IntPredicate::Ne, builder.load(byte, flag), byte.zero()));
            }
            builder.store(byte.zero(), flag);
            flag
        });
        builder.branch(prologue);

        let order: Vec<_> =
            self.crossings.flow.blocks().iter().copied().filter(|block| blocks.contains(block)).collect();
        let copies: HashMap<_, _> = order.iter().map(|&block| (block, self.function.append_block(""))).collect();
        let to_body = Builder::at_end(prologue).branch(copies[&self.crossings.starts[phase]]);
        let mut copier = Copier {
            phases: self,
            position,
            running,
            before_loop: Builder::before(before_loop.terminator().expect("a branch to the loop")),
            prologue: Builder::before(to_body),
            inherited: self.crossings.needed[phase].iter().copied().collect(),
            blocks: copies,
            done,
            values: HashMap::new(),
            restored: HashMap::new(),
            variables: HashMap::new(),
        };
        order.iter().for_each(|&block| copier.copy_block(block));
        order.iter().for_each(|&block| copier.complete_phis(block));
        builder.position_at_end(done);
    }
}

fn item_address<'c>(builder: &Builder<'c>, position: Position<'c>, offset: u64, size: u64) -> Value<'c> {
    let start = builder.byte_offset(position.state, builder.context().const_i64(offset as i64));
    advance(builder, start, position.lane, size as i64)
}

/// Copies one phase.
struct Copier<'a, 'c> {
    phases: &'a Phases<'a, 'c>,
    position: Position<'c>,
    /// The address of the flag that says that the work-item has not returned.
    running: Option<Value<'c>>,
    before_loop: Builder<'c>,
    prologue: Builder<'c>,
    /// The values from earlier phases. The phase may be in a loop and define them anew, so they live in `variables`.
    inherited: HashSet<Value<'c>>,
    blocks: HashMap<Block<'c>, Block<'c>>,
    done: Block<'c>,
    values: HashMap<Value<'c>, Value<'c>>,
    restored: HashMap<Value<'c>, Value<'c>>,
    variables: HashMap<Value<'c>, Value<'c>>,
}

impl<'c> Copier<'_, 'c> {
    fn position_of(&self, builder: &Builder<'c>, call: Value<'c>) -> Option<Value<'c>> {
        let value = self.position.get(Builtin::called_by(call)?)?;
        Some(builder.trunc(value, call.ty()))
    }

    /// Where a value is kept in the vector's state, and its stride if only lane 0's is.
    fn place(&self, builder: &Builder<'c>, value: Value<'c>) -> Option<(Value<'c>, i64)> {
        let size = || self.phases.module.data_layout().size_of(stored_type(value.ty()));
        match self.phases.crossings.storage[&value] {
            Storage::PerVector { offset, stride } => Some((item_address(builder, self.position, offset, 0), stride)),
            Storage::PerItem { offset, .. } => Some((item_address(builder, self.position, offset, size()), 0)),
            Storage::Recomputed | Storage::Shared => None,
        }
    }

    fn save(&mut self, value: Value<'c>) {
        let builder = self.phases.builder;
        if let Some((address, stride)) = self.place(builder, value) {
            let value = advance(builder, self.get(builder, value), self.position.lane, -stride);
            builder.store(builder.zext(value, stored_type(value.ty())), address);
        } else if let Some(&variable) = self.phases.shared.get(&value) {
            builder.store(self.get(builder, value), variable);
        }
    }

    /// What a value was when the phase began.
    fn restore(&mut self, value: Value<'c>) -> Value<'c> {
        if !value.is_instruction() {
            return self.phases.parameters.get(&value).copied().unwrap_or(value);
        }
        if let Some(&restored) = self.restored.get(&value) {
            return restored;
        }
        let restored = match self.phases.crossings.storage[&value] {
            // The first vector overwrites the variable before the last has started.
            Storage::Shared => self.before_loop.load(value.ty(), self.phases.shared[&value]),
            Storage::Recomputed => self.position_of(&self.prologue, value).unwrap_or_else(|| {
                let operands: Vec<_> = value.operands().into_iter().map(|operand| self.restore(operand)).collect();
                copy(&self.prologue, value, |index, _| operands[index])
            }),
            storage => {
                let builder = &self.prologue;
                let (address, stride) = self.place(builder, value).expect("a value in the vector's state");
                let kept = builder.trunc(builder.load(stored_type(value.ty()), address), value.ty());
                match storage {
                    Storage::PerItem { likely_stride: Some(stride), .. } => {
                        Markers { module: self.phases.module, builder }.expect_stride(kept, stride)
                    }
                    _ => advance(builder, kept, self.position.lane, stride),
                }
            }
        };
        self.restored.insert(value, restored);
        restored
    }

    fn variable(&mut self, value: Value<'c>) -> Value<'c> {
        self.variables.get(&value).copied().unwrap_or_else(|| {
            let (variable, restored) = (stack_slot(self.phases.function, value.ty()), self.restore(value));
            self.prologue.store(restored, variable);
            self.variables.insert(value, variable);
            variable
        })
    }

    fn get(&mut self, builder: &Builder<'c>, value: Value<'c>) -> Value<'c> {
        if self.inherited.contains(&value) {
            return builder.load(value.ty(), self.variable(value));
        }
        match value.as_block() {
            Some(block) => self.blocks[&block].as_value(),
            None if value.is_instruction() => self.values.get(&value).copied().unwrap_or(value.ty().poison()),
            None => self.restore(value),
        }
    }

    fn define(&mut self, value: Value<'c>, result: Value<'c>) {
        self.values.insert(value, result);
        if self.inherited.contains(&value) {
            self.phases.builder.store(result, self.variable(value));
        }
    }

    fn copy_block(&mut self, block: Block<'c>) {
        let builder = self.phases.builder;
        builder.position_at_end(self.blocks[&block]);
        let phis: Vec<_> = block.phis().into_iter().map(|phi| (phi, builder.phi(phi.ty(), &[]))).collect();
        phis.iter().for_each(|&(phi, result)| self.define(phi, result));
        for instruction in block.instructions().into_iter().skip(phis.len()).filter(|&next| !is_dropped(next)) {
            if instruction.is_terminator() && self.leave(block) {
                continue;
            }
            let result = self.position_of(builder, instruction).unwrap_or_else(|| {
                let result = copy(builder, instruction, |_, operand| self.get(builder, operand));
                for kind in ["noalias", "alias.scope"] {
                    result.set_metadata(kind, None);
                }
                result
            });
            self.define(instruction, result);
        }
    }

    /// Ends a block if it ends the phase, and returns whether it does.
    fn leave(&mut self, block: Block<'c>) -> bool {
        let Phases { builder, crossings, next_phase, .. } = *self.phases;
        match block.successors().first().map(|&successor| self.phases.phase_started_by(successor)) {
            Some(None) => return false,
            None => {}
            Some(Some(next)) => {
                for &value in &crossings.needed[next] {
                    if value.block().is_some_and(|block| self.blocks.contains_key(&block)) {
                        self.save(value);
                    }
                }
                self.running.inspect(|&flag| _ = builder.store(builder.context().i8().const_int(1), flag));
                builder.store(self.phases.number(next), next_phase);
            }
        }
        builder.branch(self.done);
        true
    }

    fn complete_phis(&mut self, block: Block<'c>) {
        for phi in block.phis() {
            for (value, from) in phi.incoming() {
                if let Some(&from) = self.blocks.get(&from) {
                    let value = self.get(&Builder::before(from.terminator().expect("a finished block")), value);
                    self.values[&phi].add_incoming(value, from);
                }
            }
        }
    }
}
