//! The link. It is an ordinary one; only if its output has unfinished kernels does a second follow, with their images.

use crate::containers::{self, DeviceSections};
use crate::installation::{Installation, RUNTIME};
use crate::plan::{Input, Plan, Stage, response_files};
use crate::{interruption, process};
use anyhow::{Result, ensure};
use resycl_image::host_abi::EXPORT_SUFFIX;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

struct Link<'a> {
    plan: &'a Plan,
    installation: &'a Installation,
    /// Of the plan's sources, in order.
    objects: &'a [PathBuf],
    scratch: &'a Path,
}

pub fn link(plan: &Plan, installation: &Installation, objects: &[PathBuf], scratch: &Path) -> Result<()> {
    let link = Link { plan, installation, objects, scratch };
    let output = plan.output.clone().unwrap_or("a.out".into());
    let run = if plan.stage == Stage::DeviceLink { Link::device_only } else { Link::whole };
    interruption::producing(&output, || run(&link, &output))
}

impl Link<'_> {
    fn whole(&self, output: &Path) -> Result<()> {
        let first = self.run(&[], output)?;
        // A partial link leaves the rest to the final one.
        if self.plan.has_flag("-r") || !containers::is_object_or_archive(output) {
            return first.report();
        }
        let Some(images) = self.missing_images(output)? else { return first.report() };
        let object = self.scratch.join("device-link.o");
        self.register(&images, &object)?;
        self.run(&[object.into()], output)?.report()
    }

    /// For a final link by another compiler.
    fn device_only(&self, output: &Path) -> Result<()> {
        let combined = self.scratch.join("combined.o");
        self.run(&["-r".into()], &combined)?.report()?;
        let nothing = || resycl_compiler::link::images_container(Vec::new(), &self.plan.libraries);
        self.register(&self.missing_images(&combined)?.map_or_else(nothing, Ok)?, output)
    }

    fn register(&self, images: &[u8], object: &Path) -> Result<()> {
        let compiler = self.installation.compiler.to_string_lossy();
        let bitcode = resycl_compiler::host::registration_of_images(images, &compiler)?;
        self.installation.compile_bitcode(&bitcode, &["-c", "-fPIC", "-Wno-override-module"], self.scratch, object)
    }

    fn missing_images(&self, linked: &Path) -> Result<Option<Vec<u8>>> {
        let sections = DeviceSections::read(linked)?;
        let own = sections.containers().or_else(|error| self.check_inputs().and(Err(error)))?;
        let has_imports =
            own.iter().flat_map(|container| &container.manifest.unit).any(|unit| !unit.imports.is_empty());
        let is_shared_library = |path: &PathBuf| has_imports && path.to_string_lossy().contains(".so");
        let libraries = self.files_read().into_iter().filter(is_shared_library);
        let libraries = libraries.map(|path| DeviceSections::read(&path)).collect::<Result<Vec<_>>>()?;
        let shared = libraries.iter().map(DeviceSections::containers).collect::<Result<Vec<_>>>()?;
        let shared: Vec<_> = shared.into_iter().flatten().collect();
        Ok(resycl_compiler::link::finish(&own, &shared, &self.plan.image_targets(), &self.plan.libraries)?)
    }

    /// Names the input that is damaged, if one is.
    fn check_inputs(&self) -> Result<()> {
        let named = self
            .plan
            .inputs
            .iter()
            .filter_map(|input| if let Input::File(path) = input { Some(path.into()) } else { None });
        let files = named.filter(|path: &PathBuf| containers::is_object_or_archive(path)).chain(self.files_read());
        { files }.try_for_each(|path| DeviceSections::read(&path)?.containers().map(drop))
    }

    fn dependency_file(&self) -> PathBuf {
        self.scratch.join("link.d")
    }

    /// The objects and libraries that the linker opened.
    fn files_read(&self) -> Vec<PathBuf> {
        let text = std::fs::read_to_string(self.dependency_file()).unwrap_or_default();
        // Each has an empty rule on a line of its own. GNU ld does not quote their names, and lld does.
        let names = text.lines().filter_map(|line| line.strip_suffix(':'));
        let paths =
            names.flat_map(|name| [vec![name.into()], crate::depfile::prerequisites(&format!(":{name}"))].concat());
        let mut files: Vec<PathBuf> = paths.filter(|path| containers::is_object_or_archive(path)).collect();
        files.dedup();
        files
    }

    /// A link that succeeded keeps its messages, in case it is repeated.
    fn run(&self, extra_arguments: &[OsString], output: &Path) -> Result<process::Finished> {
        let mut arguments: Vec<OsString> = self.plan.flag_words().map(Into::into).collect();
        let mut objects = self.objects.iter();
        for input in &self.plan.inputs {
            match input {
                Input::Source(_) => arguments.extend(objects.next().map(Into::into)),
                Input::File(path) => arguments.push(path.into()),
                Input::LinkerFlag(flag) => arguments.extend(flag.words().map(Into::into)),
            }
        }
        arguments.extend_from_slice(extra_arguments);
        arguments.extend(self.runtime_flags()?);
        // The user's own dependency file would lose to a second one.
        let users_own =
            arguments.iter().find_map(|word| Some(PathBuf::from(word.to_str()?.split_once("--dependency-file=")?.1)));
        if users_own.is_none() {
            arguments
                .extend(["-Xlinker".into(), format!("--dependency-file={}", self.dependency_file().display()).into()]);
        }

        // A link may have more inputs than a command line can hold.
        let response_file = self.scratch.join("link.arguments");
        let words: Vec<String> = arguments.iter().map(|word| response_files::quote(&word.to_string_lossy())).collect();
        std::fs::write(&response_file, words.join("\n"))?;
        let mut command = self.installation.clang_step();
        let linker = process::capture(command.arg(format!("@{}", response_file.display())).arg("-o").arg(output))?;
        if linker.status.success() {
            users_own.map(|path| std::fs::copy(path, self.dependency_file())).transpose()?;
            return Ok(linker);
        }
        self.check_inputs()?;
        let failure = linker.report();
        if linker.text().contains(EXPORT_SUFFIX) {
            eprintln!(
                "resycl: note: a symbol that ends in '{EXPORT_SUFFIX}' is a function that a kernel calls; \
                 define it with SYCL_EXTERNAL in one file that is compiled with -fsycl"
            );
        }
        failure.map(|()| linker)
    }

    fn runtime_flags(&self) -> Result<Vec<OsString>> {
        if self.plan.no_runtime || self.plan.stage == Stage::DeviceLink || self.plan.has_flag("-r") {
            return Ok(Vec::new());
        }
        let extension = if self.plan.static_runtime { "a" } else { "so" };
        let library = self.installation.libraries.join(format!("lib{RUNTIME}.{extension}"));
        ensure!(library.is_file(), "the runtime '{}' is missing; run `cargo build --release`", library.display());
        Ok(if self.plan.static_runtime {
            vec![library.into(), "-ldl".into(), "-pthread".into(), "-Wl,--gc-sections".into()]
        } else {
            [self.installation.runtime_search_flags(), vec![format!("-l{RUNTIME}").into()]].concat()
        })
    }
}
