#include "netty_cpp/transport/socket/internal/socket_core.h"

namespace netty::internal {

SocketCore::SocketCore(Socket socket, Framing framing)
    : AbstractChannel(nullptr, framing), socket_(std::move(socket)) {}

SocketCore::SocketCore(Channel& parent, AcceptedSocket accepted)
    : AbstractChannel(parent, Framing::kByteStream), socket_(std::move(accepted.socket)), active_(true) {
  setAddresses(socket_.localAddressUnder(accepted.listener), std::move(accepted.peer));
}

[[gnu::hot]] void SocketCore::setInterest(Interest interest, bool wanted) {
  unsafe().assertOnLoop();
  if (waitsFor(interest) == wanted) return;
  interests_ ^= interest;
  interestsChanged();
}

void SocketCore::activate(SocketAddress local, SocketAddress remote) {
  unsafe().assertOnLoop();
  setAddresses(std::move(local), std::move(remote));
  active_.store(true, std::memory_order_release);
  if (readPending_) interests_ |= kInput;
  interestsChanged();
}

void SocketCore::awaitRoom() {
  setInterest(kRoom, true);
  unsafe().awaitWritable();
}

// The reactor lets go of the descriptor first, since another socket may get its number as soon as it is closed.
void SocketCore::doClose() {
  doDeregister();
  socket_.close();
}

[[gnu::hot]] void SocketCore::doBeginRead() {
  readPending_ = true;
  // A socket that is not connected yet counts as hung up, and so would be ready for ever.
  if (active_.load(std::memory_order_relaxed)) setInterest(kInput, true);
}

bool SocketCore::doClearReadPending() {
  setInterest(kInput, false);
  return std::exchange(readPending_, false);
}

[[gnu::hot]] void SocketCore::serveReady(uint8_t ready, bool hasError) {
  unsafe().assertOnLoop();
  if ((ready & kConnection) != 0) connectReady();
  // Writing comes before reading, since it frees memory. A write that waits fails with the socket's error, even if the
  // reactor saw that error before it knew of the wait.
  if ((ready & kRoom) != 0 || (hasError && waitsFor(kRoom))) {
    setInterest(kRoom, false);
    unsafe().forceFlush();
  }
  if (!isActive()) return;
  if (!waitsFor(kInput)) {
    if (hasError) errorReady();
  } else if ((ready & kInput) != 0 || ready == 0) {
    // With nothing ready, the reactor has seen a hang-up or an error just before the channel began to read.
    readReady();
  }
}

[[gnu::hot]] void SocketCore::readReady() {
  unsafe().assertOnLoop();
  RecvByteBufAllocator::Handle& handle = recvHandle();
  const ChannelConfig& settings = config();
  handle.reset();
  Throwable failure;
  Input last = Input::kDrained;
  try {
    do {
      last = readOnce(handle, failure);
      handle.incMessagesRead(1);
    } while (last == Input::kMayHaveMore && handle.continueReading(settings, true) && isOpen());
  } catch (...) {
    failure = Throwable::current();  // An allocator has failed, or a handler's executor has shut down.
  }
  if (last == Input::kEnded) readPending_ = false;
  handle.readComplete();
  pipeline().fireChannelReadComplete();
  if (failure) {
    inputFailed(failure);
  } else if (last == Input::kEnded) {
    inputEnded();
  }
  // Reading goes on if a handler has asked for more since the last message, or if autoRead is on.
  if (!readPending_ && !settings.isAutoReading()) setInterest(kInput, false);
}

void SocketCore::inputFailed(const Throwable& cause) { pipeline().fireExceptionCaught(cause); }

}  // namespace netty::internal
