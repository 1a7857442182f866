#include "netty_cpp/handler/codec/haproxy/haproxy_message.h"

#include <algorithm>
#include <utility>

#include "absl/strings/escaping.h"
#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"

namespace netty {
namespace {

using enum HAProxyAddressFamily;

bool isIp(HAProxyAddressFamily family) { return family == kAfIpv4 || family == kAfIpv6; }

bool suits(HAProxyAddressFamily family, const std::string& address) {
  if (family == kAfUnspec) return address.empty();
  if (family == kAfUnix) return std::ssize(address) <= internal::haproxy::kPathBytes;
  // The protocol has no place for brackets or a scope.
  return address.find_first_of("[%") == std::string::npos && InetAddress::parseLiteral(address) &&
         (address.find(':') != std::string::npos) == (family == kAfIpv6);
}

void checkEndpoint(HAProxyProxiedProtocol protocol, const std::string& address, int32_t port) {
  internal::checkInRange(0, isIp(addressFamily(protocol)) ? 65535 : 0, port, "the port");
  if (!suits(addressFamily(protocol), address)) {
    throw IllegalArgumentException(fmt::format("\"{}\" is no address for {}", absl::CHexEscape(address.substr(0, 128)),
                                               internal::haproxy::nameOf(protocol)));
  }
}

}  // namespace

HAProxyMessage::HAProxyMessage(HAProxyProtocolVersion protocolVersion, HAProxyCommand command,
                               HAProxyProxiedProtocol proxiedProtocol, std::string sourceAddress,
                               std::string destinationAddress, int32_t sourcePort, int32_t destinationPort,
                               std::vector<Ref<HAProxyTLV>> tlvs)
    : version_(protocolVersion),
      command_(command),
      protocol_(proxiedProtocol),
      sourceAddress_(std::move(sourceAddress)),
      destinationAddress_(std::move(destinationAddress)),
      sourcePort_(sourcePort),
      destinationPort_(destinationPort),
      tlvs_(std::move(tlvs)) {
  checkEndpoint(protocol_, sourceAddress_, sourcePort_);
  checkEndpoint(protocol_, destinationAddress_, destinationPort_);
  if (std::ranges::any_of(tlvs_, [](const auto& tlv) { return !tlv; })) throw NullPointerException("a TLV is null");
}

SocketAddress HAProxyMessage::endpoint(const std::string& address, int32_t port) const {
  if (!isIp(addressFamily(protocol_))) return {};
  return InetSocketAddress(address, port);
}

std::string HAProxyMessage::toString() const {
  return fmt::format("HAProxyMessage(V{} {} {}, {} port {} => {} port {}, {} TLVs)",
                     version_ == HAProxyProtocolVersion::kV1 ? 1 : 2,
                     command_ == HAProxyCommand::kLocal ? "LOCAL" : "PROXY", internal::haproxy::nameOf(protocol_),
                     absl::CHexEscape(sourceAddress_), sourcePort_, absl::CHexEscape(destinationAddress_),
                     destinationPort_, tlvs_.size());
}

}  // namespace netty
