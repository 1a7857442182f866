// NetUtil: IP addresses as text and as bytes. Nothing here asks DNS. Thread-safe.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "netty_cpp/util/inet_address.h"
#include "netty_cpp/util/socket_address.h"

namespace netty {

class NetUtil {
 public:
  NetUtil() = delete;

  // kLocalhost is the IPv4 one.
  static constexpr InetAddress kLocalhost4 = InetAddress::getByAddress(std::array<uint8_t, 4>{127, 0, 0, 1});
  static constexpr InetAddress kLocalhost6 =
      InetAddress::getByAddress(std::array<uint8_t, 16>{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1});
  static constexpr InetAddress kLocalhost = kLocalhost4;

  // These read what InetAddress::parseLiteral() does.
  static bool isValidIpV4Address(std::string_view text);
  static bool isValidIpV6Address(std::string_view text);
  static std::optional<InetAddress> createInetAddressFromIpAddressString(std::string_view text);
  static std::optional<std::vector<uint8_t>> createByteArrayFromIpAddressString(std::string_view text);

  // Throws IllegalArgumentException unless there are 4 or 16 bytes.
  static std::string bytesToIpAddress(std::span<const uint8_t> bytes);
  static std::string intToIpAddress(int32_t address);
  // Throws IllegalArgumentException for an IPv6 address.
  static int32_t ipv4AddressToInt(const InetAddress& address);
  // Without a scope.
  static std::string toAddressString(const InetAddress& address) { return bytesToIpAddress(address.getAddress()); }

  // "HOST:PORT", with brackets around an IPv6 address.
  static std::string toSocketAddressString(std::string_view host, int32_t port);
  static std::string toSocketAddressString(const InetSocketAddress& address);
  static std::string getHostname(const InetSocketAddress& address) { return address.getHostString(); }
};

}  // namespace netty
