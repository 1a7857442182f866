#include "netty_cpp/transport/bootstrap/graceful_close.h"

#include <utility>

#include "netty_cpp/transport/bootstrap/internal/lingering_close.h"

namespace netty {
namespace {

// This runs on the channel's loop, or on the caller's thread if the loop has ended.
void lingerAtClose(Channel& channel, Duration timeout) {
  if (channel.isActive() && channel.isRegistered()) {
    try {
      const ScheduledFuture deadline = internal::scheduleFor(
          channel, [&channel] { channel.unsafe().closeForcibly(channel.voidPromise()); }, timeout);
      channel.closeFuture().addListener([deadline](const ChannelFuture&) { deadline.cancel(); });
      internal::LingeringClose::addTo(channel);
    } catch (const RejectedExecutionException&) {  // NOLINT(bugprone-empty-catch): the loop is closing it anyway.
    }
  }
}

template <class Close>
void lingerAndClose(Channel& channel, Duration timeout, Close close) {
  auto run = [&channel, timeout, close = std::move(close)] {
    lingerAtClose(channel, timeout);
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
