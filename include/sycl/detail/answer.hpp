// Information descriptors, and turning the runtime's answers into their return types.
#pragma once

#include <sycl/error/exception.hpp>
#include <sycl/index/range.hpp>

#include <array>
#include <cstddef>
#include <string>
#include <type_traits>
#include <vector>

namespace sycl::detail {

// The base of a descriptor. The type of Query says which class it describes.
template <class Result, auto Query> struct descriptor {
  using return_type = Result;
  static constexpr auto query = Query;
};

template <class Param, class Query>
using info_result = std::enable_if_t<std::is_same_v<decltype(Param::query), const Query>, typename Param::return_type>;

// No back end has descriptors of its own.
enum class backend_query {};

// A value from a number. Devices, platforms and kernel ids are nothing but a number or an address.
template <class T> T from_number(std::uint64_t number) noexcept {
  if constexpr (std::is_class_v<T>)
    return internals::make<T>(reinterpret_cast<decltype(internals::raw(std::declval<T>()))>(number));
  else
    return static_cast<T>(number);
}

class answer {
public:
  explicit answer(abi::Answer *owned = nullptr) noexcept : answer_(owned) {}
  answer(const answer &) = delete;
  ~answer() {
    if (answer_) abi::resycl_answer_free(answer_);
  }

  // Where a C function stores its answer.
  abi::Answer **out() noexcept { return &answer_; }

  std::size_t size() const noexcept { return abi::resycl_answer_size(answer_); }
  template <class T> T at(std::size_t index) const noexcept {
    return from_number<T>(abi::resycl_answer_number(answer_, index));
  }

  template <class T> T as() const { return read(static_cast<T *>(nullptr)); }

private:
  template <class T> T read(T *) const {
    if constexpr (std::is_same_v<T, std::string>)
      return abi::resycl_answer_text(answer_);
    else
      return at<T>(0);
  }

  template <class T> std::vector<T> read(std::vector<T> *) const {
    std::vector<T> items;
    if constexpr (std::is_same_v<T, std::string>) {
      const T words = as<T>();
      for (std::size_t start = 0; start < words.size(); start += items.back().size() + 1)
        items.push_back(words.substr(start, words.find(' ', start) - start));
    } else {
      for (std::size_t index = 0; index < size(); ++index) items.push_back(at<T>(index));
    }
    return items;
  }

  template <class T, std::size_t Size> std::array<T, Size> read(std::array<T, Size> *) const {
    std::array<T, Size> items;
    for (std::size_t index = 0; index < Size; ++index) items[index] = at<T>(index);
    return items;
  }

  // The numbers are by axis.
  template <int Dimensions> range<Dimensions> read(range<Dimensions> *) const {
    const auto axis = [this](std::size_t index) { return at<std::size_t>(index); };
    if constexpr (Dimensions == 1)
      return {axis(0)};
    else if constexpr (Dimensions == 2)
      return {axis(1), axis(0)};
    else
      return {axis(2), axis(1), axis(0)};
  }

  abi::Answer *answer_;
};

// Lends the runtime objects that are nothing but their handles.
template <class Object> auto list_of(const Object *objects, std::size_t count) noexcept {
  using raw = decltype(internals::raw(*objects));
  static_assert(sizeof(Object) == sizeof(raw));
  return abi::List<raw>{reinterpret_cast<const raw *>(objects), count};
}
template <class Object> auto list_of(const std::vector<Object> &objects) noexcept {
  return list_of(objects.data(), objects.size());
}

template <class Items, class Item> bool contains(const Items &items, const Item &wanted) {
  for (const auto &item : items)
    if (item == wanted) return true;
  return false;
}

} // namespace sycl::detail
