//! Lowers small prepared kernels for both GPUs, and reads the assembly.

use crate::Result;
use crate::target::amdgcn::{self, Amdgcn};
use crate::target::nvptx::{self, Nvptx};
use crate::target::{LibraryPaths, Lowering, PreparedKernel};
use object::{Object, ObjectSymbol};
use resycl_image::{
    ArgumentLayout, CodeOptions, CompiledKernel, Kernel, KernelAttributes, KernelKind, NvidiaImage, NvidiaTarget,
};
use resycl_ir::{AMDGCN_PROCESSORS, Context, Module, NVPTX_PROCESSORS};
use std::process::Command;

const HOST: &str = r#"
target triple = "x86_64-pc-linux-gnu"
target datalayout = "e-m:e-p270:32:32-p271:32:32-p272:64:64-i64:64-i128:128-f80:128-n8:16:32:64-S128"
@text = private constant [4 x i8] c"%d\0A\00"
"#;

/// Every body starts with these.
const START: &str = "
start:
  %to = load ptr, ptr %arguments
  %second = getelementptr i8, ptr %arguments, i64 8
  %from = load ptr, ptr %second
  %id = call i64 @__resycl_global_id(i32 0)
  %out = getelementptr inbounds i32, ptr %to, i64 %id
  %in = getelementptr inbounds i32, ptr %from, i64 %id
  %value = load i32, ptr %in
";

const DECLARATIONS: &str = "
declare i64 @__resycl_global_id(i32)
declare ptr @__resycl_local_memory()
declare void @__resycl_group_barrier()
declare void @__resycl_sub_group_barrier()
declare i32 @__resycl_lane()
declare i32 @__resycl_memory_kind(ptr)
declare i32 @__resycl_shuffle_32(i32, i32)
declare i64 @__resycl_shuffle_64(i64, i32)
declare i64 @__resycl_ballot(i1)
declare i32 @__resycl_printf(ptr, ptr)
declare void @__assert_fail(ptr, ptr, i32, ptr)
declare i32 @absent()
";

const COPY: &str = "store i32 %value, ptr %out";

const EVERY_BUILTIN: &str = r#"
  %values = alloca i32
  %local = call ptr @__resycl_local_memory()
  store i32 %value, ptr %local
  call void @__resycl_group_barrier()
  %old = atomicrmw add ptr %local, i32 1 syncscope("workgroup") acq_rel
  %sum = atomicrmw fadd ptr %to, double 1.0 syncscope("device") seq_cst
  %unknown = load atomic ptr, ptr %from syncscope("subgroup") acquire, align 8
  %pair = cmpxchg ptr %unknown, i32 0, i32 %old syncscope("singlethread") seq_cst acquire
  fence syncscope("singlethread") acq_rel
  call void @__resycl_sub_group_barrier()
  %is_odd = trunc i32 %old to i1
  %votes = call i64 @__resycl_ballot(i1 %is_odd)
  %source = call i32 @__resycl_lane()
  %shuffled = call i64 @__resycl_shuffle_64(i64 %votes, i32 %old)
  store i64 %shuffled, ptr %out
  %kind = call i32 @__resycl_memory_kind(ptr %unknown)
  store i32 %kind, ptr %values
  call i32 @__resycl_printf(ptr @text, ptr %values)
  br i1 %is_odd, label %fail, label %end
fail:
  call void @__assert_fail(ptr @text, ptr @text, i32 %source, ptr @text)
  unreachable
end:
"#;

struct Lowered {
    image: Vec<u8>,
    kernels: Vec<CompiledKernel>,
}

fn kernel(kind: KernelKind) -> Kernel {
    Kernel { kind, ..Kernel::default() }
}

fn with_attributes(attributes: KernelAttributes) -> Kernel {
    Kernel { attributes, ..kernel(KernelKind::NdRange) }
}

/// Lowers one body once for each kernel, as `kernel0` and so on.
fn lower(processor: &str, body: &str, sources: &[Kernel]) -> Result<Lowered> {
    let paths = LibraryPaths { no_vendor_libraries: true, ..LibraryPaths::default() };
    let lowering: Box<dyn Lowering> = match processor.starts_with("sm_") {
        true => Box::new(Nvptx::new(&NvidiaTarget { processor: processor.into() }, &paths)?),
        false => Box::new(Amdgcn::new(&amdgcn::parse_target_id(processor)?, &paths)?),
    };
    let define = |index| format!("define void @kernel{index}(ptr %arguments) {{{START}{body}\nret void\n}}\n");
    let text = format!("{HOST}{DECLARATIONS}{}", (0..sources.len()).map(define).collect::<String>());
    let context = Context::new();
    let module = Module::parse_text(&context, &text)?;
    lowering.adopt(&module)?;
    module.verify()?;

    let prepare = |(index, source)| {
        let (symbol, arguments) =
            (format!("kernel{index}"), ArgumentLayout { size: 64, align: 8, bindings: Vec::new() });
        let function = module.function(&symbol).unwrap();
        PreparedKernel { function, source, compiled: CompiledKernel { symbol, arguments, ..Default::default() } }
    };
    let mut kernels: Vec<_> = sources.iter().enumerate().map(prepare).collect();
    let image = lowering.lower(&module, &mut kernels, &CodeOptions::default())?;
    Ok(Lowered { image, kernels: kernels.into_iter().map(|kernel| kernel.compiled).collect() })
}

impl Lowered {
    fn assembly(&self) -> String {
        if !self.image.starts_with(b"\x7fELF") {
            return String::from_utf8(NvidiaImage::parse(&self.image).ptx.into()).unwrap();
        }
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, &self.image).unwrap();
        let output = Command::new(crate::tools::find("llvm-objdump").unwrap()).arg("-dt").arg(file.path()).output();
        String::from_utf8(output.unwrap().stdout).unwrap()
    }

    /// The assembly has the `present` texts in this order, and none of the `absent` ones.
    #[track_caller]
    fn check(&self, present: &[&str], absent: &[&str]) {
        let assembly = self.assembly();
        let mut rest = assembly.as_str();
        for text in present {
            rest = rest.split_once(text).unwrap_or_else(|| panic!("no `{text}` in its place in:\n{assembly}")).1;
        }
        absent.iter().for_each(|text| assert!(!assembly.contains(text), "`{text}` in:\n{assembly}"));
    }
}

fn lower_nd_range(processor: &str, body: &str) -> Lowered {
    lower(processor, body, &[kernel(KernelKind::NdRange)]).unwrap()
}

#[test]
fn captured_pointers_are_global_and_the_closure_needs_no_stack() {
    let body = "%slot = getelementptr ptr, ptr %arguments, i32 %value
                %chosen = load ptr, ptr %slot
                store i32 %value, ptr %chosen";
    lower_nd_range("sm_90", body).check(&[".version 7.8", "ld.global", "st.global"], &[".local", "cvta.param"]);
    lower_nd_range("gfx1030", body).check(&["global_load", "global_store"], &["flat_", "scratch_", "buffer_"]);
}

#[test]
fn a_closure_whose_address_escapes_is_copied_only_on_older_gpus() {
    let body = "call i32 @__resycl_printf(ptr @text, ptr %arguments)";
    lower_nd_range("sm_90", body).check(&["cvta.param"], &[".local"]);
    lower_nd_range("sm_60", body).check(&[".local"], &["cvta.param"]);
}

#[test]
fn a_short_range_kernel_loads_for_several_items_before_it_stores() {
    let lowered = lower("sm_80", COPY, &[kernel(KernelKind::Range)]).unwrap();
    assert_eq!(lowered.kernels[0].gpu.unwrap().items_per_thread, 4);
    let assembly = lowered.assembly();
    let words =
        assembly.split_whitespace().filter(|word| word.starts_with("ld.global") || word.starts_with("st.global"));
    let order: String = words.map(|word| &word[..1]).collect();
    assert!(order.contains("llllssss") && assembly.contains(".maxntid 256"), "{assembly}");

    let atomic = lower("sm_80", "atomicrmw add ptr %to, i32 %value monotonic", &[kernel(KernelKind::Range)]).unwrap();
    assert_eq!(atomic.kernels[0].gpu.unwrap().items_per_thread, 1);
}

#[test]
fn work_items_share_a_thread_only_if_they_can_start_again_where_they_part() {
    let items = |body: &str| lower_nd_range("sm_90", body).kernels[0].gpu.unwrap().items_per_thread;
    let store_if = |test: &str| {
        format!("%test = icmp {test}\n br i1 %test, label %yes, label %no\n yes: {COPY}\n br label %no\n no:")
    };
    assert_eq!(items(&store_if("ult i64 %id, 1000")), 4);
    assert_eq!(items(&store_if("ult i32 %value, 1000")), 1);
    assert_eq!(items(&format!("store i32 0, ptr %in\n{}", store_if("ult i64 %id, 1000"))), 1);
    assert_eq!(items(&format!("call void @__resycl_group_barrier()\n{COPY}")), 1);
}

#[test]
fn a_loop_with_two_conditions_has_one_branch() {
    let body = "%limit = bitcast i32 %value to float
                br label %loop
              loop:
                %step = phi i32 [ 0, %start ], [ %next, %again ]
                %x = phi float [ %limit, %start ], [ %later, %again ]
                %has_steps = icmp slt i32 %step, %value
                br i1 %has_steps, label %magnitude, label %end
              magnitude:
                %square = fmul float %x, %x
                %is_small = fcmp olt float %square, 4.0
                br i1 %is_small, label %again, label %end
              again:
                %later = fadd float %square, %limit
                %next = add nsw i32 %step, 1
                br label %loop
              end:
                store i32 %step, ptr %out";
    // One branch skips the loop, and one repeats it.
    assert_eq!(lower_nd_range("sm_80", body).assembly().matches(" bra ").count(), 2);
}

#[test]
fn a_small_structure_is_copied_in_wide_pieces() {
    let body = "call void @llvm.memcpy(ptr align 16 %out, ptr align 16 %in, i64 32, i1 false)";
    lower_nd_range("sm_90", body)
        .check(&["ld.global.v", "ld.global.v", "st.global.v", "st.global.v"], &["ld.global.b"]);
}

#[test]
fn shuffles_by_fixed_distances_become_the_warps_own_instructions() {
    let step = |step: u32| {
        let (next, distance) = (step + 1, 1 << step);
        format!(
            "%from{step} = xor i32 %lane, {distance}
             %own{step} = freeze i32 %sum{step}
             %other{step} = call i32 @__resycl_shuffle_32(i32 %own{step}, i32 %from{step})
             %sum{next} = add i32 %sum{step}, %other{step}\n"
        )
    };
    let sum = |steps: u32| {
        let steps_text: String = (0..steps).map(step).collect();
        format!(
            "%lane = call i32 @__resycl_lane()\n %sum0 = load i32, ptr %out\n {steps_text} store i32 %sum{steps}, ptr %out"
        )
    };
    lower_nd_range("sm_80", &sum(5)).check(&["redux.sync.add"], &["shfl"]);
    lower_nd_range("sm_80", &sum(4)).check(&["shfl.sync.bfly"; 4], &["redux", "shfl.sync.idx"]);
    lower_nd_range("sm_75", &sum(5)).check(&["shfl.sync.bfly"; 5], &["redux"]);
}

#[test]
fn a_kernel_that_may_start_early_waits_before_it_loads() {
    let read_only = "%fixed = load i32, ptr %from, !invariant.load !{}\n store i32 %fixed, ptr %out";
    lower_nd_range("sm_90", read_only).check(&["griddepcontrol.wait", "%clock64", "bra", "ld.global.nc"], &[]);
    for (processor, awaits) in [("sm_90", true), ("sm_89", false)] {
        let lowered = lower_nd_range(processor, COPY);
        assert_eq!(lowered.kernels[0].gpu.unwrap().awaits_predecessor, awaits);
        assert_eq!(lowered.assembly().contains("griddepcontrol.wait"), awaits);
    }
}

#[test]
fn every_nvidia_processor_has_every_builtin() {
    let processors: Vec<_> = NVPTX_PROCESSORS.iter().filter(|name| nvptx::parse_processor(name).is_ok()).collect();
    assert!(processors.contains(&&"sm_50") && processors.contains(&&"sm_121f") && !processors.contains(&&"sm_37"));
    for processor in processors {
        let target = format!(".target {processor}\n");
        let present = [&target, "st.shared", "bar.sync", "atom.shared.add", "vote.sync", "shfl.sync", "vprintf"];
        lower_nd_range(processor, EVERY_BUILTIN).check(&present, &[]);
    }
}

#[test]
fn every_amd_processor_has_every_builtin() {
    let processors: Vec<_> = AMDGCN_PROCESSORS.iter().filter(|name| amdgcn::parse_target_id(name).is_ok()).collect();
    assert!(
        processors.contains(&&"gfx90c") && processors.contains(&&"gfx11-generic") && !processors.contains(&&"gfx803")
    );
    let wide = with_attributes(KernelAttributes { required_sub_group_size: Some(64), ..Default::default() });
    for processor in processors {
        let lowered = lower(processor, EVERY_BUILTIN, &[kernel(KernelKind::NdRange), wide.clone()]).unwrap();
        let object = object::File::parse(lowered.image.as_slice()).unwrap();
        assert!(!object.dynamic_symbols().any(|symbol| symbol.is_undefined()), "{processor}");
        for kernel in &lowered.kernels {
            let has_code = object.symbol_by_name(&format!("{}.kd", kernel.symbol)).is_some();
            assert_eq!(has_code, kernel.unsupported.is_none(), "{processor}");
        }
        assert!(lowered.kernels[0].gpu.unwrap().writes_messages);
        assert_eq!(lowered.kernels[1].unsupported.is_some(), processor.starts_with("gfx125"), "{processor}");
    }
}

#[test]
fn atomics_keep_their_order_and_scope() {
    let body = "atomicrmw sub ptr %to, i32 %value seq_cst";
    lower_nd_range("sm_90", body).check(&["fence.sc.sys", "atom.sys.global.add.u32", "fence.acq_rel.sys"], &[]);
    lower_nd_range("sm_50", body).check(&["membar.sys", "atom.global.add", "membar.sys"], &[]);

    let body = r#"atomicrmw fsub ptr %to, float 1.0 syncscope("device") monotonic"#;
    lower_nd_range("sm_90", body).check(&["atom.global.add.f32"], &["fence", "cas"]);

    let body = r#"store atomic i32 %value, ptr %to syncscope("device") release, align 4"#;
    lower_nd_range("sm_90", body).check(&["st.release.gpu.global"], &["fence"]);
    lower_nd_range("sm_60", body).check(&["membar.gl", "st.volatile.global"], &[]);
}

#[test]
fn an_atomic_on_private_memory_is_a_plain_access() {
    let body = "%array = alloca [300 x i32]
                call void @llvm.memset(ptr %array, i8 1, i64 1200, i1 false)
                %cell = getelementptr i32, ptr %array, i32 %value
                %pair = cmpxchg ptr %cell, i32 0, i32 1 seq_cst seq_cst
                %old = extractvalue { i32, i1 } %pair, 0
                store i32 %old, ptr %out";
    lower_nd_range("sm_90", body).check(&["ld.local"], &["atom"]);
}

#[test]
fn a_small_array_in_a_short_loop_stays_in_registers() {
    let work: String = (0..30)
        .map(|step| {
            format!("%x{} = call i32 @llvm.bitreverse(i32 %y{step})\n%y{0} = mul i32 %x{0}, %value\n", step + 1)
        })
        .collect();
    let body = format!(
        "%array = alloca [32 x i32]
         call void @llvm.memcpy(ptr align 4 %array, ptr align 4 %in, i64 128, i1 false)
         br label %loop
       loop:
         %index = phi i32 [ 0, %start ], [ %next, %loop ]
         %cell = getelementptr i32, ptr %array, i32 %index
         %y0 = load i32, ptr %cell
         {work}
         store i32 %y30, ptr %cell
         %next = add i32 %index, 1
         %more = icmp slt i32 %next, 32
         br i1 %more, label %loop, label %end
       end:
         call void @llvm.memcpy(ptr align 4 %out, ptr align 4 %array, i64 128, i1 false)"
    );
    lower_nd_range("sm_90", &body).check(&["st.global"], &[".local"]);
}

#[test]
fn a_kernel_that_the_processor_cannot_run_harms_no_other() {
    let sub_group =
        |size| with_attributes(KernelAttributes { required_sub_group_size: Some(size), ..Default::default() });
    let group = |size: &[u64]| {
        with_attributes(KernelAttributes { required_group_size: Some(size.into()), ..Default::default() })
    };
    let sources = [sub_group(8), group(&[64, 64]), group(&[1 << 40, 1 << 40]), group(&[2, 16])];
    for (processor, present) in [("sm_86", ".reqntid 16, 2, 1"), ("gfx90a:xnack-", "kernel3.kd")] {
        let lowered = lower(processor, COPY, &sources).unwrap();
        let supported: Vec<_> = lowered.kernels.iter().map(|kernel| kernel.unsupported.is_none()).collect();
        assert_eq!(supported, [false, false, false, true]);
        lowered.check(&[present], &["kernel0", "kernel1", "kernel2"]);
        lower(processor, COPY, &sources[..1]).unwrap().check(&[], &["kernel0"]);
    }
}

#[test]
fn a_gpu_newer_than_llvm_gets_the_newest_plain_processor() {
    lower_nd_range("sm_95", COPY).check(&[".target sm_90\n"], &[]);
    assert!(nvptx::parse_processor("sm_95").is_err());
}

#[test]
fn what_cannot_be_lowered_is_named() {
    let refusal = |processor, body| lower(processor, body, &[kernel(KernelKind::NdRange)]).err().unwrap().to_string();
    assert!(refusal("sm_90", "call i32 @absent()").contains("'absent'"));
    assert!(refusal("gfx90a", "getelementptr { i8, i128 }, ptr %to, i64 %id").contains("{ i8, i128 }"));
    for (id, culprit) in [
        ("gfx90x", "'gfx90x'"),
        ("gfx803", "too old"),
        ("gfx1030:xnack+", "'xnack+'"),
        ("gfx900:sramecc-", "'sramecc-'"),
        ("gfx90a:xnack", "'xnack'"),
        ("gfx90a:xnack+:xnack-", "twice"),
    ] {
        assert!(refusal(id, COPY).contains(culprit), "{id}");
    }
}
