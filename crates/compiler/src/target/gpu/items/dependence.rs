//! How a kernel's values differ between work-items that take the same path through it.

use resycl_ir::{Opcode, Value};
use std::collections::HashMap;

/// Each one includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Dependence {
    #[default]
    Uniform,
    /// Neighbours have nearby values.
    Consecutive,
    /// Any function of the id.
    Computed,
    /// Comes from memory that depends on the id.
    Loaded,
}

/// The most that an index may be scaled by and stay [`Dependence::Consecutive`].
const NEARBY: u64 = 4;

pub struct Dependences<'c>(HashMap<Value<'c>, Dependence>);

impl<'c> Dependences<'c> {
    /// The work-items differ in the results of these builtins on this axis.
    pub fn new(instructions: &[Value<'c>], builtins: &[&str], axis: usize) -> Self {
        let mut known = Self(HashMap::new());
        let mut pending: Vec<_> = instructions.iter().copied().filter(|&call| reads(call, builtins, axis)).collect();
        known.0.extend(pending.iter().map(|&id| (id, Dependence::Consecutive)));
        while let Some(changed) = pending.pop() {
            for user in changed.users() {
                let dependence = known.derive(user);
                if dependence > known.of(user) {
                    known.0.insert(user, dependence);
                    pending.push(user);
                }
            }
        }
        known
    }

    pub fn of(&self, value: Value<'c>) -> Dependence {
        self.0.get(&value).copied().unwrap_or_default()
    }

    pub fn varies(&self, value: Value<'c>) -> bool {
        self.of(value) != Dependence::Uniform
    }

    /// For an instruction with an operand that varies.
    fn derive(&self, instruction: Value<'c>) -> Dependence {
        use Opcode::*;
        let constant = || instruction.operand(1).as_u64();
        let least = match instruction.opcode() {
            Some(Load) => Dependence::Loaded,
            Some(Add | Sub | Or | GetElementPtr | Trunc | ZExt | SExt | Phi | Freeze) => Dependence::Consecutive,
            // Indices are clamped with these.
            Some(ICmp | Select | Call) => Dependence::Consecutive,
            Some(Mul) if constant().is_some_and(|factor| factor <= NEARBY) => Dependence::Consecutive,
            Some(Shl) if constant().is_some_and(|bits| bits <= NEARBY.ilog2().into()) => Dependence::Consecutive,
            // A sign extension in place is two shifts, and so is a zero extension a mask.
            Some(Shl | AShr) if constant().is_some_and(|bits| (28..=32).contains(&bits)) => Dependence::Consecutive,
            Some(And) if constant().is_some() => Dependence::Consecutive,
            _ => Dependence::Computed,
        };
        instruction.operands().into_iter().map(|operand| self.of(operand)).fold(least, Dependence::max)
    }
}

/// Whether this is a call of one of these builtins for this axis.
pub fn reads(call: Value, builtins: &[&str], axis: usize) -> bool {
    let name = call.callee().map(Value::name).unwrap_or_default();
    name.strip_prefix(crate::names::BUILTIN_PREFIX).is_some_and(|name| builtins.contains(&name))
        && call.operand(0).as_u64() == Some(axis as u64)
}
