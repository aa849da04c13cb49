//! Which argument each memory access goes through, and what LLVM may assume when the arguments do not overlap.

use super::fields::Fields;
use super::is_builtin;
use resycl_image::specialisation::Pointer;
use resycl_ir::{AtomicOrdering, ControlFlow, Opcode, Value};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// The runtime compares each pair of pointers at each launch.
const MAX_POINTERS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Memory {
    Local,
    /// All the arguments' arrays that may overlap each other.
    Shared,
    /// What the pointer at this offset leads to.
    Argument(u32),
}

/// The accesses whose memory is known, in an order in which only loops lead back. The rest may touch anything.
pub struct Accesses<'c>(Vec<(Value<'c>, BTreeSet<Memory>)>);

fn memories_of<'c>(pointer: Value<'c>, offsets: &HashMap<Value<'c>, u32>) -> Option<BTreeSet<Memory>> {
    let (mut seen, mut pending, mut memories) = (HashSet::new(), vec![pointer], BTreeSet::new());
    while let Some(pointer) = pending.pop() {
        match pointer.opcode()? {
            _ if !seen.insert(pointer) => {}
            Opcode::GetElementPtr | Opcode::AddrSpaceCast => pending.push(pointer.operand(0)),
            Opcode::Phi => pending.extend(pointer.operands()),
            Opcode::Select => pending.extend(&pointer.operands()[1..]),
            _ if is_builtin(pointer, "local_memory") => _ = memories.insert(Memory::Local),
            _ => _ = memories.insert(Memory::Argument(*offsets.get(&pointer)?)),
        }
    }
    Some(memories)
}

impl<'c> Accesses<'c> {
    pub fn find(fields: &Fields<'c>, flow: &ControlFlow<'c>) -> Self {
        let offsets = fields.0.iter().map(|field| (field.load, field.offset)).collect();
        let instructions = flow.blocks().iter().flat_map(|block| block.instructions());
        Self(
            instructions
                .filter_map(|access| Some((access, memories_of(access.accessed_pointer()?, &offsets)?)))
                .collect(),
        )
    }

    fn pointers(&self) -> Vec<Pointer> {
        let mut written = BTreeMap::new();
        for (access, memories) in &self.0 {
            for memory in memories {
                if let &Memory::Argument(offset) = memory {
                    *written.entry(offset).or_default() |= !access.is(Opcode::Load);
                }
            }
        }
        written.into_iter().map(|(offset, is_written)| Pointer { offset, is_written }).collect()
    }

    /// Overlap matters if a write repeats, is atomic, or comes before a read.
    pub fn worth_separating(&self, flow: &ControlFlow<'c>) -> Vec<Pointer> {
        let global = self.0.iter().filter(|(_, memories)| !memories.contains(&Memory::Local));
        let matters = global.skip_while(|(access, _)| access.is(Opcode::Load)).any(|(access, _)| {
            !access.is(Opcode::Store) || access.block().is_some_and(|block| flow.innermost_loop(block).is_some())
        });
        Some(self.pointers()).filter(|pointers| matters && pointers.len() <= MAX_POINTERS).unwrap_or_default()
    }

    /// Whether all that the kernel writes is known, and it cannot learn what others write meanwhile.
    fn is_closed(&self, kernel: Value<'c>) -> bool {
        let known: HashSet<_> = self.0.iter().map(|&(access, _)| access).collect();
        kernel.instructions().into_iter().all(|next| match next.opcode() {
            Some(Opcode::Fence) => false,
            _ if next.is_atomic() && next.ordering() != AtomicOrdering::Monotonic => false,
            Some(Opcode::Call) => {
                next.callee().is_some() && next.arguments().iter().all(|argument| !argument.ty().is_pointer())
            }
            Some(Opcode::Store | Opcode::AtomicRMW | Opcode::AtomicCmpXchg) => known.contains(&next),
            _ => true,
        })
    }

    /// Gives each separate memory an alias scope, and marks the loads from arrays that never change.
    pub fn mark(&self, kernel: Value<'c>, separate: &[Pointer]) {
        let (context, is_closed) = (kernel.context(), self.is_closed(kernel));
        let are_separate = !separate.is_empty() && self.pointers() == separate;
        let written = separate.iter().filter(|pointer| are_separate && pointer.is_written);
        let separate = written.map(|pointer| Memory::Argument(pointer.offset)).chain([Memory::Local, Memory::Shared]);
        let domain = context.self_referential_node(&[]);
        let scopes: BTreeMap<_, _> =
            separate.map(|memory| (memory, context.self_referential_node(&[domain]))).collect();
        for (access, memories) in &self.0 {
            let own: Vec<_> =
                memories.iter().map(|memory| *scopes.get(memory).unwrap_or(&scopes[&Memory::Shared])).collect();
            let is_plain = !access.is_atomic() && !access.is_volatile();
            if are_separate && is_closed && is_plain && own.iter().all(|&scope| scope == scopes[&Memory::Shared]) {
                access.set_metadata("invariant.load", Some(context.metadata_node(&[])));
            }
            let others = scopes.values().copied().filter(|scope| !own.contains(scope)).collect();
            for (kind, mut list) in [("alias.scope", own), ("noalias", others)] {
                list.extend(access.metadata(kind).into_iter().flat_map(Value::metadata_operands));
                access.set_metadata(kind, Some(context.metadata_node(&list)));
            }
        }
    }
}
