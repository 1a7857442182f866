#include "netty_cpp/transport/local/local_server_channel.h"

#include "netty_cpp/transport/local/local_channel.h"
#include "netty_cpp/util/exceptions.h"

namespace netty {

void LocalServerChannel::doBind(const SocketAddress& localAddress) {
  bindTo(localAddress, inbox());
  activate();
}

void LocalServerChannel::acceptBacklog() {
  // The count keeps a flood of new connections from prolonging the loop.
  for (size_t left = inbox().size(); left > 0 && isOpen(); --left) pipeline().fireChannelRead(unpack(inbox().pop()));
  pipeline().fireChannelReadComplete();
}

void LocalServerChannel::filterOutboundMessage(Message&) {
  throw UnsupportedOperationException("a server channel cannot be written to; write to its children");
}

Message LocalServerChannel::unpack(Message msg) {
  return make<LocalChannel>(*this, *msg.as<internal::LocalConnectRequest>());
}

}  // namespace netty
