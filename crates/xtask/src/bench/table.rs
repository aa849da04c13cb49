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
}
