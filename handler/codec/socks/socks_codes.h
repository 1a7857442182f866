// The commands, methods, address types and statuses of SOCKS. They are values, and hold bytes that have no name too.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "netty_cpp/handler/codec/internal/wire_code.h"
#include "netty_cpp/util/format.h"

namespace netty {

class Socks4CommandType : public internal::WireCode<Socks4CommandType, uint8_t> {
 public:
  static const Socks4CommandType kConnect, kBind;

  using WireCode::WireCode;
  std::string_view name() const;
};

inline constexpr Socks4CommandType Socks4CommandType::kConnect{1};
inline constexpr Socks4CommandType Socks4CommandType::kBind{2};

class Socks4CommandStatus : public internal::WireCode<Socks4CommandStatus, uint8_t> {
 public:
  static const Socks4CommandStatus kSuccess, kRejectedOrFailed, kIdentdUnreachable, kIdentdAuthFailure;

  using WireCode::WireCode;
  std::string_view name() const;
  bool isSuccess() const { return *this == kSuccess; }
};

inline constexpr Socks4CommandStatus Socks4CommandStatus::kSuccess{90};
inline constexpr Socks4CommandStatus Socks4CommandStatus::kRejectedOrFailed{91};
inline constexpr Socks4CommandStatus Socks4CommandStatus::kIdentdUnreachable{92};
inline constexpr Socks4CommandStatus Socks4CommandStatus::kIdentdAuthFailure{93};

class Socks5AuthMethod : public internal::WireCode<Socks5AuthMethod, uint8_t> {
 public:
  static const Socks5AuthMethod kNoAuth, kGssapi, kPassword, kUnaccepted;

  using WireCode::WireCode;
  std::string_view name() const;
  // RFC 1928 leaves these to private agreement.
  static constexpr bool isPrivateMethod(uint8_t byte) { return byte >= 0x80 && byte <= 0xfe; }
  std::string toString() const {
    return isPrivateMethod(byteValue()) ? fmt::format("PRIVATE_{0}({0})", intValue()) : WireCode::toString();
  }
};

inline constexpr Socks5AuthMethod Socks5AuthMethod::kNoAuth{0};
inline constexpr Socks5AuthMethod Socks5AuthMethod::kGssapi{1};
inline constexpr Socks5AuthMethod Socks5AuthMethod::kPassword{2};
inline constexpr Socks5AuthMethod Socks5AuthMethod::kUnaccepted{255};

class Socks5PasswordAuthStatus : public internal::WireCode<Socks5PasswordAuthStatus, uint8_t> {
 public:
  static const Socks5PasswordAuthStatus kSuccess, kFailure;

  using WireCode::WireCode;
  std::string_view name() const;
  bool isSuccess() const { return *this == kSuccess; }
};

inline constexpr Socks5PasswordAuthStatus Socks5PasswordAuthStatus::kSuccess{0};
inline constexpr Socks5PasswordAuthStatus Socks5PasswordAuthStatus::kFailure{255};

class Socks5CommandType : public internal::WireCode<Socks5CommandType, uint8_t> {
 public:
  static const Socks5CommandType kConnect, kBind, kUdpAssociate;

  using WireCode::WireCode;
  std::string_view name() const;
};

inline constexpr Socks5CommandType Socks5CommandType::kConnect{1};
inline constexpr Socks5CommandType Socks5CommandType::kBind{2};
inline constexpr Socks5CommandType Socks5CommandType::kUdpAssociate{3};

class Socks5AddressType : public internal::WireCode<Socks5AddressType, uint8_t> {
 public:
  static const Socks5AddressType kIpv4, kDomain, kIpv6;

  using WireCode::WireCode;
  std::string_view name() const;
};

inline constexpr Socks5AddressType Socks5AddressType::kIpv4{1};
inline constexpr Socks5AddressType Socks5AddressType::kDomain{3};
inline constexpr Socks5AddressType Socks5AddressType::kIpv6{4};

class Socks5CommandStatus : public internal::WireCode<Socks5CommandStatus, uint8_t> {
 public:
  static const Socks5CommandStatus kSuccess, kFailure, kForbidden, kNetworkUnreachable, kHostUnreachable,
      kConnectionRefused, kTtlExpired, kCommandUnsupported, kAddressUnsupported;

  using WireCode::WireCode;
  std::string_view name() const;
  bool isSuccess() const { return *this == kSuccess; }
};

inline constexpr Socks5CommandStatus Socks5CommandStatus::kSuccess{0};
inline constexpr Socks5CommandStatus Socks5CommandStatus::kFailure{1};
inline constexpr Socks5CommandStatus Socks5CommandStatus::kForbidden{2};
inline constexpr Socks5CommandStatus Socks5CommandStatus::kNetworkUnreachable{3};
inline constexpr Socks5CommandStatus Socks5CommandStatus::kHostUnreachable{4};
inline constexpr Socks5CommandStatus Socks5CommandStatus::kConnectionRefused{5};
inline constexpr Socks5CommandStatus Socks5CommandStatus::kTtlExpired{6};
inline constexpr Socks5CommandStatus Socks5CommandStatus::kCommandUnsupported{7};
inline constexpr Socks5CommandStatus Socks5CommandStatus::kAddressUnsupported{8};

}  // namespace netty
