#include "netty_cpp/handler/codec/socks/socks_codes.h"

namespace netty {

std::string_view Socks4CommandType::name() const {
  static constexpr Name kNames[] = {{kConnect, "CONNECT"}, {kBind, "BIND"}};
  return nameAmong(kNames);
}

std::string_view Socks4CommandStatus::name() const {
  static constexpr Name kNames[] = {{kSuccess, "SUCCESS"},
                                    {kRejectedOrFailed, "REJECTED_OR_FAILED"},
                                    {kIdentdUnreachable, "IDENTD_UNREACHABLE"},
                                    {kIdentdAuthFailure, "IDENTD_AUTH_FAILURE"}};
  return nameAmong(kNames);
}

std::string_view Socks5AuthMethod::name() const {
  static constexpr Name kNames[] = {
      {kNoAuth, "NO_AUTH"}, {kGssapi, "GSSAPI"}, {kPassword, "PASSWORD"}, {kUnaccepted, "UNACCEPTED"}};
  return nameAmong(kNames);
}

std::string_view Socks5PasswordAuthStatus::name() const {
  static constexpr Name kNames[] = {{kSuccess, "SUCCESS"}, {kFailure, "FAILURE"}};
  return nameAmong(kNames);
}

std::string_view Socks5CommandType::name() const {
  static constexpr Name kNames[] = {{kConnect, "CONNECT"}, {kBind, "BIND"}, {kUdpAssociate, "UDP_ASSOCIATE"}};
  return nameAmong(kNames);
}

std::string_view Socks5AddressType::name() const {
  static constexpr Name kNames[] = {{kIpv4, "IPv4"}, {kDomain, "DOMAIN"}, {kIpv6, "IPv6"}};
  return nameAmong(kNames);
}

std::string_view Socks5CommandStatus::name() const {
  static constexpr Name kNames[] = {{kSuccess, "SUCCESS"},
                                    {kFailure, "FAILURE"},
                                    {kForbidden, "FORBIDDEN"},
                                    {kNetworkUnreachable, "NETWORK_UNREACHABLE"},
                                    {kHostUnreachable, "HOST_UNREACHABLE"},
                                    {kConnectionRefused, "CONNECTION_REFUSED"},
                                    {kTtlExpired, "TTL_EXPIRED"},
                                    {kCommandUnsupported, "COMMAND_UNSUPPORTED"},
                                    {kAddressUnsupported, "ADDRESS_UNSUPPORTED"}};
  return nameAmong(kNames);
}

}  // namespace netty
