//! Sums each thread's atomic additions in a table of its own, and makes them shared when it ends its part of a launch.
//!
//! Relaxed integer additions may be delayed and merged if the kernel never looks at their results or their memory,
//! and cannot wait for another thread. The proof needs the alias scopes of a variant whose arrays are separate.

use super::build::{counted_loop, open_before, stack_slot};
use super::builtin::Builtin;
use super::entry::{Parameters, base_of};
use resycl_ir::{AtomicOperation, AtomicOrdering, Builder, IntPredicate, Opcode, SyncScope, Type, Value};

const MARK: &str = "resycl.deferred";
/// Each entry is an address, or null, and a sum.
const ENTRIES: i64 = 1024;
const ENTRY_BYTES: i64 = 16;

fn is_addition(update: Value) -> bool {
    matches!(update.ty().int_width(), Some(32 | 64))
        && update.atomic_operation() == Some(AtomicOperation::Add)
        && update.sync_scope() == Some(SyncScope::SYSTEM)
        && !update.is_volatile()
}

/// Follows [`super::atomics::choose_scopes`].
pub fn mark_candidates<'c>(kernel: Value<'c>) {
    let (instructions, parameters) = (kernel.instructions(), Parameters::of(kernel));
    let is_shared = |atomic: &&Value| atomic.is_atomic() && atomic.sync_scope() == Some(SyncScope::SYSTEM);
    let may_communicate = |atomic: &Value| atomic.is_used() || atomic.ordering() != AtomicOrdering::Monotonic;
    let is_opaque = |next: &Value| {
        next.is(Opcode::Fence) || next.is_call() && next.arguments().iter().any(|argument| argument.ty().is_pointer())
    };
    if instructions.iter().filter(is_shared).any(may_communicate) || instructions.iter().any(is_opaque) {
        return;
    }
    let scopes = |access: Value<'c>, kind| access.metadata(kind).map(Value::metadata_operands).unwrap_or_default();
    for &update in instructions.iter().filter(|&&update| is_addition(update)) {
        let own = scopes(update, "alias.scope");
        let is_harmless = |&other: &Value<'c>| {
            other.accessed_pointer().is_none_or(|pointer| {
                let is_private = Builtin::called_by(base_of(pointer)) == Some(Builtin::VectorState);
                is_private
                    || parameters.is_constant_memory(pointer)
                    || is_addition(other) && other.ty() == update.ty()
                    || !own.is_empty() && own.iter().all(|scope| scopes(other, "noalias").contains(scope))
            })
        };
        if instructions.iter().all(is_harmless) {
            update.set_metadata(MARK, Some(kernel.context().metadata_node(&[])));
        }
    }
}

/// Redirects the marked additions, each of which must already belong to a single lane.
pub fn collect_updates(function: Value) {
    let updates: Vec<_> =
        function.instructions().into_iter().filter(|update| update.metadata(MARK).is_some()).collect();
    for ty in [32, 64].map(|bits| function.context().int(bits)) {
        let mut updates = updates.iter().filter(|update| update.ty() == ty).peekable();
        if updates.peek().is_some() {
            let table = Table::new(function, ty);
            updates.for_each(|&update| table.collect(update));
        }
    }
    updates.into_iter().for_each(Value::erase);
}

struct Table<'c> {
    start: Value<'c>,
    ty: Type<'c>,
}

impl<'c> Table<'c> {
    /// It is empty when the function starts, and flushed when it returns.
    fn new(function: Value<'c>, ty: Type<'c>) -> Self {
        let context = function.context();
        let (zero, bytes) = (context.const_i64(0), context.const_i64(ENTRIES * ENTRY_BYTES));
        let table = Self { start: stack_slot(function, context.i64().array_of(2 * ENTRIES as u64)), ty };
        Builder::after(table.start).memset(table.start, context.i8().zero(), bytes, 8);
        for exit in function.instructions().into_iter().filter(|instruction| instruction.is(Opcode::Ret)) {
            let (builder, rest) = &open_before(exit);
            counted_loop(builder, [zero, bytes], ENTRY_BYTES, |offset| {
                table.flush(builder, builder.byte_offset(table.start, offset))
            });
            builder.branch(*rest);
        }
        table
    }

    fn sum_in(builder: &Builder<'c>, entry: Value<'c>) -> Value<'c> {
        builder.byte_offset(entry, builder.context().const_i64(ENTRY_BYTES / 2))
    }

    fn flush(&self, builder: &Builder<'c>, entry: Value<'c>) {
        let (place, [add, done]) =
            (Self::sum_in(builder, entry), [(); 2].map(|()| builder.block().function().append_block("")));
        let sum = builder.load(self.ty, place);
        builder.branch_if(builder.icmp(IntPredicate::Ne, sum, self.ty.zero()), add, done);
        builder.position_at_end(add);
        builder.atomic_rmw(
            AtomicOperation::Add,
            builder.load(entry.ty(), entry),
            sum,
            AtomicOrdering::Monotonic,
            SyncScope::SYSTEM,
        );
        builder.store(self.ty.zero(), place);
        builder.branch(done);
        builder.position_at_end(done);
    }

    fn collect(&self, update: Value<'c>) {
        let ((builder, rest), address, number) = (&open_before(update), update.operand(0), self.ty.context().i64());
        let element_bytes = i64::from(self.ty.int_width().expect("an integer") / 8);
        let offset =
            builder.mul(builder.pointer_to_int(address, number), number.const_int(ENTRY_BYTES / element_bytes));
        let entry = builder.byte_offset(self.start, builder.and(offset, number.const_int((ENTRIES - 1) * ENTRY_BYTES)));
        let evict = rest.function().append_block("");
        builder.branch_if(builder.icmp(IntPredicate::Eq, builder.load(address.ty(), entry), address), *rest, evict);
        builder.position_at_end(evict);
        self.flush(builder, entry);
        builder.store(address, entry);
        builder.branch(*rest);
        builder.position_before(update);
        let place = Self::sum_in(builder, entry);
        builder.store(builder.add(builder.load(self.ty, place), update.operand(1)), place);
    }
}
