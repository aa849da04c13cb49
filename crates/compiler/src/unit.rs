//! Joins a file's parses into its unit, with images for the kernels that need no other file.

use crate::extract::{DeviceCode, Export, KernelCode};
use crate::lower::{self, Job};
use crate::{Error, LibraryPaths, Result};
use resycl_image::{CodeOptions, Container, ContainerWriter, DeviceIr, Digest, Kernel, Manifest, Target, Unit};

/// Which kernels are compiled together.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum CodeSplit {
    /// Enough to be worth starting a compiler for, and few enough that unused ones cost little.
    #[default]
    Auto,
    PerKernel,
    PerSource,
}

/// The device code of one parse.
pub struct PassCode {
    /// The targets that it serves; `None` stands for any.
    pub targets: Vec<Option<Target>>,
    pub code: DeviceCode,
}

pub struct UnitOptions<'a> {
    pub source: &'a str,
    pub code: &'a CodeOptions,
    pub split: CodeSplit,
    pub targets: Vec<Target>,
    pub libraries: &'a LibraryPaths,
}

pub struct BuiltUnit {
    pub unit: Unit,
    pub exports: Vec<Export>,
    pub container: Vec<u8>,
}

/// `kernels` are those that host code launches. A file with no device code has no unit.
pub fn build(mut kernels: Vec<Kernel>, passes: &[PassCode], options: UnitOptions) -> Result<Option<BuiltUnit>> {
    let exports = union(passes.iter().flat_map(|pass| &pass.code.exports), |export| &export.symbol);
    if kernels.is_empty() && exports.is_empty() {
        return Ok(None);
    }
    let mut sizes = Vec::new();
    for kernel in &mut kernels {
        let versions = passes.iter().map(|pass| device_version(kernel, pass)).collect::<Result<Vec<_>>>()?;
        sizes.extend(versions.iter().map(|version| version.size).max());
        merge_versions(kernel, &versions)?;
    }
    assign_batches(&mut kernels, &sizes, options.split);

    let mut writer = ContainerWriter::default();
    let mut ir = Vec::new();
    for pass in passes.iter().filter(|pass| !pass.code.bitcode.is_empty()) {
        let blob = writer.add(&pass.code.bitcode);
        let size_of = |kernel: &Kernel| pass.code.kernels[&kernel.key].kernel.attributes.required_sub_group_size;
        let indexed = (0..).zip(&kernels).filter(|(_, kernel)| kernel.attributes.required_sub_group_size.is_none());
        let sub_group_sizes: Vec<_> = indexed.filter_map(|(index, kernel)| Some((index, size_of(kernel)?))).collect();
        ir.extend(pass.targets.iter().map(|target| DeviceIr {
            target: target.clone(),
            blob,
            sub_group_sizes: sub_group_sizes.clone(),
        }));
    }
    let mut imports = union(passes.iter().flat_map(|pass| &pass.code.imports), |import| import);
    imports.retain(|import| exports.iter().all(|export| export.symbol != *import));
    let mut unit = Unit {
        id: Digest::default(),
        source: options.source.into(),
        kernels,
        variables: union(passes.iter().flat_map(|pass| &pass.code.variables), |variable| &variable.symbol),
        imports,
        exports: exports.iter().map(|export| export.symbol.clone()).collect(),
        ir,
        options: options.code.clone(),
        targets: options.targets,
    };
    unit.id = unit.content_digest();

    let mut manifest = Manifest { unit: Some(unit.clone()), images: Vec::new() };
    if !unit.targets.is_empty() {
        let without_images = writer.finish(&manifest);
        let container = Container::read(&without_images)?;
        let is_self_contained = |_, kernel: &Kernel| !kernel.crosses_files;
        let jobs = unit.targets.iter().flat_map(|target| Job::batches(target, &[&container], is_self_contained));
        manifest.images = lower::run(jobs.collect(), options.libraries, &mut writer)?;
    }
    Ok(Some(BuiltUnit { container: writer.finish(&manifest), unit, exports }))
}

fn union<'a, T: Clone + 'a>(items: impl Iterator<Item = &'a T>, symbol: impl Fn(&T) -> &String) -> Vec<T> {
    let by_symbol: std::collections::BTreeMap<_, _> = items.map(|item| (symbol(item), item)).collect();
    by_symbol.into_values().cloned().collect()
}

/// A device pass sees other text than the host's parse, so it can disagree about a kernel.
fn device_version<'a>(kernel: &Kernel, pass: &'a PassCode) -> Result<&'a KernelCode> {
    let target = pass.targets.iter().flatten().next().map_or("spir64".into(), Target::flag_name);
    let Some(version) = pass.code.kernels.get(&kernel.key) else {
        let advice = "a device macro must not hide a launch, or change the lambdas before one in its function";
        return Err(Error::new(format!("the kernel '{}' is missing when compiled for {target}", kernel.name))
            .note(None, advice));
    };
    let (host_size, device_size) = (kernel.closure_size, version.kernel.closure_size);
    if host_size != device_size {
        let problem = format!(
            "the kernel '{}' captures {host_size} bytes on the host but {device_size} for {target}",
            kernel.name
        );
        return Err(Error::new(problem).note(None, "list its captures, so that a device macro cannot change them"));
    }
    Ok(version)
}

fn merge_versions(kernel: &mut Kernel, versions: &[&KernelCode]) -> Result<()> {
    let mut all = versions.iter().map(|version| &version.kernel.attributes);
    kernel.attributes = all.next().cloned().unwrap_or_default();
    for attributes in all {
        if attributes.required_sub_group_size != kernel.attributes.required_sub_group_size {
            kernel.attributes.required_sub_group_size = None;
        }
        if attributes.required_group_size != kernel.attributes.required_group_size {
            return Err(Error::new(format!(
                "the kernel '{}' needs the same reqd_work_group_size on every target",
                kernel.name
            )));
        }
    }
    kernel.crosses_files = versions.iter().any(|version| version.kernel.crosses_files);
    Ok(())
}

fn assign_batches(kernels: &mut [Kernel], sizes: &[u64], split: CodeSplit) {
    let (most_kernels, most_size) = match split {
        CodeSplit::Auto => (16, 10_000),
        CodeSplit::PerKernel => (1, 0),
        CodeSplit::PerSource => (usize::MAX, u64::MAX),
    };
    let mut batch = 0;
    // A kernel with imports must not stop one without from being compiled.
    for crosses_files in [false, true] {
        let (mut count, mut total) = (0, 0u64);
        for (kernel, &size) in kernels.iter_mut().zip(sizes).filter(|(kernel, _)| kernel.crosses_files == crosses_files)
        {
            if count == most_kernels || count > 0 && total.saturating_add(size) > most_size {
                (batch, count, total) = (batch + 1, 0, 0);
            }
            (kernel.batch, count, total) = (batch, count + 1, total.saturating_add(size));
        }
        batch += 1;
    }
}
