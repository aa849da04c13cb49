//! `RESYCL_TRACE`: a list of topics, joined by commas, about which the runtime writes to standard error.

use std::fmt::Arguments;
use std::io::Write;
use std::sync::LazyLock;

pub fn trace(topic: &str, message: Arguments) {
    static TOPICS: LazyLock<String> = LazyLock::new(|| std::env::var("RESYCL_TRACE").unwrap_or_default());
    if TOPICS.split(',').any(|wanted| wanted == topic) {
        // One write keeps the lines of different threads apart.
        let _ = std::io::stderr().write_all(format!("resycl: {topic}: {message}\n").as_bytes());
    }
}
