//! Choosing a kernel's code for a device: the best image that the program holds, or else IR to compile.

use super::executable::BoundVariable;
use super::unit::{KernelRef, LoadedUnit, unreadable};
use super::variants::Variants;
use super::{Executable, compiler, registry, requirements};
use crate::backend::{Function, Module};
use crate::device::Device;
use crate::error::{Error, ErrorCode, Result};
use crate::trace::trace;
use parking_lot::Mutex;
use resycl_image::host_abi::ROOT_BARRIER;
use resycl_image::specialisation::Facts;
use resycl_image::{Binding, CompiledKernel, Container, Digest, Image, LowerRequest, ReadError, Target, Variable};
use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, OnceLock};

struct LoadedImage {
    kernels: Vec<CompiledKernel>,
    /// Absent if the target can run none of the kernels.
    module: Option<Arc<dyn Module>>,
}

#[derive(PartialEq, Eq, Hash)]
enum Origin {
    Program(Digest),
    /// The places of the kernels that were compiled together.
    FirstUse(Vec<u32>),
}

type Slot = Arc<OnceLock<Result<Arc<[LoadedImage]>>>>;

/// The images of a unit that are loaded, or being loaded, on each device.
#[derive(Default)]
pub struct ImageSlots(Mutex<HashMap<(usize, Origin), Slot>>);

impl ImageSlots {
    /// Only threads that need the same images wait for `load`.
    fn get(
        &self,
        device: &Device,
        origin: Origin,
        load: impl FnOnce() -> Result<Arc<[LoadedImage]>>,
    ) -> Result<Arc<[LoadedImage]>> {
        let slot = self.0.lock().entry((std::ptr::from_ref(device).addr(), origin)).or_default().clone();
        slot.get_or_init(load).clone()
    }
}

impl LoadedImage {
    fn new(device: &Device, kernels: Vec<CompiledKernel>, code: &[u8]) -> Result<Self> {
        let has_code = kernels.iter().any(|kernel| kernel.unsupported.is_none());
        Ok(Self { module: has_code.then(|| device.backend().load(code)).transpose()?, kernels })
    }
}

/// An image in the program that can run the kernel.
struct Candidate {
    rank: u32,
    image: Image,
    /// Copied if it is in another container than the kernel's, which might be unloaded.
    code: Option<Result<Vec<u8>>>,
}

/// What the program holds for one kernel and device.
#[derive(Default)]
struct Survey {
    best: Option<Candidate>,
    targets: BTreeSet<Target>,
    /// Why an image that suits the device has no code for the kernel.
    unsupported: Option<String>,
}

#[derive(Clone)]
struct Search {
    kernel: KernelRef,
    device: &'static Device,
    units: Vec<&'static LoadedUnit>,
}

// SAFETY: the records that the units point to are only read, and their state is atomic.
unsafe impl Send for Search {}
unsafe impl Sync for Search {}

enum Plan {
    Load(Candidate),
    Compile(Target),
}

pub fn load(kernel: KernelRef, device: &'static Device) -> Result<Executable> {
    let search = Search { kernel, device, units: kernel.units()? };
    match search.plan()? {
        Plan::Load(candidate) => search.executable(&search.load_from_program(candidate)?),
        Plan::Compile(target) => {
            let general = search.executable(&search.compile(target.clone())?)?;
            Ok(Executable { variants: search.variants(target, &general.compiled)?, ..general })
        }
    }
}

impl KernelRef {
    /// Whether `device` has what the kernel needs, and the program has code for it. This compiles nothing.
    pub fn is_compatible(self, device: &'static Device) -> bool {
        self.units().is_ok_and(|units| Search { kernel: self, device, units }.plan().is_ok())
    }
}

impl Search {
    fn plan(&self) -> Result<Plan> {
        if let Some(reason) = requirements::unmet(&self.kernel.description().attributes, self.device.info()) {
            return Err(self.not_supported(&reason));
        }
        let mut survey = Survey::default();
        self.consider(self.kernel.unit, &mut survey);
        registry::visit_linked_images(|holder| self.consider(holder, &mut survey));
        if let Some(candidate) = survey.best {
            return Ok(Plan::Load(candidate));
        }
        self.target_to_compile_for().map(Plan::Compile).ok_or_else(|| {
            self.not_supported(&survey.unsupported.unwrap_or_else(|| self.describe_absence(&survey.targets)))
        })
    }

    fn consider(&self, holder: &LoadedUnit, survey: &mut Survey) {
        let is_current = |image: &&Image| {
            image.unit == self.kernel.unit.id() && image.linked_with.iter().all(|&id| self.unit_with(id).is_some())
        };
        for image in holder.container.manifest.images.iter().filter(is_current) {
            let Some(compiled) = image.kernels.iter().find(|compiled| compiled.index == self.kernel.index) else {
                continue;
            };
            survey.targets.insert(image.target.clone());
            let Some(rank) = self.device.backend().rank(&image.target) else { continue };
            if compiled.unsupported.is_some() {
                survey.unsupported.clone_from(&compiled.unsupported);
            } else if survey.best.as_ref().is_none_or(|best| rank > best.rank) {
                let copy = || holder.container.blob(&image.blob).map(<[u8]>::to_vec).map_err(unreadable);
                let code = (!std::ptr::eq(holder, self.kernel.unit)).then(copy);
                survey.best = Some(Candidate { rank, image: image.clone(), code });
            }
        }
    }

    /// An image may also name units that only the kernel's neighbours need.
    fn unit_with(&self, id: Digest) -> Option<&'static LoadedUnit> {
        let among = |units: &[&'static LoadedUnit]| units.iter().copied().find(|unit| unit.id() == id);
        among(&self.units).or_else(|| among(&self.kernel.unit.with_imports().ok()?))
    }

    /// IR that was parsed for one target serves only that target, and is preferred to portable IR.
    fn target_to_compile_for(&self) -> Option<Target> {
        let backend = self.device.backend();
        let parsed_for = self.units.iter().flat_map(|unit| &unit.unit().ir).filter_map(|ir| ir.target.clone());
        let mut targets: Vec<_> = parsed_for.filter(|target| backend.rank(target).is_some()).collect();
        targets.sort_by_key(|target| std::cmp::Reverse(backend.rank(target)));
        targets.push(backend.target());
        let own_ir = &self.kernel.unit.unit().ir;
        targets.into_iter().find(|target| own_ir.iter().any(|ir| ir.target.as_ref().is_none_or(|only| only == target)))
    }

    fn describe_absence(&self, images: &BTreeSet<Target>) -> String {
        let unit = self.kernel.unit.unit();
        let present: BTreeSet<_> = images.iter().chain(unit.ir.iter().filter_map(|ir| ir.target.as_ref())).collect();
        let present = present.into_iter().map(Target::to_string).collect::<Vec<_>>().join(", ");
        let flag = self.device.backend().target().flag_name();
        format!("{} has code only for [{present}]; add {flag} or spir64 to its -fsycl-targets=", unit.source)
    }

    fn load_from_program(&self, Candidate { image, code, .. }: Candidate) -> Result<Arc<[LoadedImage]>> {
        self.note(format_args!("the {} image is the best that the program holds", image.target));
        let unit = self.kernel.unit;
        unit.images.get(self.device, Origin::Program(image.blob.digest), || {
            let code = match code {
                Some(copy) => Cow::Owned(copy?),
                None => Cow::Borrowed(unit.container.blob(&image.blob).map_err(unreadable)?),
            };
            Ok([LoadedImage::new(self.device, image.kernels, &code)?].into())
        })
    }

    fn compile(&self, target: Target) -> Result<Arc<[LoadedImage]>> {
        self.note(format_args!("the program holds no image that suits; using its IR, compiled for {target}"));
        let joins = |kernel: &resycl_image::Kernel| {
            kernel.batch == self.kernel.description().batch
                && requirements::unmet(&kernel.attributes, self.device.info()).is_none()
        };
        let batch = (0..).zip(&self.kernel.unit.unit().kernels).filter(|(_, kernel)| joins(kernel));
        // A kernel that fails must not take its batch with it.
        self.compile_kernels(&target, batch.map(|(index, _)| index).collect())
            .or_else(|_| self.compile_kernels(&target, vec![self.kernel.index]))
            .map_err(|error| self.failure(error.code, &error.to_string()))
    }

    fn compile_kernels(&self, target: &Target, kernels: Vec<u32>) -> Result<Arc<[LoadedImage]>> {
        let unit = self.kernel.unit;
        unit.images.get(self.device, Origin::FirstUse(kernels.clone()), || {
            let crosses_files = kernels.iter().any(|&index| unit.unit().kernels[index as usize].crosses_files);
            let units = if crosses_files { unit.with_imports()? } else { vec![unit] };
            self.lower(&LowerRequest { target: target.clone(), kernels, facts: None }, &units)
        })
    }

    fn lower(&self, request: &LowerRequest, units: &[&LoadedUnit]) -> Result<Arc<[LoadedImage]>> {
        let bytes = compiler::lower(request, units)?;
        let container = Container::read(&bytes).map_err(unreadable)?;
        let load = |image: &Image| {
            LoadedImage::new(self.device, image.kernels.clone(), container.blob(&image.blob).map_err(unreadable)?)
        };
        container.manifest.images.iter().map(load).collect()
    }

    fn variants(&self, target: Target, general: &CompiledKernel) -> Result<Option<Variants>> {
        let Some(prospects) = general.prospects.clone().filter(|_| !self.kernel.unit.unit().options.unoptimised) else {
            return Ok(None);
        };
        let (search, general) = (self.clone(), general.clone());
        let compile = move |facts: &Facts| {
            search.note(format_args!("specialising it for {facts}"));
            let variant = search.variant(&target, &general, facts);
            variant.inspect_err(|error| search.note(format_args!("keeping its general code: {error}"))).ok()
        };
        Variants::new(prospects, self.device.info().compute_units.into(), Box::new(compile))
    }

    fn variant(&self, target: &Target, general: &CompiledKernel, facts: &Facts) -> Result<Arc<dyn Function>> {
        let request =
            LowerRequest { target: target.clone(), kernels: vec![self.kernel.index], facts: Some(facts.clone()) };
        let Executable { compiled, function, .. } = self.executable(&self.lower(&request, &self.units)?)?;
        let interface = |code: &CompiledKernel| (code.arguments.clone(), code.static_local_bytes, code.sub_group_size);
        if interface(&compiled) != interface(general) {
            return Err(Error::new(ErrorCode::Build, "the variant has other arguments, local memory or sub-groups"));
        }
        Ok(function)
    }

    fn executable(&self, images: &[LoadedImage]) -> Result<Executable> {
        let mut kernels = images.iter().flat_map(|image| image.kernels.iter().map(move |kernel| (image, kernel)));
        let (image, compiled) = kernels
            .find(|(_, compiled)| compiled.index == self.kernel.index)
            .ok_or_else(|| self.failure(ErrorCode::Build, "the compiler left it out"))?;
        let (size, limit) = (compiled.arguments.size, self.device.info().max_argument_bytes);
        if u64::from(size) > limit {
            let reason = format!("it captures {size} bytes, and the device takes {limit}; pass large data by pointer");
            return Err(self.failure(ErrorCode::KernelArgument, &reason));
        }
        let (Some(module), None) = (&image.module, &compiled.unsupported) else {
            return Err(self.not_supported(compiled.unsupported.as_deref().unwrap_or_default()));
        };
        if let Some(reason) = requirements::unmet_by_code(compiled, self.device.info()) {
            return Err(self.not_supported(&reason));
        }
        let kernel = self.kernel.description().clone();
        Ok(Executable {
            device: self.device,
            variables: compiled.arguments.bindings.iter().map(|binding| self.bind(binding)).collect::<Result<_>>()?,
            function: module.clone().function(compiled, kernel.kind)?,
            compiled: compiled.clone(),
            kernel,
            variants: None,
        })
    }

    fn bind(&self, binding: &Binding) -> Result<BoundVariable> {
        let variable = self.unit_with(binding.unit).and_then(|unit| unit.variable(binding.variable as usize));
        let (Variable { kind, symbol, .. }, host) =
            variable.ok_or_else(|| unreadable(ReadError::Damaged("an image names no variable")))?;
        Ok(BoundVariable {
            offset: binding.offset as usize,
            kind: *kind,
            host,
            is_root_barrier: symbol == ROOT_BARRIER,
        })
    }

    fn note(&self, message: std::fmt::Arguments) {
        trace("images", format_args!("`{}` on {}: {message}", self.kernel.description().name, self.device));
    }

    fn not_supported(&self, reason: &str) -> Error {
        self.failure(ErrorCode::KernelNotSupported, reason)
    }

    fn failure(&self, code: ErrorCode, reason: &str) -> Error {
        let name = &self.kernel.description().name;
        Error::new(code, format!("cannot run the kernel `{name}` on {}: {reason}", self.device))
    }
}
