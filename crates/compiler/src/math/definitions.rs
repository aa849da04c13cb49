//! Links the definitions of the routines that a module calls.

use super::call::{ROUTINE_PREFIX, is_narrow_float, wrong_type};
use super::vendor::VendorLibrary;
use crate::Result;
use resycl_image::{CpuLevel, Target};
use resycl_ir::{Linkage, Module, Place, Value};

/// The x86 back end calls these to convert `half` and `bfloat`, after IR can no longer be changed.
const NARROW_CONVERSIONS: [&str; 5] = ["__extendhfsf2", "__truncsfhf2", "__truncdfhf2", "__truncsfbf2", "__truncdfbf2"];

/// Module flags whose values must agree for modules to link, and which do not affect math.
const IRRELEVANT_FLAGS: [&str; 2] = ["wchar_size", "amdhsa_code_object_version"];

fn built_in_bitcode(target: &Target) -> &'static [u8] {
    macro_rules! variant {
        ($name:literal) => {
            include_bytes!(concat!(env!("OUT_DIR"), "/", $name, ".bc"))
        };
    }
    match target {
        Target::Cpu(CpuLevel::Baseline) => variant!("baseline"),
        // SPIR-V keeps the host's layout, has FMA, and takes only the routines that OpenCL lacks.
        Target::Cpu(CpuLevel::Avx2) | Target::Spirv => variant!("avx2"),
        Target::Cpu(CpuLevel::Avx512) => variant!("avx512"),
        Target::Nvidia(_) => variant!("nvidia"),
        Target::Amd(_) => variant!("amd"),
    }
}

pub fn link(module: &Module, target: &Target, vendor: Option<&VendorLibrary>) -> Result<()> {
    let missing = || {
        module
            .functions()
            .into_iter()
            .filter(|function| function.is_declaration() && function.name().starts_with(ROUTINE_PREFIX))
    };
    if let Some(definitions) =
        vendor.map(|vendor| vendor.definitions(module.context(), missing())).transpose()?.flatten()
    {
        import(module, definitions)?;
    }
    let needs_conversions = matches!(target, Target::Cpu(_))
        && module.function(NARROW_CONVERSIONS[0]).is_none()
        && has_narrow_floats(module);
    if missing().next().is_none() && !needs_conversions {
        return Ok(());
    }
    let library = Module::parse_bitcode_lazily(module.context(), built_in_bitcode(target))?;
    for routine in missing() {
        if library.function(&routine.name()).map(Value::value_type) != Some(routine.value_type()) {
            return Err(wrong_type(&routine.name()));
        }
    }
    let conversions = NARROW_CONVERSIONS.iter().filter(|_| needs_conversions);
    for conversion in conversions.clone().filter_map(|name| library.function(name)) {
        module.declare_function(&conversion.name(), conversion.value_type());
    }
    import(module, library)?;
    module.keep_alive(&conversions.filter_map(|name| module.function(name)).collect::<Vec<_>>());
    Ok(())
}

fn has_narrow_floats(module: &Module) -> bool {
    let is_narrow = |value: Value| is_narrow_float(value.ty().scalar());
    let mut instructions = module.functions().into_iter().flat_map(Value::instructions);
    instructions.any(|instruction| {
        is_narrow(instruction) || instruction.operand_count() > 0 && is_narrow(instruction.operand(0))
    })
}

/// Links what `module` declares from `library`, and whatever that needs, as internal definitions.
pub fn import<'c>(module: &Module<'c>, library: Module<'c>) -> Result<()> {
    let is_definition = |symbol: &Value| !symbol.is_declaration();
    for symbol in library.symbols().into_iter().filter(is_definition).filter(|symbol| !symbol.has_local_linkage()) {
        symbol.set_linkage(Linkage::LinkOnceOdr);
    }
    for key in IRRELEVANT_FLAGS {
        if let Some(value) = module.flag(key) {
            library.set_flag(key, value);
        }
    }
    let existing: std::collections::HashSet<_> = module.symbols().into_iter().filter(is_definition).collect();
    module.link(library)?;
    for symbol in module.symbols().into_iter().filter(is_definition).filter(|symbol| !existing.contains(symbol)) {
        symbol.internalize();
        if symbol.is_function() {
            adopt(symbol);
        }
    }
    Ok(())
}

/// Drops what tied a function to the processor and flags that it was compiled with.
fn adopt(function: Value) {
    for key in function.attributes(Place::Function).into_iter().filter_map(|attribute| attribute.key()) {
        function.remove_attribute(Place::Function, &key);
    }
    if !function.has_attribute(Place::Function, "noinline") {
        function.add_function_attributes(&["alwaysinline"]);
    }
}
