//! Where the new function keeps the source function's values.

use super::super::analysis::{Analysis, Shape};
use super::{Mask, Variable, Vectoriser};
use resycl_ir::{Block, Opcode, Type, Value};
use std::collections::{HashMap, HashSet};

/// One way to hold a source value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Wide,
    /// What lane 0 holds, or would hold if it were active.
    Base,
    /// Whether the base and the stride describe all active lanes.
    Guard,
}

impl Form {
    fn held_for(shape: Shape) -> &'static [Self] {
        match shape {
            Shape::Strided(_) => &[Self::Base],
            Shape::Likely(_) => &[Self::Wide, Self::Base, Self::Guard],
            Shape::Varying => &[Self::Wide],
        }
    }
}

type Key<'c> = (Value<'c>, Form);

pub struct Values<'c> {
    parameters: HashMap<Value<'c>, Value<'c>>,
    /// The values that are needed outside their own block.
    exported: HashSet<Value<'c>>,
    /// The results of the source block that is being emitted.
    current: HashMap<Key<'c>, Value<'c>>,
    /// Wide values that a rare path has computed again for itself.
    pub recomputed: HashMap<Value<'c>, Value<'c>>,
    variables: HashMap<Key<'c>, Variable<'c>>,
    /// What the edges into a block have assigned to its phis.
    incoming: HashMap<Key<'c>, Variable<'c>>,
}

impl<'c> Values<'c> {
    pub fn new(source: Value<'c>, function: Value<'c>, analysis: &Analysis<'c>) -> Self {
        let mut pending = Vec::new();
        for user in source.instructions() {
            let uses = if user.is(Opcode::Phi) {
                user.incoming().into_iter().map(|(value, from)| (value, Some(from))).collect()
            } else {
                user.operands().into_iter().map(|value| (value, user.block())).collect::<Vec<_>>()
            };
            pending.extend(uses.into_iter().filter(|&(value, block)| value.block() != block).map(|(value, _)| value));
        }
        // A user of a value with a stride may look through it, at its operands.
        let mut exported = HashSet::new();
        while let Some(value) = pending.pop() {
            let is_transparent =
                !value.is(Opcode::Phi) && !matches!(analysis.shapes.of(value), Shape::UNIFORM | Shape::Varying);
            if value.is_instruction() && exported.insert(value) && is_transparent {
                pending.extend(value.operands());
            }
        }
        Self {
            parameters: source.parameters().into_iter().zip(function.parameters()).collect(),
            exported,
            current: HashMap::new(),
            recomputed: HashMap::new(),
            variables: HashMap::new(),
            incoming: HashMap::new(),
        }
    }
}

impl<'c> Vectoriser<'_, 'c> {
    fn form_type(&self, (value, form): Key<'c>) -> Type<'c> {
        match form {
            Form::Wide => self.wide_type(value.ty()),
            Form::Base => value.ty(),
            Form::Guard => self.context.i1(),
        }
    }

    fn get(&self, value: Value<'c>, form: Form) -> Value<'c> {
        match (form, self.shape(value)) {
            (Form::Wide, Shape::Strided(stride)) => self.progression(self.base(value), stride),
            (Form::Guard, Shape::Strided(_)) => self.context.const_bool(true),
            _ if !value.is_instruction() => self.values.parameters.get(&value).copied().unwrap_or(value),
            _ => self
                .values
                .current
                .get(&(value, form))
                .copied()
                .unwrap_or_else(|| self.read(self.values.variables[&(value, form)])),
        }
    }

    pub(super) fn wide(&self, value: Value<'c>) -> Value<'c> {
        self.values.recomputed.get(&value).copied().unwrap_or_else(|| self.get(value, Form::Wide))
    }

    pub(super) fn base(&self, value: Value<'c>) -> Value<'c> {
        self.get(value, Form::Base)
    }

    pub(super) fn guard(&self, value: Value<'c>) -> Value<'c> {
        self.get(value, Form::Guard)
    }

    /// A scalar if the value is uniform, and otherwise its wide form.
    pub(super) fn scalar_or_wide(&self, value: Value<'c>) -> Value<'c> {
        if self.shape(value).is_uniform() { self.base(value) } else { self.wide(value) }
    }

    pub(super) fn define(&mut self, value: Value<'c>, form: Form, result: Value<'c>) {
        let key = (value, form);
        self.values.current.insert(key, result);
        if self.values.exported.contains(&value) {
            let variable = self.values.variables.get(&key).copied().unwrap_or_else(|| self.new_variable(result.ty()));
            self.values.variables.insert(key, variable);
            self.write(variable, result);
        }
    }

    /// The variables through which a block's phis get their values.
    fn incoming(&mut self, block: Block<'c>) -> Vec<(Key<'c>, Variable<'c>)> {
        let forms = |phi| Form::held_for(self.shape(phi)).iter().map(move |&form| (phi, form));
        let keys: Vec<_> = block.phis().into_iter().flat_map(forms).collect();
        let with_variable = |key| {
            let variable = self.values.incoming.get(&key).copied();
            let variable = variable.unwrap_or_else(|| self.new_variable(self.form_type(key)));
            self.values.incoming.insert(key, variable);
            (key, variable)
        };
        keys.into_iter().map(with_variable).collect()
    }

    pub(super) fn enter_block(&mut self, block: Block<'c>) {
        self.values.current.clear();
        for ((phi, form), variable) in self.incoming(block) {
            self.define(phi, form, self.read(variable));
        }
    }

    /// Ends the lives of the values that were assigned to a block's phis, so that no loop carries them needlessly.
    pub(super) fn forget_incoming(&mut self, block: Block<'c>) {
        for (_, variable) in self.incoming(block) {
            self.write(variable, variable.ty.poison());
        }
    }

    /// Assigns to the phis of `to`, for the lanes that take an edge.
    pub(super) fn take_edge(&mut self, from: Block<'c>, to: Block<'c>, mask: Mask<'c>) {
        for ((phi, form), variable) in self.incoming(to) {
            let input = phi.incoming_from(from).expect("a phi has a value for each edge");
            let mut value = self.get(input, form);
            // All lanes that enter a loop's header take the same edge.
            if let Mask::Partial(lanes) = mask
                && self.shape(phi) == Shape::Varying
                && !self.analysis.flow.is_loop_header(to)
            {
                value = self.blend(lanes, value, self.read(variable));
            }
            self.write(variable, value);
        }
    }
}
