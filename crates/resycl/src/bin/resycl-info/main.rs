//! Shows or extracts the device code in an object, archive, library or program, or checks the installation.

mod installation;
mod resources;

use anyhow::{Context, Result, bail};
use resources::Resources;
use resycl::containers::DeviceSections;
use resycl_compiler::demangle;
use resycl_image::{Container, Image, KernelKind, Target, Unit, VariableKind};
use std::collections::HashMap;
use std::io::Write;
use std::path::{Path, PathBuf};

const USAGE: &str = "usage: resycl-info [FILE [--json] [--extract DIR]]

Lists the kernels, device globals and images in FILE. With no file, checks the installation.
  --json         print the same as JSON
  --extract DIR  write each image as DIR/NAME.PROCESSOR.ptx, .hsaco or .so, and the device IR as .bc";

fn main() -> std::process::ExitCode {
    resycl::exit_code(run())
}

fn run() -> Result<()> {
    let (mut file, mut json, mut folder) = (None, false, None);
    let mut arguments = std::env::args_os().skip(1);
    while let Some(argument) = arguments.next() {
        match argument.to_str() {
            Some("--help" | "-h") => return print(USAGE),
            Some("--json") => json = true,
            Some("--extract") => folder = Some(PathBuf::from(arguments.next().context("--extract needs a folder")?)),
            _ if file.is_none() && !argument.to_string_lossy().starts_with('-') => file = Some(PathBuf::from(argument)),
            _ => bail!("unexpected argument {argument:?}\n{USAGE}"),
        }
    }
    if file.is_none() && !json && folder.is_none() {
        return installation::check();
    }
    let file = file.with_context(|| format!("no file is named\n{USAGE}"))?;
    let sections = DeviceSections::read(&file)?;
    let containers = sections.containers()?;
    let files = group_by_source(&containers);
    if let Some(folder) = folder {
        extract(&files, &folder).with_context(|| format!("cannot extract to '{}'", folder.display()))?;
    }
    if json {
        print(&serde_json::to_string_pretty(&files.iter().map(SourceFile::json).collect::<Vec<_>>())?)
    } else if files.is_empty() {
        print(&format!("{}: no device code", file.display()))
    } else {
        print(&files.iter().flat_map(SourceFile::lines).collect::<Vec<_>>().join("\n"))
    }
}

fn print(text: &str) -> Result<()> {
    match writeln!(std::io::stdout(), "{text}") {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// A unit with its images, wherever they are stored.
struct SourceFile<'a> {
    container: &'a Container<'a>,
    unit: &'a Unit,
    images: Vec<(&'a Container<'a>, &'a Image)>,
}

fn group_by_source<'a>(containers: &'a [Container<'a>]) -> Vec<SourceFile<'a>> {
    let mut images = HashMap::<_, Vec<_>>::new();
    for container in containers {
        container
            .manifest
            .images
            .iter()
            .for_each(|image| images.entry(image.unit).or_default().push((container, image)));
    }
    let file = |container: &'a Container<'a>| {
        let unit = container.manifest.unit.as_ref()?;
        Some(SourceFile { container, unit, images: images.remove(&unit.id).unwrap_or_default() })
    };
    containers.iter().filter_map(file).collect()
}

fn resources_in(holder: &Container, image: &Image) -> Vec<Resources> {
    let code = holder.blob(&image.blob).unwrap_or_default();
    image.kernels.iter().map(|kernel| Resources::of(kernel, &image.target, code)).collect()
}

fn ir_name(target: Option<&Target>) -> &str {
    target.map_or("portable", Target::processor)
}

impl SourceFile<'_> {
    fn device_globals(&self) -> impl Iterator<Item = (String, u64)> {
        let globals = self.unit.variables.iter().filter(|variable| variable.kind == VariableKind::DeviceGlobal);
        globals.map(|variable| (demangle(&variable.symbol), variable.size))
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = vec![self.unit.source.clone()];
        for (index, kernel) in self.unit.kernels.iter().enumerate() {
            let kind = match kernel.kind {
                KernelKind::SingleTask => "single task",
                KernelKind::Range => "range",
                KernelKind::NdRange => "nd-range",
            };
            lines.push(format!("  kernel {index}: {} ({kind}, captures {} bytes)", kernel.name, kernel.closure_size));
        }
        lines.extend(self.device_globals().map(|(name, size)| format!("  global: {name} ({size} bytes)")));
        lines.extend(self.unit.exports.iter().map(|symbol| format!("  exports: {}", demangle(symbol))));
        lines.extend(self.unit.imports.iter().map(|symbol| format!("  imports: {}", demangle(symbol))));
        lines.extend(
            self.unit.ir.iter().map(|ir| format!("  IR: {} ({} bytes)", ir_name(ir.target.as_ref()), ir.blob.size)),
        );
        for &(holder, image) in &self.images {
            lines.push(format!("  image: {} ({} bytes)", image.target, image.blob.size));
            for (kernel, resources) in image.kernels.iter().zip(resources_in(holder, image)) {
                lines.push(format!("    kernel {}: {}", kernel.index, resources.describe(kernel)));
            }
        }
        lines
    }

    fn json(&self) -> serde_json::Value {
        let image = |&(holder, image): &(_, &Image)| {
            serde_json::json!({
                "target": image.target.to_string(),
                "size": image.blob.size,
                "kernels": image.kernels,
                "resources": resources_in(holder, image),
            })
        };
        serde_json::json!({
            "source": self.unit.source,
            "kernels": self.unit.kernels,
            "globals": self.device_globals().map(|(name, size)| serde_json::json!({ "name": name, "size": size })).collect::<Vec<_>>(),
            "exports": self.unit.exports,
            "imports": self.unit.imports,
            "ir": self.unit.ir.iter().map(|ir| ir_name(ir.target.as_ref())).collect::<Vec<_>>(),
            "images": self.images.iter().map(image).collect::<Vec<_>>(),
        })
    }
}

fn extract(files: &[SourceFile], folder: &Path) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    let mut uses = HashMap::<String, u32>::new();
    for file in files {
        let stem = Path::new(&file.unit.source).file_stem().unwrap_or_default().to_string_lossy();
        let ir = file.unit.ir.iter().map(|ir| (file.container, &ir.blob, ir_name(ir.target.as_ref()), "bc"));
        let images = file
            .images
            .iter()
            .map(|&(holder, image)| (holder, &image.blob, image.target.processor(), image.target.extension()));
        for (container, blob, processor, extension) in ir.chain(images) {
            let count = uses.entry(format!("{stem}.{processor}.{extension}")).or_default();
            *count += 1;
            let write = |extension, bytes| {
                std::fs::write(folder.join(format!("{stem}-{count}.{processor}.{extension}")), bytes)
            };
            let mut bytes = container.blob(blob)?;
            if extension == "ptx" {
                let image = resycl_image::NvidiaImage::parse(bytes);
                image.cubin.map(|cubin| write("cubin", cubin)).transpose()?;
                bytes = image.ptx;
            }
            write(extension, bytes)?;
        }
    }
    Ok(())
}
