// The constants of the PROXY protocol, and its exception. Each enumerator's value is its bits in a version 2 header.
#pragma once

#include <cstdint>
#include <string_view>

#include "netty_cpp/handler/codec/codec_exceptions.h"

namespace netty {

enum class HAProxyProtocolVersion : uint8_t { kV1 = 0x10, kV2 = 0x20 };

// kLocal marks a connection of the proxy's own, such as a health check.
enum class HAProxyCommand : uint8_t { kLocal = 0, kProxy = 1 };

enum class HAProxyProxiedProtocol : uint8_t {
  kUnknown = 0x00,
  kTcp4 = 0x11,
  kUdp4 = 0x12,
  kTcp6 = 0x21,
  kUdp6 = 0x22,
  kUnixStream = 0x31,
  kUnixDgram = 0x32,
};

enum class HAProxyAddressFamily : uint8_t { kAfUnspec = 0x00, kAfIpv4 = 0x10, kAfIpv6 = 0x20, kAfUnix = 0x30 };
enum class HAProxyTransportProtocol : uint8_t { kUnspec = 0, kStream = 1, kDgram = 2 };

constexpr HAProxyAddressFamily addressFamily(HAProxyProxiedProtocol protocol) {
  return static_cast<HAProxyAddressFamily>(static_cast<uint8_t>(protocol) & 0xf0);
}
constexpr HAProxyTransportProtocol transportProtocol(HAProxyProxiedProtocol protocol) {
  return static_cast<HAProxyTransportProtocol>(static_cast<uint8_t>(protocol) & 0x0f);
}

class HAProxyProtocolException : public DecoderException {
 public:
  using DecoderException::DecoderException;
};

namespace internal::haproxy {

inline constexpr std::string_view kTextSignature = "PROXY";
inline constexpr std::string_view kBinarySignature{"\r\n\r\n\0\r\nQUIT\n", 12};
inline constexpr int32_t kPathBytes = 108;

// Empty for a value that is no enumerator.
constexpr std::string_view nameOf(HAProxyProxiedProtocol protocol) {
  switch (protocol) {
    using enum HAProxyProxiedProtocol;
    case kUnknown:
      return "UNKNOWN";
    case kTcp4:
      return "TCP4";
    case kUdp4:
      return "UDP4";
    case kTcp6:
      return "TCP6";
    case kUdp6:
      return "UDP6";
    case kUnixStream:
      return "UNIX_STREAM";
    case kUnixDgram:
      return "UNIX_DGRAM";
  }
  return {};
}

}  // namespace internal::haproxy

}  // namespace netty
