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

class RegisteredChannels {
 public:
  using TimePoint = std::chrono::steady_clock::time_point;

  // The loop holds the channel from add() on. After remove(), the caller must have the channel's LoopTie let go.
  void add(Channel& channel, TimePoint now);
  void remove(Channel& channel);

  int32_t size() const { return size_.load(std::memory_order_relaxed); }
  // How many closed channels have a task in the loop's queue that will take them off the loop.
  int32_t& ending() { return ending_; }
  std::vector<Ref<Channel>> snapshot() const;
  TimePoint joinTimeOf(Channel& channel) const;

 private:
  struct Entry {
    Channel* channel;  // Its LoopTie knows its place in the list.
    TimePoint joined;
  };

  std::vector<Entry> all_;
  std::atomic<int32_t> size_ = 0;
  int32_t ending_ = 0;
};

}  // namespace internal
}  // namespace netty
