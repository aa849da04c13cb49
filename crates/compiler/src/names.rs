//! Names: the ones that the headers and stored IR agree on, and mangled ones for people.

use cpp_demangle::{DemangleOptions, Symbol};
use resycl_image::Digest;

/// Starts each annotation that is meant for Resycl.
pub const ANNOTATION_PREFIX: &str = "resycl.";
/// Starts each function that UndefinedBehaviorSanitizer's checks call.
pub const UBSAN_PREFIX: &str = "__ubsan_handle_";
/// `void (ptr start, i64 bytes)`: marks a gap in local memory, in a stepwise kernel.
pub const GUARD_BUILTIN: &str = "__resycl_guard";
/// Starts each function of `include/sycl/detail/builtins.hpp`.
pub const BUILTIN_PREFIX: &str = "__resycl_";
pub const SPECIALIZATION_BUILTIN: &str = "__resycl_specialization_constant";

/// The first arguments of `annotate`. The zero is there because clang makes invalid IR for AMD from a mix of
/// annotations with and without arguments.
pub fn annotation(name: &str) -> String {
    format!("\"{ANNOTATION_PREFIX}{name}\", 0")
}

/// A kernel's function in its unit's IR.
pub fn kernel_root(key: &str) -> String {
    format!("resycl.kernel.{}", Digest::of(key.as_bytes()))
}

pub fn demangle(symbol: &str) -> String {
    // Without the check, a short C name such as `f` would be read as a type.
    let parsed = symbol.starts_with("_Z").then(|| Symbol::new(symbol).ok()).flatten();
    parsed.and_then(|parsed| parsed.demangle(&DemangleOptions::new()).ok()).unwrap_or_else(|| symbol.into())
}

/// The type in the name that clang gives to `sycl::detail::type_key<Type>`.
pub fn keyed_type(stable_name: &str) -> String {
    let text = demangle(stable_name);
    let argument = text.split_once("type_key<").and_then(|(_, rest)| rest.strip_suffix('>'));
    argument.unwrap_or(&text).trim().into()
}

/// A kernel's symbol in an image, which profilers show.
pub fn kernel_symbol(name: &str, index: u32) -> String {
    const MAX_WORDS: usize = 12;
    let words = name.split(|character: char| !character.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    format!("sycl_{}_{index}", words.take(MAX_WORDS).collect::<Vec<_>>().join("_"))
}

#[test]
fn names_are_readable() {
    assert_eq!(demangle("_ZN6optics4lensEi"), "optics::lens(int)");
    assert_eq!(demangle("f"), "f");
    assert_eq!(keyed_type("_ZTSN4sycl6detail8type_keyI5SolveIiEEE"), "Solve<int>");
    assert_eq!(kernel_symbol("Solve<int>", 3), "sycl_Solve_int_3");
}

/// Whether a source file is outside the SYCL and C++ libraries.
pub fn is_users_file(file: &str) -> bool {
    !file.contains("include/sycl/") && !file.contains("include/c++/")
}
