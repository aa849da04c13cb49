//! Generates the C header that the SYCL headers call the runtime through.

use anyhow::{Result, anyhow};

const HEADER: &str = "include/sycl/detail/abi.h";

fn generate() -> Result<Vec<u8>> {
    let runtime = crate::repository().join("crates/runtime");
    let config = cbindgen::Config::from_file(runtime.join("cbindgen.toml")).map_err(|error| anyhow!(error))?;
    let mut text = Vec::new();
    cbindgen::Builder::new().with_config(config).with_src(runtime.join("src/lib.rs")).generate()?.write(&mut text);
    Ok(text)
}

pub fn write_header() -> Result<()> {
    Ok(std::fs::write(crate::repository().join(HEADER), generate()?)?)
}

#[test]
fn checked_in_header_is_current() {
    let checked_in = std::fs::read(crate::repository().join(HEADER)).unwrap();
    assert!(checked_in == generate().unwrap(), "{HEADER} is stale: run `cargo xtask abi`");
}
