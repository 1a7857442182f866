// EpollDomainSocketChannel, the DomainSocketChannel of Epoll and Nio groups. See Channel for ownership and threads.
#pragma once

#include "netty_cpp/transport/epoll/domain_socket_channel.h"
#include "netty_cpp/transport/nio/abstract_nio_byte_channel.h"

namespace netty {

class EpollDomainSocketChannel : public AbstractNioByteChannel, public DomainSocketChannel {
 public:
  // Throws ChannelException if the system has no socket to give.
  EpollDomainSocketChannel();
  // For server channels.
  EpollDomainSocketChannel(Channel& parent, internal::AcceptedSocket accepted);

  DomainSocketChannelConfig& config() override { return config_; }
  PeerCredentials peerCredentials() override;

 protected:
  void filterOutboundMessage(Message& msg) override;
  ReadOutcome readOnce(RecvByteBufAllocator::Handle& handle) override;
  internal::WriteOutcome writeOnce(ChannelOutboundBuffer& in) override;

 private:
  DomainSocketChannelConfig config_{*this, socket()};
};

}  // namespace netty
