#include "netty_cpp/transport/nio/abstract_nio_message_channel.h"

namespace netty {

AbstractNioMessageChannel::AbstractNioMessageChannel(internal::Socket socket, int32_t readOp)
    : AbstractNioChannel(nullptr, std::move(socket), readOp, Framing::kMessages) {}

void AbstractNioMessageChannel::readReady() {
  RecvByteBufAllocator::Handle& handle = unsafe().recvBufAllocHandle();
  handle.reset();
  Throwable failure;
  try {
    // One at a time, so that turning autoRead off stops them at once.
    while (Message msg = doReadMessage(failure)) {
      handle.incMessagesRead(1);
      readServed();
      pipeline().fireChannelRead(std::move(msg));
      if (!handle.continueReading(config(), true) || !isOpen()) break;
    }
  } catch (...) {
    failure = Throwable::current();
  }
  handle.readComplete();
  pipeline().fireChannelReadComplete();
  if (failure) pipeline().fireExceptionCaught(failure);
  endReadRound();
}

}  // namespace netty
