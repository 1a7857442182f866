#include "netty_cpp/transport/bootstrap/graceful_close.h"

#include "netty_cpp/transport/bootstrap/lingering_close.h"

namespace netty {
namespace {

// On the channel's loop, unless that has ended.
void lingerAndClose(Channel& channel, Duration timeout) {
  if (channel.isActive() && channel.isRegistered()) {
    try {
      const ScheduledFuture deadline = internal::scheduleFor(
          channel, [&channel] { channel.unsafe().closeForcibly(channel.voidPromise()); }, timeout);
      channel.closeFuture().addListener([deadline](const ChannelFuture&) { deadline.cancel(); });
      internal::LingeringClose::addTo(channel);
    } catch (const RejectedExecutionException&) {  // NOLINT(bugprone-empty-catch): the loop is closing it anyway.
    }
  }
  channel.close();
}

}  // namespace

ChannelFuture closeGracefully(Channel& channel, Duration timeout) {
  ChannelFuture closed = channel.closeFuture();
  if (channel.isRegistered() && !channel.eventLoop().inEventLoop()) {
    channel.unsafe().invokeLater([&channel, timeout] { lingerAndClose(channel, timeout); });
  } else {
    lingerAndClose(channel, timeout);
  }
  return closed;
}

}  // namespace netty
