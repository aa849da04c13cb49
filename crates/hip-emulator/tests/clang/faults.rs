//! What the emulator must not let pass.

use crate::session::{OPENCL, Session, VARIANTS, code_object};
use resycl_hip_emulator::api::{Status, module};
use std::mem::MaybeUninit;

#[test]
fn a_kernel_stops_where_it_goes_wrong() {
    for variant in &VARIANTS {
        let mut session = Session::new(variant, "groups.cl", &format!("{OPENCL} -O2"));
        let run = |session: &Session, kernel, index| session.run(kernel, [1; 3], [1; 3], &[index, 0, 0]);
        for (kernel, last_inside) in [("store_at", 2), ("local_at", 3), ("private_at", 3), ("atomic_maximum", 0)] {
            assert!(run(&session, kernel, last_inside).is_ok(), "{kernel}");
        }
        session.uses_host_memory = true;
        for (kernel, index, reason) in [
            ("store_at", 3, "8 bytes at offset 24 are outside an allocation of 24"),
            ("store_at", u64::MAX, "outside every allocation"),
            ("local_at", 4, "outside the 32 bytes of local memory"),
            ("private_at", 40, "bytes of private memory"),
            ("atomic_maximum", 0, "not atomic on fine-grained memory"),
            ("unknown_name", 0, "`v_cubeid_f32"),
            ("unknown_modifier", 0, "does not know this instruction: its modifier 'mul'"),
            ("trap", 0, "trapped"),
        ] {
            let fault = run(&session, kernel, index).unwrap_err();
            assert!(fault.contains(kernel) && fault.contains(reason), "{fault}");
        }
        // OpenCL's kernels take at most 256 work-items unless they say otherwise.
        assert_eq!(session.run("trap", [1; 3], [257, 1, 1], &[0]).unwrap_err(), "InvalidConfiguration");
        assert_eq!(session.run("trap", [1 << 24, 1, 1], [256, 1, 1], &[0]).unwrap_err(), "InvalidConfiguration");
    }
}

#[test]
fn code_for_another_processor_does_not_load() {
    let image = code_object("groups.cl", &format!("{OPENCL} -mcpu=gfx1031"));
    assert_eq!(
        unsafe { module::hipModuleLoadData(&mut MaybeUninit::uninit(), image.as_ptr()) },
        Status::NoBinaryForGpu
    );
}
