; Appends to a `gpu_abi::MessageBuffer`. A target defines `@stop`, which ends the work-item.

; The place for a `gpu_abi::Message` of this size, or null if the buffer is full.
define internal ptr addrspace(1) @reserve_message(ptr addrspace(1) %buffer, i64 %size) alwaysinline {
  %used = getelementptr i8, ptr addrspace(1) %buffer, i64 8
  ; The count's low half, since not every device has atomics of 64 bits. It stops growing once the buffer is full.
  %capacity = load i64, ptr addrspace(1) %buffer
  %used_before = load atomic i32, ptr addrspace(1) %used monotonic, align 4
  %wide_before = zext i32 %used_before to i64
  %is_full = icmp ugt i64 %wide_before, %capacity
  %narrow_size = trunc i64 %size to i32
  %growth = select i1 %is_full, i32 0, i32 %narrow_size
  %narrow_start = atomicrmw add ptr addrspace(1) %used, i32 %growth monotonic
  %start = zext i32 %narrow_start to i64
  %end = add i64 %start, %size
  %fits = icmp ule i64 %end, %capacity
  %messages = getelementptr i8, ptr addrspace(1) %buffer, i64 24
  %message = getelementptr i8, ptr addrspace(1) %messages, i64 %start
  %result = select i1 %fits, ptr addrspace(1) %message, ptr addrspace(1) null
  ret ptr addrspace(1) %result
}

; The size comes last, since the host prints while kernels run.
define internal void @finish_message(ptr addrspace(1) %message, i64 %size, ptr %format) alwaysinline {
  %format_field = getelementptr i8, ptr addrspace(1) %message, i64 8
  store ptr %format, ptr addrspace(1) %format_field
  %narrow_size = trunc i64 %size to i32
  store atomic i32 %narrow_size, ptr addrspace(1) %message release, align 8
  ret void
}

; Returns what `printf` should: 0, or -1 if the buffer is full.
define linkonce_odr i32 @__resycl_write_message(ptr addrspace(1) %buffer, ptr %format, ptr %values, i64 %bytes) alwaysinline {
  %with_head = add i64 %bytes, 23
  %size = and i64 %with_head, -8
  %message = call ptr addrspace(1) @reserve_message(ptr addrspace(1) %buffer, i64 %size)
  %is_full = icmp eq ptr addrspace(1) %message, null
  br i1 %is_full, label %full, label %write
write:
  %values_field = getelementptr i8, ptr addrspace(1) %message, i64 16
  call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 8 %values_field, ptr %values, i64 %bytes, i1 false)
  call void @finish_message(ptr addrspace(1) %message, i64 %size, ptr %format)
  ret i32 0
full:
  ret i32 -1
}

define linkonce_odr void @__resycl_fail_assertion(ptr addrspace(1) %buffer, ptr %condition, ptr %file, i32 %line, ptr %function) alwaysinline {
  %message = call ptr addrspace(1) @reserve_message(ptr addrspace(1) %buffer, i64 48)
  %is_full = icmp eq ptr addrspace(1) %message, null
  br i1 %is_full, label %fail, label %write
write:
  %wide_line = zext i32 %line to i64
  %with_condition = insertvalue { ptr, ptr, i64, ptr } poison, ptr %condition, 0
  %with_file = insertvalue { ptr, ptr, i64, ptr } %with_condition, ptr %file, 1
  %with_line = insertvalue { ptr, ptr, i64, ptr } %with_file, i64 %wide_line, 2
  %values = insertvalue { ptr, ptr, i64, ptr } %with_line, ptr %function, 3
  %values_field = getelementptr i8, ptr addrspace(1) %message, i64 16
  store { ptr, ptr, i64, ptr } %values, ptr addrspace(1) %values_field
  call void @finish_message(ptr addrspace(1) %message, i64 48, ptr null)
  br label %fail
fail:
  %assertion_failed = getelementptr i8, ptr addrspace(1) %buffer, i64 16
  store atomic i32 1, ptr addrspace(1) %assertion_failed release, align 8
  call void @stop()
  unreachable
}
