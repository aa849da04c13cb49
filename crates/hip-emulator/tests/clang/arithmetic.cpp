// Operations whose every bit C++ or IEEE 754 defines, for the host and for an AMD GPU.

using u8 = unsigned char;
using i8 = signed char;
using u16 = unsigned short;
using i16 = short;
using u32 = unsigned;
using i32 = int;
using u64 = unsigned long;
using i64 = long;
using f16 = _Float16;
using f32 = float;
using f64 = double;
using u8x4 = u8 __attribute__((ext_vector_type(4)));
using u16x2 = u16 __attribute__((ext_vector_type(2)));
using i16x2 = i16 __attribute__((ext_vector_type(2)));
using f16x2 = f16 __attribute__((ext_vector_type(2)));

namespace {

template <class T> constexpr unsigned width = 8 * sizeof(T);

// Machines differ in which NaN they give, and in how they treat a signalling one.
template <class T> T canonical(T value) {
  if constexpr (__is_same(T, f16x2))
    return {canonical<f16>(value.x), canonical<f16>(value.y)};
  else if constexpr (__is_floating_point(T))
    return __builtin_isnan(value) ? T(__builtin_nanf("")) : value;
  else
    return value;
}

template <class T> T operand(u64 bits) {
  T value;
  __builtin_memcpy(&value, &bits, sizeof value);
  return canonical(value);
}

template <class T> u64 result(T value) {
  u64 bits = 0;
  value = canonical(value);
  __builtin_memcpy(&bits, &value, sizeof value);
  return bits;
}

template <class T> T min(T a, T b) { return __builtin_elementwise_min(a, b); }
template <class T> T max(T a, T b) { return __builtin_elementwise_max(a, b); }
template <class T> T divisor(T value) { return value == 0 || value == T(-1) ? 7 : value; }

template <class To, class From> To convert(From value) {
  const f64 limit = __builtin_ldexp(1, width<To> - __is_signed(To));
  return f64(value) > (__is_signed(To) ? -limit : -1) && f64(value) < limit ? To(value) : 0;
}

template <class T> u32 relations(T a, T b) {
  return u32(a < b) | u32(a <= b) << 1 | u32(a == b) << 2 | u32(a != b) << 3 | u32(!(a < b)) << 4 | u32(!(a <= b)) << 5;
}

template <class T> u32 classes(T a) {
  return u32(__builtin_isfpclass(a, 0x0aa)) | u32(__builtin_isfpclass(a, 0x0cc)) << 1 |
         u32(__builtin_isfpclass(a, 0x2f0)) << 2 | u32(__builtin_isfpclass(a, 0x303)) << 3;
}

// The library of the host has no functions on halves.
f16 fused(f16 a, f16 b, f16 c) {
#ifdef __AMDGCN__
  return __builtin_fmaf16(a, b, c);
#else
  return f16(f64(a) * f64(b) + f64(c));
#endif
}

} // namespace

#ifdef __AMDGCN__
#define KERNEL(name, function, index)                                                                                  \
  extern "C" [[clang::amdgpu_kernel]] void name(u64 *cases) { function(cases + 4 * (index)); }
#define ENTRIES(name)                                                                                                  \
  KERNEL(vector_##name, name, 64 * __builtin_amdgcn_workgroup_id_x() + __builtin_amdgcn_workitem_id_x())               \
  KERNEL(scalar_##name, name, __builtin_amdgcn_workgroup_id_x())
#else
#define ENTRIES(name)                                                                                                  \
  extern "C" void host_##name(u64 *words) { name(words); }
#endif

#define OPERATION(name, T, ...)                                                                                        \
  static void name##_##T(u64 *words) {                                                                                 \
    [[maybe_unused]] const T a = operand<T>(words[0]), b = operand<T>(words[1]), c = operand<T>(words[2]);             \
    words[3] = result(__VA_ARGS__);                                                                                    \
  }                                                                                                                    \
  ENTRIES(name##_##T)

#define INTEGER(T)                                                                                                     \
  OPERATION(polynomial, T, T(u64(a) * u64(b) + u64(c) - u64(a) * 77))                                                  \
  OPERATION(quotient, T, T(a / divisor(b) ^ c % divisor(b)))                                                           \
  OPERATION(shifts, T, T(u64(a) << u32(b) % width<T> ^ u64(c >> u32(b) % width<T>)))                                   \
  OPERATION(logic, T, T((a & b) | (~a & c)) ^ T(~(b ^ c) | a))                                                         \
  OPERATION(order, T, T(min(min(a, b), c) ^ max(min(a, b), min(max(a, b), c)) >> 1))                                   \
  OPERATION(relations, T, relations(a, b) | relations(c, T(33)) << 8)                                                  \
  OPERATION(saturated, T, T(__builtin_elementwise_add_sat(a, b) ^ __builtin_elementwise_sub_sat(b, c)))                \
  OPERATION(high_product, T, T(__int128(i64(a)) * i64(b) >> width<T>))                                                 \
  OPERATION(to_floats, T, result(f32(a)) ^ result(f64(b)) ^ result(f16(c)) << 32)                                      \
  OPERATION(from_floats, T, T(convert<T>(operand<f32>(words[0])) ^ convert<T>(operand<f64>(words[1]))))

#define UNSIGNED(T)                                                                                                    \
  INTEGER(T)                                                                                                           \
  OPERATION(counts, T, __builtin_popcountg(a) | __builtin_clzg(b, 99) << 8 | __builtin_ctzg(c, 99) << 16)              \
  OPERATION(reversed, T, __builtin_elementwise_bitreverse(a))                                                          \
  OPERATION(funnel, T, __builtin_elementwise_fshr(a, b, c))

#define FLOAT(T)                                                                                                       \
  OPERATION(sum, T, T(a + b))                                                                                          \
  OPERATION(modified, T, T(-__builtin_elementwise_abs(a) - b))                                                         \
  OPERATION(product, T, T(T(a * -b) * T(0.5)))                                                                         \
  OPERATION(quotient, T, T(a / b))                                                                                     \
  OPERATION(root, T, __builtin_elementwise_sqrt(a))                                                                    \
  OPERATION(order, T, T(__builtin_elementwise_maxnum(__builtin_elementwise_minnum(a, b), c) + T(0)))                   \
  OPERATION(relations, T, relations(a, b) | relations(c, T(10)) << 8 | classes(a) << 16)                               \
  OPERATION(choice, T, a < b ? T(-c) : __builtin_elementwise_copysign(a, c < 0 ? T(-1) : T(1)))                        \
  OPERATION(floor, T, __builtin_elementwise_floor(a))                                                                  \
  OPERATION(ceil, T, __builtin_elementwise_ceil(a))                                                                    \
  OPERATION(round, T, __builtin_elementwise_round(a))                                                                  \
  OPERATION(rint, T, __builtin_elementwise_rint(a))                                                                    \
  OPERATION(converted, T, result(f16(a)) ^ result(f32(b)) << 16 ^ result(f64(c)))

UNSIGNED(u8)
UNSIGNED(u16)
UNSIGNED(u32)
UNSIGNED(u64)
INTEGER(i8)
INTEGER(i16)
INTEGER(i32)
INTEGER(i64)
FLOAT(f16)
FLOAT(f32)
FLOAT(f64)

OPERATION(fused, f16, fused(a, -b, c))
OPERATION(fused, f32, __builtin_fmaf(a, b, __builtin_fmaf(c, 3.25f, a)))
OPERATION(fused, f64, __builtin_fma(a, b, __builtin_fma(c, 3.25, a)))
OPERATION(mixed, f16x2, __builtin_fmaf(f32(a.y), -f32(b.x), operand<f32>(words[2])))
OPERATION(scaled, f32, __builtin_ldexpf(a, i8(words[1])))
OPERATION(scaled, f64, __builtin_ldexp(a, i16(words[1]) / 16))
OPERATION(fields, u32, (a >> 5 & 0x7ff) + (b >> c % 32 & ((1u << a % 32) - 1)) + u32(i32(c << 3) >> 20))
OPERATION(short_products, u32, u64(a & 0xffffff) * (b & 0xffffff) + u32(i64(i32(a << 8) >> 8) * (i32(c << 8) >> 8)))
OPERATION(swapped, u64, __builtin_bswap64(a) + __builtin_bswap16(u16(b)))
OPERATION(bytes, u8x4, a.wxzy + b * c.yyxw)
OPERATION(bytes_to_floats, u8x4, f32(a.x) + f32(a.y) * 2 + f32(b.z) * 4 + f32(b.w) * 8)
OPERATION(packed, u16x2, (a.yx * b + c.xx - u16(3)) >> (b & u16(15)))
OPERATION(packed, i16x2, __builtin_elementwise_add_sat(min(a, b.yx), max(c, i16x2(-5)) >> 3))
OPERATION(packed, f16x2, f16x2(a.yx * -b))
OPERATION(packed_constant, f16x2, f16x2(a + f16(2)))
