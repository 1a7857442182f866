// HAProxyMessage is the header with which a proxy opens a connection, to say whose connection it carries. It is counted
// and immutable, apart from the content of its TLVs.
//
//   if (const auto* header = msg.as<HAProxyMessage>()) client_ = header->source();
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "netty_cpp/handler/codec/haproxy/haproxy_protocol.h"
#include "netty_cpp/handler/codec/haproxy/haproxy_tlv.h"
#include "netty_cpp/util/socket_address.h"

namespace netty {

class HAProxyMessage final : public ReferenceCounted {
 public:
  // Throws IllegalArgumentException unless the addresses and ports suit the protocol: IP literals of its family, paths
  // of up to 108 bytes and no ports, or nothing at all for kUnknown.
  HAProxyMessage(HAProxyProtocolVersion protocolVersion, HAProxyCommand command, HAProxyProxiedProtocol proxiedProtocol,
                 std::string sourceAddress, std::string destinationAddress, int32_t sourcePort, int32_t destinationPort,
                 std::vector<Ref<HAProxyTLV>> tlvs = {});

  HAProxyProtocolVersion protocolVersion() const { return version_; }
  HAProxyCommand command() const { return command_; }
  HAProxyProxiedProtocol proxiedProtocol() const { return protocol_; }
  // These are empty, and the ports are 0, if the protocol is kUnknown. A decoded kLocal header always says that.
  const std::string& sourceAddress() const { return sourceAddress_; }
  const std::string& destinationAddress() const { return destinationAddress_; }
  int32_t sourcePort() const { return sourcePort_; }
  int32_t destinationPort() const { return destinationPort_; }
  // The IP address and port together. They are null if the protocol is not one over IP.
  SocketAddress source() const { return endpoint(sourceAddress_, sourcePort_); }
  SocketAddress destination() const { return endpoint(destinationAddress_, destinationPort_); }
  // In a decoded header, an HAProxySSLTLV is followed by the TLVs that it holds.
  const std::vector<Ref<HAProxyTLV>>& tlvs() const { return tlvs_; }

  std::string toString() const override;

 private:
  SocketAddress endpoint(const std::string& address, int32_t port) const;

  const HAProxyProtocolVersion version_;
  const HAProxyCommand command_;
  const HAProxyProxiedProtocol protocol_;
  const std::string sourceAddress_;
  const std::string destinationAddress_;
  const int32_t sourcePort_;
  const int32_t destinationPort_;
  const std::vector<Ref<HAProxyTLV>> tlvs_;
};

}  // namespace netty
