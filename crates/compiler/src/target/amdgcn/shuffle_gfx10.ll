; gfx10 cannot permute between the halves of a 64-lane wave, so there the wave reads each lane in turn.

define linkonce_odr i32 @__resycl_shuffle_32(i32 %value, i32 %lane) alwaysinline convergent {
start:
  %lanes = call i32 @llvm.amdgcn.wavefrontsize()
  %is_narrow = icmp eq i32 %lanes, 32
  br i1 %is_narrow, label %permute, label %read_lane
permute:
  %address = shl i32 %lane, 2
  %permuted = call i32 @llvm.amdgcn.ds.bpermute(i32 %address, i32 %value)
  ret i32 %permuted
read_lane:
  %source = phi i32 [ 0, %start ], [ %next_source, %read_lane ]
  %so_far = phi i32 [ 0, %start ], [ %result, %read_lane ]
  %offered = call i32 @llvm.amdgcn.readlane.i32(i32 %value, i32 %source)
  %is_wanted = icmp eq i32 %lane, %source
  %result = select i1 %is_wanted, i32 %offered, i32 %so_far
  %next_source = add i32 %source, 1
  %is_last = icmp eq i32 %next_source, 64
  br i1 %is_last, label %done, label %read_lane
done:
  ret i32 %result
}
