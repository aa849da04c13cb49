// sycl_ext_oneapi_sub_group_mask: one bit for each work-item of a sub-group.
#pragma once

#include <sycl/group/group.hpp>

#define SYCL_EXT_ONEAPI_SUB_GROUP_MASK 2

namespace sycl::ext::oneapi {

struct sub_group_mask {
  static constexpr std::size_t max_bits = 64;

  class reference {
  public:
    reference(sub_group_mask &mask, id<1> position) : mask_(mask), position_(position) {}
    reference(const reference &) = default;
    reference &operator=(bool value) {
      mask_.set(position_, value);
      return *this;
    }
    reference &operator=(const reference &other) { return *this = static_cast<bool>(other); }
    operator bool() const { return mask_.test(position_); }
    bool operator~() const { return !*this; }
    reference &flip() { return *this = !*this; }

  private:
    sub_group_mask &mask_;
    id<1> position_;
  };

  sub_group_mask() : sub_group_mask(0) {}
  sub_group_mask(unsigned long long value) {
    if (__resycl_is_device()) size_ = __resycl_sub_group_size();
    assign(value);
  }
  template <class T, std::size_t Count> sub_group_mask(const marray<T, Count> &value) : sub_group_mask() {
    insert_bits(value);
  }

  bool operator[](id<1> position) const { return test(position); }
  reference operator[](id<1> position) { return {*this, position}; }
  bool test(id<1> position) const { return (bits_ & shifted_left(1, position)) != 0; }
  bool all() const { return count() == size_; }
  bool any() const { return bits_ != 0; }
  bool none() const { return bits_ == 0; }
  std::uint32_t count() const { return __builtin_popcountll(bits_); }
  std::uint32_t size() const { return size_; }
  id<1> find_low() const { return none() ? size_ : __builtin_ctzll(bits_); }
  id<1> find_high() const { return none() ? size_ : max_bits - 1 - __builtin_clzll(bits_); }

  template <class T> void insert_bits(const T &bits, id<1> position = 0) {
    static_assert(std::is_integral_v<T>, "insert_bits takes an integer or an marray of integers");
    const std::uint64_t field = shifted_left(shifted_left(1, 8 * sizeof(T)) - 1, position);
    assign((bits_ & ~field) | (shifted_left(static_cast<std::uint64_t>(bits), position) & field));
  }
  template <class T, std::size_t Count> void insert_bits(const marray<T, Count> &bits, id<1> position = 0) {
    for (std::size_t i = 0; i < Count; ++i) insert_bits(bits[i], position + i * 8 * sizeof(T));
  }
  template <class T> void extract_bits(T &bits, id<1> position = 0) const {
    static_assert(std::is_integral_v<T>, "extract_bits takes an integer or an marray of integers");
    bits = static_cast<T>((*this >> position[0]).bits_);
  }
  template <class T, std::size_t Count> void extract_bits(marray<T, Count> &bits, id<1> position = 0) const {
    for (std::size_t i = 0; i < Count; ++i) extract_bits(bits[i], position + i * 8 * sizeof(T));
  }

  void set() { assign(~std::uint64_t{0}); }
  void set(id<1> position, bool value = true) {
    if (test(position) != value) flip(position);
  }
  void reset() { assign(0); }
  void reset(id<1> position) { set(position, false); }
  void reset_low() { reset(find_low()); }
  void reset_high() { reset(find_high()); }
  void flip() { assign(~bits_); }
  void flip(id<1> position) { assign(bits_ ^ shifted_left(1, position)); }

  bool operator==(const sub_group_mask &rhs) const { return bits_ == rhs.bits_; }
  bool operator!=(const sub_group_mask &rhs) const { return bits_ != rhs.bits_; }

  sub_group_mask &operator&=(const sub_group_mask &rhs) { return assign(bits_ & rhs.bits_); }
  sub_group_mask &operator|=(const sub_group_mask &rhs) { return assign(bits_ | rhs.bits_); }
  sub_group_mask &operator^=(const sub_group_mask &rhs) { return assign(bits_ ^ rhs.bits_); }
  sub_group_mask &operator<<=(std::size_t shift) { return assign(shifted_left(bits_, shift)); }
  sub_group_mask &operator>>=(std::size_t shift) { return assign(shift < max_bits ? bits_ >> shift : 0); }

  sub_group_mask operator~() const { return sub_group_mask(*this).assign(~bits_); }
  sub_group_mask operator<<(std::size_t shift) const { return sub_group_mask(*this) <<= shift; }
  sub_group_mask operator>>(std::size_t shift) const { return sub_group_mask(*this) >>= shift; }
  friend sub_group_mask operator&(sub_group_mask lhs, const sub_group_mask &rhs) { return lhs &= rhs; }
  friend sub_group_mask operator|(sub_group_mask lhs, const sub_group_mask &rhs) { return lhs |= rhs; }
  friend sub_group_mask operator^(sub_group_mask lhs, const sub_group_mask &rhs) { return lhs ^= rhs; }

private:
  static std::uint64_t shifted_left(std::uint64_t bits, std::size_t shift) {
    return shift < max_bits ? bits << shift : 0;
  }

  sub_group_mask &assign(std::uint64_t bits) {
    bits_ = bits & (shifted_left(1, size_) - 1);
    return *this;
  }

  std::uint64_t bits_;
  std::uint32_t size_ = max_bits;
};

template <class Group, sycl::detail::if_sub_group<Group> = 0>
sub_group_mask group_ballot(Group, bool predicate = true) {
  return __resycl_ballot(predicate);
}

} // namespace sycl::ext::oneapi
