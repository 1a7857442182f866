#include "netty_cpp/transport/socket/internal/listener_core.h"

#include <cerrno>
#include <chrono>
#include <new>

#include "netty_cpp/transport/internal/channel_timer.h"
#include "netty_cpp/transport/unix/internal/os.h"
#include "netty_cpp/transport/unix/internal/system_calls.h"
#include "netty_cpp/util/exceptions.h"

namespace netty::internal {
namespace {

// How long accepting pauses after an error, such as a lack of descriptors, that a retry at once would only meet again.
constexpr std::chrono::seconds kAcceptRetryDelay{1};

}  // namespace

void ListenerCore::doBind(const SocketAddress& localAddress) {
  const bool isDomain = socket().family() == AF_UNIX;
  if (isDomain) SocketFile::removeIfAbandoned(localAddress);
  socket().bind(localAddress);
  if (isDomain) file_.adopt(localAddress);
  socket().listen(config().getBacklog());
  activate(socket().localAddress(), {});
}

void ListenerCore::doClose() {
  file_.remove();
  SocketCore::doClose();
}

void ListenerCore::filterOutboundMessage(Message&) {
  throw UnsupportedOperationException("a server channel cannot be written to; write to its children");
}

int ListenerCore::acceptOnce(Throwable& failure) {
  unsafe().assertOnLoop();
  NativeAddress peer;
  const int result = SystemCalls::current().accept(socket().fd(), peer);
  if (result >= 0) {
    deliver(newChild({{FileDescriptor(result), socket().family()}, localAddress(), peer.toSocketAddress()}));
  } else if (!os::isPassingAcceptError(-result)) {
    failure = socketFailure("accept", localAddress(), -result);
  }
  return result;
}

void ListenerCore::readReady() {
  try {
    SocketCore::readReady();
  } catch (const std::bad_alloc&) {
    // Even reporting a failure needs memory. If this reached the loop, the loop would close the listener for good.
  }
}

SocketCore::Input ListenerCore::readOnce(RecvByteBufAllocator::Handle&, Throwable& failure) {
  return acceptOnce(failure) >= 0 ? Input::kMayHaveMore : Input::kDrained;
}

void ListenerCore::inputFailed(const Throwable& cause) {
  SocketCore::inputFailed(cause);
  if (isOpen()) scheduleFor(*this, [pause = pauseReading()]() mutable { pause.release(); }, kAcceptRetryDelay);
}

void ListenerCore::acceptBacklog() {
  // Linux queues one connection more than the backlog, and the BSDs half as many again. Stopping at that count keeps a
  // flood of new connections from holding up the loop.
  int64_t left = int64_t{config().getBacklog()} * 3 / 2 + 1;
  Throwable failure;
  while (left-- > 0 && isOpen() && !failure && acceptOnce(failure) != -EAGAIN) {
  }
  pipeline().fireChannelReadComplete();
  if (failure) pipeline().fireExceptionCaught(failure);
}

}  // namespace netty::internal
