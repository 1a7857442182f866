// ServerSocketChannelConfig, the settings of a listening socket. It is part of its channel, and any thread may use it.
// SO_REUSEADDR is on by default.
#pragma once

#include <atomic>
#include <cstdint>

#include "netty_cpp/transport/socket/internal/socket_config.h"

namespace netty {

class ServerSocketChannelConfig : public internal::SocketConfig {
 public:
  using SocketConfig::SocketConfig;

  bool setOptionValue(std::string_view name, const Message& value) override;
  Message getOptionValue(std::string_view name) const override;

  // Counts until the channel is bound. The system cuts it to its own maximum, so that is the default.
  int32_t getBacklog() const { return backlog_; }
  ServerSocketChannelConfig& setBacklog(int32_t backlog);

 private:
  std::atomic<int32_t> backlog_ = INT32_MAX;
};

}  // namespace netty
