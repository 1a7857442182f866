// LocalChannel, a connection within the process. Messages of any type move to the peer as they are, with their
// boundaries. It runs on a DefaultEventLoopGroup or any other group. See Channel for ownership and threads.
//
// A flushed write succeeds once the peer has less than 1 MiB unread, so the water marks work as on a socket. A close
// hands over all that was flushed, and the other side closes after it has read that.
#pragma once

#include "netty_cpp/transport/local/internal/abstract_local_channel.h"

namespace netty {
namespace internal {

// A connect that waits in a server's inbox. Dropping it refuses the connection.
struct LocalConnectRequest final : ReferenceCounted {
  ~LocalConnectRequest() override;

  Ref<LocalInbox> clientInbox;
  Ref<LocalInbox> childInbox;
  SocketAddress clientAddress;
};

}  // namespace internal

class LocalChannel : public internal::AbstractLocalChannel {
 public:
  LocalChannel() = default;
  // For LocalServerChannel.
  LocalChannel(Channel& parent, internal::LocalConnectRequest& request);

 protected:
  void doRegister() override;
  void doBind(const SocketAddress& localAddress) override { bindTo(localAddress, nullptr); }
  bool doConnect(const SocketAddress& remoteAddress, const SocketAddress& localAddress) override;
  void doClose() override;
  Throwable doWrite(ChannelOutboundBuffer& in) override;
  void doFinishWrites() override;

 private:
  void inboxChanged() override;

  Ref<internal::LocalInbox> peerInbox_;
  SocketAddress connectingTo_;
  bool awaitsRoom_ = false;
  bool finishingWrites_ = false;
};

}  // namespace netty
