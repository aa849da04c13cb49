// The function that describes a reduction to parallel_for.
#pragma once

#include <sycl/memory/span.hpp>
#include <sycl/property/property_list.hpp>
#include <sycl/reduction/reducer.hpp>

namespace sycl {

namespace property::reduction {
struct initialize_to_identity : detail::property_base<detail::abi::PropertyId::initialize_to_identity> {};
} // namespace property::reduction

namespace detail {

// Variables is a pointer or an accessor, which leads to Count variables.
template <class T, class Operation, bool HasIdentity, class Variables, int Dimensions, std::size_t Count>
struct reduction_description {
  using combiner_type = detail::combiner<T, Operation, HasIdentity>;
  using partial_type = typename combiner_type::partial;
  using reducer_type = reducer<T, Operation, Dimensions, HasIdentity>;
  static constexpr std::size_t count = Count;

  Variables variables;
  combiner_type combiner;
  bool ignores_initial_value;

  void finish(std::size_t index, partial_type total) const {
    T *variable;
    if constexpr (std::is_pointer_v<Variables>)
      variable = variables + index;
    else
      variable = &variables[decltype(variables.get_offset())()];
    if (!ignores_initial_value) total = combiner(combiner_type::of(*variable), total);
    if (const T *value = combiner_type::value_of(total)) *variable = *value;
  }
};

// `identity` is one value, or none.
template <class T, int Dimensions, std::size_t Count, class Variables, class Operation, class... Identity>
auto describe_reduction(const Variables &variables, const Operation &operation, const property_list &properties,
                        const Identity &...identity) {
  constexpr bool has_identity = sizeof...(Identity) != 0;
  if constexpr (!has_identity && has_known_identity_v<Operation, T>) {
    return describe_reduction<T, Dimensions, Count>(variables, operation, properties, known_identity_v<Operation, T>);
  } else {
    const bool ignores_initial_value = properties.has_property<property::reduction::initialize_to_identity>();
    if (ignores_initial_value && !has_identity)
      throw_error(errc::invalid, "reduction: initialize_to_identity needs an identity, and none is known for this "
                                 "operation and type. Pass one to sycl::reduction");
    return reduction_description<T, Operation, has_identity, Variables, Dimensions, Count>{
        variables, {operation, identity...}, ignores_initial_value};
  }
}

template <class T, int Dimensions, class Allocator>
auto reduction_accessor(buffer<T, Dimensions, Allocator> &variable, handler &commands) {
  if (variable.size() != 1) throw_error(errc::invalid, "reduction: the buffer must have exactly one element");
  return accessor<T, Dimensions, access_mode::read_write>(variable, commands);
}

// An identity converts to the variable's type, so it takes no part in deduction.
template <class T> using identity_argument = std::enable_if_t<true, const T &>;
template <class Operation> using if_operation = std::enable_if_t<!std::is_convertible_v<Operation, property_list>, int>;

} // namespace detail

template <class T, class BinaryOperation>
auto reduction(T *variable, BinaryOperation combiner, const property_list &properties = {}) {
  return detail::describe_reduction<T, 0, 1>(variable, combiner, properties);
}

template <class T, class BinaryOperation, detail::if_operation<BinaryOperation> = 0>
auto reduction(T *variable, detail::identity_argument<T> identity, BinaryOperation combiner,
               const property_list &properties = {}) {
  return detail::describe_reduction<T, 0, 1>(variable, combiner, properties, identity);
}

template <class T, std::size_t Extent, class BinaryOperation, std::enable_if_t<Extent != dynamic_extent, int> = 0>
auto reduction(span<T, Extent> variables, BinaryOperation combiner, const property_list &properties = {}) {
  return detail::describe_reduction<T, 1, Extent>(variables.data(), combiner, properties);
}

template <class T, std::size_t Extent, class BinaryOperation, std::enable_if_t<Extent != dynamic_extent, int> = 0,
          detail::if_operation<BinaryOperation> = 0>
auto reduction(span<T, Extent> variables, detail::identity_argument<T> identity, BinaryOperation combiner,
               const property_list &properties = {}) {
  return detail::describe_reduction<T, 1, Extent>(variables.data(), combiner, properties, identity);
}

template <class T, int Dimensions, class Allocator, class BinaryOperation>
auto reduction(buffer<T, Dimensions, Allocator> variable, handler &commands, BinaryOperation combiner,
               const property_list &properties = {}) {
  return detail::describe_reduction<T, 0, 1>(detail::reduction_accessor(variable, commands), combiner, properties);
}

template <class T, int Dimensions, class Allocator, class BinaryOperation, detail::if_operation<BinaryOperation> = 0>
auto reduction(buffer<T, Dimensions, Allocator> variable, handler &commands, detail::identity_argument<T> identity,
               BinaryOperation combiner, const property_list &properties = {}) {
  return detail::describe_reduction<T, 0, 1>(detail::reduction_accessor(variable, commands), combiner, properties,
                                             identity);
}

} // namespace sycl
