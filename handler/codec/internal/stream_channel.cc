#include "netty_cpp/handler/codec/internal/stream_channel.h"

#include "netty_cpp/util/exceptions.h"

namespace netty::internal {

StreamChannel::StreamChannel(Channel& connection, Framing framing)
    : AbstractChannel(connection, framing), connection_(connection) {
  unsafe().shareDefaultWriteLimitWith(connection.unsafe());
}

void StreamChannel::doBind(const SocketAddress& /*localAddress*/) {
  throw UnsupportedOperationException("a stream cannot be bound");
}

void StreamChannel::connectionReadComplete() {
  inConnectionRead_ = false;
  deliver();
}

void StreamChannel::doBeginRead() {
  unsafe().assertOnLoop();
  readPending_ = true;
  deliver();
}

void StreamChannel::deliver() {
  if (unsafe().loopOrNull() == nullptr || std::exchange(delivering_, true)) return;
  try {
    while (isOpen()) {
      if (hasUnread() && (impatient_ || ((readPending_ || config().isAutoRead()) && !isReadPaused()))) {
        Message msg = takeUnread();
        // As in Netty, one read() takes all that an ended stream has left.
        if (!streamEnded_) readPending_ = false;
        if (!msg) continue;
        owesReadComplete_ = true;
        pipeline().fireChannelRead(std::move(msg));
      } else if (!inConnectionRead_ && std::exchange(owesReadComplete_, false)) {
        pipeline().fireChannelReadComplete();
      } else {
        break;
      }
    }
  } catch (...) {
    pipeline().fireExceptionCaught(Throwable::current());  // A handler's executor has shut down.
  }
  delivering_ = false;
  afterDelivery();
  closeIfDone();
}

void StreamChannel::endStream(Input input) {
  streamEnded_ = true;
  inputStands_ = input == Input::kWhole;
  if (input == Input::kUseless) dropUnread();
  closeIfDone();
}

void StreamChannel::stopAwaitingReader() {
  if (!inputStands_) dropUnread();
  impatient_ = true;
  deliver();
}

// A handler usually answers an exception by closing, which would lose a whole response that it has yet to read.
void StreamChannel::connectionFailed(const Throwable& cause) {
  if (!isOpen() || streamEnded_ || connectionFailure_ || needsNoConnection()) return;
  connectionFailure_ = cause;
  pipeline().fireExceptionCaught(cause);
}

void StreamChannel::closeIfDone() {
  if (!streamEnded_ || delivering_ || owesReadComplete_ || !isOpen() || hasUnread() || isSending()) return;
  // A handler that has paused may hold input, which a close would force on the later ones all at once. As on a socket,
  // the end waits for the pause, and this read brings the channel back here afterwards.
  if (inputStands_ && !impatient_ && isReadPaused()) return unsafe().beginRead();
  unsafe().close(voidPromise());
}

void StreamChannel::doClose() {
  if (!open_) return;
  open_.store(false, std::memory_order_release);
  dropUnread();
  closeStream();
}

}  // namespace netty::internal
