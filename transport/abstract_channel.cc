#include "netty_cpp/transport/abstract_channel.h"

#include "netty_cpp/concurrent/internal/dispatch_scope.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/internal_logger.h"

namespace netty {
namespace {

constexpr InternalLogger kUnhandledLogger("netty.ChannelPipeline");

}  // namespace

AbstractChannel::AbstractChannel(Ref<Channel> parent, Framing framing) : parent_(std::move(parent)) {
  unsafe().attach(*this, framing == Framing::kByteStream);
}

SocketAddress AbstractChannel::localAddress() const {
  const internal::ByteMutexLock lock(mutex());
  return localAddress_;
}

SocketAddress AbstractChannel::remoteAddress() const {
  const internal::ByteMutexLock lock(mutex());
  return remoteAddress_;
}

void AbstractChannel::setAddresses(SocketAddress local, SocketAddress remote) {
  const internal::ByteMutexLock lock(mutex());
  localAddress_ = std::move(local);
  remoteAddress_ = std::move(remote);
}

bool AbstractChannel::doConnect(const SocketAddress&, const SocketAddress&) {
  throw UnsupportedOperationException("a " + internal::simpleTypeName(typeid(*this)) + " cannot connect");
}

void AbstractChannel::doShutdownOutput() { unsafe().close(voidPromise()); }

void AbstractChannel::onUnhandledInboundMessage(Message msg) {
  if (!kUnhandledLogger.isEnabled(InternalLogLevel::kDebug)) return;
  kUnhandledLogger.debug("No handler of {} took a {}, so it is dropped. The handlers are {}",
                         static_cast<Channel&>(*this), internal::typeName(msg.type()), pipeline());
}

void AbstractChannel::onUnhandledInboundException(const Throwable& cause) {
  // Any peer can end its connection, so that must not be a way to flood the log.
  const InternalLogLevel level = internal::isConnectionEnd(cause) ? InternalLogLevel::kDebug : InternalLogLevel::kWarn;
  if (!kUnhandledLogger.isEnabled(level)) return;
  kUnhandledLogger.log(level, "No exceptionCaught() of {} handled {}", static_cast<Channel&>(*this),
                       cause.toStringWithOrigin());
}

// The last Ref may go in the middle of one of the channel's own calls, or before the channel was closed. So the channel
// gets one more life, which lasts until this thread has unwound and the pipeline has been torn down.
void AbstractChannel::deallocate() noexcept {
  if (unsafe().has(Unsafe::kAbandoned)) {
    internal::LoopMeter::awaitInspections();
    return Channel::deallocate();
  }
  unsafe().markAbandoned();
  internal::RefAccess::revive(*this);
  internal::DispatchScope::defer([self = Ref<Channel>::adopt(this)] {
    if (!self->unsafe().isClosing()) self->unsafe().closeForcibly(self->voidPromise());
  });
}

}  // namespace netty
