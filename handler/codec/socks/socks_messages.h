// The messages of SOCKS 4, 4a and 5. They are counted, and immutable but for their decoderResult().
//
//   ctx.writeAndFlush(make<DefaultSocks5CommandResponse>(Socks5CommandStatus::kSuccess, Socks5AddressType::kIpv4));
//
// The constructors throw IllegalArgumentException for what the wire cannot carry: a field of over 255 bytes, an address
// of the wrong type, a host name that is not visible ASCII, or a NUL in a user ID. No toString() or exception shows a
// user ID, a user name or a password.
#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <vector>

#include "netty_cpp/handler/codec/decoder_result.h"
#include "netty_cpp/handler/codec/socks/socks_codes.h"

namespace netty {

enum class SocksVersion : uint8_t { kSocks4a = 4, kSocks5 = 5, kUnknown = 255 };

class SocksMessage : public ReferenceCounted {
 public:
  virtual SocksVersion version() const = 0;
  // If it is a failure, the other fields are placeholders.
  const DecoderResult& decoderResult() const { return decoderResult_; }
  void setDecoderResult(DecoderResult result) { decoderResult_ = std::move(result); }

  std::string toString() const final;

 private:
  virtual std::string describeFields() const = 0;

  DecoderResult decoderResult_;
};

class Socks4Message : public SocksMessage {
 public:
  SocksVersion version() const final { return SocksVersion::kSocks4a; }
};

class Socks5Message : public SocksMessage {
 public:
  SocksVersion version() const final { return SocksVersion::kSocks5; }
};

class Socks4CommandRequest final : public Socks4Message {
 public:
  // An address that is no IPv4 literal makes it a request of version 4a.
  Socks4CommandRequest(Socks4CommandType type, std::string dstAddr, int32_t dstPort, std::string userId = "");

  Socks4CommandType type() const { return type_; }
  const std::string& dstAddr() const { return dstAddr_; }
  int32_t dstPort() const { return dstPort_; }
  const std::string& userId() const { return userId_; }

 private:
  std::string describeFields() const override;

  const Socks4CommandType type_;
  const std::string dstAddr_;
  const int32_t dstPort_;
  const std::string userId_;
};

class Socks4CommandResponse final : public Socks4Message {
 public:
  // An empty address is sent as zeros.
  explicit Socks4CommandResponse(Socks4CommandStatus status, std::string dstAddr = "", int32_t dstPort = 0);

  Socks4CommandStatus status() const { return status_; }
  const std::string& dstAddr() const { return dstAddr_; }
  int32_t dstPort() const { return dstPort_; }

 private:
  std::string describeFields() const override;

  const Socks4CommandStatus status_;
  const std::string dstAddr_;
  const int32_t dstPort_;
};

class Socks5InitialRequest final : public Socks5Message {
 public:
  explicit Socks5InitialRequest(std::vector<Socks5AuthMethod> authMethods);
  template <class... More>
  explicit Socks5InitialRequest(Socks5AuthMethod first, More... more)
      : Socks5InitialRequest(std::vector<Socks5AuthMethod>{first, more...}) {}

  const std::vector<Socks5AuthMethod>& authMethods() const { return authMethods_; }

 private:
  std::string describeFields() const override;

  const std::vector<Socks5AuthMethod> authMethods_;
};

class Socks5InitialResponse final : public Socks5Message {
 public:
  explicit Socks5InitialResponse(Socks5AuthMethod authMethod) : authMethod_(authMethod) {}

  Socks5AuthMethod authMethod() const { return authMethod_; }

 private:
  std::string describeFields() const override { return authMethod_.toString(); }

  const Socks5AuthMethod authMethod_;
};

class Socks5PasswordAuthRequest final : public Socks5Message {
 public:
  Socks5PasswordAuthRequest(std::string username, std::string password);

  const std::string& username() const { return username_; }
  const std::string& password() const { return password_; }

 private:
  std::string describeFields() const override { return "****"; }

  const std::string username_;
  const std::string password_;
};

class Socks5PasswordAuthResponse final : public Socks5Message {
 public:
  explicit Socks5PasswordAuthResponse(Socks5PasswordAuthStatus status) : status_(status) {}

  Socks5PasswordAuthStatus status() const { return status_; }

 private:
  std::string describeFields() const override { return status_.toString(); }

  const Socks5PasswordAuthStatus status_;
};

class Socks5CommandRequest final : public Socks5Message {
 public:
  Socks5CommandRequest(Socks5CommandType type, Socks5AddressType dstAddrType, std::string dstAddr, int32_t dstPort);

  Socks5CommandType type() const { return type_; }
  Socks5AddressType dstAddrType() const { return dstAddrType_; }
  const std::string& dstAddr() const { return dstAddr_; }
  int32_t dstPort() const { return dstPort_; }

 private:
  std::string describeFields() const override;

  const Socks5CommandType type_;
  const Socks5AddressType dstAddrType_;
  const std::string dstAddr_;
  const int32_t dstPort_;
};

class Socks5CommandResponse final : public Socks5Message {
 public:
  // An empty address is sent as zeros, or as an empty name.
  Socks5CommandResponse(Socks5CommandStatus status, Socks5AddressType bndAddrType, std::string bndAddr = "",
                        int32_t bndPort = 0);

  Socks5CommandStatus status() const { return status_; }
  Socks5AddressType bndAddrType() const { return bndAddrType_; }
  const std::string& bndAddr() const { return bndAddr_; }
  int32_t bndPort() const { return bndPort_; }

 private:
  std::string describeFields() const override;

  const Socks5CommandStatus status_;
  const Socks5AddressType bndAddrType_;
  const std::string bndAddr_;
  const int32_t bndPort_;
};

using DefaultSocks4CommandRequest = Socks4CommandRequest;
using DefaultSocks4CommandResponse = Socks4CommandResponse;
using DefaultSocks5InitialRequest = Socks5InitialRequest;
using DefaultSocks5InitialResponse = Socks5InitialResponse;
using DefaultSocks5PasswordAuthRequest = Socks5PasswordAuthRequest;
using DefaultSocks5PasswordAuthResponse = Socks5PasswordAuthResponse;
using DefaultSocks5CommandRequest = Socks5CommandRequest;
using DefaultSocks5CommandResponse = Socks5CommandResponse;

}  // namespace netty
