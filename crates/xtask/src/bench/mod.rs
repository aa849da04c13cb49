//! `cargo xtask bench [FILTER...]`: times compilation and the programs in `benchmarks/`, beside DPC++ if it is there.

mod compiler;
mod table;

use anyhow::{Context, Result, ensure};
use compiler::Compiler;
use std::fs;
use std::path::{Path, PathBuf};
use table::Table;

/// Compilers take turns, so that a busy spell on the machine affects them alike. The best turn counts.
const ROUNDS: usize = 3;

/// What a filter must match to select the timing of the README's example.
const EXAMPLE: &str = "compile_vector_add";

pub fn run(filters: &[String]) -> Result<()> {
    let selected = |name: &str| filters.is_empty() || filters.iter().any(|filter| name.contains(filter));
    let mut sources = benchmark_sources()?;
    sources.retain(|source| selected(&name_of(source)));
    ensure!(
        selected(EXAMPLE) || !sources.is_empty(),
        "no benchmark matches: name part of `{EXAMPLE}` or of a file in benchmarks/"
    );

    let compilers = Compiler::find_all()?;
    let mut table = Table::new(compilers.iter().map(|compiler| compiler.name));
    if selected(EXAMPLE) {
        time_example(&compilers, &mut table)?;
    }
    let mut failures = 0;
    for source in &sources {
        eprintln!("{}", name_of(source));
        if let Err(error) = time_kernels(source, &compilers, &mut table) {
            eprintln!("{error:#}");
            failures += 1;
        }
    }
    print!("{table}");
    ensure!(failures == 0, "{failures} of the benchmarks failed");
    Ok(())
}

fn benchmark_sources() -> Result<Vec<PathBuf>> {
    let entries = fs::read_dir(crate::repository().join("benchmarks"))?;
    let mut sources = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "cpp"));
    sources.sort();
    Ok(sources)
}

fn name_of(source: &Path) -> String {
    source.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

fn time_example(compilers: &[Compiler], table: &mut Table) -> Result<()> {
    eprintln!("{EXAMPLE}");
    let source = crate::repository().join("examples/vector_add.cpp");
    for _ in 0..ROUNDS {
        for (column, compiler) in compilers.iter().enumerate() {
            compiler.clear_caches()?;
            for cache in ["cold", "warm"] {
                let (program, cpu_time) = compiler.build(&source)?;
                let label = format!("Compile and link a vector add, {cache} cache (CPU time)");
                table.record(&label, column, cpu_time.as_secs_f64());
                let (_, wall_time) = compiler.run(&program)?;
                table.record(&format!("Run it, {cache} cache"), column, wall_time.as_secs_f64());
            }
        }
    }
    Ok(())
}

/// Each line that a benchmark prints is a label, a tab and a time in seconds.
fn time_kernels(source: &Path, compilers: &[Compiler], table: &mut Table) -> Result<()> {
    let programs = compilers.iter().map(|compiler| compiler.build_if_stale(source)).collect::<Result<Vec<_>>>()?;
    for _ in 0..ROUNDS {
        for (column, (compiler, program)) in compilers.iter().zip(&programs).enumerate() {
            for line in compiler.run(program)?.0.lines() {
                let timing = line.split_once('\t').and_then(|(label, seconds)| Some((label, seconds.parse().ok()?)));
                let (label, seconds) = timing.with_context(|| format!("{} printed `{line}`", program.display()))?;
                table.record(label, column, seconds);
            }
        }
    }
    Ok(())
}
