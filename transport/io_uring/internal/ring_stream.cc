#include "netty_cpp/transport/io_uring/internal/ring_stream.h"

#include <poll.h>

#include <cerrno>

#include "netty_cpp/transport/io_uring/internal/io_uring_event_loop.h"

namespace netty::internal {

[[gnu::hot]] void RingStream::record(Operation& operation, int32_t result, ByteBuf* received) noexcept {
  if (&operation == &watch_) {
    watchFired_ |= result > 0;
    hungUp_ |= result > 0 && (result & (POLLERR | POLLHUP | POLLRDHUP)) != 0;
  } else if (&operation != &read_) {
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
  loop()->serveSoon(*this);
}

void RingStream::recordRead(int32_t result, ByteBuf* received) noexcept {
  if (readError_ != 0) return;  // Bytes that follow lost ones must not reach the handlers.
  if (result > 0) {
    LoopMeter::countRead(result);
    const int32_t memory = received->capacity();
    if (parked_.add(std::move(*received))) return loop()->ring().buffers().addParked(memory);
    readError_ = ENOMEM;
  } else if (result == 0) {
    endOfStream_ = true;
  } else if (result != -ECANCELED && result != -EINTR && result != -EAGAIN) {
    readError_ = -result;
  }
}

[[gnu::hot]] void RingStream::serve() {
  unsafe().assertOnLoop();
  if (waitsFor(kConnection)) awaitConnection();
  // Writing comes before reading, since it frees memory.
  if (writer_.hasResult()) unsafe().forceFlush();
  if (inputShutdown()) dropParked();
  while (waitsFor(kInput) && isActive() && budget_.hasRoom() && hasInput()) readReady();
  if (isActive()) waitsFor(kInput) ? keepReceiving() : watchForReset();
}

// The core's connect() never blocks. Only the wait for its answer is on the ring, so that it can move to another loop.
void RingStream::awaitConnection() {
  if (std::exchange(watchFired_, false)) return connectReady();
  if (!watch_.isInFlight()) ring()->poll(watch_, socket().fd(), POLLOUT, Ring::Shots::kOne);
}

bool RingStream::hasInput() {
  if (mayBeReadable_ && parked_.isEmpty() && !inputShutdown()) {
    const ReceiveBuffers& buffers = ring()->buffers();
    ByteBuf received;
    const int32_t result = buffers.receiveNow(socket().fd(), received);
    mayBeReadable_ = result == buffers.bufferSize();
    recordRead(result, &received);
  }
  return !parked_.isEmpty() || readError_ != 0 || endOfStream_ || inputShutdown();
}

RecvByteBufAllocator::Handle& RingStream::recvHandle() { return loop()->recvHandle(); }

[[gnu::hot]] StreamCore::Received RingStream::receive(RecvByteBufAllocator::Handle&) {
  if (parked_.isEmpty()) return {-readError_};
  ByteBuf bytes = takeParked();
  const int32_t count = bytes.readableBytes();
  budget_.spend(bytes.capacity());
  deliver(std::move(bytes));
  return {count, !parked_.isEmpty() && budget_.hasRoom()};
}

// A multishot recv can take the last bytes, miss the reset behind them, and wait for ever. So a poll stands beside it,
// and from a hang-up on, single recvs take over.
void RingStream::keepReceiving() {
  Ring& ring = loop()->ring();
  if (hungUp_ && readKind_ == ReadKind::kMultishot) ring.cancel(read_);
  if (!budget_.hasRoom()) {
    if (!parked_.isEmpty()) ring.cancel(read_);
    return serveSoon();
  }
  if (read_.isInFlight()) return;
  if (ring.buffers().areExhausted()) {
    readKind_ = ReadKind::kPoll;
    return ring.poll(read_, socket().fd(), POLLIN, Ring::Shots::kOne);
  }
  const bool multishot = isAutoReading() && !hungUp_;
  readKind_ = multishot ? ReadKind::kMultishot : ReadKind::kSingle;
  ring.recv(read_, socket().fd(), multishot ? Ring::Shots::kMany : Ring::Shots::kOne);
  // The poll has one shot, so that it ends by itself when the peer closes.
  if (multishot && !watch_.isInFlight()) ring.poll(watch_, socket().fd(), POLLERR | POLLRDHUP, Ring::Shots::kOne);
}

void RingStream::watchForReset() {
  ring()->cancel(read_);
  if (!watch_.isInFlight()) ring()->poll(watch_, socket().fd(), POLLERR, Ring::Shots::kMany);
  // What the peer sent before its reset comes first, and read() will find the error after those bytes.
  if (!parked_.isEmpty() || read_.isInFlight()) return;
  if (readError_ != 0) return inputFailedWith(readError_);
  // A write under way will find the error and fail with it, as on the other transports. Its result brings us back here.
  if (!writer_.isIdle() && !unsafe().pendingWrites().isEmpty()) return;
  if (std::exchange(watchFired_, false)) errorReady();
}

// What is parked counts against the buffers of the loop that the channel is on, if it is on one.
ByteBuf RingStream::takeParked() {
  ByteBuf bytes = parked_.take();
  if (loop() != nullptr) loop()->ring().buffers().addParked(-bytes.capacity());
  return bytes;
}

void RingStream::dropParked() {
  while (!parked_.isEmpty()) takeParked();
}

void RingStream::doRegister() {
  OnRing::doRegister();
  ring()->buffers().addParked(parked_.memory());
}

// The polls of the next loop, or for the next socket, report its state afresh.
void RingStream::endOperations(Ring& ring) {
  writer_.leave(ring);
  ring.end({&read_, &watch_});
  watchFired_ = hungUp_ = false;
  ring.buffers().addParked(-parked_.memory());
}

void RingStream::doClose() {
  StreamCore::doClose();
  dropParked();
}

void RingStream::doShutdownInput() {
  StreamCore::doShutdownInput();
  if (ring() != nullptr) ring()->end({&read_});
  dropParked();
  serveSoon();
}

[[gnu::hot]] Throwable RingStream::doWrite(ChannelOutboundBuffer& in) {
  if (loop() == nullptr || finishingWrites_) return writer_.writeNow(ring(), *this, socket(), in);
  return writer_.write(loop()->ring(), *this, socket(), in);
}

void RingStream::doFinishWrites() {
  if (writer_.isIdle()) return;
  finishingWrites_ = true;
  unsafe().forceFlush();
  finishingWrites_ = false;
}

// This comes after doFinishWrites(), or from inside doWrite(). Either way no send is on the ring.
void RingStream::doShutdownOutput() {
  if (ring() != nullptr) writer_.leave(*ring());
  StreamCore::doShutdownOutput();
}

}  // namespace netty::internal
