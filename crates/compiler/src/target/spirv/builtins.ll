; The builtins of OpenCL devices. A function `spirv.NAME` stands for an instruction. The scope 2 is the work-group and
; 3 the sub-group, and the semantics 0x308 acquire and release local and global memory.

declare i1 @spirv.is_local(ptr) nounwind willreturn memory(none)
declare i1 @spirv.is_private(ptr) nounwind willreturn memory(none)
declare void @spirv.ControlBarrier(i32, i32, i32) nounwind convergent
declare i32 @spirv.SubgroupShuffleINTEL(i32, i32) nounwind convergent memory(inaccessiblemem: readwrite)
declare i32 @spirv.GroupIAdd(i32, i32, i32) nounwind convergent memory(inaccessiblemem: readwrite)
declare i32 @spirv.BuiltInSubgroupLocalInvocationId() nounwind willreturn memory(none)
declare i32 @spirv.BuiltInSubgroupMaxSize() nounwind willreturn memory(none)

define internal i1 @is_local(ptr %pointer) alwaysinline {
  %result = call i1 @spirv.is_local(ptr %pointer)
  ret i1 %result
}

define internal i1 @is_private(ptr %pointer) alwaysinline {
  %result = call i1 @spirv.is_private(ptr %pointer)
  ret i1 %result
}

define linkonce_odr void @__resycl_group_barrier() alwaysinline convergent {
  call void @spirv.ControlBarrier(i32 2, i32 2, i32 u0x308)
  ret void
}

define linkonce_odr void @__resycl_sub_group_barrier() alwaysinline convergent {
  call void @spirv.ControlBarrier(i32 3, i32 3, i32 u0x308)
  ret void
}

; A lane beyond the sub-group must give some value, and a CPU would read outside a vector for it.
define linkonce_odr i32 @__resycl_shuffle_32(i32 %value, i32 %lane) alwaysinline convergent {
  %size = call i32 @spirv.BuiltInSubgroupMaxSize()
  %last = sub i32 %size, 1
  %source = and i32 %lane, %last
  %result = call i32 @spirv.SubgroupShuffleINTEL(i32 %value, i32 %source)
  ret i32 %result
}

; Each half is the sum of a bit from each of its lanes. The second is needed only on a CPU.
define linkonce_odr i64 @__resycl_ballot(i1 zeroext %vote) alwaysinline convergent {
start:
  %lane = call i32 @spirv.BuiltInSubgroupLocalInvocationId()
  %wide_lane = zext i32 %lane to i64
  %wide_vote = zext i1 %vote to i64
  %bit = shl i64 %wide_vote, %wide_lane
  %low_bit = trunc i64 %bit to i32
  %low = call i32 @spirv.GroupIAdd(i32 3, i32 0, i32 %low_bit)
  %low_votes = zext i32 %low to i64
  %size = call i32 @spirv.BuiltInSubgroupMaxSize()
  %is_wide = icmp ugt i32 %size, 32
  br i1 %is_wide, label %wide, label %narrow
narrow:
  ret i64 %low_votes
wide:
  %shifted_bit = lshr i64 %bit, 32
  %high_bit = trunc i64 %shifted_bit to i32
  %high = call i32 @spirv.GroupIAdd(i32 3, i32 0, i32 %high_bit)
  %wide_high = zext i32 %high to i64
  %high_votes = shl i64 %wide_high, 32
  %votes = or i64 %high_votes, %low_votes
  ret i64 %votes
}

; Of a sub-group's instructions, only a shuffle may be reached by just some of its lanes.
define linkonce_odr i32 @__resycl_shuffle_32_among(i64 %mask, i32 %value, i32 %lane) alwaysinline convergent {
  %result = call i32 @__resycl_shuffle_32(i32 %value, i32 %lane)
  ret i32 %result
}

define linkonce_odr i64 @__resycl_ballot_among(i64 %mask, i1 zeroext %vote) alwaysinline convergent {
start:
  %own_vote = zext i1 %vote to i32
  br label %ask
ask:
  %unasked = phi i64 [ %mask, %start ], [ %rest, %ask ]
  %earlier = phi i64 [ 0, %start ], [ %votes, %ask ]
  %lane = call i64 @llvm.cttz.i64(i64 %unasked, i1 false)
  %narrow_lane = trunc i64 %lane to i32
  %answer = call i32 @__resycl_shuffle_32(i32 %own_vote, i32 %narrow_lane)
  %negated = sub i64 0, %unasked
  %bit = and i64 %unasked, %negated
  %is_for = icmp ne i32 %answer, 0
  %counted = select i1 %is_for, i64 %bit, i64 0
  %votes = or i64 %earlier, %counted
  %rest = xor i64 %unasked, %bit
  %is_done = icmp eq i64 %rest, 0
  br i1 %is_done, label %done, label %ask
done:
  ret i64 %votes
}

; Lanes run in lockstep, so only their memory needs ordering.
define linkonce_odr void @__resycl_barrier_among(i64 %mask) alwaysinline convergent {
  fence syncscope("workgroup") acq_rel
  ret void
}

; A lane is always together with itself.
define linkonce_odr i64 @__resycl_active_lanes() alwaysinline convergent {
  %lane = call i32 @spirv.BuiltInSubgroupLocalInvocationId()
  %wide_lane = zext i32 %lane to i64
  %mask = shl i64 1, %wide_lane
  ret i64 %mask
}

; The bits of a float's value as a double. A subnormal number is shifted up until it has a leading one.
define linkonce_odr i64 @__resycl_promote(float %value) alwaysinline {
  %narrow = bitcast float %value to i32
  %bits = zext i32 %narrow to i64
  %magnitude = and i64 %bits, u0x7fffffff
  %sign = xor i64 %bits, %magnitude
  %zeros = call i64 @llvm.ctlz.i64(i64 %magnitude, i1 false)
  %shortfall = call i64 @llvm.usub.sat.i64(i64 %zeros, i64 40)
  %distance = add i64 %shortfall, 29
  %digits = shl i64 %magnitude, %distance
  %finite_bias = sub i64 896, %shortfall
  %is_finite = icmp ult i64 %magnitude, u0x7f800000
  %bias = select i1 %is_finite, i64 %finite_bias, i64 1792
  %exponent = shl i64 %bias, 52
  %sum = add i64 %digits, %exponent
  %is_zero = icmp eq i64 %magnitude, 0
  %size = select i1 %is_zero, i64 0, i64 %sum
  %high_sign = shl i64 %sign, 32
  %result = or i64 %size, %high_sign
  ret i64 %result
}

declare void @spirv.return() nounwind noreturn

define internal void @stop() alwaysinline {
  call void @spirv.return()
  unreachable
}
