#include "netty_cpp/transport/channel.h"

#include "netty_cpp/transport/channel_shutdown_events.h"
#include "netty_cpp/util/format.h"

namespace netty {

Channel::Channel() { internal::RefAccess::allowTryRetainUnshared(*this); }

Channel::~Channel() = default;

EventLoop& Channel::eventLoop() const { return *unsafe_.loop().as<EventLoop>(); }

void Channel::drain() {
  // The handlers of a channel without a loop have not been added yet, and hear of it when they are.
  if (!unsafe_.markFirst(Unsafe::kDraining) || unsafe_.loopOrNull() == nullptr) return;
  pipeline_.fireUserEventTriggered(ChannelDrainEvent());
}

int64_t Channel::bytesBeforeUnwritable() const {
  const ChannelOutboundBuffer* buffer = unsafe_.outboundBuffer();
  return buffer != nullptr ? buffer->bytesBeforeUnwritable() : 0;
}

int64_t Channel::bytesBeforeWritable() const {
  const ChannelOutboundBuffer* buffer = unsafe_.outboundBuffer();
  return buffer != nullptr ? buffer->bytesBeforeWritable() : INT64_MAX;
}

std::string Channel::toString() const {
  if (const SocketAddress remote = remoteAddress()) {
    return fmt::format("[id: 0x{}, L:{} {} R:{}]", id_, localAddress(), isActive() ? '-' : '!', remote);
  }
  const SocketAddress local = localAddress();
  return local ? fmt::format("[id: 0x{}, L:{}]", id_, local) : fmt::format("[id: 0x{}]", id_);
}

}  // namespace netty
