#include "netty_cpp/transport/bootstrap/graceful_close.h"

#include <utility>

#include "netty_cpp/transport/bootstrap/internal/lingering_close.h"

namespace netty {
namespace {

template <class Close>
void lingerAndClose(Channel& channel, Duration timeout, Close close) {
  // This runs on the channel's loop, or on the caller's thread if the loop has ended.
  auto run = [&channel, timeout, close = std::move(close)] {
    if (channel.isActive() && channel.isRegistered()) internal::lingerAtClose(channel, timeout);
    close();
  };
  if (channel.isRegistered() && !channel.eventLoop().inEventLoop()) {
    channel.unsafe().invokeLater(std::move(run));
  } else {
    run();
  }
}

}  // namespace

ChannelFuture closeGracefully(Channel& channel, Duration timeout) {
  ChannelFuture closed = channel.closeFuture();
  lingerAndClose(channel, timeout, [&channel] { channel.close(); });
  return closed;
}

void internal::closeGracefullyFrom(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  lingerAndClose(ctx.channel(), kDefaultLingerTimeout, [context = Ref(ctx), promise] { context->close(promise); });
}

}  // namespace netty
