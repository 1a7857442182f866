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
  return ChannelId(next.fetch_add(kStep, std::memory_order_relaxed));
}

std::string ChannelId::asShortText() const { return fmt::format("{:08x}", static_cast<uint32_t>(value_)); }

std::string ChannelId::asLongText() const { return fmt::format("{:016x}", value_); }

}  // namespace netty
