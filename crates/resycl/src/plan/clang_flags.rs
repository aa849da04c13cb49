//! What the driver must know of clang's own flags in order to pass them on.

use super::Flag;
use std::path::Path;

/// Whether the next word is this flag's value rather than an input.
pub fn takes_separate_value(flag: &str) -> bool {
    const FLAGS: &str = "-A -B -D -F -G -I -L -MF -MJ -MQ -MT -T -U -e -l -o -u -x -z \
        -Xanalyzer -Xassembler -Xclang -Xclangas -Xcuda-fatbinary -Xcuda-ptxas -Xlinker -Xoffload-linker -Xpreprocessor \
        -arch -cxx-isystem -dependency-dot -dependency-file -dumpdir -fdebug-compilation-dir -gcc-toolchain -idirafter \
        -imacros -imultilib -include -include-pch -iprefix -iquote -isysroot -isystem -isystem-after -ivfsoverlay \
        -iwithprefix -iwithprefixbefore -iwithsysroot -mllvm -resource-dir -rpath -serialize-diagnostics \
        -stdlib++-isystem -target -vfsoverlay -working-directory --config --define-macro --for-linker --force-link \
        --imacros --include --include-directory --language --library-directory --output --param --rtlib \
        --serialize-diagnostics --std --stdlib --sysroot --undefine-macro";
    FLAGS.split_whitespace().any(|known| known == flag)
        || ["-Xarch_", "-Xopenmp-target"].iter().any(|prefix| flag.starts_with(prefix))
}

/// Whether the flag is for the linker alone, where its place among the inputs can matter.
pub fn is_for_linker(flag: &str) -> bool {
    ["-l", "-L", "-Wl,", "-fuse-ld=", "--ld-path="].iter().any(|prefix| flag.starts_with(prefix))
        || ["-Xlinker", "--for-linker", "-rpath", "-rdynamic", "-T", "-e", "-u", "-z"].contains(&flag)
}

/// Whether the flag asks a question that clang answers without building anything.
pub fn is_query(flag: &str) -> bool {
    ["--version", "--help-hidden", "-dumpversion", "-dumpmachine"].contains(&flag)
        || flag.trim_start_matches('-').starts_with("print-")
}

/// The language of a file that `clang++` compiles rather than links.
pub fn language_of(path: &str) -> Option<&'static str> {
    Some(match Path::new(path).extension()?.to_str()? {
        "c" | "C" | "cc" | "CC" | "cp" | "cpp" | "CPP" | "c++" | "C++" | "cxx" | "CXX" => "c++",
        "i" | "ii" => "c++-cpp-output",
        "h" | "H" | "hh" | "hpp" | "hxx" => "c++-header",
        "s" => "assembler",
        "S" => "assembler-with-cpp",
        "ll" | "bc" => "ir",
        "cu" => "cuda",
        "hip" => "hip",
        "cppm" => "c++-module",
        _ => return None,
    })
}

pub fn asks_for_debug_info(flags: &[Flag]) -> bool {
    let is_level = |name: &&String| {
        ["-g", "-g0", "-g1", "-g2", "-g3", "-glldb"].contains(&name.as_str())
            || ["-ggdb", "-gdwarf", "-gline-"].iter().any(|prefix| name.starts_with(prefix))
    };
    flags.iter().map(|flag| &flag.name).rfind(is_level).is_some_and(|name| name != "-g0" && name != "-ggdb0")
}

pub fn optimises(flags: &[Flag]) -> bool {
    flags.iter().rfind(|flag| flag.name.starts_with("-O")).is_some_and(|flag| !["-O0", "-Og"].contains(&&*flag.name))
}
