//! Turns batches of kernels into images.

use crate::target::stepwise::Stepwise;
use crate::target::{self, Lowered, Lowering, PreparedKernel};
use crate::{Error, LibraryPaths, Result, gather, prepare, specialise};
use rayon::prelude::*;
use resycl_image::specialisation::Facts;
use resycl_image::{Container, ContainerWriter, Image, Kernel, Target, Unit};
use resycl_ir::Context;
use std::collections::BTreeMap;

/// One image to make.
pub struct Job<'a> {
    pub target: Target,
    /// The kernels' own unit, then those that its imports lead to.
    pub containers: Vec<&'a Container<'a>>,
    pub kernels: Vec<u32>,
    pub purpose: Purpose,
}

pub enum Purpose {
    AheadOfTime,
    /// General code, which says what its variants could gain.
    FirstUse,
    Variant(Facts),
}

pub fn unit_of<'a>(container: &'a Container) -> Result<&'a Unit> {
    container.manifest.unit.as_ref().ok_or_else(|| Error::new("a container has no source file's device code"))
}

impl<'a> Job<'a> {
    /// A job for each batch with any wanted kernel of the first container.
    pub fn batches(
        target: &Target,
        containers: &[&'a Container<'a>],
        is_wanted: impl Fn(u32, &Kernel) -> bool,
    ) -> Vec<Self> {
        let mut batches = BTreeMap::<_, Vec<u32>>::new();
        for (index, kernel) in (0..).zip(containers[0].manifest.unit.iter().flat_map(|unit| &unit.kernels)) {
            if is_wanted(index, kernel) {
                batches.entry((kernel.batch, kernel.crosses_files)).or_default().push(index);
            }
        }
        let job = |((_, crosses_files), kernels)| {
            let needed = if crosses_files { containers } else { &containers[..1] };
            Self { target: target.clone(), containers: needed.to_vec(), kernels, purpose: Purpose::AheadOfTime }
        };
        batches.into_iter().map(job).collect()
    }

    fn lower(&self, libraries: &LibraryPaths) -> Result<Vec<Lowered>> {
        let options = &unit_of(self.containers[0])?.options;
        let lowering: Box<dyn Lowering> = match self.target {
            Target::Cpu(level) if options.is_stepwise_on(&self.target) => Box::new(Stepwise::new(level)?),
            _ => target::lowering(&self.target, libraries)?,
        };
        let context = Context::new();
        let gathered = gather::gather(&context, self, lowering.as_ref())?;
        let prepared = prepare::prepare(&gathered, &self.target, options)?.into_iter();
        let (refused, mut kernels): (Vec<PreparedKernel>, _) =
            prepared.partition(|kernel| kernel.compiled.unsupported.is_some());
        refused.iter().for_each(|kernel| kernel.function.erase());
        let sources: Vec<Kernel>;
        match &self.purpose {
            Purpose::AheadOfTime => {}
            _ if options.is_stepwise_on(&self.target) => {}
            // A variant would cost a second run of the driver's own compiler, which is slow.
            Purpose::FirstUse if self.target == Target::Spirv => {}
            Purpose::FirstUse => kernels.iter_mut().for_each(|kernel| {
                kernel.compiled.prospects = specialise::prospects(&gathered.module, kernel, &self.target)
            }),
            Purpose::Variant(facts) => {
                sources = kernels.iter_mut().map(|kernel| specialise::apply(&gathered.module, kernel, facts)).collect();
                kernels = kernels
                    .into_iter()
                    .zip(&sources)
                    .map(|(kernel, source)| PreparedKernel { source, ..kernel })
                    .collect();
            }
        }
        let code = lowering.lower(&gathered.module, &mut kernels, options)?;
        lowering.separate(kernels.into_iter().chain(refused).map(|kernel| kernel.compiled).collect(), code)
    }
}

/// Runs the jobs in parallel. The images' code goes to `writer`, in the jobs' order.
pub fn run(jobs: Vec<Job>, libraries: &LibraryPaths, writer: &mut ContainerWriter) -> Result<Vec<Image>> {
    let results: Vec<_> = match &jobs[..] {
        [only] => vec![only.lower(libraries)],
        _ => jobs.par_iter().map(|job| job.lower(libraries)).collect(),
    };
    let mut images = Vec::new();
    for (job, result) in jobs.into_iter().zip(results) {
        let unit = unit_of(job.containers[0])?;
        let lowered = result
            .map_err(|error| error.note(None, format!("while compiling '{}' for {}", unit.source, job.target)))?;
        let linked_with: Vec<_> =
            job.containers[1..].iter().map(|other| Ok(unit_of(other)?.id)).collect::<Result<_>>()?;
        for (kernels, code) in lowered {
            let (target, linked_with) = (job.target.clone(), linked_with.clone());
            images.push(Image { target, unit: unit.id, linked_with, kernels, blob: writer.add(&code) });
        }
    }
    Ok(images)
}
