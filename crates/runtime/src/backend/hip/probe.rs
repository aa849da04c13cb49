//! Finds out whether ROCm can drive a GPU. It lists some, integrated ones above all, whose work then never finishes.

use crate::backend::Priority;
use crate::backend::gpu::context::Context;
use crate::backend::gpu::driver::unusable;
use crate::backend::gpu::stream::NativeStream;
use crate::error::{Error, ErrorCode, Result};
use std::sync::mpsc;
use std::time::{Duration, Instant};

const VARIABLE: &str = "RESYCL_HIP_TIMEOUT";
const DEFAULT_SECONDS: u32 = 20;
const BYTES: usize = 256;

/// An integrated GPU can hang the calls themselves, so it is tried on another thread. Others are not, because no thread
/// can start HIP's work while this one runs the constructors of a library that is being loaded.
pub fn check(context: Context, name: &str, is_integrated: bool) -> Result<()> {
    let seconds = std::env::var(VARIABLE).map_or(Ok(DEFAULT_SECONDS), |text| {
        text.parse()
            .map_err(|_| Error::new(ErrorCode::Invalid, format!("{VARIABLE}={text:?} is not a number of seconds")))
    })?;
    let patience = Duration::from_secs(seconds.into());
    let has_worked = if is_integrated {
        let (sender, receiver) = mpsc::channel();
        crate::schedule::spawn(move || _ = sender.send(works(context, patience)));
        receiver.recv_timeout(patience).unwrap_or(Ok(false))
    } else {
        works(context, patience)
    };
    let problem = match has_worked {
        Ok(true) => return Ok(()),
        Ok(false) => format!("it did no work in {seconds} s"),
        Err(error) if error.code == ErrorCode::MemoryAllocation => return Err(error),
        Err(error) => error.to_string(),
    };
    Err(unusable(format!(
        "the installed ROCm cannot drive {name}: {problem}. Install a ROCm that supports this GPU, or leave it out with \
         ONEAPI_DEVICE_SELECTOR='!hip:{}'",
        context.facts.device
    )))
}

/// Fills a little memory, which runs one of HIP's own kernels.
fn works(context: Context, patience: Duration) -> Result<bool> {
    let started = Instant::now();
    let stream = NativeStream::new(context, Priority::Normal)?;
    // SAFETY, for these calls: the memory has this size, and is freed only after its fill.
    let memory = context.output(|driver, start| unsafe { driver.allocate_device(start, BYTES) })?;
    context.call(|driver| unsafe { driver.set_8(memory, 1, BYTES, stream.handle) })?;
    while !stream.is_idle()? {
        if started.elapsed() > patience {
            // Destroying it would wait for its work.
            std::mem::forget(stream);
            return Ok(false);
        }
        std::thread::sleep(Duration::from_micros(200));
    }
    context.release(|driver| unsafe { driver.free(memory) });
    Ok(true)
}
