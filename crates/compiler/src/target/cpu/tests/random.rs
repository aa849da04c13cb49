//! Compares lowered random kernels with an interpreter. `RESYCL_TEST_SEEDS=FIRST..END` tries other seeds.

use super::program::{COUNTERS, Features, Generator, INPUT_LENGTH, VARIABLES};
use super::reference::Interpreter;
use super::{Case, Grid, runnable_levels, text};
use resycl_image::KernelKind;

fn seeds() -> std::ops::Range<u64> {
    let Ok(range) = std::env::var("RESYCL_TEST_SEEDS") else { return 0..12 };
    let (first, end) = range.split_once("..").expect("a range such as 0..100");
    first.parse().unwrap()..end.parse().unwrap()
}

fn compare(features: Features, widths: &[u32]) {
    let input: Vec<_> = (0..INPUT_LENGTH as u32).map(|index| index.wrapping_mul(0x9e37_79b9) >> (index % 32)).collect();
    for seed in seeds() {
        let mut generator = Generator::new(seed, features);
        let program = generator.program();
        let body = text::kernel_body(&program);
        let mut case =
            Case::new(if features == Features::Range { KernelKind::Range } else { KernelKind::NdRange }, &body);
        let lanes = widths[seed as usize % widths.len()];
        (case.level, case.lanes) = (generator.pick(&runnable_levels()), Some(lanes));
        case.kernel.attributes.required_sub_group_size = (features == Features::SubGroups).then_some(lanes);
        let mut locals = vec![[1, 1], [64, 2], [37, 1], [5, 3], [16, 4], [133, 2]];
        if features != Features::Range && generator.below(4) == 0 {
            locals = vec![generator.pick(&locals)];
            case.kernel.attributes.required_group_size = Some(vec![locals[0][1], locals[0][0]]);
        }
        let lowered = case.lower();
        for local in locals {
            let grid = Grid { groups: [3, 2], local };
            let length = COUNTERS as usize + VARIABLES * grid.global().iter().product::<u64>() as usize;
            let (mut expected, mut actual) = (vec![1; length], vec![1; length]);
            Interpreter { grid, sub_group_size: lanes as usize, input: &input, output: &mut expected, group: [0; 2] }
                .run(&program);
            lowered.run(grid, &input, &mut actual);
            let wrong = expected.iter().zip(&actual).position(|(expected, actual)| expected != actual);
            assert_eq!(wrong, None, "seed {seed}, {lanes} lanes, {:?}, {grid:?}:\n{program:?}", case.level);
        }
    }
}

#[test]
fn range_kernels_match_the_reference() {
    compare(Features::Range, &[1, 4, 8, 16, 32, 64]);
}

#[test]
fn merged_groups_match_the_reference() {
    compare(Features::Merged, &[64, 32, 16, 8, 4, 2]);
}

#[test]
fn kernels_with_barriers_match_the_reference() {
    compare(Features::Barriers, &[1, 2, 4, 8, 16, 32]);
}

#[test]
fn kernels_with_sub_groups_match_the_reference() {
    compare(Features::SubGroups, &[8, 16, 8, 32, 8, 64]);
}
