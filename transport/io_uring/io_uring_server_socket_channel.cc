#include "netty_cpp/transport/io_uring/io_uring_server_socket_channel.h"

#include <cerrno>
#include <new>

#include "netty_cpp/transport/unix/internal/system_calls.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

IoUringServerSocketChannel::IoUringServerSocketChannel()
    : AbstractIoUringChannel(nullptr, internal::Socket::newTcpListener(), Framing::kMessages) {}

void IoUringServerSocketChannel::doBind(const SocketAddress& localAddress) {
  socket().bind(localAddress);
  socket().listen(config_.getBacklog());
  activate(socket().localAddress(), {});
}

void IoUringServerSocketChannel::filterOutboundMessage(Message&) {
  throw UnsupportedOperationException("a server channel cannot be written to; write to its children");
}

void IoUringServerSocketChannel::startRead(internal::Ring& ring, internal::Ring::Shots shots) {
  ring.accept(readOperation(), socket().fd(), shots);
}

void IoUringServerSocketChannel::record(internal::Operation&, int32_t result, ByteBuf*) noexcept {
  if (result >= 0) {
    if (!park(FileDescriptor(result))) acceptError_ = ENOMEM;
  } else if (result != -ECANCELED && !internal::isPassingAcceptError(-result)) {
    acceptError_ = -result;
  }
  serveSoon();
}

void IoUringServerSocketChannel::serve() {
  try {
    AbstractIoUringChannel::serve();
  } catch (const std::bad_alloc&) {
    serveSoon();  // Even reporting a failure needs memory. The loop would close the listener for good.
  }
}

bool IoUringServerSocketChannel::readRound() {
  if (!hasParked() && acceptError_ == 0) return false;
  int error = 0;
  try {
    fireParked();
    if (!hasParked()) error = std::exchange(acceptError_, 0);
  } catch (const std::bad_alloc&) {
    error = ENOMEM;  // That connection is lost, but the server goes on.
  }
  pipeline().fireChannelReadComplete();
  if (error == 0) return true;
  pipeline().fireExceptionCaught(internal::socketFailure("accept", localAddress(), error));
  pauseReadingFor(internal::kAcceptRetryDelay);
  return true;
}

void IoUringServerSocketChannel::acceptBacklog() {
  // What the ring has accepted is parked as its operation ends. The rest is taken directly.
  endOperations(*ring());
  internal::NativeAddress peer;
  for (int64_t left = internal::mostWaitingIn(config_.getBacklog()); left > 0 && acceptError_ == 0; --left) {
    const int result = internal::SystemCalls::current().accept(socket().fd(), peer);
    if (result == -EAGAIN) break;
    record(readOperation(), result, nullptr);
  }
  fireAllParked();
  pipeline().fireChannelReadComplete();
  if (const int error = std::exchange(acceptError_, 0)) {
    pipeline().fireExceptionCaught(internal::socketFailure("accept", localAddress(), error));
  }
  serveSoon();
}

Message IoUringServerSocketChannel::unpack(Message parked) {
  internal::Socket child(parked.take<FileDescriptor>(), socket().family());
  // One accept gives many connections, so it has no place for each one's address.
  SocketAddress peer = child.remoteAddress();
  return make<IoUringSocketChannel>(*this, internal::AcceptedSocket{std::move(child), localAddress(), std::move(peer)});
}

}  // namespace netty
