//! Development commands, run as `cargo xtask NAME`.

mod abi;
mod bench;
mod dist;
mod scale;

use std::path::Path;

fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

fn main() -> anyhow::Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.first().map(String::as_str) {
        Some("abi") => abi::write_header(),
        Some("bench") => bench::run(&arguments[1..]),
        Some("dist") => dist::run(arguments.get(1)),
        Some("scale") => scale::run(),
        _ => anyhow::bail!("usage: cargo xtask abi | bench [FILTER...] | dist [FOLDER] | scale"),
    }
}
