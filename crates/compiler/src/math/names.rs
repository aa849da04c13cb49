//! What each library function and intrinsic means, in terms of operations.
//!
//! An *operation* is a pure function of scalars, named like the C function for `double`.

/// C functions of one value, with an `f` suffix for `float`.
const REAL: &[&str] = &[
    "acos",
    "acosh",
    "asin",
    "asinh",
    "atan",
    "atan2",
    "atanh",
    "cbrt",
    "ceil",
    "copysign",
    "cos",
    "cosh",
    "erf",
    "erfc",
    "exp",
    "exp10",
    "exp2",
    "expm1",
    "fabs",
    "fdim",
    "floor",
    "fma",
    "fmax",
    "fmin",
    "fmod",
    "hypot",
    "ilogb",
    "ldexp",
    "lgamma",
    "log",
    "log10",
    "log1p",
    "log2",
    "logb",
    "nextafter",
    "pow",
    "remainder",
    "rint",
    "round",
    "scalbln",
    "sin",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
    "tgamma",
    "trunc",
];

/// Other names for operations, in C or in LLVM.
const SYNONYMS: &[(&str, &str)] = &[("nearbyint", "rint"), ("roundeven", "rint"), ("scalbn", "ldexp")];

const COMPLEX: &[&str] = &[
    "cabs", "cacos", "cacosh", "carg", "casin", "casinh", "catan", "catanh", "ccos", "ccosh", "cexp", "clog", "cpow",
    "cproj", "csin", "csinh", "csqrt", "ctan", "ctanh",
];

/// `__resycl_NAME_f32` and `__resycl_NAME_f64`.
const SYCL_ONLY: &[&str] =
    &["acospi", "asinpi", "atan2pi", "atanpi", "cospi", "pown", "powr", "rootn", "rsqrt", "sinpi", "tanpi"];

/// `__resycl_NAME_f32`.
pub const APPROXIMATE: &[&str] = &[
    "native_cos",
    "native_divide",
    "native_exp",
    "native_exp10",
    "native_exp2",
    "native_log",
    "native_log10",
    "native_log2",
    "native_powr",
    "native_recip",
    "native_rsqrt",
    "native_sin",
    "native_sqrt",
    "native_tan",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    Operation(&'static str),
    /// The operation's result, converted to an integer.
    Rounded(&'static str),
    /// Several operations on the same inputs. An intrinsic returns them all. A C function stores the last `stored`
    /// through its trailing pointers, and returns the one before, if any.
    Several {
        operations: [&'static str; 2],
        stored: usize,
    },
    /// The routine of this name takes the arguments' bytes and gives the result's, since each target passes
    /// structures in its own way.
    Packed(String),
    /// The routine of this name, which has the function's own signature.
    Routine(&'static str),
    /// An intrinsic with the same arguments and then `false`.
    Intrinsic(&'static str),
    QuietNan,
    /// Devices keep subnormal numbers, so every number is already canonical.
    Identity,
}

fn find(list: &[&'static str], name: &str) -> Option<&'static str> {
    list.iter().copied().find(|&entry| entry == name)
}

fn real_function(name: &str) -> Option<Meaning> {
    let several = |operations, stored| Meaning::Several { operations, stored };
    Some(match name {
        "lround" | "llround" => Meaning::Rounded("round"),
        "lrint" | "llrint" => Meaning::Rounded("rint"),
        "frexp" => several(["significand", "exponent"], 1),
        "modf" => several(["fraction", "trunc"], 1),
        "remquo" => several(["remainder", "quotient"], 1),
        "sincos" => several(["sin", "cos"], 2),
        "nan" => Meaning::QuietNan,
        _ => {
            let synonym = SYNONYMS.iter().find(|(synonym, _)| *synonym == name).map(|&(_, operation)| operation);
            Meaning::Operation(synonym.or_else(|| find(REAL, name))?)
        }
    })
}

fn floating_point_function(name: &str, precision: &str) -> Option<Meaning> {
    real_function(name).or_else(|| find(COMPLEX, name).map(|name| Meaning::Packed(format!("{name}_{precision}"))))
}

fn sycl_builtin(name: &str) -> Option<&'static str> {
    match name.strip_prefix("__resycl_")?.rsplit_once('_')? {
        ("to_bfloat16", "f32") => Some("to_bfloat16"),
        (name, "f32") => find(SYCL_ONLY, name).or_else(|| find(APPROXIMATE, name)),
        (name, "f64") => find(SYCL_ONLY, name),
        _ => None,
    }
}

pub fn library_function(name: &str) -> Option<Meaning> {
    let packed = |routine: &str| Meaning::Packed(routine.into());
    Some(match name {
        "lgamma_r" | "lgammaf_r" => Meaning::Several { operations: ["lgamma", "gamma_sign"], stored: 1 },
        "__mulsc3" => packed("multiply_f32"),
        "__muldc3" => packed("multiply_f64"),
        "__divsc3" => packed("divide_f32"),
        "__divdc3" => packed("divide_f64"),
        "div" => packed("div_i32"),
        "ldiv" | "lldiv" => packed("div_i64"),
        "abs" | "labs" | "llabs" => Meaning::Intrinsic("llvm.abs"),
        "memcpy" => Meaning::Intrinsic("llvm.memcpy"),
        "memmove" => Meaning::Intrinsic("llvm.memmove"),
        "memset" => Meaning::Intrinsic("llvm.memset"),
        "bcmp" => Meaning::Routine("memcmp"),
        _ => {
            return (find(&["memchr", "memcmp", "strcmp", "strlen", "strncmp"], name).map(Meaning::Routine))
                .or_else(|| sycl_builtin(name).map(Meaning::Operation))
                .or_else(|| floating_point_function(name, "f64"))
                .or_else(|| floating_point_function(name.strip_suffix('f')?, "f32"));
        }
    })
}

/// `None` if every back end can select the intrinsic, which is named without type suffixes.
pub fn intrinsic(name: &str) -> Option<Meaning> {
    match name.strip_prefix("llvm.")? {
        "canonicalize" => Some(Meaning::Identity),
        "maxnum" => Some(Meaning::Operation("fmax")),
        "minnum" => Some(Meaning::Operation("fmin")),
        "powi" => Some(Meaning::Operation("pown")),
        "sincospi" => Some(Meaning::Several { operations: ["sinpi", "cospi"], stored: 2 }),
        name => real_function(name),
    }
}
