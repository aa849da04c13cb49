//! Walks the call graph from each kernel, refusing what breaks a rule and summing up the rest.

use super::rules::{self, Rules};
use super::{ExtractOptions, attributes};
use crate::names::demangle;
use crate::{Error, Location, Result};
use resycl_image::{Kernel, KernelAttributes, Variable};
use resycl_ir::{Module, Value};
use std::collections::{HashMap, HashSet};

/// The facts of a function together with all that it calls.
#[derive(Clone, Default)]
pub struct Summary {
    pub attributes: KernelAttributes,
    pub crosses_files: bool,
    pub size: u64,
}

pub struct Checker<'a, 'c> {
    module: &'a Module<'c>,
    options: &'a ExtractOptions<'a>,
    rules: Rules<'a, 'c>,
    declared: &'a HashMap<String, KernelAttributes>,
    summaries: HashMap<Value<'c>, Summary>,
    /// The calls from the root down to the instruction in hand. A failed walk leaves it at the culprit.
    chain: Vec<Value<'c>>,
}

impl<'a, 'c> Checker<'a, 'c> {
    pub fn new(
        module: &'a Module<'c>,
        options: &'a ExtractOptions,
        externals: &'a HashSet<String>,
        declared: &'a HashMap<String, KernelAttributes>,
        variables: &[Variable],
    ) -> Self {
        let accepted = variables.iter().filter_map(|variable| module.global(&variable.symbol)).collect();
        let rules = Rules { is_gpu_pass: options.is_gpu_pass, externals, accepted };
        Self { module, options, rules, declared, summaries: HashMap::new(), chain: Vec::new() }
    }

    /// `description` names the root for the user.
    pub fn check(&mut self, root: &str, description: &str) -> Result<Summary> {
        self.walk_from(root).map_err(|problem| self.explain(problem, description))
    }

    /// A type is device-copyable if it is trivially copyable or the user says so. The IR shows neither, but a copy
    /// constructor that needs the host is sure evidence against.
    pub fn check_captures(&mut self, kernel: &Kernel, copy_probe: &str) -> Result<()> {
        if self.walk_from(copy_probe).is_ok() {
            return Ok(());
        }
        let is_capture =
            |name: &String| !name.starts_with("sycl::") && !name.contains("{lambda(") && !name.contains("::$_");
        let constructors = self.chain.iter().filter_map(|call| Some((*call, demangle(&call.callee()?.name()))));
        let Some((call, constructor)) = { constructors }.find(|(_, name)| is_capture(name)) else { return Ok(()) };
        if self.options.trusts_user_types && !constructor.starts_with("std::") {
            return Ok(());
        }
        let parameter = constructor.split_once('(').and_then(|(_, rest)| rest.split_once(" const&"));
        let captured = parameter.map_or(&*constructor, |(name, _)| name);
        let message = format!("the kernel '{}' captures a '{captured}', which is not device-copyable", kernel.name);
        Err(Error::at(location(call), message))
    }

    fn walk_from(&mut self, root: &str) -> Result<Summary, String> {
        self.chain.clear();
        self.module.function(root).map_or(Ok(Summary::default()), |function| self.walk(function))
    }

    fn walk(&mut self, function: Value<'c>) -> Result<Summary, String> {
        if let Some(summary) = self.summaries.get(&function) {
            return Ok(summary.clone());
        }
        let symbol = function.name();
        if self.chain.iter().any(|call| call.function() == Some(function)) {
            return Err(format!("device code cannot be recursive, and '{}' is", demangle(&symbol)));
        }
        let mut summary = Summary {
            attributes: self.declared.get(&symbol).cloned().unwrap_or_default(),
            crosses_files: function.is_declaration() && !rules::is_provided(&symbol),
            size: 0,
        };
        // Clang gives no line to the instructions that store a function's parameters, so the others go first.
        let (located, unlocated): (Vec<_>, Vec<_>) =
            function.instructions().into_iter().partition(|instruction| instruction.debug_location().is_some());
        for instruction in located.into_iter().chain(unlocated) {
            self.chain.push(instruction);
            if let Some(violation) = self.rules.violation(instruction) {
                return Err(format!("device code cannot {violation}"));
            }
            if let Some(callee) = instruction.callee() {
                let callee = self.walk(callee)?;
                attributes::merge(&mut summary.attributes, &callee.attributes)?;
                summary.crosses_files |= callee.crosses_files;
                summary.size = summary.size.saturating_add(callee.size);
            }
            summary.size = summary.size.saturating_add(1);
            self.chain.pop();
        }
        self.summaries.insert(function, summary.clone());
        Ok(summary)
    }

    /// The error is at the user's innermost line. Notes go on into any library code, and back to the root.
    fn explain(&self, problem: String, root: &str) -> Error {
        let is_users = |step: &Value| location(*step).is_some_and(|place| !(self.options.is_library_file)(&place.file));
        let innermost = self.chain.iter().rposition(is_users).unwrap_or(self.chain.len().saturating_sub(1));
        let holder = |step: Value| step.function().map(|function| demangle(&function.name())).unwrap_or_default();

        let mut error = Error::at(self.chain.get(innermost).copied().and_then(location), problem);
        if let Some(&culprit) = self.chain.last().filter(|_| innermost + 1 < self.chain.len()) {
            error = error.note(location(culprit), format!("that happens in '{}'", holder(culprit)));
        }
        for &call in self.chain[..innermost].iter().rev().filter(|call| is_users(call)) {
            let callee = call.callee().map(|callee| demangle(&callee.name())).unwrap_or_default();
            error = error.note(location(call), format!("'{callee}' is called here"));
        }
        let outermost = self.chain.iter().copied().find(is_users).and_then(Value::function);
        error.note(outermost.and_then(location), format!("in {root}"))
    }
}

/// Of an instruction, or failing that of its function.
fn location(value: Value) -> Option<Location> {
    let position = value.source_position().filter(|position| position.line > 0);
    let position = position.or_else(|| value.function()?.source_position())?;
    Some(Location { file: position.file, line: position.line, column: position.column.max(1) })
}
