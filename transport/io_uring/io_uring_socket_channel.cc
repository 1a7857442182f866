#include "netty_cpp/transport/io_uring/io_uring_socket_channel.h"

#include <poll.h>

#include <cerrno>

#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/unix/stream_writer.h"

namespace netty {

using internal::Ring;
using internal::socketFailure;

IoUringSocketChannel::IoUringSocketChannel()
    : AbstractIoUringChannel(nullptr, internal::Socket::newTcp(), Framing::kByteStream) {}

IoUringSocketChannel::IoUringSocketChannel(Channel& parent, internal::AcceptedSocket accepted)
    : AbstractIoUringChannel(parent, std::move(accepted.socket), Framing::kByteStream) {
  activate(socket().localAddressUnder(accepted.listener), std::move(accepted.peer));
}

void IoUringSocketChannel::record(internal::Operation& operation, int32_t result, ByteBuf* received) {
  if (received != nullptr) {
    internal::LoopMeter::countRead(received->readableBytes());
    park(std::move(*received));
  } else if (&operation == &watch_) {
    watchFired_ |= result > 0;
    hungUp_ |= result > 0 && (result & (POLLERR | POLLHUP | POLLRDHUP)) != 0;
  } else if (&operation != &readOperation()) {
    writer_.record(result);
  } else if (result == 0) {
    endOfStream_ = true;
  } else if (result != -ENOBUFS && result != -ECANCELED && result != -EINTR) {
    readError_ = -result;
  }
  serveSoon();
}

void IoUringSocketChannel::serve() {
  if (connectingTo_) serveConnect();
  // Before reading, since it frees memory.
  if (writer_.hasResult()) unsafe().forceFlush();
  if (inputShutdown()) dropParked();
  AbstractIoUringChannel::serve();
  if (!isActive()) return;
  if (hungUp_ && readIsMultishot_) ring()->cancel(readOperation());
  if (!isReading()) watchForReset();
}

void IoUringSocketChannel::endOperations(Ring& ring) {
  ring.cancelAndWait({&readOperation(), &watch_, &writer_.operation()});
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
  readIsMultishot_ = shots == Ring::Shots::kMany && !hungUp_;
  ring.recv(readOperation(), socket().fd(), readIsMultishot_ ? Ring::Shots::kMany : Ring::Shots::kOne);
  // One shot, so that it ends by itself when the peer closes.
  if (readIsMultishot_ && !watch_.isInFlight())
    ring.poll(watch_, socket().fd(), POLLERR | POLLRDHUP, Ring::Shots::kOne);
}

bool IoUringSocketChannel::readRound() {
  if (isInputFinished()) {
    doClearReadPending();
    return false;
  }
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
  if (ring() != nullptr) ring()->cancelAndWait({&readOperation()});
  dropParked();
  serveSoon();
}

void IoUringSocketChannel::filterOutboundMessage(Message& msg) { internal::checkStreamMessage(msg); }

Throwable IoUringSocketChannel::doWrite(ChannelOutboundBuffer& in) {
  // A wait for room goes on after it has found some.
  if (writer_.hasResult() && writer_.operation().isInFlight()) ring()->cancelAndWait({&writer_.operation()});
  Throwable failure = writer_.applyResult(*this, in);
  if (failure || in.isEmpty()) return failure;
  if (ring() != nullptr && !finishingWrites_) {
    if (!writer_.operation().isInFlight()) writer_.start(*ring(), socket().fd(), in);
    unsafe().awaitWritable();
    return {};
  }
  writer_.reset();
  for (int32_t spins = config_.getWriteSpinCount(); spins > 0 && !in.isEmpty(); --spins) {
    internal::WriteOutcome outcome = internal::writeOnce(*this, socket(), in);
    if (outcome.failure || outcome.socketFull) return std::move(outcome.failure);
  }
  return {};
}

void IoUringSocketChannel::doFinishWrites() {
  if (!writer_.operation().isInFlight() && !writer_.hasResult()) return;
  // A send that has room is done as it is submitted, before the cancellation that follows it.
  if (ring() != nullptr) ring()->cancelAndWait({&writer_.operation()});
  finishingWrites_ = true;
  unsafe().forceFlush();
  finishingWrites_ = false;
}

// These come after doFinishWrites(), or from inside doWrite(). Either way no write is in flight.
void IoUringSocketChannel::doShutdownOutput() {
  writer_.reset();
  socket().shutdown(SHUT_WR);
}

AnyRunnable IoUringSocketChannel::prepareToClose() {
  if (config_.getSoLinger() <= 0) return {};
  return [fd = detach()]() mutable { fd.close(); };
}

void IoUringSocketChannel::doClose() {
  AbstractIoUringChannel::doClose();
  writer_.reset();
}

}  // namespace netty
