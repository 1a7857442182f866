#include "netty_cpp/transport/socket/datagram_channel.h"

namespace netty {

ChannelFuture DatagramChannel::joinGroup(const InetAddress& group, std::string_view interfaceName,
                                         const std::optional<InetAddress>& source) try {
  config().setMembership(true, group, interfaceName, source);
  return newSucceededFuture();
} catch (...) {
  return newFailedFuture(Throwable::current());
}

ChannelFuture DatagramChannel::leaveGroup(const InetAddress& group, std::string_view interfaceName,
                                          const std::optional<InetAddress>& source) try {
  config().setMembership(false, group, interfaceName, source);
  return newSucceededFuture();
} catch (...) {
  return newFailedFuture(Throwable::current());
}

}  // namespace netty
