//! NVIDIA's libdevice and ROCm's ocml: finding them, checking them, and taking routines from them.

use super::call::ROUTINE_PREFIX;
use super::definitions::import;
use crate::target::LibraryPaths;
use crate::{Error, Result};
use resycl_image::Target;
use resycl_image::vendor::{self, LIBDEVICE_PLACES, OCML_PLACES};
use resycl_ir::{Builder, Context, Module, Value};
use std::path::{Path, PathBuf};

/// The operations for which the vendors' functions keep SYCL's error bounds and special cases.
const OPERATIONS: &[&str] = &[
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "cospi", "erf", "erfc", "exp",
    "exp10", "exp2", "expm1", "fmod", "lgamma", "log", "log10", "log1p", "log2", "pow", "rsqrt", "sin", "sinh",
    "sinpi", "tan", "tanh", "tgamma",
];

/// Except these of ROCm's, which give some zeros the wrong sign.
const FAULTY_IN_OCML: &[&str] = &["cospi", "expm1", "log1p", "sinpi", "tgamma"];

#[derive(Clone, Debug)]
pub struct VendorLibrary {
    target: Target,
    /// The user's choice, or else every installed one, best first.
    files: Vec<PathBuf>,
    is_named: bool,
}

impl VendorLibrary {
    pub fn find(target: &Target, paths: &LibraryPaths) -> Result<Option<Self>> {
        let (named, places) = match (target, &paths.rocm_device_libraries) {
            (Target::Cpu(_) | Target::Spirv, _) => return Ok(None),
            _ if paths.no_vendor_libraries => return Ok(None),
            (Target::Nvidia(_), _) => (paths.cuda.as_ref(), LIBDEVICE_PLACES),
            (Target::Amd(_), Some(folder)) => (Some(folder), &["ocml.bc"][..]),
            (Target::Amd(_), None) => (paths.rocm.as_ref(), OCML_PLACES),
        };
        let files = match named {
            Some(folder) => vendor::files_under([folder.clone()], places),
            None => vendor::installed_math_libraries(target),
        };
        let library = Self { target: target.clone(), files, is_named: named.is_some() };
        if let Some(folder) = named {
            let expected = folder.join(places[0]);
            let file = library.files.first().ok_or_else(|| unusable(&expected, "there is no such file"))?;
            library.open(&Context::new(), file).map_err(|error| unusable(file, error))?;
        }
        Ok((!library.files.is_empty()).then_some(library))
    }

    pub fn usable_file(&self) -> Option<&Path> {
        self.files.iter().map(PathBuf::as_path).find(|file| self.open(&Context::new(), file).is_ok())
    }

    fn open<'c>(&self, context: &'c Context, file: &Path) -> Result<Module<'c>> {
        let bytes = std::fs::read(file).map_err(|error| Error::new(error.to_string()))?;
        let library = Module::parse_bitcode_lazily(context, &bytes)?;
        let architecture = if matches!(self.target, Target::Nvidia(_)) { "nvptx" } else { "amdgcn" };
        if !library.triple().starts_with(architecture) {
            return Err(Error::new(format!("it is built for '{}'", library.triple())));
        }
        let probe = self.symbol("cos", "f64");
        if library.function(&probe).is_none_or(Value::is_declaration) {
            return Err(Error::new(format!("it does not define {probe}")));
        }
        Ok(library)
    }

    fn symbol(&self, operation: &str, precision: &str) -> String {
        match (&self.target, precision) {
            (Target::Nvidia(_), "f32") => format!("__nv_{operation}f"),
            (Target::Nvidia(_), _) => format!("__nv_{operation}"),
            _ => format!("__ocml_{operation}_{precision}"),
        }
    }

    /// A module that defines those of `routines` that the library has.
    pub fn definitions<'c>(
        &self,
        context: &'c Context,
        routines: impl Iterator<Item = Value<'c>>,
    ) -> Result<Option<Module<'c>>> {
        let with_symbol = |routine: Value<'c>| {
            let name = routine.name();
            let (operation, precision) = name.strip_prefix(ROUTINE_PREFIX)?.rsplit_once('_')?;
            let is_faulty = matches!(self.target, Target::Amd(_)) && FAULTY_IN_OCML.contains(&operation);
            (OPERATIONS.contains(&operation) && !is_faulty).then(|| (routine, self.symbol(operation, precision)))
        };
        let wanted: Vec<_> = routines.filter_map(with_symbol).collect();
        for file in self.files.iter().filter(|_| !wanted.is_empty()) {
            match self.extract(context, file, &wanted) {
                Ok(definitions) => return Ok(Some(definitions)),
                Err(error) if self.is_named => return Err(unusable(file, error)),
                Err(_) => {}
            }
        }
        Ok(None)
    }

    /// Works in a module of its own, so that a library that turns out to be unusable leaves no trace.
    fn extract<'c>(&self, context: &'c Context, file: &Path, wanted: &[(Value<'c>, String)]) -> Result<Module<'c>> {
        let library = self.open(context, file)?;
        let module = Module::new(context, "vendor math");
        for (routine, symbol) in wanted {
            let fits = |function: &Value| !function.is_declaration() && function.value_type() == routine.value_type();
            let Some(original) = library.function(symbol).filter(fits) else { continue };
            let callee = module.add_function(symbol, original.value_type());
            callee.set_calling_convention(original.calling_convention());
            let wrapper = module.add_function(&routine.name(), routine.value_type());
            let builder = Builder::at_end(wrapper.append_block(""));
            builder.ret(builder.call(callee, &wrapper.parameters()));
        }
        import(&module, library)?;
        self.fold_settings(&module);
        module.verify()?;
        // Code for other processors must go even at -O0, or the back end would abort on it.
        module.run_passes("always-inline,function(sroa,sccp,instsimplify,simplifycfg),globaldce", None)?;
        match module.symbols().into_iter().find(|symbol| symbol.is_declaration() && symbol.intrinsic_name().is_none()) {
            Some(symbol) => Err(Error::new(format!("it needs {}", symbol.name()))),
            None => Ok(module),
        }
    }

    /// libdevice asks for its settings by calling `__nvvm_reflect`, and ocml reads them from constants.
    fn fold_settings(&self, module: &Module) {
        let queries = ["__nvvm_reflect", "llvm.nvvm.reflect"].into_iter().filter_map(|name| module.function(name));
        for query in queries.flat_map(Value::calls) {
            let setting = query.arguments().first().copied().and_then(c_string).unwrap_or_default();
            query.replace_with(query.ty().const_int(self.setting(&setting)));
        }
        for constant in module.globals().into_iter().filter(|global| global.is_declaration()) {
            if constant.name().starts_with("__oclc_") && constant.value_type().is_int() {
                constant.set_initializer(Some(constant.value_type().const_int(self.setting(&constant.name()))));
                constant.set_read_only(true);
                constant.internalize();
            }
        }
    }

    /// Every other setting trades accuracy for speed, and is off.
    fn setting(&self, name: &str) -> i64 {
        let processor = self.target.processor();
        match name {
            "__CUDA_PREC_SQRT" | "__CUDA_PREC_DIV" | "__oclc_correctly_rounded_sqrt32" => 1,
            "__CUDA_ARCH" => processor.trim_matches(|letter: char| !letter.is_ascii_digit()).parse().unwrap_or(0) * 10,
            "__oclc_ISA_version" => amd_version(processor).unwrap_or(0),
            _ => 0,
        }
    }
}

/// ROCm's number for a processor: `gfx90a` is 9010, and `gfx10-3-generic` is 10300.
fn amd_version(processor: &str) -> Option<i64> {
    let digits = processor.strip_prefix("gfx")?;
    let (major, minor, stepping) = match digits.strip_suffix("-generic") {
        Some(family) => family.split_once('-').map_or((family, "0", "0"), |(major, minor)| (major, minor, "0")),
        None => {
            let (major, rest) = digits.split_at_checked(digits.len().checked_sub(2)?)?;
            (major, rest.get(..1)?, rest.get(1..)?)
        }
    };
    Some(
        major.parse::<i64>().ok()? * 1000
            + minor.parse::<i64>().ok()? * 100
            + i64::from_str_radix(stepping, 16).ok()?,
    )
}

/// The text of the constant that `pointer` leads to, through any casts.
fn c_string(pointer: Value) -> Option<String> {
    let mut sources = std::iter::successors(Some(pointer), |value| value.operands().first().copied());
    let bytes = sources.find(|value| value.is_global_variable())?.initializer()?.as_bytes()?;
    Some(String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned())
}

fn unusable(file: &Path, reason: impl std::fmt::Display) -> Error {
    Error::new(format!(
        "cannot use the device library {}: {reason}; correct the path, or leave it out to use Resycl's own math library",
        file.display()
    ))
}

#[cfg(test)]
mod tests {
    use super::amd_version;

    #[test]
    fn amd_versions() {
        let versions = ["gfx906", "gfx90a", "gfx1201", "gfx11-generic", "gfx10-3-generic"].map(amd_version);
        assert_eq!(versions, [9006, 9010, 12001, 11000, 10300].map(Some));
    }
}
