//! The whole-function vectoriser: turns a function that each lane runs into one that runs all lanes.
//!
//! The source function is only read, so any part of it can be emitted more than once: with a mask and without. Values
//! pass between blocks through stack variables, which LLVM then puts back into SSA form.

pub mod avx512;
mod control;
mod gather;
mod instruction;
mod memory;
mod records;
mod repeat;
mod strided;
mod sub_group;
mod transpose;
mod updates;
mod values;
mod wide;

use super::analysis::{Analysis, Shape};
use super::build::stack_slot;
use super::builtin::Builtin;
use super::entry;
use resycl_image::CpuLevel;
use resycl_ir::{AtomicOrdering, Block, Builder, Context, DataLayout, Module, SyncScope, Type, Value};
use values::Values;

#[derive(Clone, Copy)]
pub struct Options {
    pub level: CpuLevel,
    pub lanes: u32,
    /// How many instructions may be emitted a second time, to run without a mask.
    pub copy_budget: usize,
}

/// The lanes that run some code. Unless the code is harmless, there is at least one.
#[derive(Clone, Copy, PartialEq)]
enum Mask<'c> {
    Full,
    Partial(Value<'c>),
}

/// A stack variable of the new function.
#[derive(Clone, Copy)]
struct Variable<'c> {
    address: Value<'c>,
    ty: Type<'c>,
}

struct Vectoriser<'a, 'c> {
    context: &'c Context,
    builder: &'a Builder<'c>,
    analysis: &'a Analysis<'c>,
    layout: &'a DataLayout,
    function: Value<'c>,
    level: CpuLevel,
    lanes: u32,
    copy_budget: usize,
    values: Values<'c>,
}

/// Replaces a function in [`super::analysis::NORMALISE`]d form by its vector version. Lanes differ only through
/// [`Builtin::Sequence`].
pub fn vectorise<'c>(module: &Module<'c>, source: Value<'c>, options: Options) -> Value<'c> {
    let Options { level, lanes, copy_budget } = options;
    if lanes == 1 {
        resolve_for_one_lane(source);
        return source;
    }
    let layout = &module.data_layout();
    let analysis = &Analysis::new(source, layout, lanes, &|_| Shape::UNIFORM);
    let function = entry::declare_like(module, source);
    let builder = &Builder::at_end(function.append_block(""));
    let values = Values::new(source, function, analysis);
    let context = module.context();
    let mut vectoriser = Vectoriser { context, builder, analysis, layout, function, level, lanes, copy_budget, values };
    vectoriser.emit_function();
    source.erase();
    function
}

fn resolve_for_one_lane(function: Value) {
    for (builtin, call) in Builtin::calls_in(function) {
        match builtin {
            Builtin::Sequence | Builtin::ExpectStride => call.replace_all_uses_with(call.operand(0)),
            Builtin::SharedVariable => call.replace_all_uses_with(shared_variable(function, call)),
            Builtin::SubGroupBarrier => compiler_fence(&Builder::before(call)),
            _ => continue,
        }
        call.erase();
    }
}

fn shared_variable<'c>(function: Value<'c>, call: Value<'c>) -> Value<'c> {
    let bytes = call.operand(0).as_u64().expect("a constant size");
    let slot = stack_slot(function, call.context().i8().array_of(bytes));
    slot.set_alignment(bytes.next_power_of_two().min(64) as u32);
    slot
}

/// Memory may be reused with another type after a barrier, so type-based alias analysis must not look past one.
fn compiler_fence(builder: &Builder) {
    builder.fence(AtomicOrdering::AcquireRelease, SyncScope::SINGLE_THREAD);
}

impl<'c> Vectoriser<'_, 'c> {
    fn shape(&self, value: Value<'c>) -> Shape {
        self.analysis.shapes.of(value)
    }

    fn new_block(&self) -> Block<'c> {
        self.function.append_block("")
    }

    fn new_variable(&self, ty: Type<'c>) -> Variable<'c> {
        Variable { address: stack_slot(self.function, ty), ty }
    }

    fn read(&self, variable: Variable<'c>) -> Value<'c> {
        self.builder.load(variable.ty, variable.address)
    }

    fn write(&self, variable: Variable<'c>, value: Value<'c>) {
        self.builder.store(value, variable.address);
    }

    /// Continues in a new block if `condition` holds, and returns the block where control goes otherwise.
    fn continue_if(&self, condition: Value<'c>, is_likely: bool) -> Block<'c> {
        let (then, otherwise) = (self.new_block(), self.new_block());
        let branch = self.builder.branch_if(condition, then, otherwise);
        if is_likely {
            let context = self.context;
            let weights = [context.metadata_string("branch_weights"), context.const_i32(100), context.const_i32(1)];
            branch.set_metadata("prof", Some(context.metadata_node(&weights)));
        }
        self.builder.position_at_end(then);
        otherwise
    }

    /// Emits `usual` for when `condition` holds and `rare` for otherwise, and merges their results.
    fn either(
        &mut self,
        condition: Value<'c>,
        usual: impl FnOnce(&mut Self) -> Option<Value<'c>>,
        rare: impl FnOnce(&mut Self) -> Option<Value<'c>>,
    ) -> Option<Value<'c>> {
        let (builder, otherwise, join) = (self.builder, self.continue_if(condition, true), self.new_block());
        let finish = |result: Option<Value<'c>>| {
            builder.branch(join);
            result.map(|result| (result, builder.block()))
        };
        let usual = finish(usual(self));
        builder.position_at_end(otherwise);
        let rare = finish(rare(self));
        builder.position_at_end(join);
        Some(builder.phi(usual?.0.ty(), &[usual?, rare?]))
    }
}
