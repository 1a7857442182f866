#include "netty_cpp/util/socket_address.h"

#include <sys/un.h>

#include <algorithm>
#include <charconv>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "netty_cpp/util/exceptions.h"
#include "netty_cpp/util/format.h"

namespace netty {
namespace {

static_assert(sizeof(SocketAddress) <= 32, "every channel holds two");

constexpr size_t kMaxHostLength = 255;

// Older Abseil has a string_view of its own.
absl::string_view toAbsl(std::string_view text) { return {text.data(), text.size()}; }

std::string lowerCase(std::string_view text) { return absl::AsciiStrToLower(toAbsl(text)); }

std::string_view trim(std::string_view text) {
  absl::string_view trimmed = absl::StripAsciiWhitespace(toAbsl(text));
  return {trimmed.data(), trimmed.size()};
}

[[noreturn]] void reject(std::string_view what, std::string_view text, std::string_view reason) {
  constexpr size_t kShown = 128;
  throw IllegalArgumentException(fmt::format("invalid {} \"{}{}\": {}", what,
                                             absl::Utf8SafeCHexEscape(toAbsl(text.substr(0, kShown))),
                                             text.size() > kShown ? "..." : "", reason));
}

uint16_t checkPort(int32_t port) {
  if (port < 0 || port > 65535) throw IllegalArgumentException(fmt::format("port {} is not in 0 to 65535", port));
  return static_cast<uint16_t>(port);
}

std::string_view checkHost(std::string_view host) {
  if (host.empty()) reject("host", host, "it is empty");
  if (host.size() > kMaxHostLength) reject("host", host, fmt::format("it is longer than {} bytes", kMaxHostLength));
  if (std::any_of(host.begin(), host.end(), [](unsigned char c) { return c <= ' ' || c == 0x7f; })) {
    reject("host", host, "it contains a space or a control character");
  }
  if (host.find_first_of(":/[]") != std::string_view::npos && !InetAddress::parseLiteral(host)) {
    reject("host", host, "expected a name or an IP address, with no scheme, port or path");
  }
  return host;
}

InetSocketAddress fromHost(std::string_view host, int32_t port) {
  std::optional<InetAddress> literal = InetAddress::parseLiteral(host);
  return literal ? InetSocketAddress(*literal, port) : InetSocketAddress::createUnresolved(host, port);
}

std::string bracketIpv6(const std::string& host) {
  return host.find(':') == std::string::npos || host.starts_with('[') ? host : fmt::format("[{}]", host);
}

}  // namespace

SocketAddress::SocketAddress(Kind kind, std::string_view name) : kind_(kind) {
  if (!name.empty()) name_ = make<Name>(name);
}

SocketAddress::SocketAddress(std::string_view hostName, const InetAddress* ip, int32_t port)
    : SocketAddress(Kind::kInet, hostName) {
  port_ = checkPort(port);
  if (ip == nullptr) return;
  if (ip->isIpv6()) {
    std::copy_n(ip->getAddress().data(), 16, ip_.begin());
  } else {
    std::copy_n(ip->getAddress().data(), 4, ip_.begin());
  }
  scopeId_ = ip->getScopeId();
  ipVersion_ = ip->isIpv6() ? IpVersion::kIpv6 : IpVersion::kIpv4;
}

InetAddress SocketAddress::ip() const {
  return InetAddress::getByAddress({ip_.data(), ipVersion_ == IpVersion::kIpv6 ? 16U : 4U}, scopeId_);
}

std::string SocketAddress::toString() const {
  switch (kind_) {
    case Kind::kInet: {
      if (!hasIp()) return fmt::format("{}:{}", bracketIpv6(std::string(name())), port_);
      return fmt::format("{}{}{}:{}", name(), name_ ? "/" : "", bracketIpv6(ip().getHostAddress()), port_);
    }
    case Kind::kDomain: {
      // A peer chooses its own name, so it may hold anything.
      bool isAbstract = name().starts_with('\0');
      return (isAbstract ? "@" : "") + absl::Utf8SafeCHexEscape(toAbsl(name().substr(isAbstract ? 1 : 0)));
    }
    case Kind::kLocal:
      return fmt::format("local:{}", name());
    case Kind::kEmbedded:
      return "embedded";
    case Kind::kNull:
      break;
  }
  return "null";
}

bool SocketAddress::operator==(const SocketAddress& other) const {
  if (kind_ != other.kind_ || ipVersion_ != other.ipVersion_ || port_ != other.port_) return false;
  if (hasIp()) return ip_ == other.ip_ && scopeId_ == other.scopeId_;
  return kind_ == Kind::kInet ? lowerCase(name()) == lowerCase(other.name()) : name() == other.name();
}

size_t SocketAddress::hashCode() const {
  size_t host = hasIp() ? ip().hashCode() : std::hash<std::string>()(lowerCase(name()));
  return host * 31 + port_;
}

InetSocketAddress::InetSocketAddress(int32_t port) : InetSocketAddress(InetAddress(), port) {}

InetSocketAddress::InetSocketAddress(const InetAddress& address, int32_t port, std::string_view hostName)
    : SocketAddress(hostName.empty() ? hostName : checkHost(hostName), &address, port) {}

InetSocketAddress::InetSocketAddress(std::string_view host, int32_t port)
    : InetSocketAddress(fromHost(trim(host), port)) {}

InetSocketAddress InetSocketAddress::createUnresolved(std::string_view host, int32_t port) {
  return {checkHost(trim(host)), nullptr, port};
}

InetSocketAddress InetSocketAddress::parse(std::string_view text) {
  std::string_view trimmed = trim(text);
  if (trimmed.find('/') != std::string_view::npos)
    reject("address", text, "expected host:port, with no scheme or path");
  size_t colon = trimmed.rfind(':');
  if (colon == std::string_view::npos || trimmed.ends_with(']')) reject("address", text, "the port is missing");

  std::string_view host = trim(trimmed.substr(0, colon));
  if (host.empty()) reject("address", text, "the host is missing");
  if (host.find(':') != std::string_view::npos && !host.starts_with('[')) {
    reject("address", text, "an IPv6 address goes in brackets, as in [::1]:80");
  }
  std::string_view digits = trim(trimmed.substr(colon + 1));
  uint16_t port = 0;
  auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), port);
  if (error != std::errc() || end != digits.data() + digits.size()) {
    reject("address", text, "the port must be a number from 0 to 65535");
  }
  return fromHost(host, port);
}

std::optional<InetAddress> InetSocketAddress::getAddress() const {
  if (isUnresolved()) return std::nullopt;
  return ip();
}

std::string InetSocketAddress::getHostString() const {
  return !name().empty() || isUnresolved() ? std::string(name()) : getAddress()->getHostAddress();
}

DomainSocketAddress::DomainSocketAddress(std::string_view path) : SocketAddress(Kind::kDomain, path) {
  constexpr size_t kMaxLength = sizeof(sockaddr_un::sun_path);
  if (path.size() > kMaxLength) reject("socket path", path, fmt::format("it is longer than {} bytes", kMaxLength));
  if (!isAbstract() && path.find('\0') != std::string_view::npos) reject("socket path", path, "it contains a NUL");
}

LocalAddress::LocalAddress(std::string_view id) : SocketAddress(Kind::kLocal, lowerCase(trim(id))) {
  if (name().empty()) reject("local address", id, "it is empty");
}

}  // namespace netty
