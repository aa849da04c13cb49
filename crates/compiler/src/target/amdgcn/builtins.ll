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

; Appends a `gpu_abi::Message` to a `gpu_abi::MessageBuffer`, and returns what `printf` should: 0, or -1 if it is full.
define linkonce_odr i32 @__resycl_write_message(ptr addrspace(1) %buffer, ptr %format, ptr %values, i64 %bytes) alwaysinline {
  %with_head = add i64 %bytes, 23
  %size = and i64 %with_head, -8
  %used = getelementptr i8, ptr addrspace(1) %buffer, i64 8
  %start = atomicrmw add ptr addrspace(1) %used, i64 %size syncscope("agent") monotonic
  %end = add i64 %start, %size
  %capacity = load i64, ptr addrspace(1) %buffer
  %fits = icmp ule i64 %end, %capacity
  br i1 %fits, label %write, label %full
write:
  %messages = getelementptr i8, ptr addrspace(1) %buffer, i64 24
  %message = getelementptr i8, ptr addrspace(1) %messages, i64 %start
  %format_field = getelementptr i8, ptr addrspace(1) %message, i64 8
  %values_field = getelementptr i8, ptr addrspace(1) %message, i64 16
  store i64 %size, ptr addrspace(1) %message
  store ptr %format, ptr addrspace(1) %format_field
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 8 %values_field, ptr %values, i64 %bytes, i1 false)
  ret i32 0
full:
  ret i32 -1
}

; Ends the wave rather than trapping, since a trap ends the process before the host can print the message.
define linkonce_odr void @__resycl_fail_assertion(ptr addrspace(1) %buffer, ptr %condition, ptr %file, i32 %line, ptr %function) alwaysinline {
  %packed = alloca { ptr, ptr, i64, ptr }, addrspace(5)
  %wide_line = zext i32 %line to i64
  %with_condition = insertvalue { ptr, ptr, i64, ptr } poison, ptr %condition, 0
  %with_file = insertvalue { ptr, ptr, i64, ptr } %with_condition, ptr %file, 1
  %with_line = insertvalue { ptr, ptr, i64, ptr } %with_file, i64 %wide_line, 2
  %with_function = insertvalue { ptr, ptr, i64, ptr } %with_line, ptr %function, 3
  store { ptr, ptr, i64, ptr } %with_function, ptr addrspace(5) %packed
  %values = addrspacecast ptr addrspace(5) %packed to ptr
  call i32 @__resycl_write_message(ptr addrspace(1) %buffer, ptr null, ptr %values, i64 32)
  %assertion_failed = getelementptr i8, ptr addrspace(1) %buffer, i64 16
  store atomic i64 1, ptr addrspace(1) %assertion_failed release, align 8
  call void @llvm.amdgcn.endpgm()
  unreachable
}
