#include "netty_cpp/handler/codec/socks/socks_messages.h"

#include <algorithm>

#include "netty_cpp/util/format.h"
#include "netty_cpp/util/internal/argument_checks.h"
#include "netty_cpp/util/net_util.h"

namespace netty {
namespace {

std::string checkSocksField(std::string field, const char* name) {
  if (field.size() > 255) throw IllegalArgumentException(fmt::format("the {} is longer than 255 bytes", name));
  return field;
}

int32_t checkSocksPort(int32_t port) { return internal::checkInRange(0, 65535, port, "the port"); }

std::string checkSocksAddress(Socks5AddressType type, std::string address) {
  if (!std::ranges::all_of(address, [](char c) { return c > ' ' && c <= '~'; })) {
    throw IllegalArgumentException("the address is not visible ASCII; give an international name in its xn-- form");
  }
  address = checkSocksField(std::move(address), "address");
  const bool suits = type == Socks5AddressType::kIpv4   ? NetUtil::isValidIpV4Address(address)
                     : type == Socks5AddressType::kIpv6 ? NetUtil::isValidIpV6Address(address)
                                                        : type == Socks5AddressType::kDomain;
  if (!suits)
    throw IllegalArgumentException(fmt::format("\"{}\" is no address of the type {}", address, type.toString()));
  return address;
}

std::string checkBoundAddress(Socks5AddressType type, std::string address) {
  return address.empty() ? std::move(address) : checkSocksAddress(type, std::move(address));
}

}  // namespace

std::string SocksMessage::toString() const {
  return fmt::format("{}({})", internal::simpleTypeName(typeid(*this)),
                     decoderResult_.isSuccess() ? describeFields() : decoderResult_.toString());
}

Socks4CommandRequest::Socks4CommandRequest(Socks4CommandType type, std::string dstAddr, int32_t dstPort,
                                           std::string userId)
    : type_(type),
      dstAddr_(checkSocksAddress(Socks5AddressType::kDomain, std::move(dstAddr))),
      dstPort_(internal::checkInRange(1, 65535, dstPort, "the port")),
      userId_(checkSocksField(std::move(userId), "user ID")) {
  if (userId_.find('\0') != std::string::npos) throw IllegalArgumentException("the user ID has a NUL");
}

std::string Socks4CommandRequest::describeFields() const {
  return fmt::format("{}, {} port {}", type_.toString(), dstAddr_, dstPort_);
}

Socks4CommandResponse::Socks4CommandResponse(Socks4CommandStatus status, std::string dstAddr, int32_t dstPort)
    : status_(status),
      dstAddr_(checkBoundAddress(Socks5AddressType::kIpv4, std::move(dstAddr))),
      dstPort_(checkSocksPort(dstPort)) {}

std::string Socks4CommandResponse::describeFields() const {
  return fmt::format("{}, {} port {}", status_.toString(), dstAddr_, dstPort_);
}

Socks5InitialRequest::Socks5InitialRequest(std::vector<Socks5AuthMethod> authMethods)
    : authMethods_(std::move(authMethods)) {
  internal::checkInRange(1, 255, std::ssize(authMethods_), "the number of methods");
}

std::string Socks5InitialRequest::describeFields() const {
  std::string text;
  for (const Socks5AuthMethod method : authMethods_) text += (text.empty() ? "" : ", ") + method.toString();
  return text;
}

Socks5PasswordAuthRequest::Socks5PasswordAuthRequest(std::string username, std::string password)
    : username_(checkSocksField(std::move(username), "user name")),
      password_(checkSocksField(std::move(password), "password")) {}

Socks5CommandRequest::Socks5CommandRequest(Socks5CommandType type, Socks5AddressType dstAddrType, std::string dstAddr,
                                           int32_t dstPort)
    : type_(type),
      dstAddrType_(dstAddrType),
      dstAddr_(checkSocksAddress(dstAddrType, std::move(dstAddr))),
      dstPort_(checkSocksPort(dstPort)) {}

std::string Socks5CommandRequest::describeFields() const {
  return fmt::format("{}, {} {} port {}", type_.toString(), dstAddrType_.name(), dstAddr_, dstPort_);
}

Socks5CommandResponse::Socks5CommandResponse(Socks5CommandStatus status, Socks5AddressType bndAddrType,
                                             std::string bndAddr, int32_t bndPort)
    : status_(status),
      bndAddrType_(bndAddrType),
      bndAddr_(checkBoundAddress(bndAddrType, std::move(bndAddr))),
      bndPort_(checkSocksPort(bndPort)) {}

std::string Socks5CommandResponse::describeFields() const {
  return fmt::format("{}, {} {} port {}", status_.toString(), bndAddrType_.name(), bndAddr_, bndPort_);
}

}  // namespace netty
