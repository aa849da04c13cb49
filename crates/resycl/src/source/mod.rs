//! What the driver reads from C++ text itself, before or beside clang.

pub mod attributes;
mod conditions;
pub mod includes;
pub mod lexer;
pub mod preamble;

use aho_corasick::AhoCorasick;
use std::sync::LazyLock;

/// Beginnings of the macros that only a device pass defines.
const DEVICE_MACROS: &[&str] = &[
    "__SYCL_DEVICE_ONLY__",
    "__SYCL_CUDA_ARCH__",
    "__SYCL_NATIVE_CPU__",
    "__SYCL_TARGET_",
    "__NVPTX__",
    "__PTX__",
    "__AMDGCN",
    "__AMDGPU__",
    "__amdgcn_",
    "__gfx",
    "__GFX",
    "__SPIR",
];

/// Whether code, rather than a comment or a string, names a macro that differs between host and device.
pub fn mentions_device_macro(text: &[u8]) -> bool {
    static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| searcher(DEVICE_MACROS));
    SEARCH.is_match(text)
        && lexer::tokens(text).any(|token| DEVICE_MACROS.iter().any(|name| token.text.starts_with(name.as_bytes())))
}

/// Whether the text may specialise `sycl::is_device_copyable`.
pub fn mentions_device_copyable(text: &[u8]) -> bool {
    static SEARCH: LazyLock<AhoCorasick> = LazyLock::new(|| searcher(["is_device_copyable"]));
    SEARCH.is_match(text)
}

fn searcher(words: impl IntoIterator<Item = impl AsRef<[u8]>>) -> AhoCorasick {
    AhoCorasick::new(words).expect("a few short words make a small automaton")
}

#[test]
fn only_code_mentions_a_device_macro() {
    assert!(mentions_device_macro(b"#if defined(__NVPTX__)\r\n"));
    assert!(mentions_device_macro(b"int x = 1'000; char c = '\"'; int y = __SYCL_CUDA_ARCH__;"));
    assert!(!mentions_device_macro(b"// __NVPTX__ \\\n __SPIR__\n/* __AMDGCN__ */ \"__SPIR__\" R\"x(\" __SPIR__)x\""));
    assert!(!mentions_device_macro(b"MY__NVPTX__"));
}
