; The builtins that every GPU defines alike, over those that each defines for itself.

@__resycl_local = external addrspace(3) global [0 x i8], align 128

define linkonce_odr ptr @__resycl_local_memory() alwaysinline {
  ret ptr addrspacecast (ptr addrspace(3) @__resycl_local to ptr)
}

define linkonce_odr i32 @__resycl_memory_kind(ptr %pointer) alwaysinline {
  %is_local = call i1 @is_local(ptr %pointer)
  %is_private = call i1 @is_private(ptr %pointer)
  %unless_local = select i1 %is_private, i32 2, i32 0
  %kind = select i1 %is_local, i32 1, i32 %unless_local
  ret i32 %kind
}

define linkonce_odr i64 @__resycl_shuffle_64(i64 %value, i32 %lane) alwaysinline convergent {
  %halves = bitcast i64 %value to <2 x i32>
  %low = extractelement <2 x i32> %halves, i32 0
  %high = extractelement <2 x i32> %halves, i32 1
  %new_low = call i32 @__resycl_shuffle_32(i32 %low, i32 %lane)
  %new_high = call i32 @__resycl_shuffle_32(i32 %high, i32 %lane)
  %with_low = insertelement <2 x i32> poison, i32 %new_low, i32 0
  %with_both = insertelement <2 x i32> %with_low, i32 %new_high, i32 1
  %result = bitcast <2 x i32> %with_both to i64
  ret i64 %result
}
