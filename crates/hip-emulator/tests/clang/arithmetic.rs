//! Each operation of `arithmetic.cpp` gives the host's bits, on the vector unit and on the scalar unit.

use crate::session::{Session, VARIANTS, compile};
use fastrand::Rng;
use object::{Object, ObjectSymbol};

const CASES: usize = 4096;
const UNIFORM_CASES: usize = 512;
const GROUP_SIZE: u32 = 64;

/// Three operands, and then the result.
type Case = [u64; 4];

/// Bits that are often an edge case of a floating-point format, or of an integer type.
fn operand(random: &mut Rng) -> u64 {
    let (bits, fraction_bits) = random.choice([(16, 10), (32, 23), (64, 52)]).unwrap();
    let top = (1_u64 << (bits - 1 - fraction_bits)) - 1;
    let exponents = [0, 1, top / 2, top / 2 + random.u64(..12), top - 1, top, random.u64(..=top), random.u64(..=top)];
    let fractions = [0, 1, u64::MAX, random.u64(..), random.u64(..), random.u64(..) << (fraction_bits - 3)];
    let fraction = random.choice(fractions).unwrap() & ((1 << fraction_bits) - 1);
    let float = u64::from(random.bool()) << (bits - 1) | random.choice(exponents).unwrap() << fraction_bits | fraction;
    let choices = [float, float, float, random.u64(..), random.i64(-3..70) as u64, random.u64(..) >> random.u32(..64)];
    random.choice(choices).unwrap()
}

fn compare_with_host(variant: usize) {
    let library = compile("arithmetic.cpp", "-O1 -shared -fPIC -lm");
    let bytes = std::fs::read(&library).unwrap();
    let file = object::File::parse(bytes.as_slice()).unwrap();
    let names: Vec<_> = file.dynamic_symbols().filter_map(|symbol| symbol.name().ok()?.strip_prefix("host_")).collect();
    assert!(names.len() > 100);
    let host = unsafe { libloading::Library::new(library.path()) }.unwrap();
    // Without the option, LLVM 22 miscompiles `short_products`.
    let session = Session::new(&VARIANTS[variant], "arithmetic.cpp", "-O2 -mllvm -amdgpu-codegenprepare-mul24=0");

    let mut random = Rng::with_seed(variant as u64);
    let mut failures = Vec::new();
    for name in names {
        let cases: Vec<Case> = (0..CASES).map(|_| std::array::from_fn(|_| operand(&mut random))).collect();
        let on_host = unsafe { host.get::<extern "C" fn(&mut Case)>(format!("host_{name}").as_bytes()) }.unwrap();
        let mut expected = cases.clone();
        expected.iter_mut().for_each(|case| on_host(case));
        for (unit, count, size) in [("vector", CASES, GROUP_SIZE), ("scalar", UNIFORM_CASES, 1)] {
            let (kernel, groups) = (format!("{unit}_{name}"), [count as u32 / size, 1, 1]);
            let problem = match session.run(&kernel, groups, [size, 1, 1], cases[..count].as_flattened()) {
                Ok(results) => (results.chunks(4).zip(&expected).find(|(actual, expected)| actual != expected))
                    .map(|(actual, expected)| format!("{actual:x?}, and the host has {:x}", expected[3])),
                Err(fault) => Some(fault),
            };
            failures.extend(problem.map(|problem| format!("{kernel}: {problem}")));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn gfx1030_computes_what_the_host_does() {
    compare_with_host(0);
}

#[test]
fn gfx90c_computes_what_the_host_does() {
    compare_with_host(2);
}
