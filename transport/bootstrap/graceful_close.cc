#include "netty_cpp/transport/bootstrap/graceful_close.h"

#include "netty_cpp/transport/bootstrap/lingering_close.h"

namespace netty {

ChannelFuture closeGracefully(Channel& channel, Duration timeout) {
  ChannelFuture closed = channel.closeFuture();
  if (channel.isActive() && channel.isRegistered()) {
    try {
      const ScheduledFuture deadline = channel.eventLoop().schedule(
          [kept = Ref(channel)] { kept->unsafe().closeForcibly(kept->voidPromise()); }, timeout);
      closed.addListener([deadline](const ChannelFuture&) { deadline.cancel(); });
      internal::LingeringClose::addTo(channel);
    } catch (const RejectedExecutionException&) {  // NOLINT(bugprone-empty-catch): the loop is closing it anyway.
    }
  }
  channel.close();
  return closed;
}

}  // namespace netty
