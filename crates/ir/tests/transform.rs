use resycl_ir::*;

const LOOP: &str = "
define float @sum(float %x, i32 %n) {
entry:
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %next = add nsw i32 %i, 1
  %y = call fast float @llvm.fma.f32(float %x, float %x, float %x)
  %done = icmp eq i32 %next, %n
  br i1 %done, label %exit, label %loop
exit:
  %result = phi float [%y, %loop]
  ret float %result
}";

#[test]
fn splitting_a_loop_updates_phis() {
    let context = Context::new();
    let module = Module::parse_text(&context, LOOP).unwrap();
    let [entry, header, exit] = module.function("sum").unwrap().blocks()[..] else { panic!() };
    let call = header.instructions()[2];
    let tail = header.split_before(call, "tail");
    module.verify().unwrap();
    assert_eq!(entry.successors(), [header]);
    assert_eq!(tail.successors(), [exit, header]);
    assert_eq!(header.phis()[0].incoming()[1].1, tail);
    assert_eq!(call.callee().unwrap().intrinsic_name().unwrap(), "llvm.fma");
    assert_eq!((call.name().as_str(), call.fast_math()), ("y", FastMath::ALL));
}

#[test]
fn a_deleted_body_can_be_linked_back_lazily() {
    let context = Context::new();
    let module = Module::parse_text(&context, LOOP).unwrap();
    let bitcode = module.to_bitcode();
    module.function("sum").unwrap().delete_body();
    module.verify().unwrap();
    module.link(Module::parse_bitcode_lazily(&context, &bitcode).unwrap()).unwrap();
    assert_eq!(module.function("sum").unwrap().blocks().len(), 3);
}

#[test]
fn failures_are_errors() {
    let context = Context::new();
    assert!(Module::parse_bitcode(&context, b"junk").is_err());
    assert!(Module::parse_bitcode_lazily(&context, b"junk").is_err());
    assert!(Module::parse_text(&context, "junk").is_err());
    let module = Module::parse_text(&context, LOOP).unwrap();
    assert!(module.link(module.clone()).unwrap_err().0.contains("sum"));
    assert!(module.run_passes("no-such-pass", None).is_err());
}

#[test]
fn constants_and_flags_read_back() {
    let context = Context::new();
    assert_eq!(context.i8().const_int(255).as_i64(), Some(-1));
    assert_eq!(context.const_bool(true).as_u64(), Some(1));
    assert_eq!(context.const_bytes(b"a\0").as_bytes().unwrap(), b"a\0");
    assert_eq!(context.f32().vector_of(2).const_float(0.5).elements().unwrap()[1].as_f64(), Some(0.5));
    let module = Module::new(&context, "flags");
    module.set_flag("key", context.const_i32(1));
    module.set_flag("key", context.const_i32(2));
    assert_eq!(module.flag("key").unwrap().as_i64(), Some(2));
}

#[test]
fn every_target_emits_code() {
    for (triple, processor) in
        [("x86_64-linux-gnu", "x86-64"), ("nvptx64-nvidia-cuda", "sm_50"), ("amdgcn-amd-amdhsa", "gfx906")]
    {
        let context = Context::new();
        let module = Module::parse_text(&context, LOOP).unwrap();
        let machine = TargetMachine::new(triple, processor, "", OptimizationLevel::Default).unwrap();
        module.set_triple(triple);
        module.set_data_layout(&machine.data_layout());
        module.run_passes("default<O2>", Some(&machine)).unwrap();
        assert!(String::from_utf8(machine.emit(&module, FileType::Assembly).unwrap()).unwrap().contains("sum"));
    }
}
