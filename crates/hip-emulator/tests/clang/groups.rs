//! Launches, control flow, address spaces and the ways in which work-items meet, optimised and not.

use crate::session::{OPENCL, Session, VARIANTS, Variant};

const SIZE: u64 = 100;
const GROUPS: u64 = 3;
const ITEMS: u64 = SIZE * GROUPS;

fn collatz_steps(value: u64) -> u64 {
    if value == 1 { 0 } else { 1 + collatz_steps(if value % 2 == 1 { 3 * value + 1 } else { value / 2 }) }
}

fn check(variant: &Variant, level: &str) {
    let session = Session::new(variant, "groups.cl", &format!("{OPENCL} {level}"));
    let run = |kernel, data: &[u64]| session.run(kernel, [GROUPS as u32, 1, 1], [SIZE as u32, 1, 1], data).unwrap();
    let ids: Vec<_> = (0..ITEMS).collect();
    let maps = |kernel, expected: &dyn Fn(u64) -> u64| {
        assert_eq!(
            run(kernel, &ids),
            (0..ITEMS).map(expected).collect::<Vec<_>>(),
            "{kernel} {} {level}",
            variant.flags
        );
    };

    maps("collatz_steps", &|id| collatz_steps(id + 1));
    maps("prefix_sums", &|id| (id - id % SIZE..=id).sum());
    maps("private_arrays", &|id| {
        let from_registers = if id < SIZE { 7 } else { id as i32 };
        (from_registers - 1000 * i32::from((id * id).wrapping_neg() as i16)) as u32 as u64
    });
    maps("flat_pointers", &|id| id * [113, 131, 311][id as usize % 3]);
    maps("relocated_table", &|id| b"oaoe"[id as usize % 4].into());
    maps("two_over_pi", &|_| std::f64::consts::FRAC_2_PI.to_bits());
    maps("across_lanes", &|id| {
        let lane = id % SIZE % variant.lanes;
        let wave = id - lane..(id - lane + variant.lanes).min((id / SIZE + 1) * SIZE);
        wave.clone().filter(|id| id % 3 == 0).count() as u64 | (id ^ 1) << 16 | (wave.start + 2) << 32 | lane << 48
    });

    let squares = (0..ITEMS).fold(0, |bits, id| bits ^ (id * id));
    let sum = (ITEMS * (SIZE / 2 + SIZE - 6)) as f64;
    let expected = [(0..ITEMS).sum::<u64>() << 24, ITEMS - 101, squares, sum.to_bits(), 1, ITEMS - 1];
    assert_eq!(run("atomics", &[0; 6]), expected);
    assert_eq!(run("first_waits_for_last", &[0; 2]), [42, 42]);

    let expected: Vec<_> = (0..10 * 21 * 8).map(|id| (id % 10) | (id / 10 % 21) << 8 | (id / 210) << 16).collect();
    assert_eq!(session.run("ids", [2, 3, 4], [5, 7, 2], &vec![0; expected.len()]).unwrap(), expected);
}

#[test]
fn optimised_kernels() {
    VARIANTS.iter().for_each(|variant| check(variant, "-O2"));
}

#[test]
fn unoptimised_kernels_with_calls_and_spills() {
    VARIANTS.iter().for_each(|variant| check(variant, "-O0"));
}
