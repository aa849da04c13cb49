//! The C ABI that lists, selects and describes platforms and their devices.

use super::{Answer, reply};
use crate::device::{Device, DeviceType};
use crate::error::{Error, output};
use crate::platform::{self, BackendKind, Platform};
use std::mem::MaybeUninit;

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum PlatformQuery {
    Name,
    Vendor,
    Version,
    Extensions,
}

impl Platform {
    pub fn answer(&self, query: PlatformQuery) -> Answer {
        match query {
            PlatformQuery::Name => Answer::text(self.name()),
            PlatformQuery::Vendor => Answer::text("Resycl"),
            PlatformQuery::Version => Answer::text(&self.devices()[0].info().driver_version),
            PlatformQuery::Extensions => Answer::text(&super::device::extensions(|aspect| {
                self.devices().iter().all(|device| device.has(aspect))
            })),
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_platforms(answer: &mut MaybeUninit<Box<Answer>>) -> Option<Box<Error>> {
    reply(answer, || Ok(Answer::objects(&Platform::offering(DeviceType::All)?)))
}

/// The devices of a type in `platform`, or in all platforms if that is null.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_devices(
    platform: Option<&'static Platform>,
    wanted: DeviceType,
    answer: &mut MaybeUninit<Box<Answer>>,
) -> Option<Box<Error>> {
    reply(answer, || {
        let platforms = platform.map_or_else(|| Platform::offering(wanted), |platform| Ok(vec![platform]))?;
        let devices = platforms.into_iter().flat_map(|platform| platform.devices_of_type(wanted));
        Ok(Answer::objects(&devices.copied().collect::<Vec<_>>()))
    })
}

/// What the predefined selector for a type picks. `all` stands for the default selector.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_select_device(
    wanted: DeviceType,
    device: &mut MaybeUninit<&'static Device>,
) -> Option<Box<Error>> {
    output(device, || platform::select_device(wanted))
}

/// The error for a selector that gave every device a negative score.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_selection_error() -> Box<Error> {
    Box::new(platform::selection_error("the device selector accepts no available device", DeviceType::All))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_platform_backend(platform: &Platform) -> BackendKind {
    platform.backend_kind()
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_platform_info(platform: &Platform, query: PlatformQuery) -> Box<Answer> {
    Box::new(platform.answer(query))
}
