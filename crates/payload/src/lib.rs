//! `cargo install` copies only programs, so the compiler carries the rest of its installation inside itself.

use proc_macro::TokenStream;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

/// Expands to `(digest, &[(path in a prefix, bytes)])`. Only a program can use it: cargo starts on a library before
/// its dependencies are linked.
#[proc_macro]
pub fn embed(_: TokenStream) -> TokenStream {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).expect("a crate is in crates/");
    let mut files = Vec::new();
    for (folder, place) in [("include", "include"), ("prefix", "")] {
        let folder = repository.join(folder);
        for entry in walkdir::WalkDir::new(&folder).sort_by_file_name() {
            let path = entry.expect("the sources are readable").into_path();
            files.push((Path::new(place).join(path.strip_prefix(&folder).expect("a path in the folder")), path));
        }
    }
    files.retain(|(_, path)| path.is_file());
    if let Some(runtime) = linked_runtime() {
        let library = |end| (Path::new("lib/libresycl_runtime").with_extension(end), runtime.with_extension(end));
        files.extend(["a", "so"].map(library));
    }

    let mut digest = DefaultHasher::new();
    let mut entries = String::new();
    for (place, path) in files {
        (&place, std::fs::read(&path).expect("the payload is readable")).hash(&mut digest);
        entries += &format!("({place:?}, include_bytes!({path:?})),");
    }
    format!("({}, &[{entries}])", digest.finish()).parse().expect("valid Rust")
}

/// Cargo builds the shared and static runtime beside the Rust library that it passes to rustc. A mere check has none.
fn linked_runtime() -> Option<PathBuf> {
    let path = std::env::args().find_map(|word| Some(PathBuf::from(word.strip_prefix("resycl_runtime=")?)))?;
    (path.extension()? == "rlib").then_some(path)
}
