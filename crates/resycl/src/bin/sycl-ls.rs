//! Lists the SYCL devices, in DPC++'s format.

use resycl_runtime::aspect::Aspect;
use resycl_runtime::device::{Device, DeviceType};
use resycl_runtime::device_filter::{self, DeviceFilter};
use resycl_runtime::info::PlatformQuery;
use resycl_runtime::platform::{self, Platform, SOURCES};
use std::io::{self, Write};
use std::process::ExitCode;

const USAGE: &str = "\
Usage: sycl-ls [--verbose] [--ignore-device-selectors]

Lists the devices that SYCL programs can use.

  --verbose                  Describe each device, and say why a back end has none
  --ignore-device-selectors  List the devices that ONEAPI_DEVICE_SELECTOR leaves out too";

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            let reader_left =
                error.downcast_ref().is_some_and(|error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe);
            if !reader_left {
                eprintln!("sycl-ls: error: {error}");
            }
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<(), Box<dyn std::error::Error>> {
    let mut out = io::stdout().lock();
    let mut verbose = false;
    for argument in std::env::args_os().skip(1) {
        match &*argument.to_string_lossy() {
            "--verbose" => verbose = true,
            // SAFETY: the process has one thread.
            "--ignore-device-selectors" => unsafe { std::env::remove_var(device_filter::VARIABLE) },
            "--help" | "-h" => return Ok(writeln!(out, "{USAGE}")?),
            other => return Err(format!("unknown option `{other}`; see `sycl-ls --help`").into()),
        }
    }

    let filter = DeviceFilter::from_environment()?.text();
    if let Some(value) = filter {
        let variable = device_filter::VARIABLE;
        eprintln!("INFO: Output filtered by {variable}, which is set to {value}.");
        eprintln!("To see device ids, use the --ignore-device-selectors option.\n");
    }
    let platforms = Platform::offering(DeviceType::All)?;
    for device in platforms.iter().flat_map(|platform| platform.devices()) {
        let (backend, index) = (device.backend_kind().name(), device.index());
        // A filter would change the numbers.
        let id = if filter.is_none() { format!("[{backend}:{index}]") } else { String::new() };
        writeln!(out, "[{backend}:{}]{id} {}", device.device_type().name(), summary(device))?;
    }
    if verbose {
        describe_platforms(&mut out, &platforms)?;
        describe_selection(&mut out)?;
    }
    Ok(())
}

fn summary(device: &Device) -> String {
    let info = device.info();
    format!("{}, {} {} [{}]", device.platform().name(), info.name, info.version, info.driver_version)
}

fn describe_platforms(out: &mut impl Write, platforms: &[&Platform]) -> io::Result<()> {
    writeln!(out, "\nPlatforms: {}", platforms.len())?;
    for (number, platform) in (1..).zip(platforms) {
        writeln!(out, "Platform [#{number}]:")?;
        let facts =
            [("Version", PlatformQuery::Version), ("Name", PlatformQuery::Name), ("Vendor", PlatformQuery::Vendor)];
        for (label, query) in facts {
            writeln!(out, "    {label:<9}: {}", platform.answer(query).text.to_string_lossy())?;
        }
        writeln!(out, "    Devices  : {}", platform.devices().len())?;
        for (index, device) in platform.devices().iter().enumerate() {
            writeln!(out, "        Device [#{index}]:")?;
            describe_device(out, device)?;
        }
    }
    Ok(())
}

fn describe_device(out: &mut impl Write, device: &Device) -> io::Result<()> {
    let info = device.info();
    let aspects: Vec<_> = Aspect::all().filter(|&aspect| device.has(aspect)).map(Aspect::name).collect();
    let facts = [
        ("Type", Some(device.device_type().name())),
        ("Version", Some(info.version.clone())),
        ("Name", Some(info.name.clone())),
        ("Vendor", Some(info.vendor.clone())),
        ("Driver", Some(info.driver_version.clone())),
        ("UUID", info.uuid.map(spell_uuid)),
        ("Num SubDevices", Some("0".into())),
        ("Num SubSubDevices", Some("0".into())),
        ("Aspects", Some(aspects.join(" "))),
    ];
    for (label, value) in facts.into_iter().filter_map(|(label, value)| Some((label, value?))) {
        writeln!(out, "        {label:<18}: {value}")?;
    }
    let sizes: Vec<_> = info.sub_group_sizes.iter().map(u32::to_string).collect();
    writeln!(out, "        info::device::sub_group_sizes: {}", sizes.join(" "))?;
    writeln!(out, "        Architecture: {}", device.backend().target().flag_name())
}

fn spell_uuid(bytes: [u8; 16]) -> String {
    let digits = format!("{:032x}", u128::from_be_bytes(bytes));
    [0..8, 8..12, 12..16, 16..20, 20..32].map(|part| &digits[part]).join("-")
}

fn describe_selection(out: &mut impl Write) -> io::Result<()> {
    let selectors = [
        ("default_selector()", DeviceType::All),
        ("accelerator_selector()", DeviceType::Accelerator),
        ("cpu_selector()", DeviceType::Cpu),
        ("gpu_selector()", DeviceType::Gpu),
    ];
    for (label, wanted) in selectors {
        match platform::select_device(wanted) {
            Ok(device) => writeln!(out, "{label:<24}: {}, {}", device.device_type().name(), summary(device))?,
            Err(_) => writeln!(out, "{label:<24}: No device of requested type available.")?,
        }
    }
    for source in &SOURCES {
        if let Err(reason) = source.platforms() {
            writeln!(out, "No {} device: {reason}", source.label())?;
        }
    }
    resycl_runtime::backend::opencl::left_out().iter().try_for_each(|reason| writeln!(out, "{reason}"))
}
