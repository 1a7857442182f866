#include "netty_cpp/transport/nio/abstract_nio_byte_channel.h"

#include <cerrno>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/unix/internal/iov_array.h"
#include "netty_cpp/transport/unix/internal/system_calls.h"

namespace netty {

using internal::socketFailure;

AbstractNioByteChannel::AbstractNioByteChannel(internal::Socket socket)
    : AbstractNioChannel(nullptr, std::move(socket), SelectionKey::kOpRead, Framing::kByteStream) {}

AbstractNioByteChannel::AbstractNioByteChannel(Channel& parent, internal::AcceptedSocket accepted)
    : AbstractNioChannel(parent, std::move(accepted.socket), SelectionKey::kOpRead, Framing::kByteStream) {
  activate(socket().localAddressUnder(accepted.listener), std::move(accepted.peer));
}

void AbstractNioByteChannel::doRegister() {
  AbstractNioChannel::doRegister();
  setInterest(SelectionKey::kOpConnect, connectingTo_ != nullptr);
}

void AbstractNioByteChannel::doBind(const SocketAddress& localAddress) {
  socket().bind(localAddress);
  setAddresses(socket().localAddress(), {});
}

bool AbstractNioByteChannel::doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) {
  if (isActive()) throw AlreadyConnectedException("the channel is connected already");
  if (localAddress) doBind(localAddress);
  if (socket().connect(remoteAddress)) {
    activate(socket().localAddress(), socket().connectedTo(remoteAddress));
    return true;
  }
  connectingTo_ = std::make_unique<SocketAddress>(remoteAddress);
  setInterest(SelectionKey::kOpConnect, true);
  return false;
}

bool AbstractNioByteChannel::doResetConnect() {
  if (socket().family() == AF_UNIX || isActive()) return false;
  connectingTo_.reset();
  reopen();
  return true;
}

void AbstractNioByteChannel::connectReady() {
  const SocketAddress requested = *std::exchange(connectingTo_, nullptr);
  const int error = socket().takeError();
  if (error == 0) activate(socket().localAddress(), socket().connectedTo(requested));
  unsafe().finishConnect(error == 0 ? Throwable() : socketFailure("connect", requested, error));
}

void AbstractNioByteChannel::doShutdownOutput() {
  internal::finishWritesIfInListener(*this, socket());
  if (!isOpen()) throw ClosedChannelException("the channel is closed");
  socket().shutdown(SHUT_WR);
}

AnyRunnable AbstractNioByteChannel::prepareToClose() {
  internal::finishWritesIfInListener(*this, socket());
  if (config().getSoLinger() <= 0) return {};
  if (SelectionKey* key = selectionKey()) key->cancel();
  return [fd = socket().detach()]() mutable { fd.close(); };
}

[[gnu::hot]] Throwable AbstractNioByteChannel::doWrite(ChannelOutboundBuffer& in) {
  for (int32_t spins = 1;; ++spins) {
    const iovec piece = internal::IovArray::onlyPieceOf(in);
    const auto size = static_cast<int64_t>(piece.iov_len);
    internal::WriteOutcome outcome =
        size > 0
            ? internal::applySend(*this, in, size, internal::SystemCalls::current().send(socket().fd(), {&piece, 1}))
            : writeOnce(in);
    if (outcome.failure || in.isEmpty()) return std::move(outcome.failure);
    if (outcome.socketFull || spins >= config().getWriteSpinCount()) break;
  }
  // If the socket has room, this only lets the other channels have their turn.
  awaitWritable();
  return {};
}

[[gnu::hot]] void AbstractNioByteChannel::readReady() {
  if (isInputFinished()) return static_cast<void>(doClearReadPending());
  RecvByteBufAllocator::Handle& handle = unsafe().recvBufAllocHandle();
  const ChannelConfig& settings = config();
  handle.reset();
  Throwable failure;
  ReadOutcome last{0};
  try {
    // Linux goes on receiving after SHUT_RD.
    while (!inputShutdown()) {
      last = readOnce(handle);
      handle.incMessagesRead(1);
      if (!handle.continueReading(settings, last.maybeMoreData) || !isOpen()) break;
    }
    if (last.result < 0 && last.result != -EAGAIN && last.result != -EINTR) {
      failure = socketFailure("recv", remoteAddress(), static_cast<int>(-last.result));
    }
  } catch (...) {
    failure = Throwable::current();  // From an allocator, or a handler's executor that has shut down.
  }
  if (last.result == 0) readServed();
  handle.readComplete();
  pipeline().fireChannelReadComplete();
  if (failure) return inputFailed(failure);
  if (last.result == 0) inputEnded();
  endReadRound();
}

[[gnu::hot]] AbstractNioByteChannel::ReadOutcome AbstractNioByteChannel::readOnce(
    RecvByteBufAllocator::Handle& handle) {
  ByteBuf buffer = handle.allocate(alloc());
  const std::span<std::byte> room = buffer.ensureWritable(1).writableSpan();
  const int64_t count = internal::SystemCalls::current().recv(socket().fd(), room);
  if (count <= 0) return {count};
  internal::LoopMeter::countRead(count);
  handle.attemptedBytesRead(static_cast<int32_t>(room.size()));
  handle.lastBytesRead(static_cast<int32_t>(count));
  buffer.writerIndex(buffer.writerIndex() + static_cast<int32_t>(count));
  readServed();
  pipeline().fireChannelRead(std::move(buffer));
  return {count, count == std::ssize(room)};
}

void AbstractNioByteChannel::errorReady() {
  // What the peer sent before its reset is still there for read(), which will find the error after it.
  if (!inputShutdown() && socket().hasBytesToRead()) return;
  if (const int error = socket().takeError()) inputFailed(socketFailure("recv", remoteAddress(), error));
}

}  // namespace netty
