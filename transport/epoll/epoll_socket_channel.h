// EpollSocketChannel, a NioSocketChannel with Linux's options. See Channel for ownership and threads.
#pragma once

#include "netty_cpp/transport/epoll/epoll_channel_config.h"
#include "netty_cpp/transport/nio/abstract_nio_byte_channel.h"
#include "netty_cpp/transport/socket/socket_channel.h"

namespace netty {

class EpollSocketChannel : public AbstractNioByteChannel, public SocketChannel {
 public:
  // Throws ChannelException if the system has no socket to give.
  EpollSocketChannel() : AbstractNioByteChannel(internal::Socket::newTcp()) {}
  // For server channels.
  EpollSocketChannel(Channel& parent, internal::AcceptedSocket accepted)
      : AbstractNioByteChannel(parent, std::move(accepted)) {}

  EpollSocketChannelConfig& config() override { return config_; }

 private:
  EpollSocketChannelConfig config_{*this, socket()};
};

}  // namespace netty
