// The settings of channels that take LinuxChannelOptions too. Each is part of its channel, and any thread may use it.
// They exist on Linux only.
#pragma once

#include <span>

#include "netty_cpp/transport/socket/datagram_channel_config.h"
#include "netty_cpp/transport/socket/linux_channel_option.h"
#include "netty_cpp/transport/socket/server_socket_channel_config.h"
#include "netty_cpp/transport/socket/socket_channel_config.h"

namespace netty {

class LinuxSocketChannelConfig : public SocketChannelConfig {
 public:
  using SocketChannelConfig::SocketChannelConfig;

  bool isTcpCork() const { return get(LinuxChannelOption::kTcpCork); }
  LinuxSocketChannelConfig& setTcpCork(bool cork) { return set(*this, LinuxChannelOption::kTcpCork, cork); }

 private:
  std::span<const internal::SocketOption> systemOptions() const override;
};

class LinuxServerSocketChannelConfig : public ServerSocketChannelConfig {
 public:
  using ServerSocketChannelConfig::ServerSocketChannelConfig;

 private:
  std::span<const internal::SocketOption> systemOptions() const override;
};

class LinuxDatagramChannelConfig : public DatagramChannelConfig {
 public:
  using DatagramChannelConfig::DatagramChannelConfig;

 private:
  std::span<const internal::SocketOption> systemOptions() const override;
};

}  // namespace netty
