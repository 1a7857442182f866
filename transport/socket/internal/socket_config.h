// SocketConfig, the settings that every kind of socket has. It is part of its channel, and any thread may use it.
#pragma once

#include <cstdint>
#include <span>

#include "netty_cpp/transport/channel_config.h"
#include "netty_cpp/transport/socket/internal/socket_option.h"

namespace netty::internal {

class SocketConfig : public ChannelConfig {
 public:
  SocketConfig(Channel& channel, Socket& socket) : ChannelConfig(channel), socket_(socket) {}

  bool setOptionValue(std::string_view name, const Message& value) override;
  Message getOptionValue(std::string_view name) const override;

  // Linux doubles the size that it is given.
  int32_t getReceiveBufferSize() const { return get(ChannelOption::kSoRcvbuf); }
  SocketConfig& setReceiveBufferSize(int32_t size) { return set(*this, ChannelOption::kSoRcvbuf, size); }
  bool isReuseAddress() const { return get(ChannelOption::kSoReuseaddr); }
  SocketConfig& setReuseAddress(bool reuse) { return set(*this, ChannelOption::kSoReuseaddr, reuse); }

 protected:
  Socket& socket() const { return socket_; }

  // For the named accessors, whose options the class is sure to have.
  template <class T>
  T get(const ChannelOptionKey<T>& option) const {
    return option.unwrap(getOptionValue(option.name()));
  }
  template <class Self, class T>
  static Self& set(Self& self, const ChannelOptionKey<T>& option, T value) {
    self.setOption(option, value);
    return self;
  }

 private:
  // The options that an operating system's own transport adds.
  virtual std::span<const SocketOption> systemOptions() const { return {}; }

  Socket& socket_;
};

}  // namespace netty::internal
