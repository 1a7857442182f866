#include "netty_cpp/transport/nio/abstract_nio_server_channel.h"

#include <cerrno>

#include "netty_cpp/transport/unix/internal/system_calls.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

AbstractNioServerChannel::AbstractNioServerChannel(internal::Socket socket)
    : AbstractNioMessageChannel(std::move(socket), SelectionKey::kOpAccept) {}

void AbstractNioServerChannel::doBind(const SocketAddress& localAddress) {
  socket().bind(localAddress);
  socket().listen(config().getBacklog());
  activate(socket().localAddress(), {});
}

Ref<Channel> AbstractNioServerChannel::childOf(int fd, const internal::NativeAddress& peer) {
  return newChild({{FileDescriptor(fd), socket().family()}, localAddress(), peer.toSocketAddress()});
}

Message AbstractNioServerChannel::doReadMessage(Throwable& failure) {
  internal::NativeAddress peer;
  const int result = internal::SystemCalls::current().accept(socket().fd(), peer);
  if (result >= 0) return childOf(result, peer);
  if (internal::isPassingAcceptError(-result)) return {};
  failure = internal::socketFailure("accept", localAddress(), -result);
  acceptFailed_ = true;
  return {};
}

void AbstractNioServerChannel::readReady() {
  AbstractNioMessageChannel::readReady();
  if (std::exchange(acceptFailed_, false)) pauseReadingFor(internal::kAcceptRetryDelay);
}

void AbstractNioServerChannel::acceptBacklog() {
  int result = 0;
  for (int64_t left = internal::mostWaitingIn(config().getBacklog()); left > 0 && isOpen(); --left) {
    internal::NativeAddress peer;
    result = internal::SystemCalls::current().accept(socket().fd(), peer);
    if (result >= 0) {
      pipeline().fireChannelRead(childOf(result, peer));
    } else if (result == -EAGAIN || !internal::isPassingAcceptError(-result)) {
      break;
    }
  }
  pipeline().fireChannelReadComplete();
  if (result < 0 && !internal::isPassingAcceptError(-result)) {
    pipeline().fireExceptionCaught(internal::socketFailure("accept", localAddress(), -result));
  }
}

void AbstractNioServerChannel::filterOutboundMessage(Message&) {
  throw UnsupportedOperationException("a server channel cannot be written to; write to its children");
}

}  // namespace netty
