// The settings of channels that take EpollChannelOptions too. Each is part of its channel; any thread may use it.
#pragma once

#include "netty_cpp/transport/epoll/epoll_channel_option.h"
#include "netty_cpp/transport/socket/datagram_channel_config.h"
#include "netty_cpp/transport/socket/server_socket_channel_config.h"
#include "netty_cpp/transport/socket/socket_channel_config.h"

namespace netty {

class EpollSocketChannelConfig : public SocketChannelConfig {
 public:
  using SocketChannelConfig::SocketChannelConfig;

  bool setOptionValue(std::string_view name, const Message& value) override;
  Message getOptionValue(std::string_view name) const override;

  bool isTcpCork() const { return get(EpollChannelOption::kTcpCork); }
  EpollSocketChannelConfig& setTcpCork(bool cork) { return set(*this, EpollChannelOption::kTcpCork, cork); }
};

class EpollServerSocketChannelConfig : public ServerSocketChannelConfig {
 public:
  using ServerSocketChannelConfig::ServerSocketChannelConfig;

  bool setOptionValue(std::string_view name, const Message& value) override;
  Message getOptionValue(std::string_view name) const override;
};

class EpollDatagramChannelConfig : public DatagramChannelConfig {
 public:
  using DatagramChannelConfig::DatagramChannelConfig;

  bool setOptionValue(std::string_view name, const Message& value) override;
  Message getOptionValue(std::string_view name) const override;
};

}  // namespace netty
