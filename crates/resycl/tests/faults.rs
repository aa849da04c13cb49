//! The caches and the outputs, under crowds, interruptions, damage and lack of room.

mod support;

use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};
use std::time::Duration;
use support::{Project, program};

/// A project with a cache and a temporary folder of its own.
struct Sandbox {
    project: Project,
    settings: String,
}

impl Sandbox {
    fn new() -> Self {
        let project = Project::new();
        project.write("a.cpp", program("", "*p *= 7;"));
        std::fs::create_dir(project.path("tmp")).unwrap();
        let [cache, temporary] = ["cache", "tmp"].map(|name| project.path(name).display().to_string());
        let settings = format!("ONEAPI_DEVICE_SELECTOR=native_cpu:* 'XDG_CACHE_HOME={cache}' 'TMPDIR={temporary}'");
        Self { project, settings }
    }

    fn succeeds(&self, line: &str) -> String {
        self.project.succeeds(&format!("{} {line}", self.settings))
    }

    fn start(&self, line: &str) -> Child {
        let mut command = self.project.command(&format!("{} {line}", self.settings));
        command.process_group(0).stderr(Stdio::null()).spawn().unwrap()
    }

    fn files(&self, folder: &str) -> Vec<PathBuf> {
        let entries = self.project.path(folder).read_dir().into_iter().flatten().flatten();
        entries.map(|entry| entry.path()).collect()
    }

    fn builds_and_runs(&self) {
        assert_eq!(self.succeeds("sycl a.cpp"), "");
        assert_eq!(self.succeeds("./a.out"), "");
    }

    fn wait_for_a_file_in(&self, folder: &str, child: &mut Child) {
        while self.files(folder).is_empty() && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_micros(200));
        }
    }
}

fn signal(process: i32, signal: i32) {
    // SAFETY: the call has no requirements.
    unsafe { libc::kill(process, signal) };
}

#[test]
fn thirty_two_processes_fill_the_caches_at_once() {
    let sandbox = Sandbox::new();
    for line in ["sycl -c a.cpp -o INDEX.o", "sycl INDEX.o -o INDEX", "./INDEX"] {
        let children: Vec<_> = (0..32).map(|index| sandbox.start(&line.replace("INDEX", &index.to_string()))).collect();
        assert!(children.into_iter().all(|mut child| child.wait().unwrap().success()), "{line}");
    }
    assert!((1..32).all(|index| sandbox.project.read(&format!("{index}.o")) == sandbox.project.read("0.o")));
    assert!(sandbox.files("tmp").is_empty());
}

#[test]
fn killed_writers_and_damaged_entries_do_no_harm() {
    let sandbox = Sandbox::new();
    let caches = ["cache/resycl/headers", "cache/resycl/kernels"];
    for (line, cache) in ["sycl a.cpp", "./a.out"].into_iter().zip(caches) {
        let mut child = sandbox.start(line);
        sandbox.wait_for_a_file_in(cache, &mut child);
        signal(-(child.id() as i32), libc::SIGKILL);
        child.wait().unwrap();
        assert_eq!(sandbox.succeeds(line), "");
    }

    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| bytes.truncate(bytes.len() / 2),
        |bytes| bytes.iter_mut().skip(100).step_by(997).for_each(|byte| *byte ^= 1),
        Vec::clear,
    ];
    for (damage, extension) in damages.into_iter().zip([Some("pch"), Some("pch"), Some("record")]) {
        let is_chosen = |path: &PathBuf| [None, extension].contains(&path.extension().and_then(|end| end.to_str()));
        for path in caches.iter().flat_map(|cache| sandbox.files(cache)).filter(is_chosen) {
            let (mut bytes, modified) = (std::fs::read(&path).unwrap(), path.metadata().unwrap().modified().unwrap());
            damage(&mut bytes);
            std::fs::write(&path, bytes).unwrap();
            std::fs::File::open(&path).unwrap().set_modified(modified).unwrap();
        }
        sandbox.builds_and_runs();
    }
    assert!(sandbox.succeeds("RESYCL_TRACE=images ./a.out").contains("in the kernel cache"));
}

#[test]
fn a_cache_that_cannot_be_used_is_done_without() {
    let sandbox = Sandbox::new();
    let shared = sandbox.project.path("cache/resycl");
    std::fs::create_dir_all(&shared).unwrap();
    std::fs::set_permissions(&shared, std::fs::Permissions::from_mode(0o777)).unwrap();
    sandbox.builds_and_runs();
    assert!(sandbox.files("cache/resycl").is_empty());
    // Nobody, not even root, can write to /proc.
    for home in ["HOME=", "HOME=/proc"] {
        assert_eq!(sandbox.succeeds(&format!("XDG_CACHE_HOME= {home} sycl a.cpp")), "");
        assert_eq!(sandbox.succeeds(&format!("XDG_CACHE_HOME= {home} ./a.out")), "");
    }
}

/// A limit on the size of files fails a write part of the way through, as a full disk does.
#[test]
fn a_full_disk_costs_only_the_cache_or_gives_an_error() {
    let sandbox = Sandbox::new();
    let with_room = |bytes: u64, line: &str| {
        let mut command = sandbox.project.command(&format!("{} {line}", sandbox.settings));
        let limit = move || {
            // SAFETY: these calls are allowed between `fork` and `exec`. A full disk sends no signal.
            unsafe {
                let mut signals = std::mem::zeroed();
                libc::sigaddset(&mut signals, libc::SIGXFSZ);
                libc::sigprocmask(libc::SIG_BLOCK, &signals, std::ptr::null_mut());
                libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur: bytes, rlim_max: bytes });
            }
            Ok(())
        };
        // SAFETY: as above.
        unsafe { command.pre_exec(limit) }.output().unwrap()
    };
    let failure = with_room(10_000, "sycl a.cpp");
    let message = String::from_utf8_lossy(&failure.stderr);
    assert!(!failure.status.success() && message.contains("make room") && !message.contains("Stack dump"), "{message}");
    assert!(!sandbox.project.path("a.out").exists() && sandbox.files("tmp").is_empty());
    assert!(with_room(2 << 20, "sycl a.cpp").status.success());
    sandbox.succeeds("./a.out");
    sandbox.builds_and_runs();
}

#[test]
fn an_interrupted_build_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    sandbox.builds_and_runs();
    // This linker writes a part of its output, and then waits for the test.
    sandbox.project.write("slow-ld", "#!/bin/sh\necho part >out/app\nwhile [ ! -e go ]; do sleep 0.01; done\n");
    std::fs::set_permissions(sandbox.project.path("slow-ld"), std::fs::Permissions::from_mode(0o755)).unwrap();
    std::fs::create_dir(sandbox.project.path("out")).unwrap();
    for (busy_folder, number, whole_group) in
        [("tmp", libc::SIGTERM, false), ("out", libc::SIGTERM, true), ("out", libc::SIGTERM, false)]
    {
        let _ = std::fs::remove_file(sandbox.project.path("go"));
        let mut child = sandbox.start("sycl a.cpp --ld-path=./slow-ld -o out/app");
        sandbox.wait_for_a_file_in(busy_folder, &mut child);
        signal(child.id() as i32 * if whole_group { -1 } else { 1 }, number);
        std::thread::sleep(Duration::from_millis(50));
        sandbox.project.write("go", "");
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!([sandbox.files("tmp"), sandbox.files("out")].concat(), [] as [&Path; 0]);
    }
}

#[test]
fn a_program_with_damaged_or_newer_code_says_so() {
    let sandbox = Sandbox::new();
    sandbox.builds_and_runs();
    let whole = sandbox.project.read("a.out");
    let find = |magic: &[u8]| whole.windows(magic.len()).position(|window| window == magic).unwrap();
    let header = find(b"RESYCL\0\x01");
    for (place, words) in
        [(header + 9, "upgrade Resycl"), (header + 60, "damaged"), (find(b"BC\xc0\xde") + 99, "damaged")]
    {
        let mut bytes = whole.clone();
        bytes[place] ^= 1;
        sandbox.project.write("a.out", bytes);
        let outcome = sandbox.project.run("XDG_CACHE_HOME=/dev/null ./a.out");
        assert!(outcome.text().contains("sycl::exception") && outcome.text().contains(words), "{outcome}");
        sandbox.project.refuses("resycl-info a.out", &["a.out", words]);
    }
}

#[test]
fn a_new_math_library_gets_new_cache_entries() {
    let sandbox = Sandbox::new();
    sandbox.succeeds("sycl a.cpp");
    let gpu = format!("{} ONEAPI_DEVICE_SELECTOR=hip:0", support::stand_ins::emulated_amd_gpus());
    let is_cached = || {
        sandbox.succeeds(&format!("{gpu} ROCM_PATH=rocm RESYCL_TRACE=images ./a.out")).contains("in the kernel cache")
    };
    assert_eq!([is_cached(), is_cached()], [false, true]);
    sandbox.project.write("rocm/amdgcn/bitcode/ocml.bc", "");
    assert_eq!([is_cached(), is_cached()], [false, true]);
}

/// The handles of LLVM's C API outlive what a pass erases, and using one then crashes only now and then.
#[test]
fn no_pass_uses_an_erased_value() {
    let project = Project::new();
    let compiler = shlex::try_quote(env!("CARGO_BIN_EXE_resycl")).unwrap();
    let source = support::repository().join("examples/heat.cpp");
    project.write("a.cpp", std::fs::read(source).unwrap());
    let valgrind = "valgrind -q --undef-value-errors=no --error-exitcode=9";
    project.succeeds(&format!("{valgrind} {compiler} -fsycl -O2 {} -c a.cpp", support::EVERY_VENDOR));
}
