// EpollServerDomainSocketChannel listens at a DomainSocketAddress. Its children are DomainSocketChannels. See Channel
// for ownership and threads.
//
// Closing removes the socket's file. A bind replaces a socket's file that nothing is bound to, such as a crash leaves;
// any other file fails the bind.
#pragma once

#include "netty_cpp/transport/epoll/epoll_domain_socket_channel.h"
#include "netty_cpp/transport/nio/abstract_nio_server_channel.h"
#include "netty_cpp/transport/unix/internal/socket_file.h"

namespace netty {

class EpollServerDomainSocketChannel : public AbstractNioServerChannel {
 public:
  // Throws ChannelException if the system has no socket to give.
  EpollServerDomainSocketChannel();

  ServerSocketChannelConfig& config() override { return config_; }

 protected:
  Ref<Channel> newChild(internal::AcceptedSocket accepted) override;
  void doBind(const SocketAddress& localAddress) override;
  void doClose() override;

 private:
  ServerSocketChannelConfig config_{*this, socket()};
  internal::SocketFile file_;
};

}  // namespace netty
