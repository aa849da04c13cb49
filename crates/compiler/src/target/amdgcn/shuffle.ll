; The shuffle of every processor but gfx10.

define linkonce_odr i32 @__resycl_shuffle_32(i32 %value, i32 %lane) alwaysinline convergent {
  %result = call i32 @llvm.amdgcn.wave.shuffle.i32(i32 %value, i32 %lane)
  ret i32 %result
}
