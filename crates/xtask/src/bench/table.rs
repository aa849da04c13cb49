//! The best time of each measurement with each compiler, as a Markdown table.

use std::fmt;

pub struct Table {
    /// The first is the one that the others are compared with.
    compilers: Vec<&'static str>,
    rows: Vec<Row>,
}

struct Row {
    label: String,
    best_seconds: Vec<Option<f64>>,
}

impl Table {
    pub fn new(compilers: impl IntoIterator<Item = &'static str>) -> Self {
        Self { compilers: compilers.into_iter().collect(), rows: Vec::new() }
    }

    pub fn record(&mut self, label: &str, column: usize, seconds: f64) {
        let row = self.rows.iter().position(|row| row.label == label).unwrap_or_else(|| {
            self.rows.push(Row { label: label.to_owned(), best_seconds: vec![None; self.compilers.len()] });
            self.rows.len() - 1
        });
        let best = &mut self.rows[row].best_seconds[column];
        *best = Some(best.map_or(seconds, |earlier| earlier.min(seconds)));
    }

    /// The kernels are the rows that `harness::measure_variants` labels with a size.
    fn kernel_ratios(&self, column: usize) -> Vec<f64> {
        let kernels =
            self.rows.iter().filter(|row| [", small, ", ", large, "].iter().any(|size| row.label.contains(size)));
        kernels.filter_map(|row| Some(row.best_seconds[column]? / row.best_seconds[0]?)).collect()
    }
}

impl fmt::Display for Table {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let ratios = self.compilers[1..].iter().map(|other| format!("{other} / {}", self.compilers[0]));
        let headings: Vec<_> = self.compilers.iter().map(ToString::to_string).chain(ratios).collect();
        writeln!(formatter, "| | {} |\n|---|{}", headings.join(" | "), "---:|".repeat(headings.len()))?;
        for Row { label, best_seconds } in &self.rows {
            let times = best_seconds.iter().map(|seconds| seconds.map(with_unit));
            let ratios = best_seconds[1..].iter().map(|&other| Some(format!("{:.2}", other? / best_seconds[0]?)));
            let cells: Vec<_> = times.chain(ratios).map(|cell| cell.unwrap_or_else(|| "failed".into())).collect();
            writeln!(formatter, "| {label} | {} |", cells.join(" | "))?;
        }
        for (column, other) in self.compilers.iter().enumerate().skip(1) {
            let ratios = self.kernel_ratios(column);
            if let Some(least) = ratios.iter().copied().reduce(f64::min) {
                let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
                writeln!(
                    formatter,
                    "\n{other} / {} on kernels: geometric mean {mean:.2}, least {least:.2}",
                    self.compilers[0]
                )?;
            }
        }
        Ok(())
    }
}

fn with_unit(seconds: f64) -> String {
    match seconds {
        1.0.. => format!("{seconds:.2} s"),
        0.001.. => format!("{:.2} ms", seconds * 1e3),
        _ => format!("{:.2} µs", seconds * 1e6),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_the_best_times_and_their_ratio() {
        let mut table = Table::new(["A", "B"]);
        for (column, seconds) in [(0, 0.5), (1, 2.0), (0, 0.25), (1, 3.0)] {
            table.record("Both", column, seconds);
        }
        table.record("One", 0, 2e-6);
        let expected = "| | A | B | B / A |\n|---|---:|---:|---:|\n\
                        | Both | 250.00 ms | 2.00 s | 8.00 |\n| One | 2.00 µs | failed | failed |\n";
        assert_eq!(table.to_string(), expected);
    }

    #[test]
    fn sums_up_the_kernels() {
        let mut table = Table::new(["A", "B"]);
        for (label, seconds) in [("Sort, small, USM", 2.0), ("Sort, large, USM", 8.0), ("Launch", 1.0)] {
            table.record(label, 0, 1.0);
            table.record(label, 1, seconds);
        }
        assert!(table.to_string().ends_with("B / A on kernels: geometric mean 4.00, least 2.00\n"));
    }
}
