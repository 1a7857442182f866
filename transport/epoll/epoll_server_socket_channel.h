// EpollServerSocketChannel, a NioServerSocketChannel with Linux's options. See Channel for ownership and threads.
#pragma once

#include "netty_cpp/transport/epoll/epoll_socket_channel.h"
#include "netty_cpp/transport/nio/abstract_nio_server_channel.h"
#include "netty_cpp/transport/socket/server_socket_channel.h"

namespace netty {

class EpollServerSocketChannel : public AbstractNioServerChannel, public ServerSocketChannel {
 public:
  // Throws ChannelException if the system has no socket to give.
  EpollServerSocketChannel() : AbstractNioServerChannel(internal::Socket::newTcpListener()) {}

  EpollServerSocketChannelConfig& config() override { return config_; }

 protected:
  Ref<Channel> newChild(internal::AcceptedSocket accepted) override {
    return make<EpollSocketChannel>(*this, std::move(accepted));
  }

 private:
  EpollServerSocketChannelConfig config_{*this, socket()};
};

}  // namespace netty
