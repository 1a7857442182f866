// Where a channel binds or connects. Addresses are small immutable values, safe to share between threads.
//
//   SocketAddress address = InetSocketAddress("::1", 8007);
//   if (std::optional<InetSocketAddress> inet = address.as<InetSocketAddress>()) use(inet->getPort());
//
// The subclasses add no state, so storing one as a SocketAddress loses nothing.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>

#include "netty_cpp/util/formatting.h"
#include "netty_cpp/util/inet_address.h"
#include "netty_cpp/util/ref.h"

namespace netty {

class DomainSocketAddress;
class EmbeddedSocketAddress;
class InetSocketAddress;
class LocalAddress;

class SocketAddress {
 public:
  static constexpr bool kOutlastsChannel = true;  // See attribute.h.

  // The null address, as of a channel that is not bound or connected.
  SocketAddress() = default;

  explicit operator bool() const { return kind_ != Kind::kNull; }

  template <typename T>
  bool is() const {
    return kind_ == kindOf(std::type_identity<T>());
  }

  // A copy rather than a pointer, so that `channel.remoteAddress().as<T>()` cannot dangle.
  template <typename T>
  std::optional<T> as() const {
    return is<T>() ? std::optional<T>(T(CheckedKind(), *this)) : std::nullopt;
  }

  // "10.0.0.1:80", "[::1]:80", "example.com:80", "example.com/10.0.0.1:80" once resolved, "/run/app.sock", "@abstract",
  // "local:id", "embedded" or "null".
  std::string toString() const;

  // Resolved addresses compare by IP address and port; unresolved ones by port and host name, ignoring case.
  bool operator==(const SocketAddress& other) const;
  size_t hashCode() const;

 protected:
  enum class Kind : uint8_t { kNull, kInet, kDomain, kLocal, kEmbedded };
  // The key to the constructor by which as() turns an address back into its subclass.
  struct CheckedKind {
    explicit CheckedKind() = default;
  };

  explicit SocketAddress(Kind kind, std::string_view name = {});
  // An InetSocketAddress, which is unresolved if `ip` is null.
  SocketAddress(std::string_view hostName, const InetAddress* ip, int32_t port);

  // The host name, path or id. It is empty if there is none.
  std::string_view name() const { return name_ ? std::string_view(name_->text) : std::string_view(); }
  bool hasIp() const { return ipVersion_ != IpVersion::kNone; }
  InetAddress ip() const;
  int32_t port() const { return port_; }

 private:
  enum class IpVersion : uint8_t { kNone, kIpv4, kIpv6 };

  struct Name final : ReferenceCounted {
    explicit Name(std::string_view value) : text(value) {}
    const std::string text;
  };

  static constexpr Kind kindOf(std::type_identity<InetSocketAddress>) { return Kind::kInet; }
  static constexpr Kind kindOf(std::type_identity<DomainSocketAddress>) { return Kind::kDomain; }
  static constexpr Kind kindOf(std::type_identity<LocalAddress>) { return Kind::kLocal; }
  static constexpr Kind kindOf(std::type_identity<EmbeddedSocketAddress>) { return Kind::kEmbedded; }

  Ref<Name> name_;
  // An InetAddress's fields, unpacked so that the port and the kind can fill its padding.
  std::array<uint8_t, 16> ip_{};
  uint32_t scopeId_ = 0;
  IpVersion ipVersion_ = IpVersion::kNone;
  Kind kind_ = Kind::kNull;
  uint16_t port_ = 0;
};

template <typename H>
H AbslHashValue(H state, const SocketAddress& address) {
  return H::combine(std::move(state), address.hashCode());
}

// An IP address or a host name, and a port. Nothing here looks a name up. A port outside 0 to 65535, or a host that can
// be neither a literal nor a name, throws IllegalArgumentException.
class InetSocketAddress : public SocketAddress {
 public:
  // The wildcard address.
  explicit InetSocketAddress(int32_t port);

  // `hostName` is the name that `address` was resolved from, if any.
  InetSocketAddress(const InetAddress& address, int32_t port, std::string_view hostName = {});

  // Resolved if `host` is an IP literal, and otherwise unresolved.
  InetSocketAddress(std::string_view host, int32_t port);

  static InetSocketAddress createUnresolved(std::string_view host, int32_t port);

  // Reads "host:port" or "[ipv6]:port". White space around either part is ignored.
  static InetSocketAddress parse(std::string_view text);

  bool isUnresolved() const { return !hasIp(); }
  int32_t getPort() const { return port(); }

  // Nothing while unresolved.
  std::optional<InetAddress> getAddress() const;

  // The host name, or else the literal without brackets.
  std::string getHostString() const;

  InetSocketAddress(CheckedKind, const SocketAddress& address) : SocketAddress(address) {}

 private:
  InetSocketAddress(std::string_view hostName, const InetAddress* ip, int32_t port)
      : SocketAddress(hostName, ip, port) {}
};

// A Unix domain socket: a path, an abstract name (which starts with a NUL, and which only Linux can bind), or empty for
// an unnamed socket.
class DomainSocketAddress : public SocketAddress {
 public:
  // Throws IllegalArgumentException if the kernel would cut the path short.
  explicit DomainSocketAddress(std::string_view path);

  std::string path() const { return std::string(name()); }
  bool isAbstract() const { return name().starts_with('\0'); }

  DomainSocketAddress(CheckedKind, const SocketAddress& address) : SocketAddress(address) {}
};

// An endpoint of the in-process transport.
class LocalAddress : public SocketAddress {
 public:
  // The id is trimmed and put in lower case. An empty one throws IllegalArgumentException.
  explicit LocalAddress(std::string_view id);
  // Binding to it picks a free address.
  static LocalAddress any() { return LocalAddress("any"); }

  std::string id() const { return std::string(name()); }

  LocalAddress(CheckedKind, const SocketAddress& address) : SocketAddress(address) {}
};

// Both ends of an EmbeddedChannel.
class EmbeddedSocketAddress : public SocketAddress {
 public:
  EmbeddedSocketAddress() : SocketAddress(Kind::kEmbedded) {}

  EmbeddedSocketAddress(CheckedKind, const SocketAddress& address) : SocketAddress(address) {}
};

}  // namespace netty

template <std::derived_from<netty::SocketAddress> T>
struct std::hash<T> {
  size_t operator()(const T& address) const { return address.hashCode(); }
};
