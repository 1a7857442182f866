#include "netty_cpp/transport/bootstrap/internal/connect_attempts.h"

#include <utility>

#include "netty_cpp/transport/channel.h"

namespace netty::internal {
namespace {

class ConnectAttempts final : public ReferenceCounted {
 public:
  ConnectAttempts(std::vector<SocketAddress> addresses, SocketAddress localAddress, ChannelPromise promise)
      : addresses_(std::move(addresses)), localAddress_(std::move(localAddress)), promise_(std::move(promise)) {}

  void tryNext() {
    Channel& channel = promise_.channel();
    const SocketAddress& address = addresses_[tried_++];
    channel.unsafe().setRetriesConnect(hasMore());
    const auto ended = [self = Ref(*this)](const ChannelFuture& attempt) { self->attemptEnded(attempt); };
    channel.connect(address, localAddress_, channel.newPromise().addListener(ended));
  }

 private:
  bool hasMore() const { return tried_ < addresses_.size(); }

  void attemptEnded(const ChannelFuture& attempt) {
    Channel& channel = promise_.channel();
    channel.unsafe().setRetriesConnect(false);
    if (attempt.isSuccess()) {
      promise_.trySuccess();
      return;
    }
    if (!firstFailure_) firstFailure_ = attempt.cause();
    // A handler may fail a connect after the socket has connected, as one for a proxy does. That socket is used up.
    if (hasMore() && !promise_.isDone() && channel.isOpen() && !channel.isActive()) return tryNext();
    promise_.tryFailure(firstFailure_);
  }

  const std::vector<SocketAddress> addresses_;
  const SocketAddress localAddress_;
  const ChannelPromise promise_;
  Throwable firstFailure_;
  size_t tried_ = 0;
};

}  // namespace

void connectToFirstOf(std::vector<SocketAddress> addresses, const SocketAddress& localAddress,
                      const ChannelPromise& promise) {
  if (addresses.size() == 1) {
    promise.channel().connect(addresses.front(), localAddress, promise);
  } else if (!promise.isDone()) {
    make<ConnectAttempts>(std::move(addresses), localAddress, promise)->tryNext();
  }
}

}  // namespace netty::internal
