#include "netty_cpp/transport/nio/abstract_nio_byte_channel.h"

#include <cerrno>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/unix/iov_array.h"
#include "netty_cpp/transport/unix/system_calls.h"

namespace netty {

using internal::socketFailure;
using internal::SystemCalls;

AbstractNioByteChannel::AbstractNioByteChannel(Ref<Channel> parent, internal::Socket socket)
    : AbstractNioChannel(std::move(parent), std::move(socket), SelectionKey::kOpRead, Framing::kByteStream) {}

void AbstractNioByteChannel::doBind(const SocketAddress& localAddress) {
  socket().bind(localAddress);
  setAddresses(socket().localAddress(), {});
}

bool AbstractNioByteChannel::doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) {
  if (isActive()) throw AlreadyConnectedException("the channel is connected already");
  if (localAddress) doBind(localAddress);
  if (socket().connect(remoteAddress)) {
    connected(remoteAddress);
    return true;
  }
  connectingTo_ = std::make_unique<SocketAddress>(remoteAddress);
  setInterest(SelectionKey::kOpConnect, true);
  return false;
}

void AbstractNioByteChannel::connectReady() {
  const SocketAddress requested = *std::exchange(connectingTo_, nullptr);
  const int error = socket().takeError();
  // As in Java, the listeners of a refused connect find the channel closed.
  error == 0 ? connected(requested) : doClose();
  unsafe().finishConnect(error == 0 ? Throwable() : socketFailure("connect", requested, error));
}

void AbstractNioByteChannel::connected(const SocketAddress& requested) {
  // The requested address has the host's name, which TLS and logs want; only a wildcard needs the kernel's answer.
  const std::optional<InetSocketAddress> inet = requested.as<InetSocketAddress>();
  const SocketAddress actual = inet && inet->getAddress()->isAnyLocalAddress() ? socket().remoteAddress() : requested;
  activate(socket().localAddress(), actual ? actual : requested);
}

AnyRunnable AbstractNioByteChannel::prepareToClose() {
  if (config().getSoLinger() <= 0) return {};
  if (SelectionKey* key = selectionKey()) key->cancel();
  return [fd = socket().detach()]() mutable { fd.close(); };
}

void AbstractNioByteChannel::doShutdownInput() {
  socket().shutdown(SHUT_RD);
  inputShutdown_ = true;
}

void AbstractNioByteChannel::doShutdownOutput() { socket().shutdown(SHUT_WR); }

void AbstractNioByteChannel::filterOutboundMessage(Message& msg) {
  if (msg.is<ByteBuf>()) [[likely]]
    return;
  throw UnsupportedOperationException("a socket writes ByteBufs, and no encoder turned this " +
                                      internal::typeName(msg.type()) + " into one");
}

Throwable AbstractNioByteChannel::doWrite(ChannelOutboundBuffer& in) {
  for (int32_t spins = config().getWriteSpinCount(); spins > 0; --spins) {
    const auto [attempted, result] = writeOnce(in);
    if (result < 0 && result != -EAGAIN) return socketFailure("send", remoteAddress(), static_cast<int>(-result));
    if (result >= 0) in.removeBytes(result);
    if (in.isEmpty()) return {};
    // A short write has filled the socket, so another would only fail.
    if (result < attempted) {
      awaitWritable();
      return {};
    }
  }
  awaitWritable();  // It is writable already, so this only lets the other channels have their turn.
  return {};
}

// Not inline, so that the array is off the stack when listeners run.
[[gnu::noinline]] AbstractNioByteChannel::WriteResult AbstractNioByteChannel::writeOnce(ChannelOutboundBuffer& in) {
  internal::IovArray array;
  array.gather(in);
  return {array.size(), array.size() == 0 ? 0 : SystemCalls::current().send(socket().fd(), array.pieces())};
}

void AbstractNioByteChannel::readReady() {
  if (inputShutdown_ && (inputComplete_ || !config().isAllowHalfClosure())) return doClearReadPending();
  RecvByteBufAllocator::Handle& handle = unsafe().recvBufAllocHandle();
  handle.reset();
  Throwable failure;
  int64_t last = 0;
  try {
    last = readMessages(handle);
    if (last < 0 && last != -EAGAIN) failure = socketFailure("recv", remoteAddress(), static_cast<int>(-last));
  } catch (...) {
    failure = Throwable::current();  // From an allocator, or a handler's executor that has shut down.
  }
  handle.readComplete();
  pipeline().fireChannelReadComplete();
  if (failure) return closeAfter(failure);
  if (last == 0) inputEnded();
  endReadRound();
}

// Gives the result of the last recv().
int64_t AbstractNioByteChannel::readMessages(RecvByteBufAllocator::Handle& handle) {
  const ChannelConfig& settings = config();
  for (;;) {
    ByteBuf buffer = handle.allocate(settings.getAllocator());
    const std::span<std::byte> room = buffer.ensureWritable(1).writableSpan();
    // Linux goes on receiving after SHUT_RD.
    const int64_t count = inputShutdown_ ? 0 : SystemCalls::current().recv(socket().fd(), room);
    if (count != -EAGAIN) readServed();
    if (count <= 0) return count;
    handle.attemptedBytesRead(static_cast<int32_t>(room.size()));
    handle.lastBytesRead(static_cast<int32_t>(count));
    handle.incMessagesRead(1);
    buffer.writerIndex(buffer.writerIndex() + static_cast<int32_t>(count));
    pipeline().fireChannelRead(std::move(buffer));
    if (!handle.continueReading(settings, count == std::ssize(room)) || !isOpen() || inputShutdown_) return count;
  }
}

void AbstractNioByteChannel::inputEnded() {
  if (!isOpen()) return;
  if (inputShutdown_) {
    inputComplete_ = true;
    pipeline().fireUserEventTriggered(ChannelInputShutdownReadComplete());
  } else if (config().isAllowHalfClosure()) {
    inputShutdown_ = true;
    pipeline().fireUserEventTriggered(ChannelInputShutdownEvent());
  } else {
    unsafe().close(voidPromise());
  }
}

void AbstractNioByteChannel::errorReady() {
  // What the peer sent before its reset is still there for read(), which will find the error after it.
  if (!inputShutdown_ && socket().hasBytesToRead()) return;
  if (const int error = socket().takeError()) closeAfter(socketFailure("recv", remoteAddress(), error));
}

void AbstractNioByteChannel::closeAfter(const Throwable& cause) {
  pipeline().fireExceptionCaught(cause);
  unsafe().close(voidPromise());
}

}  // namespace netty
