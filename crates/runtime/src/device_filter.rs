//! `ONEAPI_DEVICE_SELECTOR`: terms `[!]backend:device[,device]` joined by `;`, in any letter case.

use crate::error::{Error, ErrorCode, Result};
use crate::platform::BackendKind;
use std::sync::LazyLock;

pub const VARIABLE: &str = "ONEAPI_DEVICE_SELECTOR";

#[derive(Clone, Copy, Debug, PartialEq)]
enum Pattern {
    Any,
    Cpu,
    Gpu,
    Accelerator,
    Index(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Term {
    discards: bool,
    /// `None` is every back end.
    backend: Option<BackendKind>,
    pattern: Pattern,
}

#[derive(Debug, Default)]
pub struct DeviceFilter {
    text: String,
    terms: Vec<Term>,
}

impl DeviceFilter {
    pub fn from_environment() -> Result<&'static Self> {
        static FILTER: LazyLock<Result<DeviceFilter>> =
            LazyLock::new(|| DeviceFilter::parse(&std::env::var_os(VARIABLE).unwrap_or_default().to_string_lossy()));
        FILTER.as_ref().map_err(Error::clone)
    }

    fn parse(text: &str) -> Result<Self> {
        let malformed =
            |reason| Error::new(ErrorCode::Invalid, format!("{VARIABLE}=\"{text}\" is malformed: {reason}"));
        let mut terms = Vec::new();
        for term in text.to_lowercase().split(';').map(str::trim).filter(|term| !term.is_empty()) {
            terms.extend(parse_term(term).map_err(malformed)?);
        }
        if !terms.is_sorted_by_key(|term| term.discards) {
            return Err(malformed("terms that start with `!` must come last".into()));
        }
        Ok(Self { text: text.into(), terms })
    }

    /// The variable's value, unless it leaves every device in.
    pub fn text(&self) -> Option<&str> {
        (!self.terms.is_empty()).then_some(&self.text)
    }

    /// `index` is the device's place in its back end.
    pub fn accepts(&self, backend: BackendKind, index: usize, is_cpu: bool) -> bool {
        let matches = |term: &Term| {
            term.backend.is_none_or(|named| named == backend)
                && match term.pattern {
                    Pattern::Any => true,
                    Pattern::Cpu => is_cpu,
                    Pattern::Gpu => !is_cpu,
                    Pattern::Accelerator => false,
                    Pattern::Index(wanted) => wanted == index,
                }
        };
        let (accepting, discarding) = self.terms.split_at(self.terms.partition_point(|term| !term.discards));
        (accepting.is_empty() || accepting.iter().any(matches)) && !discarding.iter().any(matches)
    }

    /// Whether a back end with this type of device could have one that is accepted.
    pub fn may_accept(&self, backend: BackendKind, is_cpu: bool) -> bool {
        let named = self.terms.iter().filter_map(|term| match term.pattern {
            Pattern::Index(index) => Some(index),
            _ => None,
        });
        // The last index stands for all that no term names.
        named.chain([usize::MAX]).any(|index| self.accepts(backend, index, is_cpu))
    }
}

fn parse_term(term: &str) -> std::result::Result<Vec<Term>, String> {
    let (discards, rest) = term.strip_prefix('!').map_or((false, term), |rest| (true, rest));
    let Some((backend, devices)) = rest.split_once(':') else {
        return Err(format!("`{term}` is not of the form backend:device, such as cuda:0 or *:cpu"));
    };
    let backend = match backend.trim() {
        "*" => None,
        name => Some(BackendKind::ALL.into_iter().find(|kind| kind.name() == name).ok_or_else(|| {
            format!("`{name}` is not a back end; use *, {}", BackendKind::ALL.map(BackendKind::name).join(", "))
        })?),
    };
    devices.split(',').map(|device| Ok(Term { discards, backend, pattern: parse_pattern(device.trim())? })).collect()
}

fn parse_pattern(device: &str) -> std::result::Result<Pattern, String> {
    match device {
        "*" => Ok(Pattern::Any),
        "cpu" => Ok(Pattern::Cpu),
        "gpu" => Ok(Pattern::Gpu),
        "acc" | "fpga" => Ok(Pattern::Accelerator),
        _ if device.contains('.') => Err(format!("`{device}` names a sub-device, and Resycl has none")),
        _ => device.parse().map(Pattern::Index).map_err(|_| format!("`{device}` is not *, cpu, gpu or an index")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use BackendKind::{Cuda, Hip, NativeCpu};
    use proptest::prelude::*;
    use proptest::{collection::vec, sample::select};

    const MACHINE: [(BackendKind, usize, bool); 4] =
        [(NativeCpu, 0, true), (Cuda, 0, false), (Cuda, 1, false), (Hip, 0, false)];

    /// Each spelling, with a bit for each device of the machine that it names.
    const BACKENDS: &[(&str, u8)] = &[("*", 15), ("native_cpu", 1), ("CUDA", 6), ("Hip", 8), ("opencl", 0)];
    const DEVICES: &[(&str, u8)] = &[("*", 15), ("cpu", 1), ("GPU", 14), ("fpga", 0), ("0", 11), ("1", 4), ("7", 0)];

    fn term() -> impl Strategy<Value = (String, u8)> {
        (select(BACKENDS), vec(select(DEVICES), 1..3)).prop_map(|((backend, of_backend), devices)| {
            let (names, bits): (Vec<_>, Vec<_>) = devices.into_iter().unzip();
            (format!("{backend}:{}", names.join(",")), of_backend & bits.into_iter().fold(0, |all, bits| all | bits))
        })
    }

    proptest! {
        #[test]
        fn selects_what_some_term_names_and_none_discards(kept in vec(term(), 0..3), discarded in vec(term(), 0..3)) {
            let union = |terms: &[(String, u8)]| terms.iter().fold(0, |all, (_, bits)| all | bits);
            let expected = if kept.is_empty() { 15 } else { union(&kept) } & !union(&discarded);
            let texts = kept.into_iter().map(|term| term.0).chain(discarded.iter().map(|term| format!("!{}", term.0)));
            let filter = DeviceFilter::parse(&texts.collect::<Vec<_>>().join(";")).unwrap();
            for (bit, (backend, index, is_cpu)) in MACHINE.into_iter().enumerate() {
                let accepted = filter.accepts(backend, index, is_cpu);
                prop_assert_eq!(accepted, expected & (1 << bit) != 0);
                prop_assert!(!accepted || filter.may_accept(backend, is_cpu));
            }
        }

        #[test]
        fn any_text_parses_or_is_quoted_in_the_error(text in "(cuda|gpu|[*:;,!.0-9 é]){0,12}") {
            if let Err(error) = DeviceFilter::parse(&text) {
                let quoted = format!("{VARIABLE}=\"{text}\"");
                prop_assert!(error.to_string().starts_with(&quoted));
            }
        }
    }

    #[test]
    fn refuses_malformed_values() {
        for text in ["cuda", "gpu", "cuda:", "metal:*", "cuda:0.1", "cuda:-1", "cuda:0,,1", "!cuda:0;*:*", "a:b:c"] {
            assert!(DeviceFilter::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn knows_when_a_back_end_need_not_be_opened() {
        let opens_cuda = |text| DeviceFilter::parse(text).unwrap().may_accept(Cuda, false);
        assert!(["", "cuda:3", "*:gpu", "!cuda:0"].into_iter().all(opens_cuda));
        assert!(!["*:cpu", "hip:*", "!cuda:*", "!*:gpu", "cuda:0;!cuda:0"].into_iter().any(opens_cuda));
    }
}
