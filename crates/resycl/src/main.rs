//! The compiler driver.

fn main() -> std::process::ExitCode {
    let (digest, files): (u64, &[(&str, &[u8])]) = resycl_payload::embed!();
    resycl::run_driver(resycl::Payload { digest, files })
}
