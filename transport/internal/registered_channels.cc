#include "netty_cpp/transport/internal/registered_channels.h"

#include <cassert>

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/channel.h"

namespace netty::internal {

void RegisteredChannels::add(Registration& registration, TimePoint now) {
  assert(registration.loopOrNull()->inEventLoop());
  registration.placeInLoop() = static_cast<int32_t>(all_.size());
  all_.push_back({&registration, now});
  RefAccess::retain(registration.channel());
  ++size_;
}

void RegisteredChannels::remove(Registration& registration) {
  assert(registration.loopOrNull()->inEventLoop());
  all_[registration.placeInLoop()] = all_.back();
  all_.back().registration->placeInLoop() = registration.placeInLoop();
  all_.pop_back();
  --size_;
  DispatchScope::releaseLater(Ref<Channel>::adopt(&registration.channel()));
}

std::vector<Ref<Channel>> RegisteredChannels::snapshot() const {
  std::vector<Ref<Channel>> channels;
  channels.reserve(all_.size());
  for (const Entry& entry : all_) channels.emplace_back(entry.registration->channel());
  return channels;
}

RegisteredChannels::TimePoint RegisteredChannels::joinTimeOf(Registration& registration) const {
  return all_[registration.placeInLoop()].joined;
}

}  // namespace netty::internal
