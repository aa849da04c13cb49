//! SPIR-V's extended instructions for OpenCL, which a device's driver implements within SYCL's error bounds.
//!
//! Some of Resycl's own routines for `float` compute in `double`, which many Intel GPUs lack.

use super::call::ROUTINE_PREFIX;
use super::names::APPROXIMATE;
use resycl_ir::{Module, Place, Value};

/// The operations that have an instruction of the same name and meaning.
const OPERATIONS: &str = "acos acosh acospi asin asinh asinpi atan atan2 atan2pi atanh atanpi cbrt cos cosh cospi erf \
                          erfc exp exp10 exp2 expm1 fdim fmod hypot ldexp lgamma log log10 log1p log2 logb nextafter \
                          pow pown powr remainder rootn rsqrt sin sinh sinpi tan tanh tanpi tgamma";

/// Renames each routine that is such an instruction, as the SPIR-V target expects.
pub(super) fn substitute(module: &Module) {
    for routine in module.functions().into_iter().filter(|function| function.is_declaration()) {
        let name = routine.name();
        let parts = name.strip_prefix(ROUTINE_PREFIX).and_then(|name| name.rsplit_once('_'));
        let is_instruction = |&(operation, _): &(&str, &str)| {
            OPERATIONS.split(' ').chain(APPROXIMATE.iter().copied()).any(|known| known == operation)
        };
        if let Some((operation, precision)) = parts.filter(is_instruction) {
            routine.set_name(&format!("spirv.ocl_{operation}.{precision}"));
            mark_pure(routine);
        }
    }
}

/// Says that a function's result depends only on its arguments and the work-item.
pub fn mark_pure(function: Value) {
    function.remove_attribute(Place::Function, "convergent");
    function.add_attribute(Place::Function, function.context().int_attribute("memory", 0));
    function.add_function_attributes(&["nounwind", "willreturn"]);
}
