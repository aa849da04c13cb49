//! Runs Resycl's programs in a scratch folder, as a user would.

#![allow(dead_code, reason = "each test program uses a part")]

mod export;
pub mod stand_ins;

use std::path::{Path, PathBuf};
use std::process::{Command, Output};

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

pub struct Project {
    folder: tempfile::TempDir,
}

pub struct Outcome {
    line: String,
    output: Output,
}

impl Project {
    pub fn new() -> Self {
        // Every test also shows that such a path works.
        Self { folder: tempfile::Builder::new().prefix("résycl test ").tempdir().unwrap() }
    }

    /// Starts with the files of `tests/projects/NAME`.
    pub fn copy_of(name: &str) -> Self {
        let project = Self::new();
        for entry in repository().join("tests/projects").join(name).read_dir().unwrap() {
            let entry = entry.unwrap();
            std::fs::copy(entry.path(), project.folder.path().join(entry.file_name())).unwrap();
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8_lossy(&self.read(name)).into()
    }

    /// Runs `[NAME=VALUE...] PROGRAM ARGUMENT...`, quoted as in a shell. `sycl` stands for `resycl -fsycl`.
    pub fn run(&self, line: &str) -> Outcome {
        let output = self.command(line).output().unwrap_or_else(|error| panic!("{line}: {error}"));
        Outcome { line: line.into(), output }
    }

    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let (settings, words) = words.split_at(words.iter().take_while(|word| word.contains('=')).count());
        let mut command = Command::new(match words[0].as_str() {
            "sycl" | "resycl" => env!("CARGO_BIN_EXE_resycl").into(),
            "resycl-info" => env!("CARGO_BIN_EXE_resycl-info").into(),
            "sycl-ls" => env!("CARGO_BIN_EXE_sycl-ls").into(),
            local if local.starts_with("./") => self.path(local),
            other => PathBuf::from(other),
        });
        command.args((words[0] == "sycl").then_some("-fsycl")).args(&words[1..]).current_dir(self.folder.path());
        command
            .env("XDG_CACHE_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache"))
            .env_remove("LD_LIBRARY_PATH");
        command.envs(settings.iter().filter_map(|setting| setting.split_once('=')));
        command
    }

    /// Returns what the command printed.
    pub fn succeeds(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert!(outcome.output.status.success(), "{outcome}");
        outcome.text()
    }

    /// The command fails cleanly, and says all of `expected`.
    pub fn refuses(&self, line: &str, expected: &[&str]) -> String {
        let outcome = self.run(line);
        let text = outcome.text();
        assert_eq!(outcome.output.status.code(), Some(1), "{outcome}");
        let crash_signs = ["Stack dump", "LLVM ERROR", "panicked", "a fault in Resycl"];
        assert!(!crash_signs.iter().any(|sign| text.contains(sign)), "{outcome}");
        expected.iter().for_each(|words| assert!(text.contains(words), "no {words:?} in {outcome}"));
        text
    }

    /// Runs a self-checking program on each device that is present, and on each stand-in.
    pub fn passes_on_every_device(&self, line: &str) {
        export::save(self.folder.path(), line);
        for (settings, backend) in [(String::new(), "")].into_iter().chain(stand_ins::all()) {
            let listing = self.succeeds(&format!("{settings} sycl-ls"));
            // A line starts "[BACKEND:KIND][BACKEND:INDEX]".
            let devices = listing.lines().filter_map(|line| line.split(['[', ']']).nth(3));
            let devices: Vec<_> = devices.filter(|device| device.starts_with(backend)).collect();
            assert!(!devices.is_empty(), "no {backend} device in {listing}");
            for device in devices {
                self.succeeds(&format!("{settings} ONEAPI_DEVICE_SELECTOR={device} {line}"));
            }
        }
    }

    /// The paths of a file's SPIR-V modules, each of which must be valid.
    pub fn validate_spirv(&self, file: &str) -> Vec<String> {
        let images = self.images(file, "spirv64");
        images.iter().for_each(|image| _ = self.succeeds(&format!("spirv-val --target-env spv1.2 {image}")));
        images
    }

    /// The paths of a file's images for one processor.
    pub fn images(&self, file: &str, processor: &str) -> Vec<String> {
        let _ = std::fs::remove_dir_all(self.path("extracted"));
        self.succeeds(&format!("resycl-info {file} --extract extracted"));
        let names =
            self.path("extracted").read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let is_wanted = |name: &String| name.contains(&format!(".{processor}.")) && !name.ends_with(".bc");
        names.filter(is_wanted).map(|name| format!("extracted/{name}")).collect()
    }
}

impl Outcome {
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&[&self.output.stdout[..], &self.output.stderr].concat()).into()
    }

    pub fn status(&self) -> std::process::ExitStatus {
        self.output.status
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "`{}` ({}):\n{}", self.line, self.output.status, self.text())
    }
}

/// Flags for a build with CPU, NVIDIA and AMD images.
pub const EVERY_VENDOR: &str = "-fsycl-targets=native_cpu,nvidia_gpu_sm_90,amd_gpu_gfx1030";

/// Starts a command that fails if it needs a kernel to be compiled on first use.
pub const WITHOUT_COMPILER: &str = "RESYCL_COMPILER=/bin/false XDG_CACHE_HOME=/dev/null";

/// A program whose kernel runs `statement` on line 5, with `int *p`. It succeeds if that stores 42.
pub fn program(before_main: &str, statement: &str) -> String {
    format!(
        "#include <sycl/sycl.hpp>\n{before_main}\nint main() {{ sycl::queue q; int *p = sycl::malloc_shared<int>(1, q);\n\
         *p = 6; q.single_task([=] {{\n{statement}\n}}).wait(); return *p != 42; }}\n"
    )
}
