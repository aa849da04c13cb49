//! Serves the runtime, which starts the compiler when a kernel is first used. See [`resycl_image::LowerRequest`].

use anyhow::{Context, Result, ensure};
use resycl_compiler::{Job, LibraryPaths, Purpose, link};
use resycl_image::{Container, LowerRequest};
use std::io::{Read, Write};

pub fn serve() -> Result<()> {
    let mut line = String::new();
    std::io::stdin().read_line(&mut line)?;
    let request: LowerRequest = serde_json::from_str(&line).context("the runtime's request is not understood")?;
    let mut bytes = Vec::new();
    std::io::stdin().read_to_end(&mut bytes)?;
    let containers = Container::read_all(&bytes)?;
    ensure!(!containers.is_empty(), "the runtime sent no device code");
    let LowerRequest { target, kernels, facts } = request;
    let purpose = facts.map_or(Purpose::FirstUse, Purpose::Variant);
    let job = Job { target, containers: containers.iter().collect(), kernels, purpose };
    Ok(std::io::stdout().write_all(&link::images_container(vec![job], &LibraryPaths::default())?)?)
}
