// The commands that oneAPI and Khronos both offer as free functions of a queue or a handler.
#pragma once

#include <sycl/queue/queue.hpp>

namespace sycl::detail {

// A parameter that takes a queue or a handler.
class command_target {
public:
  command_target(const queue &target) noexcept : queue_(const_cast<queue *>(&target)) {}
  command_target(handler &commands) noexcept : commands_(&commands) {}

  template <class Function> void operator()(Function describe) const {
    if (commands_)
      describe(*commands_);
    else
      queue_->submit<Function &>(describe);
  }

private:
  queue *queue_ = nullptr;
  handler *commands_ = nullptr;
};

namespace free_commands {

inline void memcpy(command_target target, void *to, const void *from, std::size_t bytes) {
  target([&](handler &commands) { commands.memcpy(to, from, bytes); });
}
template <class T> void copy(command_target target, const T *from, T *to, std::size_t count) {
  target([&](handler &commands) { commands.copy(from, to, count); });
}
template <class From, class To, std::enable_if_t<is_accessor<From> || is_accessor<To>, int> = 0>
void copy(command_target target, From from, To to) {
  target([&](handler &commands) { commands.copy(from, to); });
}
inline void memset(command_target target, void *to, int value, std::size_t bytes) {
  target([&](handler &commands) { commands.memset(to, value, bytes); });
}
template <class T> void fill(command_target target, T *to, const T &pattern, std::size_t count) {
  target([&](handler &commands) { commands.fill(to, pattern, count); });
}
template <class Accessor, std::enable_if_t<is_accessor<Accessor>, int> = 0>
void fill(command_target target, const Accessor &to, const typename Accessor::value_type &value) {
  target([&](handler &commands) { commands.fill(to, value); });
}
template <class Accessor, std::enable_if_t<is_accessor<Accessor>, int> = 0>
void update_host(command_target target, const Accessor &updated) {
  target([&](handler &commands) { commands.update_host(updated); });
}
inline void prefetch(command_target target, const void *start, std::size_t bytes) {
  target([&](handler &commands) { commands.prefetch(start, bytes); });
}
inline void mem_advise(command_target target, const void *start, std::size_t bytes, int advice) {
  target([&](handler &commands) { commands.mem_advise(start, bytes, advice); });
}
inline void command_barrier(command_target target) {
  target([](handler &commands) { commands.ext_oneapi_barrier(); });
}
inline void event_barrier(command_target target, event_list events) {
  target([&](handler &commands) { commands.ext_oneapi_barrier(events); });
}

} // namespace free_commands
} // namespace sycl::detail
