; The builtins of AMD GPUs, for waves of either size. The hardware's barriers order no memory, so fences surround them.

define internal i1 @is_local(ptr %pointer) alwaysinline {
  %result = call i1 @llvm.amdgcn.is.shared(ptr %pointer)
  ret i1 %result
}

define internal i1 @is_private(ptr %pointer) alwaysinline {
  %result = call i1 @llvm.amdgcn.is.private(ptr %pointer)
  ret i1 %result
}

define linkonce_odr void @__resycl_group_barrier() alwaysinline convergent {
  fence syncscope("workgroup") release
  call void @llvm.amdgcn.s.barrier()
  fence syncscope("workgroup") acquire
  ret void
}

define linkonce_odr void @__resycl_sub_group_barrier() alwaysinline convergent {
  fence syncscope("wavefront") release
  call void @llvm.amdgcn.wave.barrier()
  fence syncscope("wavefront") acquire
  ret void
}

define linkonce_odr i64 @__resycl_ballot(i1 zeroext %vote) alwaysinline convergent {
  %votes = call i64 @llvm.amdgcn.ballot.i64(i1 %vote)
  ret i64 %votes
}

; Ends the wave rather than trapping, since a trap ends the process before the host can print the message.
define internal void @stop() alwaysinline {
  call void @llvm.amdgcn.endpgm()
  unreachable
}
