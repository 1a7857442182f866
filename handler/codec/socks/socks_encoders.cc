#include "netty_cpp/handler/codec/socks/socks_encoders.h"

#include "netty_cpp/util/net_util.h"

namespace netty {
namespace {

template <class Encoder>
Encoder& sharedEncoder() {
  static Encoder* const encoder = make<Encoder>().detach();
  return *encoder;
}

void writeCounted(const std::string& field, ByteBuf& out) {
  out.writeByte(static_cast<int32_t>(field.size())).writeBytes(field);
}

void writeSocksAddress(Socks5AddressType type, const std::string& address, ByteBuf& out) {
  if (type == Socks5AddressType::kDomain) return writeCounted(address, out);
  if (type != Socks5AddressType::kIpv4 && type != Socks5AddressType::kIpv6)
    throw EncoderException("unknown address type " + type.toString());
  if (address.empty()) return void(out.writeZero(type == Socks5AddressType::kIpv4 ? 4 : 16));
  const InetAddress ip = InetAddress::parseLiteral(address).value();
  if (type == Socks5AddressType::kIpv6 && ip.isIpv4()) out.writeZero(10).writeShort(0xffff);
  out.writeBytes(ip.getAddress());
}

void writeSocks5Command(uint8_t code, Socks5AddressType type, const std::string& address, int32_t port, ByteBuf& out) {
  writeSocksAddress(type, address, out.writeByte(5).writeByte(code).writeByte(0).writeByte(type.byteValue()));
  out.writeShort(port);
}

}  // namespace

Socks4ClientEncoder& Socks4ClientEncoder::instance() { return sharedEncoder<Socks4ClientEncoder>(); }
Socks4ServerEncoder& Socks4ServerEncoder::instance() { return sharedEncoder<Socks4ServerEncoder>(); }
Socks5ClientEncoder& Socks5ClientEncoder::instance() { return sharedEncoder<Socks5ClientEncoder>(); }
Socks5ServerEncoder& Socks5ServerEncoder::instance() { return sharedEncoder<Socks5ServerEncoder>(); }

void Socks4ClientEncoder::encode(ChannelHandlerContext& ctx, Socks4CommandRequest& msg, ByteBuf& out) {
  const std::string& address = msg.dstAddr();
  // After 0.0.0.x the server would take the tunnel's first bytes for a name, so such an address is sent as one itself.
  const bool isName = !NetUtil::isValidIpV4Address(address) || (address.starts_with("0.0.0.") && address != "0.0.0.0");
  out.writeByte(4).writeByte(msg.type().byteValue()).writeShort(msg.dstPort());
  writeSocksAddress(Socks5AddressType::kIpv4, isName ? "0.0.0.1" : address, out);
  out.writeBytes(msg.userId()).writeByte(0);
  if (isName) out.writeBytes(address).writeByte(0);
}

void Socks4ServerEncoder::encode(ChannelHandlerContext& ctx, Socks4CommandResponse& msg, ByteBuf& out) {
  out.writeByte(0).writeByte(msg.status().byteValue()).writeShort(msg.dstPort());
  writeSocksAddress(Socks5AddressType::kIpv4, msg.dstAddr(), out);
}

void Socks5ClientEncoder::encode(ChannelHandlerContext& ctx, Socks5Message& msg, ByteBuf& out) {
  if (const auto* initial = msg.as<Socks5InitialRequest>()) {
    out.writeByte(5).writeByte(static_cast<int32_t>(initial->authMethods().size()));
    for (const Socks5AuthMethod method : initial->authMethods()) out.writeByte(method.byteValue());
  } else if (const auto* login = msg.as<Socks5PasswordAuthRequest>()) {
    writeCounted(login->username(), out.writeByte(1));
    writeCounted(login->password(), out);
  } else if (const auto* command = msg.as<Socks5CommandRequest>()) {
    writeSocks5Command(command->type().byteValue(), command->dstAddrType(), command->dstAddr(), command->dstPort(),
                       out);
  } else {
    throw EncoderException("a SOCKS client cannot send " + msg.toString());
  }
}

void Socks5ServerEncoder::encode(ChannelHandlerContext& ctx, Socks5Message& msg, ByteBuf& out) {
  if (const auto* initial = msg.as<Socks5InitialResponse>()) {
    out.writeByte(5).writeByte(initial->authMethod().byteValue());
  } else if (const auto* login = msg.as<Socks5PasswordAuthResponse>()) {
    out.writeByte(1).writeByte(login->status().byteValue());
  } else if (const auto* command = msg.as<Socks5CommandResponse>()) {
    writeSocks5Command(command->status().byteValue(), command->bndAddrType(), command->bndAddr(), command->bndPort(),
                       out);
  } else {
    throw EncoderException("a SOCKS server cannot send " + msg.toString());
  }
}

}  // namespace netty
