; The builtins of NVIDIA GPUs. A warp's instructions name all 32 lanes, and wait only for those that exist.

declare i32 @vprintf(ptr, ptr)
declare void @__assertfail(ptr, ptr, i32, ptr, i64)

define internal i1 @is_local(ptr %pointer) alwaysinline {
  %result = call i1 @llvm.nvvm.isspacep.shared(ptr %pointer)
  ret i1 %result
}

define internal i1 @is_private(ptr %pointer) alwaysinline {
  %result = call i1 @llvm.nvvm.isspacep.local(ptr %pointer)
  ret i1 %result
}

define linkonce_odr void @__resycl_group_barrier() alwaysinline convergent {
  call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)
  ret void
}

define linkonce_odr void @__resycl_sub_group_barrier() alwaysinline convergent {
  call void @llvm.nvvm.bar.warp.sync(i32 -1)
  ret void
}

define linkonce_odr i32 @__resycl_shuffle_32(i32 %value, i32 %lane) alwaysinline convergent {
  %result = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 -1, i32 %value, i32 %lane, i32 31)
  ret i32 %result
}

define linkonce_odr i64 @__resycl_ballot(i1 zeroext %vote) alwaysinline convergent {
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 -1, i1 %vote)
  %result = zext i32 %votes to i64
  ret i64 %result
}

define linkonce_odr i32 @__resycl_shuffle_32_among(i64 %mask, i32 %value, i32 %lane) alwaysinline convergent {
  %lanes = trunc i64 %mask to i32
  %result = call i32 @llvm.nvvm.shfl.sync.idx.i32(i32 %lanes, i32 %value, i32 %lane, i32 31)
  ret i32 %result
}

define linkonce_odr i64 @__resycl_ballot_among(i64 %mask, i1 zeroext %vote) alwaysinline convergent {
  %lanes = trunc i64 %mask to i32
  %votes = call i32 @llvm.nvvm.vote.ballot.sync(i32 %lanes, i1 %vote)
  %result = zext i32 %votes to i64
  ret i64 %result
}

define linkonce_odr void @__resycl_barrier_among(i64 %mask) alwaysinline convergent {
  %lanes = trunc i64 %mask to i32
  call void @llvm.nvvm.bar.warp.sync(i32 %lanes)
  ret void
}

define linkonce_odr i64 @__resycl_active_lanes() alwaysinline convergent {
  %lanes = call i32 @llvm.nvvm.activemask()
  %result = zext i32 %lanes to i64
  ret i64 %result
}

define linkonce_odr i32 @__resycl_printf(ptr %format, ptr %values) alwaysinline {
  %result = call i32 @vprintf(ptr %format, ptr %values)
  ret i32 %result
}

define linkonce_odr void @__assert_fail(ptr %condition, ptr %file, i32 %line, ptr %function) alwaysinline {
  call void @__assertfail(ptr %condition, ptr %file, i32 %line, ptr %function, i64 1)
  unreachable
}
