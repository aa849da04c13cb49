//! How a value differs between the active lanes of a vector.

use super::rule::{Rule, Rules};
use super::{Builtin, Node};
use resycl_ir::{ControlFlow, DataLayout, Opcode, Value};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Lane `n` holds `base + n * stride`, in wrapping arithmetic. Strides of pointers are in bytes.
    Strided(i64),
    /// The same, whenever a cheap scalar test, the *guard*, passes.
    Likely(i64),
    Varying,
}

impl Shape {
    pub const UNIFORM: Self = Self::Strided(0);

    pub fn is_uniform(self) -> bool {
        self == Self::UNIFORM
    }

    pub fn is_exact(self) -> bool {
        matches!(self, Self::Strided(_))
    }

    pub fn stride(self) -> Option<i64> {
        match self {
            Self::Strided(stride) | Self::Likely(stride) => Some(stride),
            Self::Varying => None,
        }
    }

    /// The most that holds for both.
    fn meet(self, other: Self) -> Self {
        match self.stride() {
            _ if self == other => self,
            Some(stride) if other.stride() == Some(stride) => Self::Likely(stride),
            _ => Self::Varying,
        }
    }
}

#[derive(Default)]
pub struct Shapes<'c> {
    shapes: HashMap<Value<'c>, Shape>,
    rules: HashMap<Value<'c>, Rule<'c>>,
}

impl<'c> Shapes<'c> {
    /// Starts from the hope that all is uniform, and weakens shapes until they agree with each other.
    pub(super) fn infer(
        flow: &ControlFlow<'c>,
        root: &Node<'c>,
        layout: &DataLayout,
        lanes: u32,
        source: &dyn Fn(Builtin) -> Shape,
    ) -> Self {
        let instructions: Vec<_> = flow.blocks().iter().flat_map(|block| block.instructions()).collect();
        let (mut known, mut joins) = (Self::default(), HashSet::new());
        loop {
            let mut changed = false;
            for &instruction in &instructions {
                let old = known.shapes.get(&instruction).copied();
                if old == Some(Shape::Varying) || instruction.is_terminator() {
                    continue;
                }
                let shape = if !instruction.is(Opcode::Phi) {
                    let (shape, rule) = Rules { shapes: &known, layout, lanes, source }.apply(instruction);
                    known.rules.insert(instruction, rule);
                    shape
                } else if instruction.block().is_some_and(|block| joins.contains(&block)) {
                    Shape::Varying
                } else {
                    known.meet_of_inputs(instruction)
                };
                let shape = old.map_or(shape, |old| old.meet(shape));
                changed |= known.shapes.insert(instruction, shape) != Some(shape);
            }
            if !changed {
                return known;
            }
            joins.extend(root.joins(&known));
        }
    }

    fn meet_of_inputs(&self, phi: Value<'c>) -> Shape {
        let inputs = phi.operands().into_iter().filter(|input| !input.is_undefined());
        let known = inputs.filter(|input| !input.is_instruction() || self.shapes.contains_key(input));
        known.map(|input| self.of(input)).reduce(Shape::meet).unwrap_or(Shape::UNIFORM)
    }

    pub fn of(&self, value: Value<'c>) -> Shape {
        self.shapes.get(&value).copied().unwrap_or(Shape::UNIFORM)
    }

    /// How to compute the base and guard of an instruction that has a stride and is no phi.
    pub fn rule(&self, instruction: Value<'c>) -> &Rule<'c> {
        &self.rules[&instruction]
    }
}
