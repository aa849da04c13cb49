//! Undoes `-ffp-model=strict` and `-frounding-math`. Devices round to nearest and keep no exception flags, so the
//! ordinary instructions mean the same there, and GPU back ends cannot select the constrained ones.

use resycl_ir::{Builder, FloatPredicate, Module, Opcode, Place, TypeKind, Value};

pub fn relax(module: &Module) {
    for function in
        module.functions().into_iter().filter(|function| function.has_attribute(Place::Function, "strictfp"))
    {
        for call in function.instructions().into_iter().filter(|instruction| instruction.is_call()) {
            call.remove_attribute(Place::Function, "strictfp");
            let intrinsic = call.callee().and_then(Value::intrinsic_name).unwrap_or_default();
            if let Some(name) = intrinsic.strip_prefix("llvm.experimental.constrained.") {
                call.replace_with(unconstrained(call, name));
            }
        }
        function.remove_attribute(Place::Function, "strictfp");
    }
}

fn unconstrained<'c>(call: Value<'c>, name: &str) -> Value<'c> {
    use Opcode::*;
    let builder = Builder::before(call);
    let (modes, operands): (Vec<_>, Vec<_>) =
        call.arguments().into_iter().partition(|value| value.ty().kind() == TypeKind::Metadata);
    if let Some(opcode) = named(&[FAdd, FSub, FMul, FDiv, FRem], name) {
        return builder.binary(opcode, operands[0], operands[1]);
    }
    if let Some(opcode) = named(&[FPToSI, FPToUI, SIToFP, UIToFP, FPTrunc, FPExt], name) {
        return builder.cast(opcode, operands[0], call.ty());
    }
    let overloads = match name {
        "fcmp" | "fcmps" => return builder.fcmp(predicate(modes[0]), operands[0], operands[1]),
        "lrint" | "llrint" | "lround" | "llround" => vec![call.ty(), operands[0].ty()],
        "ldexp" | "powi" => vec![call.ty(), operands[1].ty()],
        _ => vec![call.ty()],
    };
    builder.intrinsic(&format!("llvm.{name}"), &overloads, &operands)
}

fn predicate(metadata: Value) -> FloatPredicate {
    use FloatPredicate::*;
    let all = [Oeq, Ogt, Oge, Olt, Ole, One, Ord, Uno, Ueq, Ugt, Uge, Ult, Ule, Une];
    metadata.as_metadata_string().and_then(|name| named(&all, &name)).expect("valid IR names a predicate")
}

fn named<T: Copy + std::fmt::Debug>(candidates: &[T], name: &str) -> Option<T> {
    candidates.iter().copied().find(|candidate| format!("{candidate:?}").eq_ignore_ascii_case(name))
}
