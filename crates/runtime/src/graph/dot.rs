//! `print_graph`.

use super::node::Node;
use super::{Graph, invalid};
use crate::error::Result;
use crate::schedule::Step;
use std::path::Path;

impl Graph {
    pub(super) fn print(&self, path: &Path, is_verbose: bool) -> Result<()> {
        let refuse = |reason: &dyn std::fmt::Display| invalid(format!("cannot print a graph to {path:?}: {reason}"));
        if path.extension().is_none_or(|extension| extension != "dot") {
            return Err(refuse(&"the name must end in .dot"));
        }
        let mut lines = vec!["digraph {".to_string()];
        for (index, node) in self.snapshot().iter().enumerate() {
            lines.push(format!("  {index} [label={:?}];", format!("{index}: {}", label(node, is_verbose))));
            lines.extend(node.predecessors.iter().map(|predecessor| format!("  {predecessor} -> {index};")));
        }
        std::fs::write(path, lines.join("\n") + "\n}\n").map_err(|error| refuse(&error))
    }
}

fn label(Node { work, .. }: &Node, is_verbose: bool) -> String {
    let mut lines = vec![format!("{:?}", work.kind)];
    lines.extend(work.launch.map(|launch| launch.executable.kernel().name.clone()));
    lines.extend(work.steps.iter().filter(|_| is_verbose).filter_map(details));
    lines.join("\n")
}

fn details(step: &Step) -> Option<String> {
    Some(match step {
        Step::Launch { shape, .. } => format!("{:?} in groups of {:?}", shape.global_size, shape.local_size),
        Step::Copy { to, from, bytes } => format!("{bytes} bytes from {:p} to {:p}", from.0, to.0),
        Step::Copy2d { to, from, row_bytes, rows, .. } => {
            format!("{rows} rows of {row_bytes} bytes from {:p} to {:p}", from.0, to.0)
        }
        Step::Fill { to, pattern, count } => format!("{} bytes at {:p}", pattern.len() * count, to.0),
        _ => return None,
    })
}
