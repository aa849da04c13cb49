//! The compiler driver.

fn main() -> std::process::ExitCode {
    resycl::run_driver()
}
