// IoUringServerSocketChannel, a listening TCP socket for an io_uring group. See Channel for ownership and threads.
#pragma once

#include "netty_cpp/transport/io_uring/io_uring_socket_channel.h"
#include "netty_cpp/transport/socket/server_socket_channel.h"

namespace netty {

class IoUringServerSocketChannel final : public internal::AbstractIoUringChannel, public ServerSocketChannel {
 public:
  // Throws ChannelException if the system has no socket to give.
  IoUringServerSocketChannel();

  EpollServerSocketChannelConfig& config() override { return config_; }
  void acceptBacklog() override;

 private:
  void doBind(const SocketAddress& localAddress) override;
  void filterOutboundMessage(Message& msg) override;
  Throwable doWrite(ChannelOutboundBuffer& in) override { return {}; }

  void startRead(internal::Ring& ring, internal::Ring::Shots shots) override;
  void record(internal::Operation& operation, int32_t result, ByteBuf* received) noexcept override;
  void serve() override;
  bool readRound() override;
  Message unpack(Message parked) override;

  EpollServerSocketChannelConfig config_{*this, socket()};
  int acceptError_ = 0;
};

}  // namespace netty
