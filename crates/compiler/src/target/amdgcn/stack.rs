//! Moves allocas to the private address space, where AMD's stack is.

use crate::target::gpu::spaces::PRIVATE;
use resycl_ir::{Builder, Module, Value};

/// The module has the target's data layout.
pub fn place_allocas(module: &Module) {
    let instructions = module.functions().into_iter().flat_map(Value::instructions);
    let misplaced = instructions.filter(|instruction| instruction.ty().address_space() != Some(PRIVATE));
    // Listed first, since other instructions are erased on the way.
    let allocas: Vec<_> = misplaced.filter_map(|old| Some((old, old.allocated_type()?))).collect();
    for (old, ty) in allocas {
        let builder = Builder::before(old);
        let new = builder.array_alloca(ty, old.operand(0));
        new.set_alignment(old.alignment());
        // A lifetime marker must name the alloca itself.
        for user in old.users() {
            if let Some(name) = intrinsic(user).filter(|name| name.starts_with("llvm.lifetime.")) {
                user.replace_with(Builder::before(user).intrinsic(&name, &[new.ty()], &[new]));
            }
        }
        let generic = builder.address_space_cast(new, old.ty());
        old.replace_with(generic);
    }
    place_stack_pointers(module);
}

/// The scope of a variable-length array saves and restores the stack pointer.
fn place_stack_pointers(module: &Module) {
    let private = module.context().pointer(PRIVATE);
    let intrinsics = module.functions().into_iter().filter(|function| function.name().starts_with("llvm.stack"));
    for call in intrinsics.flat_map(Value::calls) {
        let builder = Builder::before(call);
        match intrinsic(call).as_deref() {
            Some(name @ "llvm.stacksave") if call.ty() != private => {
                call.replace_with(builder.address_space_cast(builder.intrinsic(name, &[private], &[]), call.ty()));
            }
            Some(name @ "llvm.stackrestore") if call.operand(0).ty() != private => {
                let saved = builder.address_space_cast(call.operand(0), private);
                call.replace_with(builder.intrinsic(name, &[private], &[saved]));
            }
            _ => {}
        }
    }
}

fn intrinsic(call: Value) -> Option<String> {
    call.callee()?.intrinsic_name()
}
