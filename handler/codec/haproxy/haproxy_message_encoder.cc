#include "netty_cpp/handler/codec/haproxy/haproxy_message_encoder.h"

#include <algorithm>
#include <span>

#include "netty_cpp/util/format.h"

namespace netty {
namespace {

using namespace internal::haproxy;

void writeTextHeader(const HAProxyMessage& msg, ByteBuf& out) {
  const HAProxyProxiedProtocol protocol = msg.proxiedProtocol();
  const bool isTcp = protocol == HAProxyProxiedProtocol::kTcp4 || protocol == HAProxyProxiedProtocol::kTcp6;
  if ((!isTcp && protocol != HAProxyProxiedProtocol::kUnknown) || msg.command() != HAProxyCommand::kProxy ||
      !msg.tlvs().empty()) {
    throw EncoderException(msg.toString() + " needs version 2");
  }
  out.writeBytes(isTcp ? fmt::format("PROXY {} {} {} {} {}\r\n", nameOf(protocol), msg.sourceAddress(),
                                     msg.destinationAddress(), msg.sourcePort(), msg.destinationPort())
                       : "PROXY UNKNOWN\r\n");
}

// Writes what `writeValue` does, after its length.
template <class WriteValue>
void writeWithLength(ByteBuf& out, WriteValue writeValue) {
  const int32_t start = out.writeShort(0).writerIndex();
  writeValue();
  if (out.writerIndex() - start > 65535) throw EncoderException("a PROXY header has room for only 65535 bytes");
  out.setShort(start - 2, out.writerIndex() - start);
}

void writeTlvs(std::span<const Ref<HAProxyTLV>> tlvs, ByteBuf& out) {
  while (!tlvs.empty()) {
    const HAProxyTLV& tlv = *tlvs.front();
    tlvs = tlvs.subspan(1);
    out.writeByte(tlv.typeByteValue());
    const auto* ssl = tlv.as<HAProxySSLTLV>();
    if (ssl == nullptr) {
      writeWithLength(out, [&] { out.writeBytes(tlv.content().readableSpan()); });
      continue;
    }
    const auto& inner = ssl->encapsulatedTLVs();
    writeWithLength(out, [&] { writeTlvs(inner, out.writeByte(ssl->client()).writeInt(ssl->verify())); });
    // A decoded message lists the inner TLVs once more, and they must not be sent twice.
    if (tlvs.size() >= inner.size() && std::equal(inner.begin(), inner.end(), tlvs.begin()))
      tlvs = tlvs.subspan(inner.size());
  }
}

void writeEndpointAddress(const std::string& address, HAProxyAddressFamily family, ByteBuf& out) {
  if (family == HAProxyAddressFamily::kAfUnix) {
    out.writeBytes(address).writeZero(kPathBytes - static_cast<int32_t>(address.size()));
  } else if (family != HAProxyAddressFamily::kAfUnspec) {
    const InetAddress ip = InetAddress::parseLiteral(address).value();
    // InetAddress turns an IPv4-mapped address into four bytes.
    if (family == HAProxyAddressFamily::kAfIpv6 && ip.isIpv4()) out.writeZero(10).writeShort(0xffff);
    out.writeBytes(ip.getAddress());
  }
}

void writeBinaryHeader(const HAProxyMessage& msg, ByteBuf& out) {
  out.writeBytes(kBinarySignature)
      .writeByte(static_cast<uint8_t>(HAProxyProtocolVersion::kV2) | static_cast<uint8_t>(msg.command()))
      .writeByte(static_cast<uint8_t>(msg.proxiedProtocol()));
  writeWithLength(out, [&] {
    writeEndpointAddress(msg.sourceAddress(), addressFamily(msg.proxiedProtocol()), out);
    writeEndpointAddress(msg.destinationAddress(), addressFamily(msg.proxiedProtocol()), out);
    if (msg.source()) out.writeShort(msg.sourcePort()).writeShort(msg.destinationPort());
    writeTlvs(msg.tlvs(), out);
  });
}

}  // namespace

HAProxyMessageEncoder& HAProxyMessageEncoder::instance() {
  static HAProxyMessageEncoder* const encoder = make<HAProxyMessageEncoder>().detach();
  return *encoder;
}

void HAProxyMessageEncoder::encode(ChannelHandlerContext& ctx, HAProxyMessage& msg, ByteBuf& out) {
  msg.protocolVersion() == HAProxyProtocolVersion::kV1 ? writeTextHeader(msg, out) : writeBinaryHeader(msg, out);
}

}  // namespace netty
