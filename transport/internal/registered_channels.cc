#include "netty_cpp/transport/internal/registered_channels.h"

#include <cassert>

#include "netty_cpp/transport/channel.h"

namespace netty::internal {

void RegisteredChannels::add(Channel& channel, TimePoint now) {
  LoopTie& tie = channel.unsafe().tie();
  assert(tie.loopOrNull()->inEventLoop());
  tie.placeInLoop() = static_cast<int32_t>(all_.size());
  all_.push_back({&channel, now});
  tie.hold(channel);
  size_.store(static_cast<int32_t>(all_.size()), std::memory_order_relaxed);
}

void RegisteredChannels::remove(Channel& channel) {
  assert(channel.unsafe().loopOrNull()->inEventLoop());
  const int32_t place = channel.unsafe().tie().placeInLoop();
  all_[place] = all_.back();
  all_.back().channel->unsafe().tie().placeInLoop() = place;
  all_.pop_back();
  size_.store(static_cast<int32_t>(all_.size()), std::memory_order_relaxed);
}

std::vector<Ref<Channel>> RegisteredChannels::snapshot() const {
  std::vector<Ref<Channel>> channels;
  channels.reserve(all_.size());
  for (const Entry& entry : all_) channels.emplace_back(*entry.channel);
  return channels;
}

RegisteredChannels::TimePoint RegisteredChannels::joinTimeOf(Channel& channel) const {
  return all_[channel.unsafe().tie().placeInLoop()].joined;
}

}  // namespace netty::internal
