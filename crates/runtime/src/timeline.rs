//! `RESYCL_TIMELINE=FILE`: writes what the host and the devices do, in the Trace Event format that Perfetto opens.

use crate::backend::{Function, Marker, Operation, Stream, now};
use crate::device::Device;
use crate::error::Result;
use parking_lot::Mutex;
use serde_json::{Value, json};
use std::collections::{HashMap, VecDeque};
use std::fs::File;
use std::os::unix::fs::FileExt;
use std::sync::{Arc, LazyLock};

struct Timeline {
    file: File,
    /// Where the closing bracket is. The file is valid JSON after every event.
    end: u64,
    kernel_names: HashMap<usize, String>,
    /// By stream, with its number.
    streams: HashMap<usize, (u64, VecDeque<DeviceSpan>)>,
}

struct DeviceSpan {
    event: Value,
    markers: [Arc<dyn Marker>; 2],
}

static TIMELINE: LazyLock<Option<Mutex<Timeline>>> = LazyLock::new(|| {
    let pattern = std::env::var("RESYCL_TIMELINE").ok().filter(|path| !path.is_empty())?;
    let path = pattern.replace("%p", &std::process::id().to_string());
    let file = File::create(&path).inspect_err(|error| eprintln!("resycl: cannot write the timeline {path}: {error}"));
    let (kernel_names, streams) = Default::default();
    let mut timeline = Timeline { file: file.ok()?, end: 0, kernel_names, streams };
    timeline.write(json!({ "ph": "M", "name": "process_name", "args": { "name": "SYCL" } }));
    Some(Mutex::new(timeline))
});

/// Tracks from this number on are streams. Linux's thread ids are smaller.
const FIRST_STREAM_TRACK: u64 = 1 << 22;

impl Timeline {
    fn write(&mut self, mut event: Value) {
        event["pid"] = std::process::id().into();
        let text = format!("{}\n{event}]", if self.end == 0 { "[" } else { "," });
        if self.file.write_all_at(text.as_bytes(), self.end).is_ok() {
            self.end += text.len() as u64 - 1;
        }
    }

    fn write_span(&mut self, mut event: Value, [start, end]: [u64; 2]) {
        let microseconds = |nanoseconds| json!(nanoseconds as f64 / 1e3);
        (event["ph"], event["ts"], event["dur"]) =
            ("X".into(), microseconds(start), microseconds(end.saturating_sub(start)));
        self.write(event);
    }
}

/// Time on a host thread, until this is dropped.
pub struct Span {
    category: &'static str,
    name: String,
    start: u64,
}

pub fn span(category: &'static str, name: impl FnOnce() -> String) -> Option<Span> {
    TIMELINE.as_ref().map(|_| Span { category, name: name(), start: now() })
}

impl Drop for Span {
    fn drop(&mut self) {
        // SAFETY: the call has no requirements.
        let event = json!({ "cat": self.category, "name": self.name, "tid": unsafe { libc::gettid() } });
        let times = [self.start, now()];
        TIMELINE.iter().for_each(|timeline| timeline.lock().write_span(event.clone(), times));
        write_finished_spans();
    }
}

fn identity<T: ?Sized>(shared: &Arc<T>) -> usize {
    Arc::as_ptr(shared).addr()
}

pub fn name_kernel(function: &Arc<dyn Function>, name: &str) {
    TIMELINE.iter().for_each(|timeline| _ = timeline.lock().kernel_names.insert(identity(function), name.into()));
}

/// Enqueues an operation, between two timed markers if there is a timeline.
///
/// # Safety
/// As for [`Stream::enqueue`].
pub unsafe fn enqueue(stream: &Arc<dyn Stream>, device: &Device, operation: Operation) -> Result<()> {
    let Some(timeline) = &*TIMELINE else { return unsafe { stream.enqueue(operation) } };
    let mut event = describe(&operation, &timeline.lock().kernel_names);
    let start = stream.mark(true)?;
    unsafe { stream.enqueue(operation) }?;
    let markers = [start, stream.mark(true)?];

    let mut timeline = timeline.lock();
    let new_track = FIRST_STREAM_TRACK + timeline.streams.len() as u64;
    let (track, spans) = timeline.streams.entry(identity(stream)).or_insert((new_track, VecDeque::new()));
    event["tid"] = (*track).into();
    spans.push_back(DeviceSpan { event, markers });
    if *track == new_track {
        let name = format!("stream {} on {device}", new_track - FIRST_STREAM_TRACK);
        timeline.write(json!({ "ph": "M", "name": "thread_name", "tid": new_track, "args": { "name": name } }));
    }
    Ok(())
}

fn describe(operation: &Operation, kernel_names: &HashMap<usize, String>) -> Value {
    let memory = |name, bytes| json!({ "cat": "memory", "name": name, "args": { "bytes": bytes } });
    match *operation {
        Operation::Launch { function, shape, .. } => json!({
            "cat": "kernel",
            "name": kernel_names.get(&identity(function)).map_or("kernel", String::as_str),
            "args": { "work-items": shape.global_size, "group": shape.local_size, "local bytes": shape.local_bytes },
        }),
        Operation::Copy { bytes, .. } => memory("copy", bytes),
        Operation::Copy2d { row_bytes, rows, .. } => memory("2D copy", row_bytes * rows),
        Operation::Fill { pattern, count, .. } => memory("fill", pattern.len() * count),
        Operation::Prefetch { bytes, .. } => memory("prefetch", bytes),
        Operation::Replay { .. } => json!({ "cat": "kernel", "name": "graph" }),
    }
}

/// Never waits for a device.
pub fn write_finished_spans() {
    let Some(mut timeline) = TIMELINE.as_ref().map(Mutex::lock) else { return };
    let mut finished = Vec::new();
    for (_, spans) in timeline.streams.values_mut() {
        finished.extend(std::iter::from_fn(|| spans.pop_front_if(|span| span.markers[1].is_reached().unwrap_or(true))));
    }
    for DeviceSpan { event, markers } in finished {
        if let [Ok(start), Ok(end)] = markers.map(|marker| marker.nanoseconds()) {
            timeline.write_span(event, [start, end]);
        }
    }
}
