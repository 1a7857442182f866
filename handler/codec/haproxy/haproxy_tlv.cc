#include "netty_cpp/handler/codec/haproxy/haproxy_tlv.h"

#include <algorithm>

#include "netty_cpp/buffer/unpooled.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {

HAProxyTLV::HAProxyTLV(Type type, ByteBuf content) : HAProxyTLV(static_cast<uint8_t>(type), std::move(content)) {
  if (type == Type::kOther) throw IllegalArgumentException("a TLV of another type needs that type's byte");
}

HAProxyTLV::Type HAProxyTLV::type() const {
  switch (const auto type = static_cast<Type>(type_)) {
    case Type::kPp2TypeAlpn:
    case Type::kPp2TypeAuthority:
    case Type::kPp2TypeSsl:
    case Type::kPp2TypeSslVersion:
    case Type::kPp2TypeSslCn:
    case Type::kPp2TypeNetns:
      return type;
    default:
      return Type::kOther;
  }
}

Ref<ByteBufHolder> HAProxyTLV::replace(ByteBuf content) const { return make<HAProxyTLV>(type_, std::move(content)); }

std::string HAProxyTLV::toString() const {
  return fmt::format("HAProxyTLV(type: {:#04x}, {}B)", type_, content().readableBytes());
}

HAProxySSLTLV::HAProxySSLTLV(int32_t verify, uint8_t clientBitField, std::vector<Ref<HAProxyTLV>> tlvs)
    : HAProxySSLTLV(verify, clientBitField, std::move(tlvs), Unpooled::emptyBuffer()) {}

HAProxySSLTLV::HAProxySSLTLV(int32_t verify, uint8_t clientBitField, std::vector<Ref<HAProxyTLV>> tlvs,
                             ByteBuf rawContent)
    : HAProxyTLV(Type::kPp2TypeSsl, std::move(rawContent)),
      verify_(verify),
      client_(clientBitField),
      tlvs_(std::move(tlvs)) {
  if (std::ranges::any_of(tlvs_, [](const auto& tlv) { return !tlv; })) throw NullPointerException("a TLV is null");
}

Ref<ByteBufHolder> HAProxySSLTLV::replace(ByteBuf content) const {
  return make<HAProxySSLTLV>(verify_, client_, tlvs_, std::move(content));
}

}  // namespace netty
