#include "netty_cpp/transport/io_uring/io_uring_socket_channel.h"

#include <poll.h>

#include <cerrno>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/unix/internal/stream_writer.h"

namespace netty {

using internal::Ring;
using internal::socketFailure;

IoUringSocketChannel::IoUringSocketChannel()
    : AbstractIoUringChannel(nullptr, internal::Socket::newTcp(), Framing::kByteStream) {}

IoUringSocketChannel::IoUringSocketChannel(Channel& parent, internal::AcceptedSocket accepted)
    : AbstractIoUringChannel(parent, std::move(accepted.socket), Framing::kByteStream) {
  activate(socket().localAddressUnder(accepted.listener), std::move(accepted.peer));
}

void IoUringSocketChannel::record(internal::Operation& operation, int32_t result, ByteBuf* received) noexcept {
  if (&operation == &watch_) {
    watchFired_ |= result > 0;
    hungUp_ |= result > 0 && (result & (POLLERR | POLLHUP | POLLRDHUP)) != 0;
  } else if (&operation != &readOperation()) {
    writer_.record(operation, result);
  } else if (readKind_ == ReadKind::kPoll) {
    mayBeReadable_ = true;
  } else if (result == -ENOBUFS) {
    // The next turn usually has buffers again. If it has none either, other channels keep getting to them first.
    mayBeReadable_ = std::exchange(foundNoBuffer_, true);
  } else {
    foundNoBuffer_ = false;
    recordRead(result, received);
  }
  serveSoon();
}

void IoUringSocketChannel::recordRead(int32_t result, ByteBuf* received) noexcept {
  if (readError_ != 0) return;  // Bytes that follow lost ones must not reach the handlers.
  if (result > 0) {
    internal::LoopMeter::countRead(result);
    if (!park(std::move(*received))) readError_ = ENOMEM;
  } else if (result == 0) {
    endOfStream_ = true;
  } else if (result != -ECANCELED && result != -EINTR && result != -EAGAIN) {
    readError_ = -result;
  }
}

void IoUringSocketChannel::receiveNow() {
  const internal::ReceiveBuffers& buffers = ring()->buffers();
  ByteBuf received;
  const int32_t result = buffers.receiveNow(socket().fd(), received);
  mayBeReadable_ = result == buffers.bufferSize();
  recordRead(result, &received);
}

void IoUringSocketChannel::serve() {
  if (connectingTo_) serveConnect();
  // Before reading, since it frees memory.
  if (writer_.hasResult()) unsafe().forceFlush();
  if (inputShutdown()) dropParked();
  AbstractIoUringChannel::serve();
  if (!isActive()) return;
  if (hungUp_ && readKind_ == ReadKind::kMultishot) ring()->cancel(readOperation());
  if (!isReading()) watchForReset();
}

void IoUringSocketChannel::endOperations(Ring& ring) {
  writer_.leave(ring);
  ring.end({&readOperation(), &watch_});
}

void IoUringSocketChannel::doBind(const SocketAddress& localAddress) {
  socket().bind(localAddress);
  setAddresses(socket().localAddress(), {});
}

// The call itself never blocks. Only the wait is on the ring, so that it can move to another loop.
bool IoUringSocketChannel::doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) {
  if (isActive()) throw AlreadyConnectedException("the channel is connected already");
  if (localAddress) doBind(localAddress);
  if (socket().connect(remoteAddress)) {
    activate(socket().localAddress(), socket().connectedTo(remoteAddress));
    return true;
  }
  connectingTo_ = std::make_unique<SocketAddress>(remoteAddress);
  serveSoon();
  return false;
}

void IoUringSocketChannel::serveConnect() {
  if (!std::exchange(watchFired_, false)) {
    if (!watch_.isInFlight()) ring()->poll(watch_, socket().fd(), POLLOUT, Ring::Shots::kOne);
    return;
  }
  const SocketAddress requested = *std::exchange(connectingTo_, nullptr);
  const int error = socket().takeError();
  if (error == 0) activate(socket().localAddress(), socket().connectedTo(requested));
  unsafe().finishConnect(error == 0 ? Throwable() : socketFailure("connect", requested, error));
}

bool IoUringSocketChannel::doResetConnect() {
  if (isActive()) return false;
  if (ring() != nullptr) endOperations(*ring());
  connectingTo_.reset();
  watchFired_ = hungUp_ = false;
  socket().reopen();
  return true;
}

// A multishot recv can take the last bytes, miss the reset behind them, and wait for ever. So a poll stands beside it,
// and from a hang-up on, single recvs take over.
void IoUringSocketChannel::startRead(Ring& ring, Ring::Shots shots) {
  if (ring.buffers().areExhausted()) {
    readKind_ = ReadKind::kPoll;
    return ring.poll(readOperation(), socket().fd(), POLLIN, Ring::Shots::kOne);
  }
  const bool multishot = shots == Ring::Shots::kMany && !hungUp_;
  readKind_ = multishot ? ReadKind::kMultishot : ReadKind::kSingle;
  ring.recv(readOperation(), socket().fd(), multishot ? Ring::Shots::kMany : Ring::Shots::kOne);
  // One shot, so that it ends by itself when the peer closes.
  if (multishot && !watch_.isInFlight()) ring.poll(watch_, socket().fd(), POLLERR | POLLRDHUP, Ring::Shots::kOne);
}

bool IoUringSocketChannel::readRound() {
  if (isInputFinished()) {
    doClearReadPending();
    return false;
  }
  if (mayBeReadable_ && !hasParked() && !inputShutdown()) receiveNow();
  if (hasParked()) {
    fireParked();
    pipeline().fireChannelReadComplete();
    return true;
  }
  if (readError_ == 0 && !endOfStream_ && !inputShutdown()) return false;
  readServed();
  pipeline().fireChannelReadComplete();
  readError_ != 0 ? inputFailed(socketFailure("recv", remoteAddress(), readError_)) : inputEnded();
  return true;
}

void IoUringSocketChannel::watchForReset() {
  if (!watch_.isInFlight()) ring()->poll(watch_, socket().fd(), POLLERR, Ring::Shots::kMany);
  // What the peer sent before its reset comes first, and read() will find the error after it.
  if (hasParked() || readOperation().isInFlight()) return;
  if (readError_ == 0 && std::exchange(watchFired_, false) && (inputShutdown() || !socket().hasBytesToRead())) {
    readError_ = socket().takeError();
  }
  if (readError_ != 0) inputFailed(socketFailure("recv", remoteAddress(), readError_));
}

void IoUringSocketChannel::doShutdownInput() {
  socket().shutdown(SHUT_RD);
  if (ring() != nullptr) ring()->end({&readOperation()});
  dropParked();
  serveSoon();
}

void IoUringSocketChannel::filterOutboundMessage(Message& msg) { internal::checkStreamMessage(msg); }

Throwable IoUringSocketChannel::doWrite(ChannelOutboundBuffer& in) {
  if (ring() == nullptr || finishingWrites_) return writer_.writeNow(ring(), *this, socket(), in);
  return writer_.write(*ring(), *this, socket(), in);
}

void IoUringSocketChannel::doFinishWrites() {
  if (writer_.isIdle()) return;
  finishingWrites_ = true;
  unsafe().forceFlush();
  finishingWrites_ = false;
}

// These two come after doFinishWrites(), or from inside doWrite(). Either way no send is on the ring.
void IoUringSocketChannel::doShutdownOutput() {
  if (ring() != nullptr) writer_.leave(*ring());
  internal::finishWritesIfInListener(*this, socket());
  if (!isOpen()) throw ClosedChannelException("the channel is closed");
  socket().shutdown(SHUT_WR);
}

AnyRunnable IoUringSocketChannel::prepareToClose() {
  internal::finishWritesIfInListener(*this, socket());
  if (config_.getSoLinger() <= 0) return {};
  return [fd = detach()]() mutable { fd.close(); };
}

}  // namespace netty
