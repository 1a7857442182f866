// DuplexChannelConfig, the settings of any stream socket. It is part of its channel, and any thread may use it.
#pragma once

#include <atomic>
#include <cstdint>

#include "netty_cpp/transport/socket/internal/socket_config.h"
#include "netty_cpp/util/durations.h"

namespace netty {

class DuplexChannelConfig : public internal::SocketConfig {
 public:
  using SocketConfig::SocketConfig;

  bool setOptionValue(std::string_view name, const Message& value) override;
  Message getOptionValue(std::string_view name) const override;

  // Off by default: the peer's end of stream closes the channel, once its flushed writes are sent. If on, it fires
  // ChannelInputShutdownEvent instead.
  bool isAllowHalfClosure() const { return allowHalfClosure_; }
  DuplexChannelConfig& setAllowHalfClosure(bool allow);

  // How long that close waits for writes which make no progress. 30,000 by default; 0 closes at once.
  int32_t getCloseFlushTimeoutMillis() const { return closeFlushTimeoutMillis_; }
  DuplexChannelConfig& setCloseFlushTimeoutMillis(InMillis<int32_t> millis);

  // Linux doubles the size that it is given.
  int32_t getSendBufferSize() const { return get(ChannelOption::kSoSndbuf); }
  DuplexChannelConfig& setSendBufferSize(int32_t size) { return set(*this, ChannelOption::kSoSndbuf, size); }

  // How many seconds a close waits, on another thread, for unsent bytes. 0 resets the connection; -1, the default,
  // leaves them to the system.
  int32_t getSoLinger() const { return soLinger_; }
  DuplexChannelConfig& setSoLinger(InSeconds<int32_t> seconds);

 private:
  std::atomic<int32_t> soLinger_ = -1;
  std::atomic<int32_t> closeFlushTimeoutMillis_ = 30'000;
  std::atomic<bool> allowHalfClosure_ = false;
};

}  // namespace netty
