#include "netty_cpp/util/inet_address.h"

#include <arpa/inet.h>
#include <net/if.h>
#include <netinet/in.h>
#include <sys/socket.h>

#include <algorithm>
#include <charconv>

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

// An interface's index or name.
std::optional<uint32_t> parseScope(std::string_view text) {
  uint32_t index = 0;
  auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  if (error == std::errc() && end == text.data() + text.size()) return index;
  index = if_nametoindex(std::string(text).c_str());
  return index != 0 ? std::optional(index) : std::nullopt;
}

}  // namespace

void InetAddress::rejectLength(size_t length) {
  throw IllegalArgumentException(fmt::format("an IP address has 4 or 16 bytes, not {}", length));
}

std::optional<InetAddress> InetAddress::parseLiteral(std::string_view text) {
  // inet_pton would stop at a NUL, and accept what came before it.
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  std::array<uint8_t, 16> bytes{};
  if (inet_pton(AF_INET, std::string(text).c_str(), bytes.data()) == 1) return getByAddress({bytes.data(), 4});

  if (text.starts_with('[') && text.ends_with(']')) text = text.substr(1, text.size() - 2);
  size_t percent = text.find('%');
  if (inet_pton(AF_INET6, std::string(text.substr(0, percent)).c_str(), bytes.data()) != 1) return std::nullopt;
  std::optional<uint32_t> scope = percent == std::string_view::npos ? 0 : parseScope(text.substr(percent + 1));
  if (!scope) return std::nullopt;
  return getByAddress(bytes, *scope);
}

InetAddress InetAddress::getLoopbackAddress() { return getByAddress(std::array<uint8_t, 4>{127, 0, 0, 1}); }

bool InetAddress::isAnyLocalAddress() const { return bytes_ == std::array<uint8_t, 16>{}; }

bool InetAddress::isLoopbackAddress() const {
  return ipv6_ ? std::equal(bytes_.begin(), bytes_.end(), in6addr_loopback.s6_addr) : bytes_[0] == 127;
}

bool InetAddress::isLinkLocalAddress() const {
  return ipv6_ ? bytes_[0] == 0xfe && (bytes_[1] & 0xc0) == 0x80 : bytes_[0] == 169 && bytes_[1] == 254;
}

bool InetAddress::isMulticastAddress() const { return ipv6_ ? bytes_[0] == 0xff : (bytes_[0] & 0xf0) == 0xe0; }

std::string InetAddress::getHostAddress() const {
  // The error of each connection that a peer resets names that peer, and inet_ntop() goes through sprintf().
  if (!ipv6_) return fmt::format("{}.{}.{}.{}", bytes_[0], bytes_[1], bytes_[2], bytes_[3]);
  char text[INET6_ADDRSTRLEN];
  inet_ntop(AF_INET6, bytes_.data(), text, sizeof text);
  return scopeId_ != 0 ? fmt::format("{}%{}", text, scopeId_) : text;
}

size_t InetAddress::hashCode() const {
  return std::hash<std::string_view>()({reinterpret_cast<const char*>(bytes_.data()), getAddress().size()}) + scopeId_;
}

}  // namespace netty
