// The parsers of addresses and subnets, against inet_pton() and inet_ntop(). The payload's first line is parsed in
// every way, and its second is a peer for the subnet. Nothing here looks up a name or opens a socket.
#include <arpa/inet.h>
#include <net/if.h>

#include <algorithm>
#include <cstring>

#include "absl/strings/ascii.h"
#include "netty_cpp/handler/ipfilter/ip_subnet_filter_rule.h"
#include "netty_cpp/tests/fuzz/oracle.h"
#include "netty_cpp/tests/fuzz/targets.h"
#include "netty_cpp/util/internal/native_address.h"

// Takes the place of the C library's, which asks the kernel through a socket.
extern "C" unsigned if_nametoindex(const char* name) noexcept { return std::string_view(name) == "lo" ? 1 : 0; }

namespace netty::fuzz {
namespace {

// The shortest literal according to the C library, with a mapped IPv4 address unmapped.
std::optional<std::string> canonicalLiteral(const std::string& text) {
  in6_addr bytes = {};
  char shortest[INET6_ADDRSTRLEN];
  if (text.find('\0') != text.npos) return std::nullopt;
  if (inet_pton(AF_INET, text.c_str(), &bytes) == 1) return inet_ntop(AF_INET, &bytes, shortest, sizeof shortest);
  if (inet_pton(AF_INET6, text.c_str(), &bytes) != 1) return std::nullopt;
  return IN6_IS_ADDR_V4MAPPED(&bytes) ? inet_ntop(AF_INET, bytes.s6_addr + 12, shortest, sizeof shortest)
                                      : inet_ntop(AF_INET6, &bytes, shortest, sizeof shortest);
}

void checkLiteral(std::string_view text) {
  const std::optional<InetAddress> address = InetAddress::parseLiteral(text);
  if (text.find_first_of("[%") == text.npos) {
    requireSame(canonicalLiteral(std::string(text)).value_or("none"), address ? address->toString() : "none",
                "a plain literal is the C library's");
  }
  if (!address) return;
  require(InetAddress::parseLiteral(address->toString()) == address, "an address reads back");
  require(InetAddress::getByAddress(address->getAddress(), address->getScopeId()) == address, "its bytes read back");
  if (address->isIpv4()) return;
  in6_addr native = {};
  std::ranges::copy(address->getAddress(), native.s6_addr);
  require(address->isLoopbackAddress() == IN6_IS_ADDR_LOOPBACK(&native) &&
              address->isLinkLocalAddress() == IN6_IS_ADDR_LINKLOCAL(&native) &&
              address->isMulticastAddress() == IN6_IS_ADDR_MULTICAST(&native) &&
              address->isAnyLocalAddress() == IN6_IS_ADDR_UNSPECIFIED(&native),
          "an address is of the kind that the C library says");
}

void checkPrintable(const SocketAddress& address) {
  require(std::ranges::none_of(address.toString(), absl::ascii_iscntrl), "an address prints no control character");
}

void checkSocketAddress(std::string_view text) {
  const auto address = unlessRefused([&] { return InetSocketAddress::parse(text); });
  if (!address) return;
  checkPrintable(*address);
  const InetSocketAddress again = InetSocketAddress::parse(address->toString());
  require(again == *address && again.hashCode() == address->hashCode(), "host:port reads back");
  require(InetSocketAddress(address->getHostString(), address->getPort()) == *address, "a host string reads back");
  if (address->isUnresolved()) return;
  require(internal::NativeAddress(*address).toSocketAddress() == *address, "a sockaddr reads back");
  require(address->getAddress()->isAnyLocalAddress() ||
              internal::NativeAddress(*address, AF_INET6).toSocketAddress() == *address,
          "a mapped sockaddr reads back");
}

void checkOtherAddresses(std::string_view text) {
  if (const auto domain = unlessRefused([&] { return DomainSocketAddress(text); })) {
    checkPrintable(*domain);
    require(internal::NativeAddress(*domain).toSocketAddress() == *domain, "a sockaddr_un reads back");
  }
  if (const auto local = unlessRefused([&] { return LocalAddress(text); })) {
    require(LocalAddress(local->id()) == *local, "a local address reads back");
  }
  // As if the kernel had filled it in.
  internal::NativeAddress native;
  *native.sizePointer() = text.copy(reinterpret_cast<char*>(native.get()), native.size());
  const SocketAddress address = native.toSocketAddress();
  checkPrintable(address);
  require(!address || internal::NativeAddress(address).toSocketAddress() == address, "any sockaddr reads back");
}

std::string leadingBits(const InetAddress& address, int32_t count) {
  std::string bits = address.isIpv4() ? "4:" : "6:";
  for (const uint8_t byte : address.getAddress()) {
    for (int32_t bit = 7; bit >= 0; --bit) bits += (byte >> bit & 1) != 0 ? '1' : '0';
  }
  return bits.substr(0, 2 + count);
}

void checkSubnet(std::string_view text, std::string_view peerText) {
  const auto rule = unlessRefused([&] { return make<IpSubnetFilterRule>(text, IpFilterRuleType::kAccept); });
  if (!rule) return;
  const Pieces parts = split(text, "/");
  require(parts.size() == 2, "a subnet has one slash");
  const InetAddress network = InetSocketAddress(parts[0], 0).getAddress().value();
  const int32_t prefix = std::stoi(std::string(parts[1]));
  const InetAddress peer = InetAddress::parseLiteral(peerText).value_or(network);
  require((*rule)->matches({peer, 0}) == (leadingBits(peer, prefix) == leadingBits(network, prefix)),
          "a subnet matches the addresses that start with its bits");
}

}  // namespace

void fuzzAddresses(Input input) {
  const Pieces lines = split(input.payload(), "\n");
  checkLiteral(lines.front());
  checkSocketAddress(lines.front());
  checkOtherAddresses(input.payload());
  checkSubnet(lines.front(), lines.back());
}

}  // namespace netty::fuzz
