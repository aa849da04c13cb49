// Text output from kernels. A kernel only appends records, which the runtime formats when the command completes.
#pragma once

#include <sycl/atomic/memory_model.hpp>
#include <sycl/memory/binding.hpp>
#include <sycl/vector/vec.hpp>

namespace sycl {

#define RESYCL_MANIPULATORS(EACH)                                                                                      \
  EACH(flush)                                                                                                          \
  EACH(dec)                                                                                                            \
  EACH(hex)                                                                                                            \
  EACH(oct)                                                                                                            \
  EACH(noshowbase)                                                                                                     \
  EACH(showbase) EACH(noshowpos) EACH(showpos) EACH(endl) EACH(fixed) EACH(scientific) EACH(hexfloat) EACH(defaultfloat)

#define RESYCL_ENUMERATOR(NAME) NAME = static_cast<int>(detail::abi::StreamToken::NAME),
enum class stream_manipulator { RESYCL_MANIPULATORS(RESYCL_ENUMERATOR) };
#undef RESYCL_ENUMERATOR

#define RESYCL_CONSTANT(NAME) inline constexpr stream_manipulator NAME = stream_manipulator::NAME;
RESYCL_MANIPULATORS(RESYCL_CONSTANT)
#undef RESYCL_CONSTANT
#undef RESYCL_MANIPULATORS

namespace detail {

struct length_manipulator {
  abi::StreamToken token;
  int length;
};

} // namespace detail

constexpr detail::length_manipulator setprecision(int precision) {
  return {detail::abi::StreamToken::precision, precision};
}
constexpr detail::length_manipulator setw(int width) { return {detail::abi::StreamToken::width, width}; }

class stream : public detail::reference_type<stream, detail::identity> {
  using token = detail::abi::StreamToken;

public:
  stream(std::size_t total_size, std::size_t work_item_size, handler &group, const property_list & = {})
      : reference_type(detail::identity::create()), total_size_(total_size), work_item_size_(work_item_size),
        capacity_(detail::abi::resycl_stream_capacity(total_size)) {
    detail::check(detail::abi::resycl_handler_text_output(detail::command_group(group), capacity_, &memory_));
  }

  std::size_t size() const noexcept { return total_size_; }
  std::size_t get_size() const { return total_size_; }
  std::size_t get_work_item_buffer_size() const { return work_item_size_; }
  std::size_t get_max_statement_size() const { return work_item_size_; }

  // The standard defines no property for a stream.
  template <class Property> bool has_property() const noexcept { return false; }
  template <class Property> Property get_property() const { return detail::get_property<Property>({}); }

  friend const stream &operator<<(const stream &out, stream_manipulator manipulator) {
    return out.append(static_cast<token>(manipulator), 0);
  }
  friend const stream &operator<<(const stream &out, detail::length_manipulator manipulator) {
    return out.append(manipulator.token, manipulator.length);
  }

  friend const stream &operator<<(const stream &out, char character) {
    return out.append(token::text, static_cast<unsigned char>(character));
  }
  friend const stream &operator<<(const stream &out, const char *text) {
    while (text && *text) {
      std::uint64_t piece = 0;
      for (int shift = 0; shift < 64 && *text; shift += 8)
        piece |= std::uint64_t{static_cast<unsigned char>(*text++)} << shift;
      out.append(token::text, piece);
    }
    return out;
  }
  friend const stream &operator<<(const stream &out, bool value) { return out << (value ? "true" : "false"); }
  friend const stream &operator<<(const stream &out, const volatile void *address) {
    return out.append(token::address, reinterpret_cast<std::uintptr_t>(address));
  }

#define RESYCL_INTEGERS(TYPE)                                                                                          \
  friend const stream &operator<<(const stream &out, signed TYPE value) {                                              \
    return out.append(token::signed_integer, value);                                                                   \
  }                                                                                                                    \
  friend const stream &operator<<(const stream &out, unsigned TYPE value) {                                            \
    return out.append(token::unsigned_integer, value);                                                                 \
  }
  RESYCL_INTEGERS(char)
  RESYCL_INTEGERS(short)
  RESYCL_INTEGERS(int)
  RESYCL_INTEGERS(long)
  RESYCL_INTEGERS(long long)
#undef RESYCL_INTEGERS

  friend const stream &operator<<(const stream &out, float value) {
    return out.append(token::floating_point, bit_cast<std::uint32_t>(value));
  }
  friend const stream &operator<<(const stream &out, double value) {
    return out.append(token::floating_point, bit_cast<std::uint64_t>(value));
  }

private:
  template <class Integer> const stream &append(token kind, Integer value) const {
    return append_record(kind, sizeof value, static_cast<std::uint64_t>(value));
  }

  // The memory holds a count of bytes, and then the records.
  const stream &append_record(token kind, std::uint16_t bytes, std::uint64_t value) const {
    using record = detail::abi::StreamRecord;
    const std::uint64_t start = __resycl_atomic_update_64(memory_, detail::atomic_op::add, sizeof(record),
                                                          static_cast<std::uint32_t>(memory_order::relaxed),
                                                          static_cast<std::uint32_t>(memory_scope::device));
    const std::size_t work_item =
        (__resycl_global_id(2) * __resycl_global_size(1) + __resycl_global_id(1)) * __resycl_global_size(0) +
        __resycl_global_id(0);
    if (start < capacity_) {
      *reinterpret_cast<record *>(static_cast<char *>(memory_) + sizeof start +
                                  start) = {static_cast<std::uint32_t>(work_item), kind, bytes, value};
    }
    return *this;
  }

  std::size_t total_size_;
  std::size_t work_item_size_;
  std::size_t capacity_;
  void *memory_;
};

} // namespace sycl

template <> struct std::hash<sycl::stream> : sycl::detail::reference_hash<sycl::stream> {};
