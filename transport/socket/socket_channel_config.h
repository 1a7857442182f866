// SocketChannelConfig, the settings of a TCP connection. It is part of its channel, and any thread may use it.
#pragma once

#include <cstdint>

#include "netty_cpp/transport/socket/duplex_channel_config.h"

namespace netty {

class SocketChannelConfig : public DuplexChannelConfig {
 public:
  using DuplexChannelConfig::DuplexChannelConfig;

  bool setOptionValue(std::string_view name, const Message& value) override;
  Message getOptionValue(std::string_view name) const override;

  // On by default.
  bool isTcpNoDelay() const { return get(ChannelOption::kTcpNodelay); }
  SocketChannelConfig& setTcpNoDelay(bool noDelay) { return set(*this, ChannelOption::kTcpNodelay, noDelay); }
  bool isKeepAlive() const { return get(ChannelOption::kSoKeepalive); }
  SocketChannelConfig& setKeepAlive(bool keepAlive) { return set(*this, ChannelOption::kSoKeepalive, keepAlive); }
  int32_t getTrafficClass() const { return get(ChannelOption::kIpTos); }
  SocketChannelConfig& setTrafficClass(int32_t value) { return set(*this, ChannelOption::kIpTos, value); }
};

}  // namespace netty
