#include "netty_cpp/transport/channel_id.h"

#include <atomic>
#include <random>

#include "netty_cpp/util/format.h"

namespace netty {

ChannelId ChannelId::newInstance() {
  // An odd step visits every value before it repeats one, and makes neighbours look unlike each other in a log.
  constexpr uint64_t kStep = 0x9e3779b97f4a7c15;
  static std::atomic<uint64_t> next = [] {
    std::random_device random;
    return uint64_t{random()} << 32 | random();
  }();
  // A thread takes its ids in runs, so that the loops do not contend for the counter.
  constexpr uint64_t kRunLength = 1024;
  static constinit thread_local uint64_t own = 0, left = 0;
  if (left-- == 0) {
    own = next.fetch_add(kRunLength * kStep, std::memory_order_relaxed);
    left = kRunLength - 1;
  }
  return ChannelId(own += kStep);
}

std::string ChannelId::asShortText() const { return fmt::format("{:08x}", static_cast<uint32_t>(value_)); }

std::string ChannelId::asLongText() const { return fmt::format("{:016x}", value_); }

}  // namespace netty
