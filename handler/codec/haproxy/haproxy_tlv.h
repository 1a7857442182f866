// HAProxyTLV is one field of a version 2 header after the addresses, and HAProxySSLTLV is the field that describes the
// client's TLS session. Both are counted, and own their content.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/buffer/byte_buf_holder.h"

namespace netty {

class HAProxyTLV : public DefaultByteBufHolder {
 public:
  enum class Type : uint8_t {
    kOther = 0,
    kPp2TypeAlpn = 0x01,
    kPp2TypeAuthority = 0x02,
    kPp2TypeSsl = 0x20,
    kPp2TypeSslVersion = 0x21,
    kPp2TypeSslCn = 0x22,
    kPp2TypeNetns = 0x30,
  };

  HAProxyTLV(uint8_t typeByteValue, ByteBuf content) : DefaultByteBufHolder(std::move(content)), type_(typeByteValue) {}
  // Throws IllegalArgumentException for kOther, which stands for no one byte.
  HAProxyTLV(Type type, ByteBuf content);

  Type type() const;
  uint8_t typeByteValue() const { return type_; }

  Ref<ByteBufHolder> replace(ByteBuf content) const override;
  std::string toString() const override;

 private:
  const uint8_t type_;
};

class HAProxySSLTLV final : public HAProxyTLV {
 public:
  // The encoder writes the first three arguments, and ignores the content.
  HAProxySSLTLV(int32_t verify, uint8_t clientBitField, std::vector<Ref<HAProxyTLV>> tlvs);
  HAProxySSLTLV(int32_t verify, uint8_t clientBitField, std::vector<Ref<HAProxyTLV>> tlvs, ByteBuf rawContent);

  bool isPP2ClientSSL() const { return (client_ & 1) != 0; }
  bool isPP2ClientCertConn() const { return (client_ & 2) != 0; }
  bool isPP2ClientCertSess() const { return (client_ & 4) != 0; }
  uint8_t client() const { return client_; }
  // Zero unless the client's certificate failed the proxy's check. That includes a client that showed none.
  int32_t verify() const { return verify_; }
  const std::vector<Ref<HAProxyTLV>>& encapsulatedTLVs() const { return tlvs_; }

  Ref<ByteBufHolder> replace(ByteBuf content) const override;

 private:
  const int32_t verify_;
  const uint8_t client_;
  const std::vector<Ref<HAProxyTLV>> tlvs_;
};

}  // namespace netty
