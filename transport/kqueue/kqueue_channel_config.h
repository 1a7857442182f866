// The settings of channels that take KQueueChannelOptions too. Each is part of its channel, and any thread may use it.
#pragma once

#include <cstdint>
#include <span>

#include "netty_cpp/transport/kqueue/kqueue_channel_option.h"
#include "netty_cpp/transport/socket/datagram_channel_config.h"
#include "netty_cpp/transport/socket/server_socket_channel_config.h"
#include "netty_cpp/transport/socket/socket_channel_config.h"

namespace netty {

class KQueueSocketChannelConfig : public SocketChannelConfig {
 public:
  using SocketChannelConfig::SocketChannelConfig;

  bool isTcpNoPush() const { return get(KQueueChannelOption::kTcpNopush); }
  KQueueSocketChannelConfig& setTcpNoPush(bool noPush) { return set(*this, KQueueChannelOption::kTcpNopush, noPush); }
  int32_t getSndLowAt() const { return get(KQueueChannelOption::kSoSndlowat); }
  KQueueSocketChannelConfig& setSndLowAt(int32_t bytes) { return set(*this, KQueueChannelOption::kSoSndlowat, bytes); }

 private:
  std::span<const internal::SocketOption> systemOptions() const override;
};

class KQueueServerSocketChannelConfig : public ServerSocketChannelConfig {
 public:
  using ServerSocketChannelConfig::ServerSocketChannelConfig;

 private:
  std::span<const internal::SocketOption> systemOptions() const override;
};

class KQueueDatagramChannelConfig : public DatagramChannelConfig {
 public:
  using DatagramChannelConfig::DatagramChannelConfig;

 private:
  std::span<const internal::SocketOption> systemOptions() const override;
};

}  // namespace netty
