fn main() {
    // The runtime's threads and devices outlive any plugin that brought it into the process.
    println!("cargo::rustc-cdylib-link-arg=-Wl,-z,nodelete");
}
