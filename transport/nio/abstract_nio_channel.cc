#include "netty_cpp/transport/nio/abstract_nio_channel.h"

#include "netty_cpp/transport/nio/nio_event_loop.h"

namespace netty {

bool AbstractNioChannel::isNioLoop(EventLoop& loop) { return loop.is<NioEventLoop>(); }

void AbstractNioChannel::addKey(int fd, int32_t ops, int32_t likelyOps) {
  key_ = eventLoop().as<NioEventLoop>()->keys().add(fd, ops, likelyOps, static_cast<internal::KeyOwner&>(*this));
}

void AbstractNioChannel::cancelKey() {
  unsafe().assertOnLoop();
  if (key_) internal::SelectionKeys::release(*std::exchange(key_, nullptr));
}

}  // namespace netty
