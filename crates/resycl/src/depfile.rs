//! Make-style dependency files: reading clang's, and writing the user's from those of every pass.

use crate::installation::Installation;
use crate::plan::{Plan, Source, Stage};
use anyhow::Result;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

pub fn quote(path: &str) -> String {
    path.replace(' ', "\\ ").replace('#', "\\#").replace('$', "$$")
}

/// The prerequisites of a file with one rule, whose target has no colon.
pub fn prerequisites(text: &str) -> Vec<PathBuf> {
    let list = text.split_once(':').map_or("", |(_, list)| list).replace("\\\n", " ").replace("\\ ", "\0");
    let unquote = |word: &str| word.replace('\0', " ").replace("\\#", "#").replace("$$", "$").into();
    list.split_ascii_whitespace().map(unquote).collect()
}

/// Writes the dependency file that the flags ask for, if any. `files` may repeat, and starts with the source.
pub fn write(plan: &Plan, installation: &Installation, source: &Source, files: &[PathBuf]) -> Result<()> {
    let options = &plan.dependencies;
    if !options.wanted {
        return Ok(());
    }
    let product = plan.output.as_ref().filter(|_| plan.stage > Stage::Preprocess);
    let product = product.cloned().unwrap_or_else(|| source.default_output("o"));
    let targets =
        if options.targets.is_empty() { quote(&product.to_string_lossy()) } else { options.targets.join(" ") };

    let mut seen = HashSet::new();
    let is_wanted = |file: &Path| !options.skip_system_headers || !is_system(plan, installation, source, file);
    let files = files.iter().filter(|file| seen.insert(*file) && is_wanted(file));
    let files: Vec<String> = files.map(|file| quote(&file.to_string_lossy())).collect();
    let mut text = format!("{targets}: {}\n", files.join(" \\\n  "));
    if options.phony_targets {
        text.extend(files.iter().skip(1).map(|file| format!("{file}:\n")));
    }

    let default_path = match plan.stage {
        Stage::Dependencies => plan.output.clone().unwrap_or("-".into()),
        _ => plan.output.as_ref().unwrap_or(&product).with_extension("d"),
    };
    crate::output::write(options.file.as_ref().unwrap_or(&default_path), text.as_bytes())
}

/// Errs toward "no", since a needless dependency does no harm.
pub fn is_system(plan: &Plan, installation: &Installation, source: &Source, file: &Path) -> bool {
    let is_under = |option| plan.flags.iter().filter_map(|flag| flag.value_of(option)).any(|dir| file.starts_with(dir));
    let is_beside_source =
        Path::new(&source.path).parent().is_some_and(|dir| dir.is_absolute() && file.starts_with(dir));
    let is_builtin = ["/usr/include", "/usr/lib", "/usr/local/include"].iter().any(|folder| file.starts_with(folder));
    installation.owns(file) || !is_beside_source && !is_under("-I") && (is_builtin || is_under("-isystem"))
}

#[test]
fn quoted_paths_read_back() {
    let paths = ["my project/é #1.cpp", "/a$b/c:d.h"];
    let text = format!("x: {} \\\n  {}\n", quote(paths[0]), quote(paths[1]));
    assert_eq!(prerequisites(&text), paths.map(PathBuf::from));
}
