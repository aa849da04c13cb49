//! With `RESYCL_TEST_EXPORT=FOLDER`, saves each self-checking run, to be repeated on a machine that has a GPU.

use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn save(project: &Path, line: &str) {
    let Some(folder) = std::env::var_os("RESYCL_TEST_EXPORT").map(PathBuf::from) else { return };
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::copy(super::repository().join("scripts/run-exported"), folder.join("run")).unwrap();
    let runtime = Path::new(env!("CARGO_BIN_EXE_resycl")).with_file_name("libresycl_runtime.so");
    if !folder.join(runtime.file_name().unwrap()).exists() {
        copy_stripped(&runtime, &folder);
    }

    let program = line.split(' ').next().unwrap().trim_start_matches("./");
    let test = std::thread::current().name().filter(|name| *name != "main").unwrap_or(program).to_owned();
    let copy = tempfile::Builder::new().prefix(&format!("{test}.")).rand_bytes(3).tempdir_in(folder).unwrap().keep();
    for path in project.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_file() && path.metadata().unwrap().permissions().mode() & 0o100 != 0 {
            copy_stripped(&path, &copy);
        }
    }
    std::fs::write(copy.join("command"), line).unwrap();
}

fn copy_stripped(file: &Path, folder: &Path) {
    let status = Command::new("strip").arg(file).arg("-o").arg(folder.join(file.file_name().unwrap())).status();
    assert!(status.unwrap().success());
}
