//! The host's side of a parse: its code, made to register the file's device code and to refer to its kernels.
//!
//! The records are those of [`resycl_image::host_abi`].

use crate::extract::{self, DeviceCode, Export, ExtractOptions};
use crate::marks::{self, KernelMarker};
use crate::names::{BUILTIN_PREFIX, demangle};
use crate::unit::BuiltUnit;
use crate::{Error, Result};
use resycl_image::host_abi::{EXPORT_SUFFIX, REGISTER, UNREGISTER};
use resycl_image::{FORMAT_VERSION, Kernel, SECTION, Unit};
use resycl_ir::{Builder, Context, Linkage, Module, Value, Visibility};

/// The unit record's symbol, when another compiler builds the host code.
pub const FOREIGN_UNIT_SYMBOL: &str = "resycl_host_unit";
/// Before every constructor of the user's, and after every destructor.
const PRIORITY: i32 = 100;

pub struct HostModule<'c> {
    module: Module<'c>,
    markers: Vec<KernelMarker<'c>>,
}

impl<'c> HostModule<'c> {
    pub fn parse(context: &'c Context, bitcode: &[u8]) -> Result<Self> {
        let module = Module::parse_bitcode(context, bitcode)?;
        Ok(Self { markers: marks::kernels(&module)?, module })
    }

    pub fn kernels(&self) -> Vec<Kernel> {
        self.markers.iter().map(|marker| marker.kernel.clone()).collect()
    }

    pub fn exports(&self) -> Result<Vec<Export>> {
        Ok(extract::exports(&marks::annotations(&self.module)?))
    }

    pub fn extract(&self, options: &ExtractOptions) -> Result<DeviceCode> {
        extract::extract(&self.module.clone(), options)
    }

    /// The finished host code, as bitcode.
    pub fn finish(self, unit: Option<&BuiltUnit>, compiler: &str) -> Result<Vec<u8>> {
        let module = &self.module;
        marks::remove_annotations(module);
        if let Some(unit) = unit {
            let (_, kernels) = self.register(unit, compiler)?;
            for (marker, record) in self.markers.iter().zip(kernels) {
                marker.call.replace_with(record);
            }
        }
        marks::fold_is_device(module, false);
        for builtin in module.functions() {
            if builtin.is_declaration() && builtin.name().starts_with(BUILTIN_PREFIX) {
                // Optimised code's debug information describes it as a declaration, which a definition may not have.
                builtin.set_metadata("dbg", None);
                let builder = Builder::at_end(builtin.append_block(""));
                builder.intrinsic("llvm.trap", &[], &[]);
                builder.unreachable();
                builtin.internalize();
            }
        }
        if unit.is_some_and(|built| built.unit.options.debuggable) {
            crate::debug_lines::keep_device_functions(module)?;
        }
        module.run_passes("globaldce", None)?;
        Ok(module.to_bitcode())
    }

    /// Only the registration, as bitcode to combine with another compiler's object. Also gives the file-local symbols
    /// that the two share, which that object must expose while they are combined.
    pub fn registration_only(self, unit: &BuiltUnit, compiler: &str) -> Result<(Vec<u8>, Vec<String>)> {
        let module = &self.module;
        let variables = unit.unit.variables.iter().filter_map(|variable| module.global(&variable.symbol));
        let shared: Vec<(Value, bool)> = variables
            .chain(self.markers.iter().map(|marker| marker.name_tag))
            .map(|global| (global, global.has_local_linkage()))
            .collect();
        marks::internalize_all(module);
        for &(global, _) in shared.iter().filter(|(global, _)| !global.is_declaration()) {
            // The other compiler's definition wins, but it may have left out an unused one.
            global.set_linkage(Linkage::WeakAny);
        }
        let (record, _) = self.register(unit, compiler)?;
        record.set_name(FOREIGN_UNIT_SYMBOL);
        record.set_linkage(Linkage::External);
        record.set_visibility(Visibility::Hidden);
        let locals = shared.iter().filter(|(_, is_local)| *is_local).map(|(global, _)| global.name()).collect();
        module.strip_debug_info();
        module.run_passes("globaldce", None)?;
        Ok((module.to_bitcode(), locals))
    }

    fn register(&self, unit: &BuiltUnit, compiler: &str) -> Result<(Value<'c>, Vec<Value<'c>>)> {
        let name_tags: Vec<Value> = self.markers.iter().map(|marker| marker.name_tag).collect();
        let (record, kernels) = add_records(&self.module, &unit.container, &unit.unit, &name_tags, compiler)?;
        for export in &unit.exports {
            let symbol = format!("{}{EXPORT_SUFFIX}", export.symbol);
            let mirror = self.module.add_global(&symbol, record.ty(), 0);
            mirror.set_initializer(Some(record));
            mirror.set_linkage(if export.is_weak { Linkage::WeakAny } else { Linkage::External });
            mirror.set_visibility(export.visibility);
        }
        Ok((record, kernels))
    }
}

/// Bitcode that only registers a container of images, for a link to add.
pub fn registration_of_images(container: &[u8], compiler: &str) -> Result<Vec<u8>> {
    let context = Context::new();
    let module = Module::new(&context, "resycl-device-link");
    add_records(&module, container, &Unit::default(), &[], compiler)?;
    Ok(module.to_bitcode())
}

/// Returns the unit's record and each kernel's.
fn add_records<'c>(
    module: &Module<'c>,
    container: &[u8],
    unit: &Unit,
    name_tags: &[Value<'c>],
    compiler: &str,
) -> Result<(Value<'c>, Vec<Value<'c>>)> {
    let context = module.context();
    let (pointer, word) = (context.pointer(0), context.i32());
    let record_type =
        context.structure(&[word, word, pointer, context.i64(), pointer, pointer, pointer, pointer, pointer], false);
    let record = module.add_global("resycl.unit", record_type, 0);

    let kernel_type = context.structure(&[pointer; 3], false);
    let kernels: Vec<Value> =
        name_tags.iter().map(|&tag| kernel_type.const_struct(&[record, tag, pointer.zero()])).collect();
    let kernel_table = module.add_constant("resycl.kernels", kernel_type.const_array(&kernels), 0);
    kernel_table.set_read_only(false);
    kernel_table.set_unnamed_address(false);

    let host_variable = |symbol: &str| {
        let problem = || format!("'{}' is used by device code, so host code must also use it", demangle(symbol));
        module.global(symbol).ok_or_else(|| Error::new(problem()))
    };
    let variables =
        unit.variables.iter().map(|variable| host_variable(&variable.symbol)).collect::<Result<Vec<_>>>()?;
    let import = |symbol| module.add_global(&format!("{symbol}{EXPORT_SUFFIX}"), pointer, 0);
    let imports: Vec<Value> = unit.imports.iter().map(import).collect();
    let bytes = module.add_constant("resycl.container", context.const_bytes(container), 0);
    bytes.set_section(SECTION);

    record.set_linkage(Linkage::Internal);
    record.set_initializer(Some(record_type.const_struct(&[
        word.const_int(FORMAT_VERSION.into()),
        word.const_int(kernels.len() as i64),
        bytes,
        context.const_i64(container.len() as i64),
        kernel_table,
        module.add_constant("resycl.variables", pointer.const_array(&variables), 0),
        module.add_constant("resycl.imports", pointer.const_array(&imports), 0),
        module.add_constant("resycl.compiler", context.const_bytes(format!("{compiler}\0").as_bytes()), 0),
        pointer.zero(),
    ])));
    call_from_list(module, "llvm.global_ctors", REGISTER, record);
    call_from_list(module, "llvm.global_dtors", UNREGISTER, record);
    let kernel_record = |index| kernel_table.const_gep(kernel_type, &[context.const_i64(index as i64)]);
    Ok((record, (0..kernels.len()).map(kernel_record).collect()))
}

fn call_from_list<'c>(module: &Module<'c>, list: &str, runtime_function: &str, record: Value<'c>) {
    let context = module.context();
    let caller = module.add_function(&format!("{runtime_function}.caller"), context.void().function(&[]));
    caller.set_linkage(Linkage::Internal);
    let builder = Builder::at_end(caller.append_block(""));
    builder.call(module.declare_function(runtime_function, context.void().function(&[record.ty()])), &[record]);
    builder.ret_void();

    let mut entries = module.global(list).and_then(|list| list.initializer()?.elements()).unwrap_or_default();
    entries.push(context.const_struct(&[context.const_i32(PRIORITY), caller, record.ty().zero()], false));
    marks::replace_list(module, list, &entries);
}
