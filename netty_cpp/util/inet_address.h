// An IPv4 or IPv6 address: a small value that never involves DNS.
//
//   std::optional<InetAddress> address = InetAddress::parseLiteral("fe80::1%2");
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "netty_cpp/util/formatting.h"

namespace netty {

class InetAddress {
 public:
  static constexpr bool kOutlastsChannel = true;  // See attribute.h.

  // 0.0.0.0.
  constexpr InetAddress() = default;

  // From 4 or 16 bytes in network order; any other length throws IllegalArgumentException. An IPv4-mapped IPv6 address
  // becomes the IPv4 one, so a peer has the same address whichever kind of socket accepted it.
  static constexpr InetAddress getByAddress(std::span<const uint8_t> bytes, uint32_t scopeId = 0) {
    constexpr std::array<uint8_t, 12> kIpv4MappedPrefix = {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff};
    if (bytes.size() != 4 && bytes.size() != 16) rejectLength(bytes.size());
    InetAddress address;
    if (bytes.size() == 4 || std::equal(kIpv4MappedPrefix.begin(), kIpv4MappedPrefix.end(), bytes.data())) {
      std::copy_n(bytes.last<4>().data(), 4, address.bytes_.begin());
    } else {
      std::copy_n(bytes.data(), 16, address.bytes_.begin());
      address.ipv6_ = true;
      address.scopeId_ = scopeId;
    }
    return address;
  }

  // Reads "10.0.0.1", "::1", "[::1]", "fe80::1%2" or "fe80::1%eth0". Gives nothing for any other text.
  static std::optional<InetAddress> parseLiteral(std::string_view text);

  // 127.0.0.1.
  static InetAddress getLoopbackAddress();

  bool isIpv4() const { return !ipv6_; }
  bool isIpv6() const { return ipv6_; }
  bool isAnyLocalAddress() const;
  bool isLoopbackAddress() const;
  bool isLinkLocalAddress() const;
  bool isMulticastAddress() const;

  // The 4 or 16 bytes, in network order. The view lasts as long as this object.
  std::span<const uint8_t> getAddress() const { return {bytes_.data(), ipv6_ ? 16U : 4U}; }

  // The interface index of a scoped IPv6 address, or 0.
  uint32_t getScopeId() const { return scopeId_; }

  // The shortest literal, without brackets.
  std::string getHostAddress() const;
  std::string toString() const { return getHostAddress(); }

  size_t hashCode() const;
  bool operator==(const InetAddress&) const = default;

 private:
  [[noreturn]] static void rejectLength(size_t length);

  std::array<uint8_t, 16> bytes_{};
  uint32_t scopeId_ = 0;
  bool ipv6_ = false;
};

template <typename H>
H AbslHashValue(H state, const InetAddress& address) {
  return H::combine(std::move(state), address.hashCode());
}

}  // namespace netty

template <>
struct std::hash<netty::InetAddress> {
  size_t operator()(const netty::InetAddress& address) const { return address.hashCode(); }
};
