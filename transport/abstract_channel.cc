#include "netty_cpp/transport/abstract_channel.h"

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/internal/channel_timer.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

AbstractChannel::AbstractChannel(Ref<Channel> parent, Framing framing)
    : parent_(std::move(parent)), abstractUnsafe_(*this, framing == Framing::kByteStream) {
  unsafe_ = &abstractUnsafe_;
}

SocketAddress AbstractChannel::localAddress() const {
  const std::lock_guard lock(mutex_);
  return localAddress_;
}

SocketAddress AbstractChannel::remoteAddress() const {
  const std::lock_guard lock(mutex_);
  return remoteAddress_;
}

void AbstractChannel::setAddresses(SocketAddress local, SocketAddress remote) {
  const std::lock_guard lock(mutex_);
  localAddress_ = std::move(local);
  remoteAddress_ = std::move(remote);
}

bool AbstractChannel::doConnect(const SocketAddress&, const SocketAddress&) {
  throw UnsupportedOperationException("a " + internal::simpleTypeName(typeid(*this)) + " cannot connect");
}

void AbstractChannel::pauseReadingFor(Duration delay) {
  if (isOpen()) internal::scheduleFor(*this, [pause = pauseReading()]() mutable { pause.release(); }, delay);
}

void AbstractChannel::doShutdownOutput() { unsafe().close(voidPromise()); }

// The last Ref may go in the middle of one of the channel's own calls, or before it was closed. So the channel gets one
// more life, which lasts until this thread has unwound and the pipeline has been torn down.
void AbstractChannel::deallocate() noexcept {
  if (std::exchange(abandoned_, true)) {
    internal::LoopMeter::awaitInspections();
    return Channel::deallocate();
  }
  internal::RefAccess::revive(*this);
  internal::DispatchScope::defer([self = Ref<Channel>::adopt(this)] {
    if (!self->unsafe().isClosing()) self->unsafe().closeForcibly(self->voidPromise());
  });
}

}  // namespace netty
