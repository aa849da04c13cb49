//! `-###`: the plan in words.

use super::{Flag, Input, Plan, Stage, response_files};
use crate::frontend::Pass;
use crate::installation::Installation;

fn quoted<'a>(words: impl Iterator<Item = &'a str>) -> String {
    words.map(|word| format!(" {}", response_files::quote(word))).collect()
}

impl Plan {
    pub fn describe(&self, installation: &Installation) -> String {
        let parse = |pass: Pass| {
            let own: Vec<_> =
                pass.sycl_flags(installation).iter().map(|word| word.to_string_lossy().into_owned()).collect();
            quoted(pass.user_flags(&self.flags).iter().flat_map(Flag::words).chain(own.iter().map(String::as_str)))
        };
        let mut lines =
            vec![format!("clang: {}", installation.clang.display()), format!("stop after: {:?}", self.stage)];
        lines.extend(self.sources().map(|source| format!("source: {} ({})", source.path, source.language)));
        lines.push(format!("host parse:{}", parse(Pass::Host)));
        if let Some(program) = &self.host_compiler {
            lines.push(format!(
                "host compiler: {program}{}",
                quoted(self.host_compiler_options.iter().map(String::as_str))
            ));
        }
        for target in &self.targets {
            lines.push(format!("device pass for {}, if needed:{}", target.device, parse(Pass::Device(target))));
        }
        lines.extend(self.image_targets().iter().map(|target| format!("image: {target}")));
        if self.stage >= Stage::DeviceLink {
            let inputs = self.inputs.iter().flat_map(|input| match input {
                Input::Source(source) => vec![source.path.as_str()],
                Input::File(path) => vec![path.as_str()],
                Input::LinkerFlag(flag) => flag.words().collect(),
            });
            lines.push(format!("link:{}", quoted(inputs)));
        }
        lines.extend(self.output.iter().map(|path| format!("output: {}", path.display())));
        lines.join("\n") + "\n"
    }
}
