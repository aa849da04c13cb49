//! The device side of a link. The host linker has already chosen the files; this finishes the kernels that `-c` could
//! not, and checks what only the whole program shows.

use crate::lower::{self, Job};
use crate::{LibraryPaths, Result, kernel_names};
use resycl_image::{Container, ContainerWriter, Manifest, Target, Unit};
use std::collections::{BTreeSet, HashMap, HashSet};

/// A container with the images that `output`'s units still lack, if they lack any.
///
/// `shared` are the containers of the shared libraries that it links to. `targets` are named on the link's command
/// line, and add to each unit's own.
pub fn finish(
    output: &[Container],
    shared: &[Container],
    targets: &[Target],
    libraries: &LibraryPaths,
) -> Result<Option<Vec<u8>>> {
    kernel_names::check(units(output))?;
    let mut exporters = HashMap::new();
    for (container, unit) in units(output).chain(units(shared)) {
        for export in &unit.exports {
            exporters.entry(export).or_insert(container);
        }
    }
    let images = output.iter().flat_map(|container| &container.manifest.images);
    let mut built: HashSet<_> =
        images.flat_map(|image| image.kernels.iter().map(|kernel| (image.unit, &image.target, kernel.index))).collect();

    let mut jobs = Vec::new();
    for (container, unit) in units(output) {
        // A shared library may leave an import to whatever loads it. Such kernels are compiled on first use.
        let closure = import_closure(container, &exporters);
        let has_ir = |target: &&Target| unit.ir.iter().any(|ir| ir.target.as_ref().is_none_or(|own| own == *target));
        for target in unit.targets.iter().chain(targets).filter(has_ir).collect::<BTreeSet<_>>() {
            let batches = Job::batches(target, closure.as_deref().unwrap_or(&[container]), |index, kernel| {
                !built.contains(&(unit.id, target, index)) && (closure.is_some() || !kernel.crosses_files)
            });
            built.extend(batches.iter().flat_map(|job| &job.kernels).map(|&index| (unit.id, target, index)));
            jobs.extend(batches);
        }
    }
    if jobs.is_empty() {
        return Ok(None);
    }
    images_container(jobs, libraries).map(Some)
}

/// A container with only the images of these jobs.
pub fn images_container(jobs: Vec<Job>, libraries: &LibraryPaths) -> Result<Vec<u8>> {
    let mut writer = ContainerWriter::default();
    let images = lower::run(jobs, libraries, &mut writer)?;
    Ok(writer.finish(&Manifest { unit: None, images }))
}

fn units<'a>(containers: &'a [Container<'a>]) -> impl Iterator<Item = (&'a Container<'a>, &'a Unit)> {
    containers.iter().filter_map(|container| Some((container, container.manifest.unit.as_ref()?)))
}

/// A unit and all that its imports lead to, unless one leads nowhere.
fn import_closure<'a>(
    start: &'a Container<'a>,
    exporters: &HashMap<&String, &'a Container<'a>>,
) -> Option<Vec<&'a Container<'a>>> {
    let mut closure = vec![start];
    let mut seen = HashSet::from([std::ptr::from_ref(start)]);
    let mut next = 0;
    while let Some(container) = closure.get(next) {
        for import in &container.manifest.unit.as_ref()?.imports {
            let exporter = *exporters.get(import)?;
            if seen.insert(exporter) {
                closure.push(exporter);
            }
        }
        next += 1;
    }
    Some(closure)
}
