// RegisteredChannels, the channels that an event loop serves and keeps alive. Only that loop may use it, but any thread
// may ask its size.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <vector>

#include "netty_cpp/util/ref.h"

namespace netty {

class Channel;

namespace internal {

class Registration;

class RegisteredChannels {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  void add(Registration& registration, TimePoint now);
  // The channel lives at least until this thread has unwound.
  void remove(Registration& registration);

  int32_t size() const { return size_.load(std::memory_order_relaxed); }
  std::vector<Ref<Channel>> snapshot() const;
  TimePoint joinTimeOf(Registration& registration) const;

 private:
  struct Entry {
    Registration* registration;  // It holds a count on its channel, and knows its place in the list.
    TimePoint joined;
  };

  std::vector<Entry> all_;
  std::atomic<int32_t> size_ = 0;
};

}  // namespace internal
}  // namespace netty
