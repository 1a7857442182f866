#include "netty_cpp/util/net_util.h"

#include <arpa/inet.h>

#include <array>
#include <bit>
#include <cstring>

#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {

// These two look for a colon in the text, because parseLiteral() gives an IPv4 address for an IPv4-mapped IPv6 one.
bool NetUtil::isValidIpV4Address(std::string_view text) {
  return text.find(':') == std::string_view::npos && InetAddress::parseLiteral(text);
}

bool NetUtil::isValidIpV6Address(std::string_view text) {
  return text.find(':') != std::string_view::npos && InetAddress::parseLiteral(text);
}

std::optional<InetAddress> NetUtil::createInetAddressFromIpAddressString(std::string_view text) {
  return InetAddress::parseLiteral(text);
}

std::optional<std::vector<uint8_t>> NetUtil::createByteArrayFromIpAddressString(std::string_view text) {
  const std::optional<InetAddress> address = InetAddress::parseLiteral(text);
  if (!address) return std::nullopt;
  return std::vector(address->getAddress().begin(), address->getAddress().end());
}

std::string NetUtil::bytesToIpAddress(std::span<const uint8_t> bytes) {
  return InetAddress::getByAddress(bytes).getHostAddress();
}

std::string NetUtil::intToIpAddress(int32_t address) {
  return bytesToIpAddress(std::bit_cast<std::array<uint8_t, 4>>(htonl(address)));
}

int32_t NetUtil::ipv4AddressToInt(const InetAddress& address) {
  if (!address.isIpv4()) throw IllegalArgumentException(address.toString() + " is not an IPv4 address");
  uint32_t bigEndian = 0;
  std::memcpy(&bigEndian, address.getAddress().data(), sizeof bigEndian);
  return static_cast<int32_t>(ntohl(bigEndian));
}

std::string NetUtil::toSocketAddressString(std::string_view host, int32_t port) {
  const bool needsBrackets = isValidIpV6Address(host) && !host.starts_with('[');
  return needsBrackets ? fmt::format("[{}]:{}", host, port) : fmt::format("{}:{}", host, port);
}

std::string NetUtil::toSocketAddressString(const InetSocketAddress& address) {
  return toSocketAddressString(
      address.isUnresolved() ? address.getHostString() : toAddressString(*address.getAddress()), address.getPort());
}

}  // namespace netty
