// EpollServerDomainSocketChannel listens at a DomainSocketAddress. Its children are DomainSocketChannels. See Channel
// for ownership and threads.
//
// Closing removes the socket's file. One that is there already, even if a crash left it, fails the bind.
#pragma once

#include "netty_cpp/transport/epoll/epoll_domain_socket_channel.h"
#include "netty_cpp/transport/nio/abstract_nio_server_channel.h"

namespace netty {

class EpollServerDomainSocketChannel : public AbstractNioServerChannel {
 public:
  // Throws ChannelException if the system has no socket to give.
  EpollServerDomainSocketChannel();

  ServerSocketChannelConfig& config() override { return config_; }

 protected:
  Ref<Channel> newChild(internal::AcceptedSocket accepted) override;
  void doClose() override;

 private:
  ServerSocketChannelConfig config_{*this, socket()};
};

}  // namespace netty
