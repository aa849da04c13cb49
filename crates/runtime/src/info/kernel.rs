//! The answers to `kernel::get_info`.

use super::{Answer, reply};
use crate::aspect::Aspect;
use crate::bundle::record_of;
use crate::device::Device;
use crate::error::{Error, ErrorCode, Result, output};
use crate::program::{self, KernelId, KernelRef};
use resycl_image::KernelAttributes;
use std::mem::MaybeUninit;

#[repr(u32)]
#[derive(Clone, Copy)]
pub enum KernelQuery {
    NumArgs,
    Attributes,
    GlobalWorkSize,
    WorkGroupSize,
    CompileWorkGroupSize,
    PreferredWorkGroupSizeMultiple,
    PrivateMemSize,
    MaxNumSubGroups,
    CompileNumSubGroups,
    MaxSubGroupSize,
    CompileSubGroupSize,
}

fn answer(id: KernelId, device: Option<&'static Device>, query: KernelQuery) -> Result<Answer> {
    let record = record_of(id)?;
    let kernel = KernelRef::of(record)?;
    let (name, attributes) = (&kernel.description().name, &kernel.description().attributes);
    let invalid = |reason: &str| Error::new(ErrorCode::Invalid, format!("get_info: the kernel `{name}` {reason}"));
    if let Some(device) = device.filter(|device| !kernel.is_compatible(device)) {
        return Err(invalid(&format!("is not compatible with {device}")));
    }
    let executable = || program::resolve(Some(record), device.ok_or_else(|| invalid("needs a device for this"))?);
    Ok(match query {
        KernelQuery::NumArgs | KernelQuery::GlobalWorkSize => return Err(invalid("is not a built-in kernel")),
        KernelQuery::Attributes => Answer::text(&spell(attributes)),
        KernelQuery::WorkGroupSize => Answer::number(executable()?.max_group_size()),
        KernelQuery::CompileWorkGroupSize => Answer::list(match &attributes.required_group_size {
            Some(size) => size.iter().rev().copied().chain([1, 1]).take(3).collect(),
            None => vec![0; 3],
        }),
        KernelQuery::PreferredWorkGroupSizeMultiple | KernelQuery::MaxSubGroupSize => {
            Answer::number(executable()?.sub_group_size())
        }
        KernelQuery::PrivateMemSize => Answer::number(executable()?.function().private_bytes()),
        KernelQuery::MaxNumSubGroups => {
            let executable = executable()?;
            Answer::number(executable.max_group_size().div_ceil(executable.sub_group_size().into()))
        }
        KernelQuery::CompileNumSubGroups => Answer::number(0u32),
        KernelQuery::CompileSubGroupSize => Answer::number(attributes.required_sub_group_size.unwrap_or(0)),
    })
}

fn spell(attributes: &KernelAttributes) -> String {
    fn call<T: ToString>(name: &str, arguments: impl IntoIterator<Item = T>) -> Option<String> {
        let arguments: Vec<_> = arguments.into_iter().map(|argument| argument.to_string()).collect();
        (!arguments.is_empty()).then(|| format!("{name}({})", arguments.join(",")))
    }
    let aspects = attributes.required_aspects.iter().filter_map(|&number| Aspect::from_number(number));
    let calls = [
        call("reqd_work_group_size", attributes.required_group_size.iter().flatten()),
        call("work_group_size_hint", attributes.group_size_hint.iter().flatten()),
        call("reqd_sub_group_size", attributes.required_sub_group_size),
        call("device_has", aspects.map(Aspect::name)),
    ];
    calls.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

/// `device` is null for the queries that are not specific to one.
#[unsafe(no_mangle)]
pub extern "C" fn resycl_kernel_info(
    id: KernelId,
    device: Option<&'static Device>,
    query: KernelQuery,
    out: &mut MaybeUninit<Box<Answer>>,
) -> Option<Box<Error>> {
    reply(out, || answer(id, device, query))
}

#[unsafe(no_mangle)]
pub extern "C" fn resycl_kernel_resident_groups(
    id: KernelId,
    device: &'static Device,
    group_size: u64,
    local_bytes: u64,
    groups: &mut MaybeUninit<u64>,
) -> Option<Box<Error>> {
    output(groups, || program::resolve(Some(record_of(id)?), device)?.resident_groups(group_size, local_bytes))
}
