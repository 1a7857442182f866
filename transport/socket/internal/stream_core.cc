#include "netty_cpp/transport/socket/internal/stream_core.h"

#include <fcntl.h>

#include <cerrno>
#include <vector>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/socket/internal/iov_array.h"
#include "netty_cpp/transport/socket/internal/stream_writer.h"
#include "netty_cpp/transport/unix/internal/descriptor_passing.h"
#include "netty_cpp/transport/unix/internal/system_calls.h"

namespace netty::internal {

// Connecting.

void StreamCore::doBind(const SocketAddress& localAddress) {
  socket().bind(localAddress);
  setAddresses(socket().localAddress(), {});
}

bool StreamCore::doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) {
  if (isActive()) throw AlreadyConnectedException("the channel is connected already");
  if (localAddress) doBind(localAddress);
  if (socket().connect(remoteAddress)) {
    activate(socket().localAddress(), socket().connectedTo(remoteAddress));
    return true;
  }
  setInterest(kConnection, true);
  return false;
}

void StreamCore::connectReady() {
  setInterest(kConnection, false);
  const SocketAddress& requested = unsafe().connectingTo();
  const int error = socket().takeError();
  if (error == 0) activate(socket().localAddress(), socket().connectedTo(requested));
  unsafe().finishConnect(error == 0 ? Throwable() : socketFailure("connect", requested, error));
}

// A socket whose connect has failed is good for nothing, so the reactor gets a new one.
bool StreamCore::doResetConnect() {
  if (socket().family() == AF_UNIX || isActive()) return false;
  setInterest(kConnection, false);
  doDeregister();
  socket().reopen();
  if (isRegistered()) doRegister();
  return true;
}

// Reading.

[[gnu::hot]] void StreamCore::readReady() {
  if (inputShutdown() && (input_ == InputState::kComplete || !config().isAllowHalfClosure())) [[unlikely]] {
    doClearReadPending();  // Another round would have nothing to tell the handlers.
    return;
  }
  SocketCore::readReady();
}

[[gnu::hot]] SocketCore::Input StreamCore::readOnce(RecvByteBufAllocator::Handle& handle, Throwable& failure) {
  if (inputShutdown()) return Input::kEnded;  // Linux would go on receiving after SHUT_RD.
  const auto [result, mayHaveMore] = receive(handle);
  if (result > 0) [[likely]]
    return mayHaveMore && !inputShutdown() ? Input::kMayHaveMore : Input::kDrained;
  if (result == 0) return Input::kEnded;
  if (result != -EAGAIN && result != -EINTR)
    failure = socketFailure("recv", remoteAddress(), static_cast<int>(-result));
  return Input::kDrained;
}

[[gnu::hot]] StreamCore::Received StreamCore::receive(RecvByteBufAllocator::Handle& handle) {
  ByteBuf buffer = handle.allocate(alloc());
  const std::span<std::byte> room = buffer.ensureWritable(1).writableSpan();
  const int64_t count = SystemCalls::current().recv(socket().fd(), room);
  if (count <= 0) return {count};
  LoopMeter::countRead(count);
  handle.attemptedBytesRead(static_cast<int32_t>(room.size()));
  handle.lastBytesRead(static_cast<int32_t>(count));
  deliver(std::move(buffer.writerIndex(buffer.writerIndex() + static_cast<int32_t>(count))));
  // A read that left room in its buffer has drained the socket.
  return {count, count == std::ssize(room)};
}

StreamCore::Received StreamCore::receiveDescriptors() {
  char byte = 0;
  std::vector<FileDescriptor> descriptors;
  const ssize_t count = receiveWithDescriptors(socket().fd(), byte, descriptors);
  if (count == -EMFILE) {
    throw SocketException("receiving a descriptor, which is now lost,",
                          std::make_error_code(std::errc::too_many_files_open));
  }
  if (count <= 0) return {count};
  if (descriptors.empty()) deliver(std::move(alloc().buffer(1).writeByte(byte)));
  for (FileDescriptor& descriptor : descriptors) deliver(std::move(descriptor));
  return {count, true};
}

void StreamCore::errorReady() {
  unsafe().assertOnLoop();
  // What the peer sent before its reset is still there for read(), which will find the error after those bytes.
  if (!inputShutdown() && socket().hasBytesToRead()) return;
  if (const int error = socket().takeError()) inputFailedWith(error);
}

void StreamCore::inputFailedWith(int error) {
  // A peer that has closed answers our last writes with a reset. Only the wait for those writes keeps the channel open
  // to see that, and their futures tell of a failure.
  if (unsafe().has(Unsafe::kClosesAfterFlush)) return unsafe().close(voidPromise());
  inputFailed(socketFailure("recv", remoteAddress(), error));
}

void StreamCore::inputFailed(const Throwable& cause) {
  pipeline().fireExceptionCaught(cause);
  unsafe().close(voidPromise());
}

// Writing.

[[gnu::hot]] void StreamCore::filterOutboundMessage(Message& msg) {
  if (!msg.is<ByteBuf>()) [[unlikely]]
    checkOtherStreamMessage(msg, socket());
}

[[gnu::hot]] Throwable StreamCore::doWrite(ChannelOutboundBuffer& in) {
  for (int32_t spins = 1;; ++spins) {
    const iovec piece = IovArray::onlyPieceOf(in);
    const auto size = static_cast<int64_t>(piece.iov_len);
    WriteOutcome outcome = size > 0
                               ? applySend(*this, in, size, SystemCalls::current().send(socket().fd(), {&piece, 1}))
                               : writeOnce(*this, socket(), in);
    if (outcome.failure || in.isEmpty()) return std::move(outcome.failure);
    if (outcome.socketFull || spins >= config().getWriteSpinCount()) break;
  }
  // If the socket has room, this wait only lets the other channels have their turn.
  awaitRoom();
  return {};
}

// Half-closure and closing.

void StreamCore::inputEnded() {
  if (!isOpen()) return;
  if (inputShutdown()) {
    input_ = InputState::kComplete;
    pipeline().fireUserEventTriggered(ChannelInputShutdownReadComplete());
    return;
  }
  input_ = InputState::kShutDown;
  if (config().isAllowHalfClosure()) {
    pipeline().fireUserEventTriggered(ChannelInputShutdownEvent());
  } else {
    unsafe().closeAfterFlush(std::chrono::milliseconds(config().getCloseFlushTimeoutMillis()));
  }
}

void StreamCore::doShutdownInput() {
  unsafe().assertOnLoop();
  socket().shutdown(SHUT_RD);
  if (!inputShutdown()) input_ = InputState::kShutDown;
}

void StreamCore::doShutdownOutput() {
  finishWritesIfInListener(*this, socket());
  if (!isOpen()) throw ClosedChannelException("the channel is closed");
  socket().shutdown(SHUT_WR);
}

AnyRunnable StreamCore::prepareToClose() {
  finishWritesIfInListener(*this, socket());
  if (config().getSoLinger() <= 0) return {};
  doDeregister();
  return [fd = socket().detach()]() mutable {
    ::fcntl(fd.intValue(), F_SETFL, 0);  // The BSDs linger only for a blocking socket.
    fd.close();
  };
}

}  // namespace netty::internal
