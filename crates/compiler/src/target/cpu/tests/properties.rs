//! Small kernels that pin down what the vectoriser makes of them.

use super::{Case, Grid, Lowered};
use resycl_image::cpu_abi::{ID_SEGMENT, ScalarReason};
use resycl_image::{CpuLevel, KernelKind};

const IDS: &str = "%id = call i64 @__resycl_global_id(i32 0)
    %int = trunc i64 %id to i32
    %own = getelementptr i32, ptr %output, i64 %id\n";

fn lower(kind: KernelKind, body: &str) -> Lowered {
    Case::new(kind, &format!("{IDS}{body}\nret void")).lower()
}

/// The IR for AVX-512, where each access that is not contiguous is a gather or a scatter.
fn wide_ir(kind: KernelKind, body: &str) -> String {
    Case { level: CpuLevel::Avx512, ..Case::new(kind, &format!("{IDS}{body}\nret void")) }.lower().ir
}

/// Runs a range kernel on inputs that count from 100.
fn outputs(body: &str, count: u32) -> Vec<u32> {
    let mut output = vec![0; count as usize];
    lower(KernelKind::Range, body).run(Grid::line(count.into()), &Vec::from_iter(100..1000), &mut output);
    output
}

fn assert_computes(body: &str, expected: impl Fn(u32) -> u32) {
    assert_eq!(outputs(body, 77), Vec::from_iter((0..77).map(expected)));
}

#[test]
fn int_indices_need_no_gather() {
    let body = "%row = load i32, ptr %input
        %index = add nsw i32 %int, %row
        %wide = sext i32 %index to i64
        %from = getelementptr i32, ptr %input, i64 %wide
        %value = load i32, ptr %from
        %unsigned = zext i32 %int to i64
        %to = getelementptr i32, ptr %output, i64 %unsigned
        store i32 %value, ptr %to";
    let ir = wide_ir(KernelKind::Range, body);
    assert!(!ir.contains("gather") && !ir.contains("scatter"), "{ir}");
    assert!(ir.contains("= load <") && ir.contains("store <"), "full vectors are not masked: {ir}");
    assert_computes(body, |id| id + 200);
}

#[test]
fn an_inactive_first_lane_may_wrap() {
    let body = "%inside = icmp uge i32 %int, 3
        br i1 %inside, label %copy, label %done
        copy:
        %index = add i32 %int, -3
        %wide = zext i32 %index to i64
        %from = getelementptr i32, ptr %input, i64 %wide
        %value = load i32, ptr %from
        store i32 %value, ptr %own
        br label %done
        done:";
    assert_computes(body, |id| if id >= 3 { id + 97 } else { 0 });
}

#[test]
fn ids_cast_to_int_wrap_where_they_should() {
    let body = "%wide = sext i32 %int to i64
        %sign = lshr i64 %wide, 63
        %value = trunc i64 %sign to i32
        %place = sub i64 %id, 2147483643
        %to = getelementptr i32, ptr %output, i64 %place
        store i32 %value, ptr %to";
    let mut output = [7; 9];
    let bounds = [ID_SEGMENT - 5, ID_SEGMENT + 4];
    lower(KernelKind::Range, body).run_parts(Grid::line(2 * ID_SEGMENT), &bounds, &[], &mut output);
    assert_eq!(output, [0, 0, 0, 0, 0, 1, 1, 1, 1]);
}

#[test]
fn a_uniform_loop_with_barriers_keeps_its_counter_scalar() {
    let body = "%local = call ptr @__resycl_local_memory()
        %lane = call i64 @__resycl_local_id(i32 0)
        %slot = getelementptr i32, ptr %local, i64 %lane
        %count = load i32, ptr %input
        br label %loop
        loop:
        %step = phi i32 [0, %entry], [%next, %loop]
        store i32 %step, ptr %slot
        call void @__resycl_group_barrier()
        %next = add i32 %step, 1
        %more = icmp ult i32 %next, %count
        br i1 %more, label %loop, label %done
        done:";
    assert_eq!(lower(KernelKind::NdRange, body).layout().state_bytes_per_vector, 0);
    assert!(!wide_ir(KernelKind::NdRange, body).contains("scatter"));
}

#[test]
fn a_uniform_index_into_a_private_array_is_contiguous() {
    let body = "%array = alloca [200 x i32], align 4
        call void @llvm.memcpy.p0.p0.i64(ptr align 4 %array, ptr align 4 %input, i64 800, i1 false)
        %index = load i32, ptr %input
        %element = getelementptr i32, ptr %array, i32 %index
        %old = load i32, ptr %element
        %new = add i32 %old, %int
        store i32 %new, ptr %element
        %fixed = getelementptr i32, ptr %array, i32 100
        %value = load i32, ptr %fixed
        store i32 %value, ptr %own";
    assert!(!wide_ir(KernelKind::Range, body).contains("gather"));
    assert_computes(body, |id| id + 200);
}

#[test]
fn a_private_address_may_escape() {
    let body = "%array = alloca [3 x i32]
        %holder = alloca ptr
        store volatile ptr %array, ptr %holder
        %alias = load volatile ptr, ptr %holder
        %byte = getelementptr i8, ptr %alias, i32 5
        %second = getelementptr i32, ptr %array, i32 1
        store i32 %int, ptr %second
        store i8 1, ptr %byte
        %value = load i32, ptr %second
        store i32 %value, ptr %own";
    assert_computes(body, |id| id + 256);
}

#[test]
fn inactive_lanes_do_not_divide() {
    let body = "%divisor = urem i64 %id, 3
        %is_zero = icmp eq i64 %divisor, 0
        br i1 %is_zero, label %done, label %divide
        divide:
        %scaled = shl i64 %id, 32
        %quotient = udiv i64 %scaled, %divisor
        %high = lshr i64 %quotient, 31
        %value = trunc i64 %high to i32
        store i32 %value, ptr %own
        br label %done
        done:";
    assert_computes(body, |id| (id * 2).checked_div(id % 3).unwrap_or(0));
}

#[test]
fn short_vectors_and_aggregates_widen() {
    let body = "%scaled = mul i32 %int, 67305985
        %bytes = bitcast i32 %scaled to <4 x i8>
        %turned = shufflevector <4 x i8> %bytes, <4 x i8> poison, <4 x i32> <i32 1, i32 2, i32 3, i32 0>
        %which = and i32 %int, 3
        %marked = insertelement <4 x i8> %turned, i8 255, i32 %which
        %word = bitcast <4 x i8> %marked to i32
        %pair = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %word, i32 1500000000)
        %sum = extractvalue {i32, i1} %pair, 0
        %carry = extractvalue {i32, i1} %pair, 1
        %value = select i1 %carry, i32 %int, i32 %sum
        store i32 %value, ptr %own";
    assert_computes(body, |id| {
        let word = id.wrapping_mul(0x0403_0201).rotate_right(8) | 255 << (id % 4 * 8);
        word.checked_add(1_500_000_000).unwrap_or(id)
    });
}

#[test]
fn only_updates_that_other_groups_can_see_are_atomic() {
    let update = |scope| format!("atomicrmw add ptr %own, i32 1 syncscope(\"{scope}\") monotonic");
    assert!(!wide_ir(KernelKind::NdRange, &update("workgroup")).contains("atomicrmw"));
    assert!(wide_ir(KernelKind::NdRange, &update("device")).contains("atomicrmw"));
}

#[test]
fn work_items_that_take_a_lock_run_alone() {
    let body = "br label %wait
        wait:
        %held = atomicrmw xchg ptr %output, i32 1 acquire
        %is_held = icmp ne i32 %held, 0
        br i1 %is_held, label %wait, label %release
        release:
        store atomic i32 0, ptr %output release, align 4";
    let layout = lower(KernelKind::Range, body).layout();
    assert_eq!((layout.lanes, layout.scalar_reason), (1, Some(ScalarReason::MayWait)));
    assert_computes(body, |_| 0);
}

#[test]
fn an_odd_sub_group_size_is_unsupported() {
    let mut case = Case::new(KernelKind::NdRange, "ret void");
    case.kernel.attributes.required_sub_group_size = Some(5);
    assert!(case.lower().compiled.unsupported.is_some_and(|reason| reason.contains("sub-groups of 5")));
}

/// Copies the first `copied` fields of records with `fields` fields, in reverse order.
fn copy_records(bits: usize, fields: usize, copied: usize) {
    let load = |field| {
        format!(
            "%from{field} = getelementptr [{fields} x i{bits}], ptr %input, i64 %id, i64 {field}
            %value{field} = load i{bits}, ptr %from{field}
            %to{field} = getelementptr [{copied} x i{bits}], ptr %output, i64 %id, i64 {}\n",
            copied - 1 - field
        )
    };
    let store = |field| format!("store i{bits} %value{field}, ptr %to{field}\n");
    let lowered = lower(KernelKind::Range, &(0..copied).map(load).chain((0..copied).map(store)).collect::<String>());
    assert!(lowered.ir.contains("store <"), "{}", lowered.ir);

    let (records, size) = (132, bits / 8);
    let bytes = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let input = Vec::from_iter((0..records * fields * size / 4).map(|word| (word as u32).wrapping_mul(0x9e37_79b9)));
    let mut output = vec![0; records * copied * size / 4];
    lowered.run(Grid::line(records as u64), &input, &mut output);
    let input = bytes(&input);
    let expected = input.chunks(fields * size).flat_map(|record| record.chunks(size).take(copied).rev().flatten());
    assert!(expected.eq(&bytes(&output)), "{copied} of {fields} fields of {bits} bits");
}

#[test]
fn the_fields_of_records_are_moved_together() {
    for (bits, fields, copied) in
        [(32, 4, 4), (32, 4, 3), (32, 3, 3), (32, 6, 6), (32, 2, 1), (8, 3, 3), (64, 5, 2), (16, 8, 7)]
    {
        copy_records(bits, fields, copied);
    }
}

#[test]
fn lanes_share_one_update_of_a_counter() {
    let body = "%is_odd = trunc i32 %int to i1
        br i1 %is_odd, label %count, label %done
        count:
        %old = atomicrmw add ptr %output, i32 %int monotonic
        store i32 %old, ptr %own
        %total = getelementptr float, ptr %output, i32 2
        %addend = uitofp i32 %int to float
        atomicrmw fadd ptr %total, float %addend monotonic
        br label %done
        done:";
    assert_computes(body, |id| match id {
        0 => 38 * 38,
        2 => f32::to_bits(38.0 * 38.0),
        _ => (id % 2) * (id / 2) * (id / 2),
    });
    assert!(wide_ir(KernelKind::Range, body).contains("llvm.vector.reduce.add"));
}

#[test]
fn only_arrays_that_are_not_read_bypass_the_caches() {
    assert!(wide_ir(KernelKind::Range, "store i32 %int, ptr %own").contains("!nontemporal"));
    let update = "%old = load i32, ptr %own\n%new = add i32 %old, 1\nstore i32 %new, ptr %own";
    assert!(!wide_ir(KernelKind::Range, update).contains("!nontemporal"));
}

#[test]
fn narrow_elements_are_gathered_from_their_words() {
    for bits in [8, 16] {
        let body = format!(
            "%square = mul i64 %id, %id
            %index = urem i64 %square, 251
            %from = getelementptr i{bits}, ptr %input, i64 %index
            %narrow = load i{bits}, ptr %from
            %value = zext i{bits} %narrow to i32
            store i32 %value, ptr %own"
        );
        let in_word = 32 / bits;
        assert_computes(&body, |id| {
            ((100 + id * id % 251 / in_word) >> (id * id % 251 % in_word * bits)) % (1 << bits)
        });
    }
}

#[test]
fn rows_of_any_length_need_no_gather_unless_they_may_wrap() {
    let body = |flag| {
        format!(
            "%hundred = load i32, ptr %input
            %length = sub i32 %hundred, 93
            %start = mul {flag} i32 %int, %length
            %from = getelementptr i32, ptr %input, i32 %start
            %value = load i32, ptr %from
            store i32 %value, ptr %own"
        )
    };
    assert_computes(&body("nsw"), |id| 100 + 7 * id);
    let gathers = ["nsw", ""].map(|flag| wide_ir(KernelKind::Range, &body(flag)).matches("gather").count());
    assert!(gathers[0] < gathers[1], "{gathers:?}");
}

#[test]
fn additions_are_deferred_unless_the_kernel_may_see_them() {
    let count = "%square = mul i64 %id, %id
        %index = urem i64 %square, 3001
        %counter = getelementptr i32, ptr %output, i64 %index
        atomicrmw add ptr %counter, i32 %int monotonic";
    let is_deferred = |rest| wide_ir(KernelKind::Range, &format!("{count}\n{rest}")).contains("alloca");
    assert_eq!(["", "store i32 0, ptr %input", "fence release"].map(is_deferred), [true, false, false]);

    let (mut expected, mut output) = (vec![0; 3001], vec![0; 3001]);
    (0..9000).for_each(|id| expected[id * id % 3001] += id as u32);
    lower(KernelKind::Range, count).run(Grid::line(9000), &[], &mut output);
    assert_eq!(output, expected);
}

#[test]
fn work_groups_merge_only_if_the_kernel_cannot_tell() {
    let merges = |group, stored| {
        let narrowed = |name| {
            format!("%wide_{name} = call i64 @__resycl_{name}(i32 0)\n%{name} = trunc i64 %wide_{name} to i32\n")
        };
        let body = ["group_id", "local_size", "local_id"].map(narrowed).concat()
            + &format!(
                "%short = trunc i32 %group_id to i16
                %wrapped = zext i16 %short to i32
                %start = mul i32 %local_size, {group}
                %sum = add i32 %local_id, %start
                store i32 {stored}, ptr %own"
            );
        lower(KernelKind::NdRange, &body).layout().merges_groups
    };
    assert_eq!(
        [merges("%group_id", "%sum"), merges("%wrapped", "%sum"), merges("%group_id", "%start")],
        [true, false, false]
    );
}

#[test]
fn work_groups_that_poll_stay_apart() {
    let body = "br label %wait
        wait:
        %turn = load atomic i32, ptr %output monotonic, align 4
        %is_own = icmp eq i32 %turn, %int
        br i1 %is_own, label %pass, label %wait
        pass:
        atomicrmw add ptr %output, i32 1 monotonic";
    let (lowered, mut turn) = (lower(KernelKind::NdRange, body), [0]);
    assert!(!lowered.layout().merges_groups);
    lowered.run(Grid::line(40), &[], &mut turn);
    assert_eq!(turn, [40]);
}
