// Ties ChannelOptions that are a flag or a number to setsockopt(), so that a config lists its options in a table.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "netty_cpp/transport/channel_option.h"

namespace netty::internal {

class Socket;

class SocketOption {
 public:
  constexpr SocketOption(const ChannelOptionKey<bool>& key, int level, int option)
      : name_(key.name()), level_(level), option_(option), isFlag_(true) {}
  constexpr SocketOption(const ChannelOptionKey<int32_t>& key, int level, int option, int32_t minimum = 0)
      : name_(key.name()), level_(level), option_(option), minimum_(minimum) {}

  // The name of NioChannelOption's key for these numbers, and the way back. The result views `name`.
  static std::string nameFor(int level, int option);
  static std::optional<SocketOption> fromName(std::string_view name);

  // ChannelConfig's setOptionValue() and getOptionValue() for the options in a table.
  static bool set(std::span<const SocketOption> table, Socket& socket, std::string_view name, const Message& value);
  static Message get(std::span<const SocketOption> table, const Socket& socket, std::string_view name);
  // The same for a table of IPv4's options and one of their counterparts in IPv6. A socket that speaks both versions
  // keeps a value for each.
  static bool setForIp(std::span<const SocketOption> ipv4, std::span<const SocketOption> ipv6, Socket& socket,
                       std::string_view name, const Message& value);
  static Message getForIp(std::span<const SocketOption> ipv4, std::span<const SocketOption> ipv6, const Socket& socket,
                          std::string_view name);

 private:
  std::string_view name_;
  int level_;
  int option_;
  int32_t minimum_ = 0;
  bool isFlag_ = false;
};

}  // namespace netty::internal
