#include "netty_cpp/transport/bootstrap/graceful_close.h"

#include <utility>

#include "netty_cpp/transport/bootstrap/internal/lingering_close.h"
#include "netty_cpp/transport/channel_exceptions.h"
#include "netty_cpp/transport/socket/linux_channel_option.h"

namespace netty {
namespace {

// False if the channel has no such option, or has closed.
bool setCork(Channel& channel, bool corks) {
  try {
    return channel.isActive() && channel.setOption(LinuxChannelOption::kTcpCork, corks);
  } catch (const ChannelException&) {
    return false;
  }
}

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

void internal::writeAndCloseGracefully(ChannelHandlerContext& ctx, Message&& msg, const ChannelPromise& promise) {
  const bool isCorked = setCork(ctx.channel(), true);
  addTidyingListener(ChannelFuture(ctx.write(std::move(msg), promise.unvoid())), [isCorked](const ChannelFuture& sent) {
    Channel& channel = sent.channel();
    closeGracefully(channel);
    if (!isCorked || channel.unsafe().isOutputClosed()) return;
    // A handler such as TLS's may hold the close up for longer than it takes to send its own last bytes, and the kernel
    // would keep those for 200 ms.
    channel.unsafe().invokeLater([&channel] {
      if (!channel.unsafe().isOutputClosed()) setCork(channel, false);
    });
  });
}

void internal::closeGracefullyFrom(ChannelHandlerContext& ctx, const ChannelPromise& promise) {
  lingerAndClose(ctx.channel(), kDefaultLingerTimeout, [context = Ref(ctx), promise] { context->close(promise); });
}

}  // namespace netty
