//! Links one job's kernels, and the functions that they import, into a module for its target.

use crate::lower::{Job, unit_of};
use crate::names::{self, demangle};
use crate::target::Lowering;
use crate::{Error, Result};
use resycl_image::{Container, DeviceIr, Digest, Kernel, Target, Unit, Variable};
use resycl_ir::{Builder, Context, Linkage, Module, Place, Value};

pub struct Gathered<'c> {
    pub module: Module<'c>,
    /// Each with its place in the unit. Its function is named by [`names::kernel_root`].
    pub kernels: Vec<(u32, Kernel)>,
    pub variables: Vec<BoundVariable>,
}

/// A host variable that the module may declare.
pub struct BoundVariable {
    /// Its name in the module, which sets it apart from other files' variables.
    pub name: String,
    pub unit: Digest,
    pub index: u32,
    pub variable: Variable,
}

pub fn gather<'c>(context: &'c Context, job: &Job, lowering: &dyn Lowering) -> Result<Gathered<'c>> {
    let units = job.containers.iter().map(|container| unit_of(container)).collect::<Result<Vec<_>>>()?;
    let attempt = |exact: Option<&Target>| Gatherer { context, job, units: &units, lowering, exact }.run();
    // Files that were built for different targets may agree on how to pass a class only in their portable IR.
    attempt(Some(&job.target)).or_else(|error| if units.len() > 1 { attempt(None).or(Err(error)) } else { Err(error) })
}

struct Gatherer<'a, 'c> {
    context: &'c Context,
    job: &'a Job<'a>,
    units: &'a [&'a Unit],
    lowering: &'a dyn Lowering,
    /// IR from this target's device pass is taken before portable IR.
    exact: Option<&'a Target>,
}

fn variable_name(unit: &Unit, index: usize) -> String {
    format!("resycl.variable.{}.{index}", unit.id)
}

impl<'a, 'c> Gatherer<'a, 'c> {
    fn run(&self) -> Result<Gathered<'c>> {
        let own = self.units[0];
        let sub_group_sizes = &self.ir_of(own)?.sub_group_sizes;
        let kernel = |&index: &u32| {
            let mut kernel = own.kernels.get(index as usize).ok_or_else(|| Error::new("no such kernel"))?.clone();
            if let Some(&(_, size)) = sub_group_sizes.iter().find(|(other, _)| *other == index) {
                kernel.attributes.required_sub_group_size = Some(size);
            }
            Ok((index, kernel))
        };
        let kernels = self.job.kernels.iter().map(kernel).collect::<Result<Vec<_>>>()?;
        let roots: Vec<String> = kernels.iter().map(|(_, kernel)| names::kernel_root(&kernel.key)).collect();
        let module = self.take(self.job.containers[0], &roots)?;
        while self.resolve_some_imports(&module)? {}

        let variables = self.units.iter().flat_map(|unit| {
            unit.variables.iter().enumerate().map(|(index, variable)| BoundVariable {
                name: variable_name(unit, index),
                unit: unit.id,
                index: index as u32,
                variable: variable.clone(),
            })
        });
        Ok(Gathered { module, kernels, variables: variables.collect() })
    }

    fn ir_of(&self, unit: &'a Unit) -> Result<&'a DeviceIr> {
        let with_target = |target| unit.ir.iter().find(|ir| ir.target.as_ref() == target);
        with_target(self.exact).or_else(|| with_target(None)).ok_or_else(|| {
            let flag = self.job.target.flag_name();
            Error::new(format!(
                "'{}' has no device code for this target; compile it with -fsycl-targets={flag}",
                unit.source
            ))
        })
    }

    /// A module with these functions of a unit, and what they need of it. No other function is even read.
    fn take(&self, container: &'a Container, functions: &[String]) -> Result<Module<'c>> {
        let unit = unit_of(container)?;
        let ir = self.ir_of(unit)?;
        let bitcode = container.blob(&ir.blob).map_err(|error| Error::new(format!("'{}': {error}", unit.source)))?;
        let stored = Module::parse_bitcode_lazily(self.context, bitcode)?;
        for name in functions {
            let missing =
                || Error::new(format!("'{}' does not define '{}' for this target", unit.source, demangle(name)));
            stored
                .function(name)
                .filter(|function| !function.is_declaration())
                .ok_or_else(missing)?
                .set_linkage(Linkage::WeakOdr);
        }
        let module = Module::new(self.context, "kernels");
        module.link(stored)?;
        for (index, variable) in unit.variables.iter().enumerate() {
            module.global(&variable.symbol).inspect(|global| global.set_name(&variable_name(unit, index)));
        }
        // What nobody asked for by name must not pass for another file's function.
        for function in module.functions().into_iter().filter(|function| function.linkage() == Linkage::LinkOnceOdr) {
            function.internalize();
        }
        if ir.target.as_ref().is_none_or(|target| matches!(target, Target::Cpu(_) | Target::Spirv)) {
            copy_by_value_arguments(&module);
            self.lowering.adopt(&module)?;
        }
        Ok(module)
    }

    /// Links in what the module lacks from one unit. Returns false once it lacks nothing.
    fn resolve_some_imports(&self, module: &Module<'c>) -> Result<bool> {
        let is_import =
            |name: &String| self.units.iter().any(|unit| unit.imports.contains(name) || unit.exports.contains(name));
        let declarations = module.functions().into_iter().filter(|function| function.is_declaration());
        let mut wanted: Vec<String> = declarations.map(Value::name).filter(is_import).collect();
        let Some(first) = wanted.first() else { return Ok(false) };
        let exporter_of = |name: &String| self.units.iter().position(|unit| unit.exports.contains(name));
        let exporter = exporter_of(first)
            .ok_or_else(|| Error::new(format!("no file has device code for '{}'", demangle(first))))?;
        wanted.retain(|name| exporter_of(name) == Some(exporter));

        let part = self.take(self.job.containers[exporter], &wanted)?;
        for name in &wanted {
            if module.function(name).map(shape) != part.function(name).map(shape) {
                let source = &self.units[exporter].source;
                return Err(Error::new(format!(
                    "'{source}' defines '{}' with other types than its caller uses",
                    demangle(name)
                ))
                .note(None, "if the declarations agree, compile both files with the same -fsycl-targets="));
            }
        }
        module.link(part)?;
        Ok(true)
    }
}

/// Spells out the copy that `byval` implies. LLVM cannot inline such a call once the stack has its own address space.
fn copy_by_value_arguments(module: &Module) {
    let layout = module.data_layout();
    for function in module.functions().into_iter().filter(|function| !crate::math::provides(&function.name())) {
        for index in 0..function.parameters().len() {
            let place = Place::Parameter(index);
            let Some(ty) = function.attribute(place, "byval").and_then(|byval| byval.type_value()) else { continue };
            let alignment = function.attribute(place, "align").and_then(|align| align.int_value()).unwrap_or(1) as u32;
            function.remove_attribute(place, "byval");
            for call in function.calls() {
                let Some(entry) = call.function().and_then(Value::entry_block) else { continue };
                let copy = Builder::at_start(entry).alloca(ty);
                copy.set_alignment(alignment.max(copy.alignment()));
                let size = module.context().const_i64(layout.size_of(ty) as i64);
                Builder::before(call).memcpy(copy, call.operand(index), size, alignment);
                call.set_operand(index, copy);
                call.remove_attribute(place, "byval");
            }
        }
    }
}

/// A function's result and parameter types, flattened, since equal structures of two files are different types.
fn shape(function: Value) -> Vec<resycl_ir::Type> {
    let mut pending = function.value_type().contained();
    let mut leaves = Vec::new();
    while let Some(ty) = pending.pop() {
        if ty.is_aggregate() { pending.extend(ty.contained()) } else { leaves.push(ty) }
    }
    leaves
}
